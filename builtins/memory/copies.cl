/* Copies between global and local memory. The work-items share each copy, so that it is widened
 * like any other loop, and waiting for it is a barrier. */
#include "builtins/families.h"

/* Local memory is small, so counts fit 32 bits. */
#define FOR_EACH_SHARE(i, count)                                                           \
    for (uint step = get_local_size(0) * get_local_size(1) * get_local_size(2), start = 0, \
              i = get_local_linear_id();                                                   \
         start < (uint)(count); start += step, i += step)                                  \
        if (i < (uint)(count))

#define COPY_UNITS(Unit, To, From)                                     \
    HELPER void copy(To Unit *to, const From Unit *from, size_t count) \
    {                                                                  \
        FOR_EACH_SHARE (i, count)                                      \
            to[i] = from[i];                                           \
    }

/* Elements go as whole words where they can, so that neighbours move neighbouring words. */
#define COPY_BYTES(To, From)                                                                       \
    COPY_UNITS(uchar, To, From)                                                                    \
    COPY_UNITS(ushort, To, From)                                                                   \
    COPY_UNITS(uint, To, From)                                                                     \
    BUILTIN void __weft_copy_together(To void *to, const From void *from, size_t count, uint size) \
    {                                                                                              \
        if (size == sizeof(uchar))                                                                 \
            copy((To uchar *)to, (const From uchar *)from, count);                                 \
        else if (size == sizeof(ushort))                                                           \
            copy((To ushort *)to, (const From ushort *)from, count);                               \
        else                                                                                       \
            copy((To uint *)to, (const From uint *)from, count * (size / sizeof(uint)));           \
    }
COPY_BYTES(local, global)
COPY_BYTES(global, local)

#define COPY(T, To, From, to_index, from_index)                                               \
    BUILTIN event_t async_work_group_copy(To T *to, const From T *from, size_t count,         \
                                          event_t event)                                      \
    {                                                                                         \
        __weft_copy_together(to, from, count, sizeof(T));                                     \
        return event;                                                                         \
    }                                                                                         \
    BUILTIN event_t async_work_group_strided_copy(To T *to, const From T *from, size_t count, \
                                                  size_t stride, event_t event)               \
    {                                                                                         \
        FOR_EACH_SHARE (i, count)                                                             \
            __builtin_memcpy(&to[to_index], &from[from_index], sizeof(T));                    \
        return event;                                                                         \
    }

/* prefetch is a hint, and the CPU's own prefetcher follows such runs better. */
#define COPIES(n, T)                                                        \
    COPY(T##n, local, global, i, i *stride)                                 \
    COPY(T##n, global, local, i *stride, i)                                 \
    BUILTIN void prefetch(UNUSED const global T##n *p, UNUSED size_t count) \
    {                                                                       \
    }
#define COPIES_OF(T) FOR_WIDTHS(COPIES, T)
FOR_TYPES(COPIES_OF)

/* cl_khr_extended_async_copies. Elements have any size, so a work-item moves a whole line. */
#define COPY_BOXES(To, From)                                                                      \
    BUILTIN event_t async_work_group_copy_3D3D(                                                   \
        To void *to, size_t to_offset, const From void *from, size_t from_offset, size_t size,    \
        size_t columns, size_t lines, size_t planes, size_t from_line, size_t from_plane,         \
        size_t to_line, size_t to_plane, event_t event)                                           \
    {                                                                                             \
        FOR_EACH_SHARE (i, lines * planes) {                                                      \
            uint plane = planes == 1 ? 0 : i / (uint)lines, line = i - plane * (uint)lines;       \
            __builtin_memcpy((To char *)to +                                                      \
                                 (to_offset + plane * to_plane + line * to_line) * size,          \
                             (const From char *)from +                                            \
                                 (from_offset + plane * from_plane + line * from_line) * size,    \
                             columns * size);                                                     \
        }                                                                                         \
        return event;                                                                             \
    }                                                                                             \
    BUILTIN event_t async_work_group_copy_2D2D(                                                   \
        To void *to, size_t to_offset, const From void *from, size_t from_offset, size_t size,    \
        size_t columns, size_t lines, size_t from_line, size_t to_line, event_t event)            \
    {                                                                                             \
        return async_work_group_copy_3D3D(to, to_offset, from, from_offset, size, columns, lines, \
                                          1, from_line, 0, to_line, 0, event);                    \
    }
COPY_BOXES(local, global)
COPY_BOXES(global, local)

/* Another work-item may have had the same bytes as its share of an earlier copy. */
BUILTIN void async_work_group_copy_fence(cl_mem_fence_flags flags)
{
    barrier(flags);
}

BUILTIN void wait_group_events(UNUSED int count, UNUSED generic event_t *events)
{
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}
