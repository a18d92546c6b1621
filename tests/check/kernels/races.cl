KERNEL(missing_barrier)
{
    shared[LID] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    shared[LID] = ID; // note: this write by work-item 0
    if (!FAULT)
        barrier(CLK_LOCAL_MEM_FENCE);
    if (LID)
        out[ID] = shared[LID - 1]; // error: data race: read of 4 bytes from local argument 'shared' at offset 0
}

KERNEL(write_after_read)
{
    shared[LID] = ID;
    barrier(CLK_LOCAL_MEM_FENCE);
    int first = shared[15]; // note: this read by
    if (!FAULT)
        barrier(CLK_LOCAL_MEM_FENCE);
    shared[LID] = first + 1; // error: data race: write
}

KERNEL(lockstep)
{
    volatile local int *sums = shared;
    sums[LID] = ID;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int stride = 8; stride; stride /= 2) {
        if (LID < stride)
            sums[LID] += sums[LID + stride]; // error: data race
        if (!FAULT)
            barrier(CLK_LOCAL_MEM_FENCE);
    }
}

KERNEL(between_groups)
{
    out[ID] = 1; // note: work-item 0 (local ID 0 in group 0), and no barrier orders two work-groups
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (ID >= 48)
        fresh[ID] = out[FAULT ? LID : ID ^ 1]; // error: data race: read
}

KERNEL(two_writes)
{
    out[FAULT ? LID : ID] = ID; // error: data race: write
}

KERNEL(wrong_fence)
{
    out[ID] = 1; // note: no barrier between them has CLK_GLOBAL_MEM_FENCE
    barrier(FAULT ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE);
    fresh[ID] = out[ID ^ 1]; // error: data race
}

KERNEL(counter_not_ready)
{
    if (LID == 0)
        shared[0] = 0;
    if (!FAULT)
        barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(shared); // error: data race: atomic update
}

KERNEL(counter_read_early)
{
    if (FAULT)
        fresh[ID] = out[0]; // error: data race: read
    atomic_inc(out);
}

KERNEL(bytes_of_a_word)
{
    if (ID == 0)
        out[63] = 5;
    ((global char *)out)[FAULT && ID == 9 ? 253 : ID] = 1; // error: write of 1 byte to global argument 'out' at offset 253
}

KERNEL(one_flag_for_all)
{
    out[0] = 1;
}

KERNEL(all_write_one_value_and_read_it)
{
    if (!FAULT || LID < 8)
        shared[0] = n;
    out[ID] = shared[0]; // error: data race: read
}

KERNEL(compare_and_swap)
{
    int seen;
    do
        seen = *(volatile global int *)out;
    while (atomic_cmpxchg(out, seen, seen + 2) != seen);
}

KERNEL(lock)
{
    for (bool done = false; !done;) {
        if (FAULT || atomic_cmpxchg(&out[0], 0, 1) == 0) {
            int sum = out[1]; // error: data race: read
            mem_fence(CLK_GLOBAL_MEM_FENCE);
            if (ID == 0 || !FAULT)
                out[1] = sum + 1;
            mem_fence(CLK_GLOBAL_MEM_FENCE);
            if (!FAULT)
                atomic_xchg(&out[0], 0);
            done = true;
        }
    }
}

KERNEL(first_waits_for_last)
{
    if (LID == 0)
        shared[0] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (LID == 15) {
        shared[1] = ID;
        mem_fence(CLK_LOCAL_MEM_FENCE);
        atomic_xchg(shared, 1);
    }
    if (LID == 0) {
        while (!atomic_or(shared, 0))
            continue;
        mem_fence(CLK_LOCAL_MEM_FENCE);
        out[ID] = shared[1];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

KERNEL(last_group_sums)
{
    if (LID == 0) {
        if (!FAULT)
            fresh[get_group_id(0)] = ID;
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        shared[0] = atomic_inc(out) == 3;
        if (FAULT)
            fresh[get_group_id(0)] = ID;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (shared[0] && LID < 4)
        out[1 + LID] = fresh[LID]; // error: data race: read
}

KERNEL(some_reach_the_barrier)
{
    if (!FAULT || LID < 5)
        barrier(CLK_LOCAL_MEM_FENCE); // error: barrier divergence: only 5 of the group's 16 work-items
    out[ID] = 1;
}

KERNEL(early_return)
{
    if (FAULT && ID >= n - 1)
        return;
    barrier(CLK_LOCAL_MEM_FENCE); // error: only 15 of
}

KERNEL(two_barriers)
{
    if (!FAULT || LID < 8) {
        out[ID] = 1;
        barrier(CLK_LOCAL_MEM_FENCE); // error: only 8 of
    } else {
        barrier(CLK_LOCAL_MEM_FENCE); // note: work-item 8 (local ID 8 in group 0) waits here instead
        out[ID] = 2;
    }
}

KERNEL(uneven_loop)
{
    for (int i = 0; i < (FAULT ? 1 + LID % 2 : in[2]); i++)
        barrier(CLK_LOCAL_MEM_FENCE); // error: only 8 of
}

KERNEL(read_by_one_before_all_count)
{
    if (FAULT && ID == 0)
        fresh[0] = out[0]; // note: this read by work-item 0
    atomic_inc(out); // error: data race: atomic update
}

KERNEL(ignored_atomics_order_nothing)
{
    shared[LID] = ID;
    mem_fence(CLK_LOCAL_MEM_FENCE);
    atomic_xchg(out, ID);
    if (!FAULT)
        barrier(CLK_LOCAL_MEM_FENCE);
    if (LID)
        fresh[ID] = shared[LID - 1]; // error: data race: read
}

KERNEL(swapped_total_read_early)
{
    shared[0] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    int seen;
    do
        seen = shared[0];
    while (atomic_cmpxchg(shared, seen, seen + 2) != seen); // error: data race: atomic update
    if (!FAULT)
        barrier(CLK_LOCAL_MEM_FENCE);
    if (LID == 0)
        out[ID] = shared[0]; // note: this read by work-item 0
}

KERNEL(barrier_on_other_iterations)
{
    for (int i = 0; i < 2; i++)
        if (i == (FAULT ? LID % 2 : 1))
            barrier(CLK_LOCAL_MEM_FENCE); // error: only 8 of
}

KERNEL(vectors_at_any_offset)
{
    if (ID < 15)
        vstore4((int4)ID, 0, out + 1 + 4 * ID);
}

KERNEL(other_component)
{
    local int4 points[16];
    points[LID] = ID;
    barrier(CLK_LOCAL_MEM_FENCE);
    int4 other = points[15 - LID]; // error: data race: read
    points[LID].zw = (FAULT ? other.yz : other.xy) + 1;
}

KERNEL(two_components_of_one_vector)
{
    global int2 *pair = (global int2 *)out + ID / 2;
    if (ID == 0)
        pair->x = 1; // note: this write by work-item 0
    if (ID == 1)
        (*pair)[!FAULT] = 2; // error: data race
}
