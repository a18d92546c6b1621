/* One thread runs a whole work-group, so a fence within one only has to restrain the compiler. */
#include "builtins/families.h"

HELPER bool orders_other_groups(cl_mem_fence_flags flags, memory_scope scope)
{
    return (scope == memory_scope_device || scope == memory_scope_all_svm_devices) &&
           flags != CLK_LOCAL_MEM_FENCE;
}

BUILTIN void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order,
                                    memory_scope scope)
{
    if (orders_other_groups(flags, scope))
        __atomic_thread_fence(order);
    else
        __atomic_signal_fence(order);
}

/* Kernels written for OpenCL 1.x use these between work-groups too. They cost nothing on x86. */
#define FENCE(name, order)                                         \
    BUILTIN void name(cl_mem_fence_flags flags)                    \
    {                                                              \
        atomic_work_item_fence(flags, order, memory_scope_device); \
    }
FENCE(mem_fence, memory_order_acq_rel)
FENCE(read_mem_fence, memory_order_acquire)
FENCE(write_mem_fence, memory_order_release)

/* A barrier releases on entry and acquires on exit, in the scope that it names. */
#define SCOPED(barrier)                                                \
    BUILTIN void barrier(cl_mem_fence_flags flags, memory_scope scope) \
    {                                                                  \
        if (orders_other_groups(flags, scope))                         \
            __atomic_thread_fence(memory_order_release);               \
        barrier(flags);                                                \
        if (orders_other_groups(flags, scope))                         \
            __atomic_thread_fence(memory_order_acquire);               \
    }
SCOPED(work_group_barrier)
SCOPED(sub_group_barrier)

/* CUDA's __syncthreads, which NVIDIA's OpenCL C has too. */
void __weft_work_group_sync(void)
{
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}
