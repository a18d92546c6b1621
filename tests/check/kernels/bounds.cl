constant int primes[4] = {2, 3, 5, 7};

KERNEL(one_past)
{
    out[ID + FAULT] = 1; // error: out-of-bounds write of 4 bytes to global argument 'out' at offset 256 (size 256)
}

KERNEL(before)
{
    out[ID] = in[ID - FAULT]; // error: out-of-bounds read of 4 bytes from global argument 'in' at offset -4
}

KERNEL(far_past)
{
    out[ID + FAULT * (1L << 40)] = 1; // error: offset 4398046511104
}

KERNEL(into_another_buffer)
{
    long distance = (long)fresh - (long)out;
    out[ID + FAULT * distance / 4] = 1; // error: to global argument 'out'
}

KERNEL(partly_outside)
{
    if (ID == 0)
        vstore4((int4)1, 0, out + 60 + FAULT); // error: write of 16 bytes to global argument 'out' at offset 244
}

KERNEL(local_argument)
{
    shared[LID + FAULT] = 1; // error: local argument 'shared' at offset 64 (size 64)
}

KERNEL(local_variable)
{
    local int tile[16], next[16];
    next[LID] = 0;
    tile[LID + FAULT] = 1; // error: local variable 'tile' at offset 64 (size 64)
}

KERNEL(constant_variable)
{
    out[ID] = primes[ID % (4 + FAULT)]; // error: constant variable 'primes' at offset 16 (size 16)
}

int prime(int i)
{
    return primes[i]; // error: constant variable 'primes' at offset 28
}

KERNEL(constant_index_of_a_constant)
{
    out[ID] = prime(FAULT ? 7 : 3);
}

KERNEL(fixed_index_of_a_local)
{
    local int last[4];
    if (LID == 0)
        last[3 + FAULT] = 1; // error: local variable 'last' at offset 16
}

KERNEL(private_array)
{
    int values[4] = {0};
    for (int i = 0; i < 4 + FAULT; i++)
        values[i] = i; // error: a private variable at offset 16 (size 16)
    out[ID] = values[3];
}

KERNEL(private_constant_index)
{
    int values[4] = {1, 2, 3, 4}, *p = values;
    out[ID] = p[3 + FAULT]; // error: a private variable at offset 16 (size 16)
}

__attribute__((noinline)) void put(global int *p, int i)
{
    p[i] = 1; // error: argument 'out'
}

KERNEL(in_a_function)
{
    put(out, ID + FAULT);
}

KERNEL(chosen_pointer)
{
    global int *p = ID % 2 ? out : fresh;
    for (int i = 0; i < ID + FAULT; i++)
        p++;
    *p = 1; // error: argument 'out' at offset 256
}

struct view {
    global int *start;
    int count;
};

KERNEL(pointer_in_memory)
{
    struct view views[2] = {{out + 1000, n}, {fresh, n}}, copy = views[n - 64];
    copy.start[ID - 1000 + FAULT] = 1; // error: argument 'out' at offset 256
}

KERNEL(pointer_as_integer)
{
    *(global int *)((size_t)out + 4 * (ID + FAULT)) = 1; // error: argument 'out' at offset 256
}

KERNEL(structure)
{
    struct pair { int a, b; };
    if (ID < 32)
        ((global struct pair *)out)[ID] = ((global const struct pair *)in)[ID + FAULT]; // error: read of 8 bytes
}

KERNEL(atomic)
{
    atomic_inc(&out[ID + FAULT]); // error: out-of-bounds atomic update
}

KERNEL(copy_together)
{
    event_t copied = async_work_group_copy(shared, in, 16 + FAULT, 0); // error: local argument 'shared'
    wait_group_events(1, &copied);
    out[ID] = shared[15 - LID];
}

KERNEL(null_argument)
{
    if (FAULT || none)
        out[ID] = none[ID + 1000000]; // error: null pointer: read of 4 bytes from global argument 'none'
}

KERNEL(null_constant)
{
    global int *p = FAULT && ID == 3 ? 0 : out;
    p[ID] = 1; // error: null pointer: write of 4 bytes to address 0xc
}

KERNEL(wild_pointer)
{
    if (FAULT)
        *(global int *)((size_t)n << 56) = 1; // error: where there is no memory
}

int pick(int index)
{
    int pair[2] = {index, 1};
    barrier(CLK_LOCAL_MEM_FENCE);
    return pair[index]; // error: read of 4 bytes from a private variable at offset 8 (size 8)
}

KERNEL(array_of_a_callee)
{
    out[ID] = pick(1 + FAULT);
}
