/* Building with no library to describe the device: for the command line and for tests. */
#include "compiler/frontend/build.h"
#include "compiler/frontend/load.h"

#include <string.h>

static const char all_extensions[] =
    "cl_khr_byte_addressable_store cl_khr_fp16 cl_khr_fp64 cl_khr_3d_image_writes "
    "cl_khr_depth_images cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics "
    "cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics "
    "cl_khr_int64_base_atomics cl_khr_int64_extended_atomics cl_khr_subgroups "
    "cl_khr_extended_async_copies cl_khr_async_work_group_copy_fence "
    "cl_amd_media_ops cl_amd_media_ops2 cl_ext_atomic_counters_32 "
    "cl_khr_subgroup_extended_types cl_khr_subgroup_non_uniform_vote cl_khr_subgroup_ballot "
    "cl_khr_subgroup_non_uniform_arithmetic cl_khr_subgroup_shuffle "
    "cl_khr_subgroup_shuffle_relative cl_khr_subgroup_clustered_reduce cl_khr_subgroup_rotate "
    "cl_khr_extended_bit_ops cl_khr_integer_dot_product cl_khr_kernel_clock cl_khr_expect_assume "
    "cl_khr_mipmap_image cl_khr_mipmap_image_writes cl_ext_image_unorm_int_2_101010 "
    "cl_ext_float_atomics cl_ext_cxx_for_opencl cl_intel_subgroups "
    "cl_intel_required_subgroup_size cl_intel_bfloat16_conversions "
    "cl_khr_work_group_uniform_arithmetic";

static const char all_features[] =
    "__opencl_c_int64 __opencl_c_fp64 __opencl_c_images __opencl_c_3d_image_writes "
    "__opencl_c_ext_image_unorm_int_2_101010 "
    "__opencl_c_read_write_images __opencl_c_atomic_order_acq_rel __opencl_c_atomic_order_seq_cst "
    "__opencl_c_atomic_scope_device __opencl_c_atomic_scope_all_devices "
    "__opencl_c_generic_address_space __opencl_c_program_scope_global_variables __opencl_c_pipes "
    "__opencl_c_device_enqueue __opencl_c_subgroups __opencl_c_work_group_collective_functions "
    "__opencl_c_integer_dot_product_input_4x8bit "
    "__opencl_c_integer_dot_product_input_4x8bit_packed __opencl_c_kernel_clock_scope_device "
    "__opencl_c_kernel_clock_scope_work_group __opencl_c_kernel_clock_scope_sub_group "
    "__opencl_c_ext_fp16_global_atomic_load_store __opencl_c_ext_fp16_local_atomic_load_store "
    "__opencl_c_ext_fp16_global_atomic_add __opencl_c_ext_fp16_local_atomic_add "
    "__opencl_c_ext_fp16_global_atomic_min_max __opencl_c_ext_fp16_local_atomic_min_max "
    "__opencl_c_ext_fp32_global_atomic_add __opencl_c_ext_fp32_local_atomic_add "
    "__opencl_c_ext_fp32_global_atomic_min_max __opencl_c_ext_fp32_local_atomic_min_max "
    "__opencl_c_ext_fp64_global_atomic_add __opencl_c_ext_fp64_local_atomic_add "
    "__opencl_c_ext_fp64_global_atomic_min_max __opencl_c_ext_fp64_local_atomic_min_max";

struct weft_request weft_source_request(struct weft_bytes source, const char *options)
{
    return (struct weft_request){
        .kind = WEFT_REQUEST_BUILD,
        .directory = ".",
        .options = options ? options : "",
        .source = source,
        .device_version = 310,
        .extensions = all_extensions,
        .features = all_features,
    };
}

bool weft_job_from_source(struct weft_job *job, const char *source, const char *kernel,
                          const char *options)
{
    static const struct weft_target target = {
        .triple = "x86_64-unknown-linux-gnu",
        .tuning = "generic",
        .features = "+sse2,+sse3,+ssse3,+sse4.1,+sse4.2,+avx,+avx2,+fma,+f16c",
    };
    static const struct weft_facts facts = {.flags = WEFT_FACT_SMALL_IDS | WEFT_FACT_SMALL_BUFFERS};
    struct weft_request request =
        weft_source_request((struct weft_bytes){source, strlen(source)}, options);
    struct weft_build build;
    struct weft_reply reply;
    weft_run_build(&build, &request, &reply);
    *job = (struct weft_job){0};
    if (reply.status == WEFT_REPLY_OK)
        reply.status = weft_load_kernel(job, reply.binary, kernel);
    else
        weft_text_print(&job->log, "%s", reply.log);
    weft_build_free(&build);
    job->target = &target;
    job->facts = &facts;
    return reply.status == WEFT_REPLY_OK;
}
