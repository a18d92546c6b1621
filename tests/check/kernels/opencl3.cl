global int totals[4];
global int *global saved;

KERNEL(program_variable)
{
    atomic_add(&totals[ID % (4 + FAULT)], 1); // error: global variable 'totals' at offset 16 (size 16)
}

KERNEL(pointer_in_program_variable)
{
    if (ID == 0) {
        saved = out;
        saved[63 + FAULT] = 1; // error: argument 'out' at offset 256
    }
}

void set(int *p, int i)
{
    p[i] = 1; // error: a private variable at offset 8 (size 8)
}

KERNEL(generic_pointer)
{
    int pair[2];
    int *p = ID % 3 == 0 ? (int *)pair : ID % 3 == 1 ? (int *)(shared + LID) : (int *)(out + ID);
    set(p, ID % 3 ? 0 : 1 + FAULT);
    fresh[ID] = to_local(p) != 0;
}

KERNEL(within_a_sub_group)
{
    shared[LID] = ID;
    if (!FAULT)
        sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    out[ID] = shared[LID ^ 1] + sub_group_reduce_add(1); // error: data race
}

KERNEL(all_lanes_read_and_one_writes)
{
    if (LID == 0)
        shared[0] = 1;
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    int value = shared[0];
    if (!FAULT)
        sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    if (LID == 0)
        shared[0] = value + 1; // error: data race: write
}

KERNEL(bounds_in_a_sub_group)
{
    int own[2] = {1, 2};
    out[ID] = sub_group_reduce_add(in[ID + FAULT] + own[ID % 2]); // error: argument 'in' at offset 256
}

KERNEL(divergent_sub_group_barrier)
{
    if (!FAULT || LID % 2)
        sub_group_barrier(CLK_LOCAL_MEM_FENCE); // error: only 8 of the sub-group's 16
}

KERNEL(divergent_reduction)
{
    if (!FAULT || LID)
        shared[LID] = work_group_reduce_add(1); // error: reach this work-group function
}

KERNEL(broadcast_of_the_one_set_value)
{
    int value;
    if (LID == 0)
        value = n;
    out[ID] = work_group_broadcast(value, 0) + sub_group_broadcast(value, 0);
}

KERNEL(message_passing)
{
    global atomic_int *flag = (global atomic_int *)out;
    memory_order release = FAULT ? memory_order_relaxed : memory_order_release;
    memory_order acquire = FAULT ? memory_order_relaxed : memory_order_acquire;
    if (ID == 0) {
        fresh[0] = 1;
        atomic_store_explicit(flag, 1, release);
    } else if (atomic_load_explicit(flag, acquire)) {
        sink[ID] = fresh[0]; // error: data race: read
    }
}

KERNEL(release_in_place_of_a_fence)
{
    if (LID == 0) {
        fresh[ID] = 1;
        if (!FAULT)
            atomic_fetch_add_explicit((global atomic_int *)out, 1, memory_order_acq_rel);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    sink[ID] = fresh[ID - LID]; // error: data race: read
}

KERNEL(printing)
{
    int value;
    if (!FAULT)
        value = 1;
    if (ID == 0)
        printf("%d\n", value); // error: output depends on an uninitialised value
}

KERNEL(divergent_sub_group_reduction)
{
    if (!FAULT || LID < 3)
        out[ID] = sub_group_reduce_add(1); // error: only 3 of the sub-group's 16 work-items reach this sub-group function
}

KERNEL(unset_value_of_another_item)
{
    float value;
    if (!FAULT || LID != 5)
        value = ID;
    float least = work_group_reduce_min(value);
    if (LID == 0)
        out[ID] = least; // error: uninitialised
}

KERNEL(broadcast_of_an_unset_value)
{
    int value;
    if (LID == FAULT)
        value = n;
    out[ID] = sub_group_broadcast(value, 0) + 1; // error: uninitialised
}

KERNEL(scans_stop_short_of_unset_values)
{
    int value;
    if (LID < 8)
        value = ID;
    int most = work_group_scan_exclusive_max(value), least = sub_group_scan_exclusive_min(value);
    if (LID <= 8 + FAULT) {
        out[ID] = most / 2; // error: uninitialised
        sink[ID] = least / 2; // error: uninitialised
    }
}

global int *constant second_total = &totals[1];

KERNEL(constant_that_holds_an_address)
{
    out[ID] = *second_total;
}
