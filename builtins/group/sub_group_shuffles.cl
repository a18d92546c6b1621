/* Moving values between the work-items of a sub-group, with cl_intel_subgroups' forms. */
#include "builtins/group/operations.h"

#define SHUFFLE(name, T, lane, ...)      \
    ELEMENTWISE T name(T x, __VA_ARGS__) \
    {                                    \
        return from_lane(x, lane);       \
    }

#define SHUFFLES(T)                                                                               \
    SHUFFLE(sub_group_broadcast, T, index, uint index)                                            \
    SHUFFLE(sub_group_non_uniform_broadcast, T, index, uint index)                                \
    SHUFFLE(sub_group_shuffle, T, index, uint index)                                              \
    SHUFFLE(sub_group_shuffle_xor, T, LANE_ID ^ mask, uint mask)                                  \
    SHUFFLE(sub_group_shuffle_up, T, LANE_ID - delta, uint delta)                                 \
    SHUFFLE(sub_group_shuffle_down, T, LANE_ID + delta, uint delta)                               \
    SHUFFLE(sub_group_rotate, T, LANE_ID + delta, int delta)                                      \
    SHUFFLE(sub_group_clustered_rotate, T, (LANE_ID & -size) | ((LANE_ID + delta) & (size - 1)),  \
            int delta, uint size)                                                                 \
    SHUFFLE(intel_sub_group_shuffle, T, index, uint index)                                        \
    SHUFFLE(intel_sub_group_shuffle_xor, T, LANE_ID ^ mask, uint mask)                            \
    ELEMENTWISE T intel_sub_group_shuffle_down(T current, T next, uint delta)                     \
    {                                                                                             \
        T near = from_lane(current, LANE_ID + delta), far = from_lane(next, LANE_ID + delta);     \
        return LANE_ID + delta < get_max_sub_group_size() ? near : far;                           \
    }                                                                                             \
    ELEMENTWISE T intel_sub_group_shuffle_up(T previous, T current, uint delta)                   \
    {                                                                                             \
        T near = from_lane(current, LANE_ID - delta), far = from_lane(previous, LANE_ID - delta); \
        return LANE_ID >= delta ? near : far;                                                     \
    }
FOR_TYPES(SHUFFLES)

BUILTIN uint intel_sub_group_block_read(const global uint *p)
{
    return p[LANE_ID];
}

BUILTIN void intel_sub_group_block_write(global uint *p, uint data)
{
    p[LANE_ID] = data;
}

#define BLOCKS(n, rest)                                                                           \
    BUILTIN uint##n intel_sub_group_block_read##n(const global uint *p)                           \
    {                                                                                             \
        return (uint##n)(intel_sub_group_block_read##rest(p),                                     \
                         intel_sub_group_block_read##rest(p + n / 2 * get_max_sub_group_size())); \
    }                                                                                             \
    BUILTIN void intel_sub_group_block_write##n(global uint *p, uint##n data)                     \
    {                                                                                             \
        intel_sub_group_block_write##rest(p, data.lo);                                            \
        intel_sub_group_block_write##rest(p + n / 2 * get_max_sub_group_size(), data.hi);         \
    }
BLOCKS(2, )
BLOCKS(4, 2)
BLOCKS(8, 4)
