/* clGetDeviceInfo. Each function answers one subject, and passes other queries to the next. */
#include "abi/limits.h"
#include "icd/api.h"
#include "icd/check.h"
#include "icd/command_buffer.h"
#include "icd/names.h"
#include "icd/spirv_info.h"
#include "icd/stand_in.h"
#include "runtime/arch/cpu.h"
#include "runtime/os/host.h"
#include "runtime/queue/device_queue.h"

#include <string.h>

#define WITH(feature, bits) (weft_has_feature(WEFT_##feature) ? (bits) : 0)
#define UNLESS(lack, bits) (weft_lacks(WEFT_LACKS_##lack) ? 0 : (bits))
/* An extension's queries are unknown without it. */
#define IF_HAS(feature, answer) \
    (weft_has_feature(WEFT_##feature) ? (answer) : weft_info_unknown(out, name))

enum { CACHE_LINE_BYTES = 64 };

static cl_int answer_uuid(const struct weft_info *out, const char *text)
{
    /* FNV-1a, begun twice over, marked as a UUID of version 8: the maker's own scheme. */
    uint64_t halves[2] = {UINT64_C(0xcbf29ce484222325), UINT64_C(0x84222325cbf29ce4)};
    for (; *text; text++)
        for (int i = 0; i < 2; i++)
            halves[i] = (halves[i] ^ (unsigned char)*text) * UINT64_C(0x100000001b3);
    cl_uchar uuid[CL_UUID_SIZE_KHR];
    memcpy(uuid, halves, sizeof uuid);
    uuid[6] = (uuid[6] & 0x0f) | 0x80;
    uuid[8] = (uuid[8] & 0x3f) | 0x80;
    return weft_info_bytes(out, uuid, sizeof uuid);
}

static cl_int answer_api_extensions(const struct weft_info *out, cl_device_info name)
{
    const cl_bitfield any_access = CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL |
                                   CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL |
                                   CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL |
                                   CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL;
    const cl_bitfield recordings =
        CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR |
        WITH(__opencl_c_device_enqueue, CL_COMMAND_BUFFER_CAPABILITY_DEVICE_SIDE_ENQUEUE_KHR) |
        CL_COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR;
    switch (name) {
    case CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL:
    case CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL:
    case CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL:
    case CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL:
    case CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL:
        return IF_HAS(cl_intel_unified_shared_memory, weft_info_ulong(out, any_access));
    case CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR:
        return IF_HAS(cl_khr_command_buffer, weft_info_ulong(out, recordings));
    case CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR:
        return IF_HAS(cl_khr_command_buffer, weft_info_ulong(out, WEFT_QUEUE_MODES));
    case CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR:
        return IF_HAS(cl_khr_command_buffer, weft_info_ulong(out, 0));
    case CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR:
        return IF_HAS(cl_khr_command_buffer_mutable_dispatch,
                      weft_info_ulong(out, WEFT_UPDATABLE_FIELDS));
    case CL_DEVICE_SEMAPHORE_TYPES_KHR:
        return weft_info_sharing(out, CL_PLATFORM_SEMAPHORE_TYPES_KHR);
    case CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR:
    case CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR:
        return weft_info_sharing(out, CL_PLATFORM_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR);
    case CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR:
    case CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR:
        return weft_info_sharing(out, CL_PLATFORM_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR);
    default: return weft_info_spirv(out, name);
    }
}

static cl_int answer_sub_group_sizes(const struct weft_info *out)
{
    size_t sizes[WEFT_MAX_SUB_GROUP_SIZE / 8], count = 0;
    for (size_t size = 8; size <= WEFT_MAX_SUB_GROUP_SIZE; size *= 2)
        if (!(weft_limits()->lacks & size))
            sizes[count++] = size;
    return weft_info_array(out, sizes, count);
}

static cl_int answer_extensions(const struct weft_info *out, cl_device_info name)
{
    static const cl_uchar no_luid[CL_LUID_SIZE_KHR];
    static const cl_device_integer_dot_product_acceleration_properties_khr unaccelerated;
    const cl_bitfield dot_products = CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR |
                                     CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR;
    const cl_bitfield float_atomics =
        CL_DEVICE_GLOBAL_FP_ATOMIC_LOAD_STORE_EXT | CL_DEVICE_LOCAL_FP_ATOMIC_LOAD_STORE_EXT |
        CL_DEVICE_GLOBAL_FP_ATOMIC_ADD_EXT | CL_DEVICE_LOCAL_FP_ATOMIC_ADD_EXT |
        CL_DEVICE_GLOBAL_FP_ATOMIC_MIN_MAX_EXT | CL_DEVICE_LOCAL_FP_ATOMIC_MIN_MAX_EXT;
    const cl_bitfield clocks = CL_DEVICE_KERNEL_CLOCK_SCOPE_DEVICE_KHR |
                               CL_DEVICE_KERNEL_CLOCK_SCOPE_WORK_GROUP_KHR |
                               CL_DEVICE_KERNEL_CLOCK_SCOPE_SUB_GROUP_KHR;
    switch (name) {
    case CL_DEVICE_UUID_KHR: return answer_uuid(out, weft_cpu()->name);
    case CL_DRIVER_UUID_KHR: return answer_uuid(out, "Weft " WEFT_VERSION);
    case CL_DEVICE_LUID_VALID_KHR: return weft_info_bool(out, false);
    case CL_DEVICE_LUID_KHR: return weft_info_bytes(out, no_luid, sizeof no_luid);
    case CL_DEVICE_NODE_MASK_KHR: return weft_info_uint(out, 0);
    case CL_DEVICE_SUB_GROUP_SIZES_INTEL:
        return IF_HAS(cl_intel_required_subgroup_size, answer_sub_group_sizes(out));
    case CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT:
        return IF_HAS(cl_ext_float_atomics, weft_info_ulong(out, WITH(cl_khr_fp16, float_atomics)));
    case CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT:
        return IF_HAS(cl_ext_float_atomics, weft_info_ulong(out, float_atomics));
    case CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT:
        return IF_HAS(cl_ext_float_atomics, weft_info_ulong(out, WITH(cl_khr_fp64, float_atomics)));
    /* The least that the extension allows. A counter is a pointer, so any number works. */
    case CL_DEVICE_MAX_ATOMIC_COUNTERS_EXT:
        return IF_HAS(cl_ext_atomic_counters_32, weft_info_uint(out, 8));
    case CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR:
        return IF_HAS(cl_khr_kernel_clock, weft_info_ulong(out, clocks));
    case CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR:
        return IF_HAS(cl_khr_integer_dot_product, weft_info_ulong(out, dot_products));
    case CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR:
    case CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR:
        return IF_HAS(cl_khr_integer_dot_product, weft_info_array(out, &unaccelerated, 1));
    case CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT:
        return IF_HAS(cl_ext_cxx_for_opencl, weft_info_uint(out, CL_MAKE_VERSION(1, 0, 0)));
    default: return answer_api_extensions(out, name);
    }
}

static cl_int answer_images_and_pipes(const struct weft_info *out, cl_device_info name)
{
    const struct weft_limits *limits = weft_limits();
    bool images = weft_has_feature(WEFT___opencl_c_images);
    switch (name) {
    case CL_DEVICE_IMAGE_SUPPORT: return weft_info_bool(out, images);
    case CL_DEVICE_IMAGE2D_MAX_WIDTH: return weft_info_size(out, images * limits->image2d_size[0]);
    case CL_DEVICE_IMAGE2D_MAX_HEIGHT: return weft_info_size(out, images * limits->image2d_size[1]);
    case CL_DEVICE_IMAGE3D_MAX_WIDTH: return weft_info_size(out, images * limits->image3d_size[0]);
    case CL_DEVICE_IMAGE3D_MAX_HEIGHT: return weft_info_size(out, images * limits->image3d_size[1]);
    case CL_DEVICE_IMAGE3D_MAX_DEPTH: return weft_info_size(out, images * limits->image3d_size[2]);
    case CL_DEVICE_IMAGE_MAX_BUFFER_SIZE:
        return weft_info_size(out, images * limits->image_buffer_pixels);
    case CL_DEVICE_IMAGE_MAX_ARRAY_SIZE: return weft_info_size(out, images * limits->image_layers);
    case CL_DEVICE_MAX_SAMPLERS: return weft_info_uint(out, images * limits->samplers);
    case CL_DEVICE_MAX_READ_IMAGE_ARGS: return weft_info_uint(out, images * limits->read_images);
    case CL_DEVICE_MAX_WRITE_IMAGE_ARGS: return weft_info_uint(out, images * limits->write_images);
    case CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS:
        return weft_info_uint(out, WITH(__opencl_c_read_write_images, limits->read_write_images));
    case CL_DEVICE_IMAGE_PITCH_ALIGNMENT:
        return weft_info_uint(out, WITH(cl_khr_image2d_from_buffer, limits->image_pitch_alignment));
    case CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT:
        return weft_info_uint(out, WITH(cl_khr_image2d_from_buffer, limits->image_base_alignment));
    case CL_DEVICE_PIPE_SUPPORT:
        return weft_info_bool(out, weft_has_feature(WEFT___opencl_c_pipes));
    case CL_DEVICE_MAX_PIPE_ARGS:
        return weft_info_uint(out, WITH(__opencl_c_pipes, limits->pipe_arguments));
    case CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS:
        return weft_info_uint(out, WITH(__opencl_c_pipes, 1));
    case CL_DEVICE_PIPE_MAX_PACKET_SIZE:
        return weft_info_uint(out, WITH(__opencl_c_pipes, limits->pipe_packet_bytes));
    default: return answer_extensions(out, name);
    }
}

static cl_device_atomic_capabilities atomic_capabilities(void)
{
    return CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP |
           WITH(__opencl_c_atomic_order_acq_rel, CL_DEVICE_ATOMIC_ORDER_ACQ_REL) |
           WITH(__opencl_c_atomic_order_seq_cst, CL_DEVICE_ATOMIC_ORDER_SEQ_CST) |
           WITH(__opencl_c_atomic_scope_device, CL_DEVICE_ATOMIC_SCOPE_DEVICE) |
           WITH(__opencl_c_atomic_scope_all_devices, CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES);
}

static cl_int answer_memory(const struct weft_info *out, cl_device_info name)
{
    const struct weft_limits *limits = weft_limits();
    size_t variable_bytes =
        WITH(__opencl_c_program_scope_global_variables, limits->global_variable_bytes);
    const cl_bitfield fences = CL_DEVICE_ATOMIC_ORDER_ACQ_REL | CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM;
    switch (name) {
    case CL_DEVICE_ADDRESS_BITS:
        return weft_info_uint(out, weft_lacks(WEFT_LACKS_WIDE_SIZES) ? 32 : 64);
    case CL_DEVICE_ENDIAN_LITTLE: return weft_info_bool(out, true);
    case CL_DEVICE_HOST_UNIFIED_MEMORY: return weft_info_bool(out, !limits->has_own_memory);
    case CL_DEVICE_ERROR_CORRECTION_SUPPORT: return weft_info_bool(out, false);
    case CL_DEVICE_GLOBAL_MEM_SIZE: return weft_info_ulong(out, limits->global_bytes);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE: return weft_info_ulong(out, limits->allocation_bytes);
    case CL_DEVICE_GLOBAL_MEM_CACHE_TYPE: return weft_info_uint(out, CL_READ_WRITE_CACHE);
    case CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE: return weft_info_uint(out, CACHE_LINE_BYTES);
    case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE: return weft_info_ulong(out, weft_host_cache_bytes());
    case CL_DEVICE_MEM_BASE_ADDR_ALIGN: return weft_info_uint(out, limits->base_alignment * 8);
    case CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE: return weft_info_uint(out, WEFT_ALIGNMENT);
    case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE: return weft_info_ulong(out, limits->constant_bytes);
    case CL_DEVICE_MAX_CONSTANT_ARGS: return weft_info_uint(out, limits->constant_arguments);
    case CL_DEVICE_LOCAL_MEM_TYPE:
        return weft_info_uint(out, limits->type == CL_DEVICE_TYPE_CPU ? CL_GLOBAL : CL_LOCAL);
    case CL_DEVICE_LOCAL_MEM_SIZE: return weft_info_ulong(out, limits->local_bytes);
    case CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE: return weft_info_size(out, variable_bytes);
    case CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE: return weft_info_size(out, variable_bytes);
    case CL_DEVICE_SVM_CAPABILITIES: return weft_info_ulong(out, limits->svm);
    case CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT:
        return weft_info_uint(out, CACHE_LINE_BYTES);
    case CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT: return weft_info_uint(out, CACHE_LINE_BYTES);
    case CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT: return weft_info_uint(out, 0);
    case CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES: return weft_info_ulong(out, atomic_capabilities());
    case CL_DEVICE_ATOMIC_FENCE_CAPABILITIES:
        return weft_info_ulong(out, atomic_capabilities() | fences);
    default: return answer_images_and_pipes(out, name);
    }
}

static cl_uint lanes(size_t element_bytes)
{
    size_t count = weft_cpu()->vector_bytes / element_bytes;
    return count < 16 ? (cl_uint)count : 16;
}

static cl_int answer_arithmetic(const struct weft_info *out, cl_device_info name)
{
    const cl_device_fp_config ieee = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST;
    const cl_device_fp_config doubles = ieee | CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF | CL_FP_FMA;
    const cl_device_fp_config floats = CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST |
                                       UNLESS(DENORMALS, CL_FP_DENORM) |
                                       UNLESS(EXACT_DIVISION, CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) |
                                       (weft_cpu()->has_fma ? CL_FP_FMA : 0);
    switch (name) {
    case CL_DEVICE_SINGLE_FP_CONFIG: return weft_info_ulong(out, floats);
    case CL_DEVICE_DOUBLE_FP_CONFIG: return weft_info_ulong(out, WITH(cl_khr_fp64, doubles));
    case CL_DEVICE_HALF_FP_CONFIG: return weft_info_ulong(out, WITH(cl_khr_fp16, ieee));
    /* Scalar kernels are best: the compiler fills the vectors with work-items. */
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT: return weft_info_uint(out, 1);
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE: return weft_info_uint(out, WITH(cl_khr_fp64, 1));
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF: return weft_info_uint(out, WITH(cl_khr_fp16, 1));
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR: return weft_info_uint(out, lanes(sizeof(cl_char)));
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT: return weft_info_uint(out, lanes(sizeof(cl_short)));
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_INT: return weft_info_uint(out, lanes(sizeof(cl_int)));
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG: return weft_info_uint(out, lanes(sizeof(cl_long)));
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT: return weft_info_uint(out, lanes(sizeof(cl_float)));
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE:
        return weft_info_uint(out, WITH(cl_khr_fp64, lanes(sizeof(cl_double))));
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF:
        return weft_info_uint(out, WITH(cl_khr_fp16, lanes(sizeof(cl_float))));
    default: return answer_memory(out, name);
    }
}

static bool has_opencl_c_2_0(void)
{
    static const enum weft_feature_id needed[] = {
        WEFT___opencl_c_3d_image_writes,
        WEFT___opencl_c_atomic_order_acq_rel,
        WEFT___opencl_c_atomic_order_seq_cst,
        WEFT___opencl_c_atomic_scope_all_devices,
        WEFT___opencl_c_atomic_scope_device,
        WEFT___opencl_c_device_enqueue,
        WEFT___opencl_c_generic_address_space,
        WEFT___opencl_c_pipes,
        WEFT___opencl_c_program_scope_global_variables,
        WEFT___opencl_c_read_write_images,
        WEFT___opencl_c_work_group_collective_functions,
    };
    bool has_all = true;
    for (size_t i = 0; i < WEFT_COUNT(needed); i++)
        has_all &= weft_has_feature(needed[i]);
    return has_all || CL_VERSION_MAJOR(weft_limits()->version) == 2;
}

/* From OpenCL 3.0 on, later versions are only in the list. */
static cl_version compatible_language_version(void)
{
    cl_version device = weft_limits()->version;
    return CL_VERSION_MAJOR(device) == 2   ? CL_MAKE_VERSION(2, 0, 0)
           : CL_VERSION_MAJOR(device) == 1 ? device
                                           : CL_MAKE_VERSION(1, 2, 0);
}

static cl_int answer_language_versions(const struct weft_info *out)
{
    static const cl_name_version all[] = {
        {CL_MAKE_VERSION(1, 0, 0), "OpenCL C"}, {CL_MAKE_VERSION(1, 1, 0), "OpenCL C"},
        {CL_MAKE_VERSION(1, 2, 0), "OpenCL C"}, {CL_MAKE_VERSION(2, 0, 0), "OpenCL C"},
        {CL_MAKE_VERSION(3, 0, 0), "OpenCL C"}, {CL_MAKE_VERSION(3, 1, 0), "OpenCL C"},
    };
    cl_name_version listed[WEFT_COUNT(all)];
    size_t count = 0;
    for (size_t i = 0; i < WEFT_COUNT(all) && all[i].version <= weft_limits()->version; i++)
        if (CL_VERSION_MAJOR(all[i].version) != 2 || has_opencl_c_2_0())
            listed[count++] = all[i];
    return weft_info_array(out, listed, count);
}

static cl_int answer_language(const struct weft_info *out, cl_device_info name)
{
    static const cl_name_version spirv[] = {
        {CL_MAKE_VERSION(1, 0, 0), "SPIR-V"}, {CL_MAKE_VERSION(1, 1, 0), "SPIR-V"},
        {CL_MAKE_VERSION(1, 2, 0), "SPIR-V"}, {CL_MAKE_VERSION(1, 3, 0), "SPIR-V"},
        {CL_MAKE_VERSION(1, 4, 0), "SPIR-V"}, {CL_MAKE_VERSION(1, 5, 0), "SPIR-V"},
        {CL_MAKE_VERSION(1, 6, 0), "SPIR-V"},
    };
    bool has_il = weft_has_feature(WEFT_cl_khr_il_program);
    switch (name) {
    case CL_DEVICE_COMPILER_AVAILABLE: return weft_info_bool(out, true);
    case CL_DEVICE_LINKER_AVAILABLE: return weft_info_bool(out, true);
    case CL_DEVICE_OPENCL_C_VERSION:
        return weft_info_version(out, "OpenCL C", compatible_language_version());
    case CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR:
        return weft_info_uint(out, compatible_language_version());
    case CL_DEVICE_OPENCL_C_ALL_VERSIONS: return answer_language_versions(out);
    case CL_DEVICE_OPENCL_C_FEATURES: return weft_info_language_features(out);
    case CL_DEVICE_IL_VERSION:
        return weft_info_string(
            out,
            has_il ? "SPIR-V_1.0 SPIR-V_1.1 SPIR-V_1.2 SPIR-V_1.3 SPIR-V_1.4 SPIR-V_1.5 SPIR-V_1.6"
                   : "");
    case CL_DEVICE_ILS_WITH_VERSION:
        return weft_info_array(out, spirv, has_il ? WEFT_COUNT(spirv) : 0);
    case CL_DEVICE_BUILT_IN_KERNELS: return weft_info_string(out, "");
    case CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION: return weft_info_reserve(out, 0);
    case CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT:
        return weft_info_bool(out, weft_has_feature(WEFT___opencl_c_generic_address_space));
    case CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT:
        return weft_info_bool(out,
                              weft_has_feature(WEFT___opencl_c_work_group_collective_functions));
    default: return answer_arithmetic(out, name);
    }
}

static cl_int answer_execution(const struct weft_info *out, cl_device_info name)
{
    const struct weft_limits *limits = weft_limits();
    size_t least_sub_group =
        weft_has_feature(WEFT_cl_intel_required_subgroup_size) ? 8 : limits->sub_group_size;
    switch (name) {
    case CL_DEVICE_MAX_CLOCK_FREQUENCY: return weft_info_uint(out, weft_host_megahertz());
    case CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS: return weft_info_uint(out, 3);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES: return weft_info_array(out, limits->work_item_sizes, 3);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE: return weft_info_size(out, limits->work_group_size);
    case CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
        return weft_info_size(out, limits->sub_group_size);
    case CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT:
        return weft_info_bool(out, limits->non_uniform_groups);
    case CL_DEVICE_MAX_NUM_SUB_GROUPS:
        return weft_info_uint(
            out, WITH(__opencl_c_subgroups, limits->work_group_size / least_sub_group));
    case CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS:
        return weft_info_bool(out, weft_has_feature(WEFT_cl_khr_subgroups));
    case CL_DEVICE_MAX_PARAMETER_SIZE: return weft_info_size(out, limits->parameter_bytes);
    case CL_DEVICE_PRINTF_BUFFER_SIZE: return weft_info_size(out, limits->printf_bytes);
    case CL_DEVICE_PROFILING_TIMER_RESOLUTION:
        return weft_info_size(out, weft_clock_resolution_ns());
    case CL_DEVICE_EXECUTION_CAPABILITIES:
        return weft_info_ulong(out, CL_EXEC_KERNEL | UNLESS(NATIVE_KERNELS, CL_EXEC_NATIVE_KERNEL));
    case CL_DEVICE_PREFERRED_INTEROP_USER_SYNC: return weft_info_bool(out, true);
    case CL_DEVICE_QUEUE_ON_HOST_PROPERTIES:
        return weft_info_ulong(out,
                               CL_QUEUE_PROFILING_ENABLE | UNLESS(OUT_OF_ORDER, WEFT_QUEUE_MODES));
    case CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES:
        return weft_info_ulong(
            out, WITH(__opencl_c_device_enqueue,
                      CL_DEVICE_QUEUE_SUPPORTED | CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT));
    case CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES:
        return weft_info_ulong(out, WITH(__opencl_c_device_enqueue, WEFT_QUEUE_MODES));
    case CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE:
        return weft_info_uint(out, WITH(__opencl_c_device_enqueue, WEFT_USUAL_DEVICE_QUEUE_BYTES));
    case CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE:
        return weft_info_uint(out, WITH(__opencl_c_device_enqueue, WEFT_MAX_DEVICE_QUEUE_BYTES));
    case CL_DEVICE_MAX_ON_DEVICE_QUEUES:
        return weft_info_uint(out, WITH(__opencl_c_device_enqueue, WEFT_DEVICE_QUEUE_COUNT));
    case CL_DEVICE_MAX_ON_DEVICE_EVENTS:
        return weft_info_uint(out, WITH(__opencl_c_device_enqueue, WEFT_DEVICE_EVENT_COUNT));
    default: return answer_language(out, name);
    }
}

static cl_int get_device_info(cl_device_id device, cl_device_info name, size_t capacity,
                              void *value, size_t *size_ret)
{
    static const cl_device_partition_property schemes[] = {CL_DEVICE_PARTITION_EQUALLY,
                                                           CL_DEVICE_PARTITION_BY_COUNTS};
    static const cl_device_partition_property_ext schemes_ext[] = {
        CL_DEVICE_PARTITION_EQUALLY_EXT, CL_DEVICE_PARTITION_BY_COUNTS_EXT};
    static const cl_device_partition_property none[] = {0};
    cl_int status = weft_check_handle(device, WEFT_DEVICE);
    if (status != CL_SUCCESS)
        return status;
    const struct weft_info *out = &(struct weft_info){NULL, capacity, value, size_ret};
    bool divisible = device->compute_units > 1 && !weft_lacks(WEFT_LACKS_PARTITIONS);
    switch (name) {
    case CL_DEVICE_TYPE: return weft_info_ulong(out, device->limits->type);
    case CL_DEVICE_NAME: return weft_info_string(out, weft_cpu()->name);
    case CL_DEVICE_VENDOR: return weft_info_string(out, WEFT_VENDOR);
    case CL_DEVICE_VENDOR_ID: return weft_info_uint(out, weft_cpu()->pci_vendor);
    case CL_DEVICE_PLATFORM: return weft_info_handle(out, weft_platform());
    case CL_DEVICE_PROFILE: return weft_info_string(out, weft_profile_name());
    case CL_DEVICE_VERSION: return weft_info_version(out, "OpenCL", device->limits->version);
    case CL_DEVICE_NUMERIC_VERSION: return weft_info_uint(out, device->limits->version);
    case CL_DRIVER_VERSION: return weft_info_string(out, WEFT_VERSION);
    case CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED:
        return weft_info_string(out, "v0000-01-01-00");
    case CL_DEVICE_EXTENSIONS: return weft_info_extension_names(out);
    case CL_DEVICE_EXTENSIONS_WITH_VERSION: return weft_info_extensions(out);
    case CL_DEVICE_AVAILABLE: return weft_info_bool(out, true);
    case CL_DEVICE_MAX_COMPUTE_UNITS: return weft_info_uint(out, device->compute_units);
    case CL_DEVICE_REFERENCE_COUNT: return weft_info_uint(out, weft_reference_count(device));
    case CL_DEVICE_PARENT_DEVICE: return weft_info_handle(out, device->parent);
    case CL_DEVICE_PARTITION_MAX_SUB_DEVICES:
        return weft_info_uint(out, divisible * device->compute_units);
    case CL_DEVICE_PARTITION_AFFINITY_DOMAIN: return weft_info_ulong(out, 0);
    case CL_DEVICE_PARTITION_PROPERTIES:
        return divisible ? weft_info_array(out, schemes, WEFT_COUNT(schemes))
                         : weft_info_array(out, none, 1);
    case CL_DEVICE_PARTITION_STYLE_EXT:
    case CL_DEVICE_PARTITION_TYPE:
        return device->parent ? weft_info_array(out, device->partition, device->partition_length)
                              : weft_info_array(out, none, 1);
    case CL_DEVICE_PARENT_DEVICE_EXT:
        return IF_HAS(cl_ext_device_fission, weft_info_handle(out, device->parent));
    case CL_DEVICE_REFERENCE_COUNT_EXT:
        return IF_HAS(cl_ext_device_fission, weft_info_uint(out, weft_reference_count(device)));
    case CL_DEVICE_PARTITION_TYPES_EXT:
        return IF_HAS(cl_ext_device_fission,
                      weft_info_array(out, schemes_ext, divisible * WEFT_COUNT(schemes_ext)));
    case CL_DEVICE_AFFINITY_DOMAINS_EXT:
        return IF_HAS(cl_ext_device_fission, weft_info_reserve(out, 0));
    default: return answer_execution(out, name);
    }
}

void weft_add_device_info_api(cl_icd_dispatch *table)
{
    table->clGetDeviceInfo = get_device_info;
}
