/* Sub-group reductions and scans. The uniform ones are the non-uniform ones with all lanes active,
 * or all of a partial sub-group. */
#include "builtins/group/operations.h"

#define NON_UNIFORM(T, name)                                                  \
    COLLECTIVES(T, sub_group_non_uniform, sub_group, name)                    \
    BUILTIN T sub_group_clustered_reduce_##name(T x, uint size)               \
    {                                                                         \
        return narrow_##T(__weft_cluster_reduce(OPERANDS(name, T, x), size)); \
    }

#define UNIFORM_TOO(T, name) NON_UNIFORM(T, name) COLLECTIVES(T, sub_group, sub_group, name)
FOR_TYPES(UNIFORM_TOO, add)
FOR_TYPES(UNIFORM_TOO, min)
FOR_TYPES(UNIFORM_TOO, max)
FOR_TYPES(NON_UNIFORM, mul)
FOR_INTEGERS(NON_UNIFORM, and)
FOR_INTEGERS(NON_UNIFORM, or)
FOR_INTEGERS(NON_UNIFORM, xor)

#define LOGICAL_FORM(form, name)                                             \
    BUILTIN int sub_group_non_uniform_##form##_logical_##name(int predicate) \
    {                                                                        \
        return sub_group_non_uniform_##form##_##name(predicate != 0) & 1;    \
    }
#define LOGICAL(name)                                                               \
    LOGICAL_FORM(reduce, name)                                                      \
    LOGICAL_FORM(scan_inclusive, name)                                              \
    LOGICAL_FORM(scan_exclusive, name)                                              \
    BUILTIN int sub_group_clustered_reduce_logical_##name(int predicate, uint size) \
    {                                                                               \
        return sub_group_clustered_reduce_##name(predicate != 0, size) & 1;         \
    }
LOGICAL(and)
LOGICAL(or)
LOGICAL(xor)
