/* The shape of a launch, and the work-group sizes that suit a kernel. */
#ifndef WEFT_RUNTIME_CORE_NDRANGE_H
#define WEFT_RUNTIME_CORE_NDRANGE_H

#include "abi/binary.h"
#include "runtime/core/device.h"

/* Unused dimensions have size 1 and offset 0. */
struct weft_ndrange {
    cl_uint dimensions;
    size_t offset[3], global[3], local[3];
};

extern const struct weft_ndrange weft_single_item;

/* CL_KERNEL_WORK_GROUP_SIZE */
size_t weft_largest_group(const struct weft_kernel_description *kernel,
                          const struct weft_limits *limits);

/* The size that the kernel requires, or else one that divides the global size. */
void weft_choose_local_size(struct weft_ndrange *range,
                            const struct weft_kernel_description *kernel, cl_device_id device);

#endif
