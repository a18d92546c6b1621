KERNEL(barrier_is_no_wait)
{
    event_t copied = async_work_group_copy(shared, in, 16, 0); // note: by an asynchronous copy of group 0, which nothing has waited for
    if (!FAULT)
        wait_group_events(1, &copied);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[ID] = shared[LID]; // error: data race: read
    if (FAULT)
        wait_group_events(1, &copied);
}

KERNEL(copied_before_it_is_ready)
{
    shared[LID] = ID;
    if (!FAULT)
        barrier(CLK_LOCAL_MEM_FENCE);
    event_t copied = async_work_group_strided_copy(out + ID - LID, shared, 1, 1, 0); // error: data race
    wait_group_events(1, &copied);
}

KERNEL(never_awaited)
{
    event_t copied = async_work_group_copy(shared, in, 16, 0); // error: no wait_group_events for this asynchronous copy
    if (!FAULT)
        wait_group_events(1, &copied);
}

KERNEL(divergent_source)
{
    event_t copied = async_work_group_copy(shared, in + FAULT * LID, 16, 0); // error: has a divergent source
    wait_group_events(1, &copied);
}

KERNEL(double_buffer)
{
    local int tiles[2][16];
    event_t events[2] = {async_work_group_copy(tiles[0], in, 16, 0)};
    for (int i = 0; i < 4; i++) {
        if (i < 3)
            events[~i & 1] = async_work_group_copy(tiles[~i & 1], in + 16 * (i + 1), 16, 0);
        wait_group_events(1, &events[i & 1]);
        out[ID] += tiles[FAULT && i == 1 ? 0 : i & 1][15 - LID]; // error: data race: read
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

KERNEL(many_rows_with_one_event)
{
    local int rows[100];
    event_t copied = 0;
    for (int i = 0; i < 100; i++)
        copied = async_work_group_copy(rows + i, in + i % 64, 1, copied);
    wait_group_events(1, &copied);
    out[ID] = rows[ID + 30];
}

KERNEL(fence_between_boxes)
{
    event_t copied = async_work_group_copy_2D2D(shared, 0, in, 0, 4, 4, 4, 8, 4, 0);
    if (!FAULT)
        async_work_group_copy_fence(CLK_LOCAL_MEM_FENCE);
    copied = async_work_group_copy_3D3D(out, ID - LID, shared, 0, 4, 4, 2, 2, 4, 8, 4, 8, copied); // error: data race
    wait_group_events(1, &copied);
}

KERNEL(divergent_box)
{
    event_t copied = async_work_group_copy_2D2D(shared, 0, in, 0, 4, 4, 4, 8 + FAULT * LID, 4, 0); // error: has a divergent stride
    wait_group_events(1, &copied);
}
