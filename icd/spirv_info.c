#include "icd/spirv_info.h"

#include "abi/spirv_numbers.h"
#include "runtime/core/device.h"

#include <string.h>

enum { MAX_CAPABILITIES_IN_ROW = 9 };

/* What each feature of the device brings to SPIR-V. */
static const struct {
    const char *feature;
    const char *extension;
    cl_uint capabilities[MAX_CAPABILITIES_IN_ROW];
} rows[] = {
    {"cl_khr_il_program",
     NULL,
     {SpvCapabilityAddresses, SpvCapabilityLinkage, SpvCapabilityKernel, SpvCapabilityVector16,
      SpvCapabilityFloat16Buffer, SpvCapabilityInt64, SpvCapabilityInt16, SpvCapabilityInt8,
      SpvCapabilityUniformDecoration}},
    {"cl_khr_il_program", "SPV_KHR_non_semantic_info", {0}},
    {"cl_khr_il_program", "SPV_EXT_relaxed_printf_string_address_space", {0}},
    {"cl_khr_fp16", NULL, {SpvCapabilityFloat16}},
    {"cl_khr_fp64", NULL, {SpvCapabilityFloat64}},
    {"cl_khr_int64_base_atomics", NULL, {SpvCapabilityInt64Atomics}},
    {"__opencl_c_images",
     NULL,
     {SpvCapabilityImageBasic, SpvCapabilityLiteralSampler, SpvCapabilitySampled1D,
      SpvCapabilityImage1D, SpvCapabilitySampledBuffer, SpvCapabilityImageBuffer}},
    {"__opencl_c_read_write_images", NULL, {SpvCapabilityImageReadWrite}},
    {"cl_khr_mipmap_image_writes", NULL, {SpvCapabilityImageMipmap}},
    {"__opencl_c_pipes", NULL, {SpvCapabilityPipes}},
    {"__opencl_c_device_enqueue", NULL, {SpvCapabilityDeviceEnqueue}},
    {"__opencl_c_work_group_collective_functions", NULL, {SpvCapabilityGroups}},
    {"__opencl_c_subgroups", NULL, {SpvCapabilityGroups, SpvCapabilitySubgroupDispatch}},
    {"__opencl_c_generic_address_space", NULL, {SpvCapabilityGenericPointer}},
    {"cl_khr_subgroup_non_uniform_vote",
     NULL,
     {SpvCapabilityGroupNonUniform, SpvCapabilityGroupNonUniformVote}},
    {"cl_khr_subgroup_non_uniform_arithmetic",
     NULL,
     {SpvCapabilityGroupNonUniform, SpvCapabilityGroupNonUniformArithmetic}},
    {"cl_khr_subgroup_ballot",
     NULL,
     {SpvCapabilityGroupNonUniform, SpvCapabilityGroupNonUniformBallot}},
    {"cl_khr_subgroup_shuffle",
     NULL,
     {SpvCapabilityGroupNonUniform, SpvCapabilityGroupNonUniformShuffle}},
    {"cl_khr_subgroup_shuffle_relative",
     NULL,
     {SpvCapabilityGroupNonUniform, SpvCapabilityGroupNonUniformShuffleRelative}},
    {"cl_khr_subgroup_clustered_reduce",
     NULL,
     {SpvCapabilityGroupNonUniform, SpvCapabilityGroupNonUniformClustered}},
    {"cl_khr_subgroup_rotate",
     "SPV_KHR_subgroup_rotate",
     {SpvCapabilityGroupNonUniform, SpvCapabilityGroupNonUniformRotateKHR}},
    {"cl_khr_work_group_uniform_arithmetic",
     "SPV_KHR_uniform_group_instructions",
     {SpvCapabilityGroupUniformArithmeticKHR}},
    {"cl_intel_subgroups",
     "SPV_INTEL_subgroups",
     {SpvCapabilitySubgroupShuffleINTEL, SpvCapabilitySubgroupBufferBlockIOINTEL,
      SpvCapabilitySubgroupImageBlockIOINTEL}},
    {"cl_intel_bfloat16_conversions",
     "SPV_INTEL_bfloat16_conversion",
     {SpvCapabilityBFloat16ConversionINTEL}},
    {"cl_intel_global_variable_access",
     "SPV_INTEL_global_variable_host_access",
     {SpvCapabilityGlobalVariableHostAccessINTEL}},
    {"cl_khr_expect_assume", "SPV_KHR_expect_assume", {SpvCapabilityExpectAssumeKHR}},
    {"cl_khr_extended_bit_ops", "SPV_KHR_bit_instructions", {SpvCapabilityBitInstructions}},
    {"cl_khr_integer_dot_product",
     "SPV_KHR_integer_dot_product",
     {SpvCapabilityDotProductInputAll, SpvCapabilityDotProductInput4x8Bit,
      SpvCapabilityDotProductInput4x8BitPacked, SpvCapabilityDotProduct}},
    {"cl_khr_kernel_clock", "SPV_KHR_shader_clock", {SpvCapabilityShaderClockKHR}},
    {"cl_khr_spirv_linkonce_odr", "SPV_KHR_linkonce_odr", {0}},
    {"cl_khr_spirv_no_integer_wrap_decoration", "SPV_KHR_no_integer_wrap_decoration", {0}},
    {"__opencl_c_ext_fp16_global_atomic_add",
     "SPV_EXT_shader_atomic_float16_add",
     {SpvCapabilityAtomicFloat16AddEXT}},
    {"__opencl_c_ext_fp32_global_atomic_add",
     "SPV_EXT_shader_atomic_float_add",
     {SpvCapabilityAtomicFloat32AddEXT}},
    {"__opencl_c_ext_fp64_global_atomic_add", NULL, {SpvCapabilityAtomicFloat64AddEXT}},
    {"__opencl_c_ext_fp16_global_atomic_min_max", NULL, {SpvCapabilityAtomicFloat16MinMaxEXT}},
    {"__opencl_c_ext_fp32_global_atomic_min_max",
     "SPV_EXT_shader_atomic_float_min_max",
     {SpvCapabilityAtomicFloat32MinMaxEXT}},
    {"__opencl_c_ext_fp64_global_atomic_min_max", NULL, {SpvCapabilityAtomicFloat64MinMaxEXT}},
};

static bool has_feature_named(const char *name)
{
    for (enum weft_feature_id id = 0; id < WEFT_FEATURE_COUNT; id++)
        if (strcmp(weft_features[id].name, name) == 0)
            return weft_has_feature(id);
    return false;
}

static cl_int answer_extensions(const struct weft_info *out)
{
    const char *names[WEFT_COUNT(rows)];
    size_t count = 0;
    for (size_t i = 0; i < WEFT_COUNT(rows); i++)
        if (rows[i].extension && has_feature_named(rows[i].feature))
            names[count++] = rows[i].extension;
    return weft_info_array(out, names, count);
}

static cl_int answer_capabilities(const struct weft_info *out)
{
    cl_uint all[WEFT_COUNT(rows) * MAX_CAPABILITIES_IN_ROW];
    size_t count = 0;
    for (size_t i = 0; i < WEFT_COUNT(rows); i++) {
        if (!has_feature_named(rows[i].feature))
            continue;
        for (size_t n = 0; n < MAX_CAPABILITIES_IN_ROW && rows[i].capabilities[n]; n++) {
            all[count] = rows[i].capabilities[n];
            size_t first = 0;
            while (all[first] != all[count])
                first++;
            count += first == count;
        }
    }
    return weft_info_array(out, all, count);
}

cl_int weft_info_spirv(const struct weft_info *out, cl_device_info name)
{
    static const char *const instruction_sets[] = {"OpenCL.std", "OpenCL.DebugInfo.100"};
    if (!weft_has_feature(WEFT_cl_khr_spirv_queries))
        return weft_info_unknown(out, name);
    switch (name) {
    case CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS_KHR:
        return weft_info_array(out, instruction_sets, WEFT_COUNT(instruction_sets));
    case CL_DEVICE_SPIRV_EXTENSIONS_KHR: return answer_extensions(out);
    case CL_DEVICE_SPIRV_CAPABILITIES_KHR: return answer_capabilities(out);
    default: return weft_info_unknown(out, name);
    }
}
