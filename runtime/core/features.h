/* The extensions and OpenCL C features: what the device reports and what the compiler enables. */
#ifndef WEFT_RUNTIME_CORE_FEATURES_H
#define WEFT_RUNTIME_CORE_FEATURES_H

#include "runtime/base/opencl.h"

/* X(name, major, minor, patch) gives the constant WEFT_name. Names that start with
 * __opencl_c_ are OpenCL C features and the rest are extensions. The device's queries about a
 * feature follow from its row. */
#define WEFT_FEATURES(X)                                     \
    X(cl_khr_icd, 2, 0, 1)                                   \
    X(cl_khr_icd_unloadable, 1, 0, 0)                        \
    X(cl_khr_byte_addressable_store, 1, 0, 0)                \
    X(cl_khr_global_int32_base_atomics, 1, 0, 0)             \
    X(cl_khr_global_int32_extended_atomics, 1, 0, 0)         \
    X(cl_khr_local_int32_base_atomics, 1, 0, 0)              \
    X(cl_khr_local_int32_extended_atomics, 1, 0, 0)          \
    X(cl_khr_int64_base_atomics, 1, 0, 0)                    \
    X(cl_khr_int64_extended_atomics, 1, 0, 0)                \
    X(cl_khr_fp64, 1, 0, 0)                                  \
    X(cl_khr_create_command_queue, 1, 0, 0)                  \
    X(cl_khr_extended_versioning, 1, 0, 0)                   \
    X(cl_khr_device_uuid, 1, 0, 0)                           \
    X(cl_khr_suggested_local_work_size, 1, 0, 0)             \
    X(cl_khr_priority_hints, 1, 0, 0)                        \
    X(cl_khr_throttle_hints, 1, 0, 0)                        \
    X(cl_ext_immutable_memory_objects, 1, 0, 0)              \
    /* Forerunners of OpenCL 1.2 */                          \
    X(cl_ext_device_fission, 1, 0, 0)                        \
    X(cl_ext_migrate_memobject, 1, 0, 0)                     \
    /* Types */                                              \
    X(__opencl_c_int64, 3, 0, 0)                             \
    X(__opencl_c_fp64, 3, 0, 0)                              \
    /* Command buffers */                                    \
    X(cl_khr_command_buffer, 0, 9, 8)                        \
    X(cl_khr_command_buffer_mutable_dispatch, 0, 9, 5)       \
    /* Memory by address */                                  \
    X(cl_intel_unified_shared_memory, 1, 1, 0)               \
    X(cl_intel_global_variable_access, 1, 0, 0)              \
    X(cl_ext_buffer_device_address, 1, 0, 2)                 \
    /* Half precision */                                     \
    X(cl_intel_bfloat16_conversions, 1, 0, 0)                \
    X(cl_khr_fp16, 1, 0, 0)                                  \
    /* Images */                                             \
    X(__opencl_c_images, 3, 0, 0)                            \
    X(__opencl_c_read_write_images, 3, 0, 0)                 \
    X(__opencl_c_3d_image_writes, 3, 0, 0)                   \
    X(cl_khr_3d_image_writes, 1, 0, 0)                       \
    X(cl_khr_image2d_from_buffer, 1, 0, 0)                   \
    X(cl_khr_depth_images, 1, 0, 0)                          \
    X(cl_khr_srgb_image_writes, 1, 0, 0)                     \
    X(cl_khr_mipmap_image, 1, 0, 0)                          \
    X(cl_khr_mipmap_image_writes, 1, 0, 0)                   \
    X(cl_ext_image_from_buffer, 1, 0, 0)                     \
    X(cl_ext_image_requirements_info, 0, 5, 0)               \
    X(cl_ext_image_unorm_int_2_101010, 1, 0, 0)              \
    X(__opencl_c_ext_image_unorm_int_2_101010, 3, 0, 0)      \
    /* OpenGL */                                             \
    X(cl_khr_gl_sharing, 1, 0, 0)                            \
    X(cl_khr_gl_event, 1, 0, 0)                              \
    X(cl_khr_egl_image, 1, 0, 0)                             \
    X(cl_khr_egl_event, 1, 0, 0)                             \
    X(cl_khr_gl_depth_images, 1, 0, 0)                       \
    /* Semaphores and external memory */                     \
    X(cl_khr_semaphore, 1, 0, 0)                             \
    X(cl_khr_external_semaphore, 1, 0, 1)                    \
    X(cl_khr_external_semaphore_opaque_fd, 1, 0, 0)          \
    X(cl_khr_external_memory, 1, 0, 1)                       \
    X(cl_khr_external_memory_opaque_fd, 1, 0, 0)             \
    /* C11 atomics */                                        \
    X(__opencl_c_atomic_order_acq_rel, 3, 0, 0)              \
    X(__opencl_c_atomic_order_seq_cst, 3, 0, 0)              \
    X(__opencl_c_atomic_scope_device, 3, 0, 0)               \
    X(__opencl_c_atomic_scope_all_devices, 3, 0, 0)          \
    X(cl_ext_atomic_counters_32, 1, 0, 0)                    \
    X(cl_ext_float_atomics, 1, 0, 0)                         \
    X(__opencl_c_ext_fp16_global_atomic_load_store, 3, 0, 0) \
    X(__opencl_c_ext_fp16_local_atomic_load_store, 3, 0, 0)  \
    X(__opencl_c_ext_fp16_global_atomic_add, 3, 0, 0)        \
    X(__opencl_c_ext_fp16_local_atomic_add, 3, 0, 0)         \
    X(__opencl_c_ext_fp16_global_atomic_min_max, 3, 0, 0)    \
    X(__opencl_c_ext_fp16_local_atomic_min_max, 3, 0, 0)     \
    X(__opencl_c_ext_fp32_global_atomic_add, 3, 0, 0)        \
    X(__opencl_c_ext_fp32_local_atomic_add, 3, 0, 0)         \
    X(__opencl_c_ext_fp32_global_atomic_min_max, 3, 0, 0)    \
    X(__opencl_c_ext_fp32_local_atomic_min_max, 3, 0, 0)     \
    X(__opencl_c_ext_fp64_global_atomic_add, 3, 0, 0)        \
    X(__opencl_c_ext_fp64_local_atomic_add, 3, 0, 0)         \
    X(__opencl_c_ext_fp64_global_atomic_min_max, 3, 0, 0)    \
    X(__opencl_c_ext_fp64_local_atomic_min_max, 3, 0, 0)     \
    /* Address spaces */                                     \
    X(cl_khr_initialize_memory, 1, 0, 0)                     \
    X(__opencl_c_generic_address_space, 3, 0, 0)             \
    X(__opencl_c_program_scope_global_variables, 3, 0, 0)    \
    /* Groups */                                             \
    X(__opencl_c_work_group_collective_functions, 3, 0, 0)   \
    X(cl_khr_work_group_uniform_arithmetic, 1, 0, 0)         \
    X(__opencl_c_subgroups, 3, 0, 0)                         \
    X(cl_khr_subgroups, 1, 0, 0)                             \
    X(cl_intel_required_subgroup_size, 1, 0, 0)              \
    X(cl_khr_subgroup_extended_types, 1, 0, 0)               \
    X(cl_khr_subgroup_non_uniform_vote, 1, 0, 0)             \
    X(cl_khr_subgroup_ballot, 1, 0, 0)                       \
    X(cl_khr_subgroup_non_uniform_arithmetic, 1, 0, 0)       \
    X(cl_khr_subgroup_shuffle, 1, 0, 0)                      \
    X(cl_khr_subgroup_shuffle_relative, 1, 0, 0)             \
    X(cl_khr_subgroup_clustered_reduce, 1, 0, 0)             \
    X(cl_khr_subgroup_rotate, 1, 0, 0)                       \
    X(cl_intel_subgroups, 1, 0, 0)                           \
    /* Copies by groups */                                   \
    X(cl_khr_extended_async_copies, 1, 0, 0)                 \
    X(cl_khr_async_work_group_copy_fence, 1, 0, 0)           \
    /* Clocks */                                             \
    X(cl_khr_kernel_clock, 1, 0, 0)                          \
    X(__opencl_c_kernel_clock_scope_device, 3, 0, 0)         \
    X(__opencl_c_kernel_clock_scope_work_group, 3, 0, 0)     \
    X(__opencl_c_kernel_clock_scope_sub_group, 3, 0, 0)      \
    /* Pipes */                                              \
    X(__opencl_c_pipes, 3, 0, 0)                             \
    /* Enqueueing from kernels */                            \
    X(__opencl_c_device_enqueue, 3, 0, 0)                    \
    /* SPIR-V */                                             \
    X(cl_khr_il_program, 1, 0, 0)                            \
    X(cl_khr_spirv_queries, 1, 0, 0)                         \
    X(cl_khr_spirv_extended_debug_info, 1, 0, 0)             \
    X(cl_khr_spirv_linkonce_odr, 1, 0, 0)                    \
    X(cl_khr_spirv_no_integer_wrap_decoration, 1, 0, 0)      \
    X(cl_khr_expect_assume, 1, 0, 0)                         \
    /* C++ */                                                \
    X(cl_ext_cxx_for_opencl, 1, 0, 0)                        \
    /* Integers */                                           \
    X(cl_amd_media_ops, 1, 0, 0)                             \
    X(cl_amd_media_ops2, 1, 0, 0)                            \
    X(cl_khr_extended_bit_ops, 1, 0, 0)                      \
    X(cl_khr_integer_dot_product, 2, 0, 0)                   \
    X(__opencl_c_integer_dot_product_input_4x8bit, 3, 0, 0)  \
    X(__opencl_c_integer_dot_product_input_4x8bit_packed, 3, 0, 0)

enum weft_feature_id {
#define X(name, major, minor, patch) WEFT_##name,
    WEFT_FEATURES(X)
#undef X
        WEFT_FEATURE_COUNT
};

struct weft_feature {
    const char *name;
    cl_version version;
};

extern const struct weft_feature weft_features[WEFT_FEATURE_COUNT];

bool weft_feature_is_extension(enum weft_feature_id feature);
/* On this system. */
bool weft_feature_works(enum weft_feature_id feature);
/* Whether the device may name it. Programs and SPIR-V modules can use it either way. */
bool weft_feature_is_listed(enum weft_feature_id feature);

#endif
