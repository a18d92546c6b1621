/* Sub-group votes and ballots. */
#include "builtins/group/operations.h"

#define VOTES(prefix)                          \
    BUILTIN int prefix##_all(int predicate)    \
    {                                          \
        return __weft_ballot(!predicate) == 0; \
    }                                          \
    BUILTIN int prefix##_any(int predicate)    \
    {                                          \
        return __weft_ballot(predicate) != 0;  \
    }
VOTES(sub_group)
VOTES(sub_group_non_uniform)

HELPER uint first_active_lane(void)
{
    return __builtin_ctzg(__weft_ballot(true), 0);
}

BUILTIN int sub_group_elect(void)
{
    return LANE_ID == first_active_lane();
}

#define WITH_FIRST(T)                                                               \
    BUILTIN T sub_group_broadcast_first(T x)                                        \
    {                                                                               \
        return from_lane(x, first_active_lane());                                   \
    }                                                                               \
    BUILTIN int sub_group_non_uniform_all_equal(T x)                                \
    {                                                                               \
        return __weft_ballot(widen(x) != widen(sub_group_broadcast_first(x))) == 0; \
    }
FOR_TYPES(WITH_FIRST)

HELPER uint4 to_ballot(ulong lanes)
{
    return (uint4)((uint)lanes, (uint)(lanes >> 32), 0, 0);
}

HELPER ulong lanes_up_to(uint lane)
{
    return (2UL << lane) - 1;
}

HELPER ulong lanes_before(uint lane)
{
    return (1UL << lane) - 1;
}

/* A partial sub-group counts as many bits as a full one. */
HELPER ulong from_ballot(uint4 ballot)
{
    return ((ulong)ballot.y << 32 | ballot.x) & lanes_up_to(get_max_sub_group_size() - 1);
}

BUILTIN uint4 sub_group_ballot(int predicate)
{
    return to_ballot(__weft_ballot(predicate));
}

BUILTIN int sub_group_ballot_bit_extract(uint4 ballot, uint index)
{
    uint2 pair = index & 64 ? ballot.hi : ballot.lo;
    return (index & 32 ? pair.y : pair.x) >> index & 1;
}

BUILTIN int sub_group_inverse_ballot(uint4 ballot)
{
    return (LANE_ID < 32 ? ballot.x : ballot.y) >> LANE_ID & 1;
}

#define FROM_BALLOT(name, value)                       \
    BUILTIN uint sub_group_ballot_##name(uint4 ballot) \
    {                                                  \
        ulong lanes = from_ballot(ballot);             \
        return value;                                  \
    }
FROM_BALLOT(bit_count, __builtin_popcountg(lanes))
FROM_BALLOT(inclusive_scan, __builtin_popcountg(lanes &lanes_up_to(LANE_ID)))
FROM_BALLOT(exclusive_scan, __builtin_popcountg(lanes &lanes_before(LANE_ID)))
FROM_BALLOT(find_lsb, __builtin_ctzg(lanes, 64))
FROM_BALLOT(find_msb, 63 - __builtin_clzg(lanes, 64))

#define MASK(relation, lanes)                                                  \
    BUILTIN uint4 get_sub_group_##relation##_mask(void)                        \
    {                                                                          \
        return to_ballot((lanes) & lanes_up_to(get_max_sub_group_size() - 1)); \
    }
MASK(eq, 1UL << LANE_ID)
MASK(ge, ~lanes_before(LANE_ID))
MASK(gt, ~lanes_up_to(LANE_ID))
MASK(le, lanes_up_to(LANE_ID))
MASK(lt, lanes_before(LANE_ID))
