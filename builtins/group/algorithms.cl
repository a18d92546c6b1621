/* Reductions and scans over a work-group, through memory, and over a sub-group, in registers. */
#include "builtins/group/operations.h"

/* How many work-items share the first pass of a reduction. It fixes the order of the sums. */
#define STRANDS 16

#define GROUP_SIZE ((uint)(get_local_size(0) * get_local_size(1) * get_local_size(2)))

/* The result of a reduction lies past the values, so that the next function's stores cannot reach
 * it before every work-item has read it. */
#define WORK_GROUP_ALGORITHMS(W)                                                                \
    BUILTIN W __weft_work_group_reduce(enum operation operation, W x, W identity)               \
    {                                                                                           \
        local W *values = __weft_collective_scratch();                                          \
        local W *result = (local W *)((local ulong *)values + WEFT_MAX_WORK_GROUP_SIZE);        \
        uint id = get_local_linear_id(), size = GROUP_SIZE;                                     \
        values[id] = x;                                                                         \
        barrier(CLK_LOCAL_MEM_FENCE);                                                           \
        if (id < STRANDS) {                                                                     \
            W sum = identity;                                                                   \
            uint start = 0;                                                                     \
            for (; start + STRANDS <= size; start += STRANDS)                                   \
                sum = combine(operation, sum, (values + start)[id]);                            \
            if (start + id < size)                                                              \
                sum = combine(operation, sum, (values + start)[id]);                            \
            values[id] = sum;                                                                   \
        }                                                                                       \
        barrier(CLK_LOCAL_MEM_FENCE);                                                           \
        if (id == 0) {                                                                          \
            W sum = identity;                                                                   \
            for (uint i = 0; i < STRANDS && i < size; i++)                                      \
                sum = combine(operation, sum, values[i]);                                       \
            *result = sum;                                                                      \
        }                                                                                       \
        barrier(CLK_LOCAL_MEM_FENCE);                                                           \
        return *result;                                                                         \
    }                                                                                           \
    /* One work-item scans in place, with less work than any tree. */                           \
    BUILTIN W __weft_work_group_scan(enum operation operation, W x, W identity, bool inclusive) \
    {                                                                                           \
        local W *sums = __weft_collective_scratch();                                            \
        uint id = get_local_linear_id(), size = GROUP_SIZE;                                     \
        (sums + 1)[id] = x;                                                                     \
        barrier(CLK_LOCAL_MEM_FENCE);                                                           \
        if (id == 0) {                                                                          \
            sums[0] = identity;                                                                 \
            W sum = sums[1];                                                                    \
            for (uint i = 2; i <= size; i++)                                                    \
                sums[i] = sum = combine(operation, sum, sums[i]);                               \
        }                                                                                       \
        barrier(CLK_LOCAL_MEM_FENCE);                                                           \
        W own = (sums + inclusive)[id];                                                         \
        barrier(CLK_LOCAL_MEM_FENCE);                                                           \
        return own;                                                                             \
    }
FOR_WIDE_TYPES(WORK_GROUP_ALGORITHMS)

#define FILL(W, Bits, bits)                                                            \
    HELPER W fill_inactive(W x, W identity)                                            \
    {                                                                                  \
        return as_##W(__weft_fill_inactive_##bits(as_##Bits(x), as_##Bits(identity))); \
    }
FILL(int, uint, 32)
FILL(uint, uint, 32)
FILL(float, uint, 32)
FILL(long, ulong, 64)
FILL(ulong, ulong, 64)
FILL(double, ulong, 64)

/* Unrolled here, so that only constant tests are left for the kernel's compiler. */
#define FOR_DISTANCES(distance, size)                                             \
    _Pragma("unroll") for (uint distance = 1; distance < WEFT_MAX_SUB_GROUP_SIZE; \
                           distance *= 2) if (distance < (size))

#define SUB_GROUP_ALGORITHMS(W)                                                                  \
    BUILTIN W __weft_cluster_reduce(enum operation operation, W x, W identity, uint size)        \
    {                                                                                            \
        x = fill_inactive(x, identity);                                                          \
        FOR_DISTANCES (distance, min(size, get_max_sub_group_size()))                            \
            x = combine(operation, x, from_lane(x, __weft_lane() ^ distance));                   \
        return x;                                                                                \
    }                                                                                            \
    /* Taking one lane's result shows the compiler that it is the same in all. */                \
    BUILTIN W __weft_sub_group_reduce(enum operation operation, W x, W identity)                 \
    {                                                                                            \
        return from_lane(__weft_cluster_reduce(operation, x, identity, WEFT_MAX_SUB_GROUP_SIZE), \
                         0);                                                                     \
    }                                                                                            \
    BUILTIN W __weft_sub_group_scan(enum operation operation, W x, W identity, bool inclusive)   \
    {                                                                                            \
        x = fill_inactive(x, identity);                                                          \
        FOR_DISTANCES (distance, get_max_sub_group_size()) {                                     \
            W before = from_lane(x, __weft_lane() - distance);                                   \
            x = combine(operation, __weft_lane() >= distance ? before : identity, x);            \
        }                                                                                        \
        if (inclusive)                                                                           \
            return x;                                                                            \
        W before = from_lane(x, __weft_lane() - 1);                                              \
        return __weft_lane() > 0 ? before : identity;                                            \
    }
FOR_WIDE_TYPES(SUB_GROUP_ALGORITHMS)
