/* The work-group collective functions, with cl_khr_work_group_uniform_arithmetic. Only SPIR-V has
 * them for 8 and 16 bits. */
#include "builtins/group/operations.h"

#define BROADCASTS(T)                                                          \
    BUILTIN T work_group_broadcast(T x, size_t linear_id)                      \
    {                                                                          \
        local T *shared = __weft_collective_scratch();                         \
        if (get_local_linear_id() == linear_id)                                \
            *shared = x;                                                       \
        barrier(CLK_LOCAL_MEM_FENCE);                                          \
        T value = *shared;                                                     \
        barrier(CLK_LOCAL_MEM_FENCE);                                          \
        return value;                                                          \
    }                                                                          \
    BUILTIN T work_group_broadcast(T x, size_t id_x, size_t id_y)              \
    {                                                                          \
        return work_group_broadcast(x, id_y * get_local_size(0) + id_x);       \
    }                                                                          \
    BUILTIN T work_group_broadcast(T x, size_t id_x, size_t id_y, size_t id_z) \
    {                                                                          \
        return work_group_broadcast(x, id_x, id_z * get_local_size(1) + id_y); \
    }

#define WORK_GROUP_FUNCTIONS(T)                 \
    BROADCASTS(T)                               \
    COLLECTIVES(T, work_group, work_group, add) \
    COLLECTIVES(T, work_group, work_group, min) \
    COLLECTIVES(T, work_group, work_group, max) \
    COLLECTIVES(T, work_group, work_group, mul)
FOR_TYPES(WORK_GROUP_FUNCTIONS)

#define LOGICAL_FORM(form, name)                                  \
    BUILTIN int work_group_##form##_logical_##name(int predicate) \
    {                                                             \
        return work_group_##form##_##name(predicate != 0) & 1;    \
    }
#define BITWISE(name)                                       \
    FOR_INTEGERS(COLLECTIVES, work_group, work_group, name) \
    LOGICAL_FORM(reduce, name) LOGICAL_FORM(scan_inclusive, name) LOGICAL_FORM(scan_exclusive, name)
BITWISE(and)
BITWISE(or)
BITWISE(xor)

BUILTIN int work_group_all(int predicate)
{
    return __weft_work_group_reduce(DO_and, predicate != 0, 1);
}

BUILTIN int work_group_any(int predicate)
{
    return __weft_work_group_reduce(DO_or, predicate != 0, 0);
}
