/* Finding where a generic pointer points. Clang turns to_global into __to_global, and so on. */
#include "builtins/families.h"

enum { IN_private = 0, IN_global = 1, IN_local = 3 };

#define TO_SPACE(space)                                                                          \
    space void *__to_##space(generic void *p)                                                    \
    {                                                                                            \
        return __weft_address_space((ulong)p) == IN_##space ? (space void *)p : (space void *)0; \
    }
TO_SPACE(private)
TO_SPACE(global)
TO_SPACE(local)

BUILTIN cl_mem_fence_flags get_fence(const generic void *p)
{
    return __weft_address_space((ulong)p) == IN_local ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE;
}

BUILTIN cl_mem_fence_flags get_fence(generic void *p)
{
    return get_fence((const generic void *)p);
}
