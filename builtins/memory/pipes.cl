/* Pipes, under the names that Clang calls, which add each packet's size and alignment. */
#include "abi/pipe.h"
#include "builtins/families.h"

typedef global struct weft_pipe *ring;

/* runtime/exec/pipe.h says how a reservation is packed. */
ulong weft_rt_reserve_packets(ring pipe_memory, uint count, uint is_writing);

BUILTIN WEFT_PURE ring __weft_cast(read_only pipe int handle);
BUILTIN WEFT_PURE ring __weft_cast(write_only pipe int handle);
BUILTIN WEFT_PURE ulong __weft_cast(reserve_id_t reservation);
WEFT_PURE reserve_id_t __weft_cast_to_reservation(ulong bits);

reserve_id_t __weft_null_reserve_id(void)
{
    return __weft_cast_to_reservation(WEFT_PIPE_REFUSED);
}

BUILTIN bool is_valid_reserve_id(reserve_id_t reservation)
{
    return __weft_cast(reservation) != WEFT_PIPE_REFUSED;
}

HELPER void commit(global struct weft_pipe_end *end, ulong reservation)
{
    if (reservation == WEFT_PIPE_REFUSED)
        return;
    ulong committed = __atomic_add_fetch(&end->committed, reservation >> 32, __ATOMIC_SEQ_CST);
    if (committed == __atomic_load_n(&end->reserved, __ATOMIC_SEQ_CST))
        __atomic_fetch_max(&end->released, committed, __ATOMIC_SEQ_CST);
}

HELPER global uchar *slot_address(ring memory, ulong reservation, uint index, uint size)
{
    ulong slot = (ulong)(uint)reservation + index;
    return (global uchar *)(memory + 1) +
           (slot < memory->capacity ? slot : slot - memory->capacity) * size;
}

HELPER int move_packet(ring memory, ulong reservation, uint index, void *packet, uint size,
                       bool is_writing)
{
    if (reservation == WEFT_PIPE_REFUSED || index >= reservation >> 32)
        return -1;
    void *slot = slot_address(memory, reservation, index, size);
    __builtin_memcpy(is_writing ? slot : packet, is_writing ? packet : slot, size);
    return 0;
}

#define PACKET UNUSED uint size, UNUSED uint alignment

/* One work-item acts for the group. */
#define GROUP_FUNCTIONS(group, id, verb, Pipe)                                                  \
    reserve_id_t __##group##_reserve_##verb##_pipe(Pipe handle, uint count, PACKET)             \
    {                                                                                           \
        ulong reservation = 0;                                                                  \
        if (id == 0)                                                                            \
            reservation = __weft_cast(__reserve_##verb##_pipe(handle, count, size, alignment)); \
        return __weft_cast_to_reservation(group##_broadcast(reservation, 0));                   \
    }                                                                                           \
    void __##group##_commit_##verb##_pipe(Pipe handle, reserve_id_t reservation, PACKET)        \
    {                                                                                           \
        group##_barrier(CLK_GLOBAL_MEM_FENCE);                                                  \
        if (id == 0)                                                                            \
            __commit_##verb##_pipe(handle, reservation, size, alignment);                       \
    }

#define PIPE_FUNCTIONS(verb, Pipe, access, end, is_writing)                                        \
    reserve_id_t __reserve_##verb##_pipe(Pipe handle, uint count, PACKET)                          \
    {                                                                                              \
        return __weft_cast_to_reservation(                                                         \
            weft_rt_reserve_packets(__weft_cast(handle), count, is_writing));                      \
    }                                                                                              \
    void __commit_##verb##_pipe(Pipe handle, reserve_id_t reservation, PACKET)                     \
    {                                                                                              \
        commit(&__weft_cast(handle)->end, __weft_cast(reservation));                               \
    }                                                                                              \
    int __##verb##_pipe_4(Pipe handle, reserve_id_t reservation, uint index, void *packet, PACKET) \
    {                                                                                              \
        return move_packet(__weft_cast(handle), __weft_cast(reservation), index, packet, size,     \
                           is_writing);                                                            \
    }                                                                                              \
    int __##verb##_pipe_2(Pipe handle, void *packet, PACKET)                                       \
    {                                                                                              \
        ring memory = __weft_cast(handle);                                                         \
        ulong reservation = weft_rt_reserve_packets(memory, 1, is_writing);                        \
        int status = move_packet(memory, reservation, 0, packet, size, is_writing);                \
        commit(&memory->end, reservation);                                                         \
        return status;                                                                             \
    }                                                                                              \
    uint __get_pipe_num_packets_##access(Pipe handle, PACKET)                                      \
    {                                                                                              \
        ring memory = __weft_cast(handle);                                                         \
        ulong taken = __atomic_load_n(&memory->reader.committed, __ATOMIC_ACQUIRE);                \
        return __atomic_load_n(&memory->writer.committed, __ATOMIC_ACQUIRE) - taken;               \
    }                                                                                              \
    uint __get_pipe_max_packets_##access(Pipe handle, PACKET)                                      \
    {                                                                                              \
        return __weft_cast(handle)->capacity;                                                      \
    }                                                                                              \
    GROUP_FUNCTIONS(work_group, get_local_linear_id(), verb, Pipe)                                 \
    GROUP_FUNCTIONS(sub_group, get_sub_group_local_id(), verb, Pipe)

PIPE_FUNCTIONS(read, read_only pipe int, ro, reader, false)
PIPE_FUNCTIONS(write, write_only pipe int, wo, writer, true)
