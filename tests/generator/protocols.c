#include "tests/generator/protocols.h"

#define FENCE " mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); "
#define ATOMIC_FLAG "(volatile atomic_uint *)flag"
#define STORE_RELEASE(value) \
    "atomic_store_explicit(" ATOMIC_FLAG ", " value ", memory_order_release);"

const struct protocol lock_protocols[LOCK_PROTOCOLS] = {
    {.wait = "while (atomic_xchg(flag, 1));" FENCE, .signal = FENCE "atomic_xchg(flag, 0);"},
    {.wait = "while (atomic_cmpxchg(flag, 0, 1) != 0);" FENCE, .signal = FENCE "*flag = 0;"},
    {.wait = "do { while (*flag); } while (atomic_or(flag, 1));" FENCE,
     .signal = FENCE "atomic_and(flag, 0);"},
    /* This form also ends on a GPU whose lanes cannot part. */
    {.wait = "for (bool done = false; !done;) if (!atomic_cmpxchg(flag, 0, 1)) {" FENCE,
     .signal = FENCE "atomic_xchg(flag, 0); done = true; }"},
    {.wait = "{ __label__ again; again: if (atomic_max(flag, 1u)) goto again; }" FENCE,
     .signal = FENCE "atomic_dec(flag);"},
    {.wait = "uint ticket = atomic_inc(flag); while (flag[1] != ticket);" FENCE,
     .signal = FENCE "atomic_inc(flag + 1);",
     .deals_tickets = true},
    {.wait = "uint ticket = atomic_add(flag, 1); while (atomic_add(flag + 1, 0) < ticket);" FENCE,
     .signal = FENCE "flag[1] = ticket + 1;",
     .deals_tickets = true},
    {.wait = "while (atomic_exchange_explicit(" ATOMIC_FLAG ", 1, memory_order_acquire));",
     .signal = STORE_RELEASE("0"),
     .needs_opencl_2 = true},
    {.wait =
         "for (uint seen = 0; !atomic_compare_exchange_weak(" ATOMIC_FLAG ", &seen, 1);) seen = 0;",
     .signal = STORE_RELEASE("0"),
     .needs_opencl_2 = true},
};

const struct protocol flag_protocols[FLAG_PROTOCOLS] = {
    {.wait = "while (!*flag);" FENCE, .signal = FENCE "*flag = 1;"},
    {.wait = "while (!atomic_or(flag, 0));" FENCE, .signal = FENCE "atomic_xchg(flag, 1);"},
    {.wait = "while (atomic_cmpxchg(flag, 1, 1) != 1);" FENCE, .signal = FENCE "atomic_inc(flag);"},
    {.wait = "for (;;) if (atomic_min(flag, 1u)) break;" FENCE,
     .signal = FENCE "atomic_or(flag, 1);"},
    {.wait =
         "uint seen[4] = {0}; for (uint n = 0; !seen[n / 4 & 3]; n++) seen[n & 3] = *flag;" FENCE,
     .signal = FENCE "atomic_max(flag, 1u);"},
    {.wait = "for (uint sum = 0; sum < 3;) for (int n = 0; n < 2; n++) sum += *flag;" FENCE,
     .signal = FENCE "atomic_add(flag, 1);"},
    {.wait = "for (uint old = 0, seen; (seen = atomic_cmpxchg(flag, old, old)) != old || !old;) "
             "old = seen;" FENCE,
     .signal = FENCE "atomic_cmpxchg(flag, 0, 1);"},
    {.wait = "while (!atomic_load_explicit(" ATOMIC_FLAG ", memory_order_acquire));",
     .signal = STORE_RELEASE("1"),
     .needs_opencl_2 = true},
};
