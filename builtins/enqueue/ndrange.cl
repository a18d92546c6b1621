/* The ranges of enqueued blocks, laid out as struct weft_block_range. */
#include "builtins/families.h"

/* A null offset or local size is all zero. */
HELPER ndrange_t make_range(uint dimensions, const private size_t *offset,
                            const private size_t *global_size, const private size_t *local_size)
{
    ndrange_t range = {dimensions, {0}, {0}, {0}};
    for (uint axis = 0; axis < dimensions; axis++) {
        range.globalWorkOffset[axis] = offset ? offset[axis] : 0;
        range.globalWorkSize[axis] = global_size[axis];
        range.localWorkSize[axis] = local_size ? local_size[axis] : 0;
    }
    return range;
}

#define RANGES(n, Size, address)                                                       \
    BUILTIN ndrange_t ndrange_##n##D(Size global_size)                                 \
    {                                                                                  \
        return make_range(n, 0, address global_size, 0);                               \
    }                                                                                  \
    BUILTIN ndrange_t ndrange_##n##D(Size global_size, Size local_size)                \
    {                                                                                  \
        return make_range(n, 0, address global_size, address local_size);              \
    }                                                                                  \
    BUILTIN ndrange_t ndrange_##n##D(Size offset, Size global_size, Size local_size)   \
    {                                                                                  \
        return make_range(n, address offset, address global_size, address local_size); \
    }

RANGES(1, size_t, &)
RANGES(2, const private size_t *, )
RANGES(3, const private size_t *, )
