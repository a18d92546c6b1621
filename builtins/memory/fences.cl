/* One thread runs a whole work-group, so a fence within one only has to restrain the compiler. */
#include "builtins/families.h"

BUILTIN void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order,
                                    memory_scope scope)
{
    bool between_groups = scope == memory_scope_device || scope == memory_scope_all_svm_devices;
    if (between_groups && flags != CLK_LOCAL_MEM_FENCE)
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
