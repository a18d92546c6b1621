#include "icd/spirv_info.h"

#include "runtime/core/device.h"

#include <string.h>

enum { MAX_CAPABILITIES_IN_ROW = 8 };

/* What each feature of the device brings to SPIR-V. The numbers are those of SPIR-V's table of
 * capabilities, which the comments name. */
static const struct {
    const char *feature;
    const char *extension;
    cl_uint capabilities[MAX_CAPABILITIES_IN_ROW];
} rows[] = {
    /* Addresses, Linkage, Kernel, Vector16, Float16Buffer, Int64, Int16, Int8 */
    {"cl_khr_il_program", NULL, {4, 5, 6, 7, 8, 11, 22, 39}},
    {"cl_khr_fp16", NULL, {9}},                /* Float16 */
    {"cl_khr_fp64", NULL, {10}},               /* Float64 */
    {"cl_khr_int64_base_atomics", NULL, {12}}, /* Int64Atomics */
    /* ImageBasic, LiteralSampler, Sampled1D, Image1D, SampledBuffer, ImageBuffer */
    {"__opencl_c_images", NULL, {13, 20, 43, 44, 46, 47}},
    {"__opencl_c_read_write_images", NULL, {14}},               /* ImageReadWrite */
    {"__opencl_c_pipes", NULL, {17}},                           /* Pipes */
    {"__opencl_c_device_enqueue", NULL, {19}},                  /* DeviceEnqueue */
    {"__opencl_c_work_group_collective_functions", NULL, {18}}, /* Groups */
    {"__opencl_c_subgroups", NULL, {18, 58}},                   /* Groups, SubgroupDispatch */
    {"__opencl_c_generic_address_space", NULL, {38}},           /* GenericPointer */
    /* GroupNonUniform, and its Vote, Arithmetic, Ballot, Shuffle, ShuffleRelative and Clustered */
    {"cl_khr_subgroup_non_uniform_vote", NULL, {61, 62}},
    {"cl_khr_subgroup_non_uniform_arithmetic", NULL, {61, 63}},
    {"cl_khr_subgroup_ballot", NULL, {61, 64}},
    {"cl_khr_subgroup_shuffle", NULL, {61, 65}},
    {"cl_khr_subgroup_shuffle_relative", NULL, {61, 66}},
    {"cl_khr_subgroup_clustered_reduce", NULL, {61, 67}},
    /* These capabilities are named after their extensions. */
    {"cl_khr_subgroup_rotate", "SPV_KHR_subgroup_rotate", {61, 6026}},
    {"cl_khr_expect_assume", "SPV_KHR_expect_assume", {5629}},
    {"cl_khr_extended_bit_ops", "SPV_KHR_bit_instructions", {6025}},
    {"cl_khr_integer_dot_product", "SPV_KHR_integer_dot_product", {6016, 6017, 6018, 6019}},
    {"cl_khr_kernel_clock", "SPV_KHR_shader_clock", {5055}},
    {"cl_khr_spirv_linkonce_odr", "SPV_KHR_linkonce_odr", {0}},
    {"cl_khr_spirv_no_integer_wrap_decoration", "SPV_KHR_no_integer_wrap_decoration", {0}},
    {"__opencl_c_ext_fp16_global_atomic_add", "SPV_EXT_shader_atomic_float16_add", {6095}},
    {"__opencl_c_ext_fp32_global_atomic_add", "SPV_EXT_shader_atomic_float_add", {6033}},
    {"__opencl_c_ext_fp64_global_atomic_add", NULL, {6034}},
    {"__opencl_c_ext_fp16_global_atomic_min_max", NULL, {5616}},
    {"__opencl_c_ext_fp32_global_atomic_min_max", "SPV_EXT_shader_atomic_float_min_max", {5612}},
    {"__opencl_c_ext_fp64_global_atomic_min_max", NULL, {5613}},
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
    static const char *const instruction_sets[] = {"OpenCL.std"};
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
