/* Read before every source: Clang's types and macros, and the declarations that Clang lacks.
 * Every build pays for each line here. */
#pragma clang system_header

#include "opencl-c-base.h"

#ifdef __opencl_c_pipes
/* Clang's own definition makes invalid IR. */
__attribute__((const)) reserve_id_t __weft_null_reserve_id(void) __asm__("__weft_null_reserve_id");
#undef CLK_NULL_RESERVE_ID
#define CLK_NULL_RESERVE_ID __weft_null_reserve_id()
#endif

/* Clang crashes on its own null event, and its null queue is a plain 0. */
#undef CLK_NULL_EVENT
#ifdef __opencl_c_device_enqueue
__attribute__((const)) clk_event_t __weft_null_event(void) __asm__("__weft_null_event");
__attribute__((const)) queue_t __weft_null_queue(void) __asm__("__weft_null_queue");
#undef CLK_NULL_QUEUE
#define CLK_NULL_EVENT __weft_null_event()
#define CLK_NULL_QUEUE __weft_null_queue()
#endif

#ifdef cl_khr_extended_async_copies
#define __WEFT_BOX_COPIES(To, From)                                                           \
    __attribute__((overloadable, convergent)) event_t async_work_group_copy_2D2D(             \
        To void *, size_t, const From void *, size_t, size_t, size_t, size_t, size_t, size_t, \
        event_t);                                                                             \
    __attribute__((overloadable, convergent)) event_t async_work_group_copy_3D3D(             \
        To void *, size_t, const From void *, size_t, size_t, size_t, size_t, size_t, size_t, \
        size_t, size_t, size_t, event_t);
__WEFT_BOX_COPIES(__local, __global)
__WEFT_BOX_COPIES(__global, __local)
#endif

#ifdef cl_khr_async_work_group_copy_fence
__attribute__((overloadable, convergent)) void async_work_group_copy_fence(cl_mem_fence_flags);
#endif

#if defined(__WEFT_LACKS_LONG) || defined(__WEFT_LACKS_WIDE_SIZES)
#include "stand_in.cl"
#endif
