KERNEL(accumulator)
{
    int sum; // note: the private variable declared here
    if (!FAULT)
        sum = 0;
    for (int i = 0; i < n; i++)
        sum += in[i];
    out[ID] = sum; // error: a result of uninitialised data is written to global argument 'out'
}

KERNEL(set_on_one_path)
{
    int index;
    if (!FAULT || ID != 7)
        index = ID;
    out[ID] = in[index]; // error: an address depends on an uninitialised value
}

KERNEL(private_array)
{
    float values[8]; // note: declared here
    for (int i = 0; i < 8 - FAULT; i++)
        values[i] = i;
    if (sqrt(values[ID % 8]) > 2) // error: a condition depends on an uninitialised value
        out[ID] = 1;
}

KERNEL(declared_again)
{
    for (int i = 0; i < 2; i++) {
        int pair[2];
        if (!FAULT || i == 0)
            pair[ID % 2] = 1;
        out[ID] += pair[ID % 2]; // error: uninitialised
    }
}

KERNEL(left_by_another_group)
{
    local int tile[16];
    if (!FAULT || ID != 20)
        tile[LID] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    int other = tile[15 - LID]; // note: work-item 27 (local ID 11 in group 1) read uninitialised memory here, from local variable 'tile' at offset 16
    out[ID] = other * 2; // error: uninitialised
}

KERNEL(through_local_memory)
{
    shared[LID] = (FAULT ? fresh[ID] : 0) + 1; // note: from global argument 'fresh'
    barrier(CLK_LOCAL_MEM_FENCE);
    out[ID] = shared[15 - LID]; // error: uninitialised
}

KERNEL(new_buffer)
{
    if (!FAULT)
        fresh[ID] = 0;
    fresh[ID] += in[ID]; // error: written to global argument 'fresh' at offset 0
}

KERNEL(copied_and_then_used)
{
    out[ID] = FAULT ? fresh[ID] : 0;
    switch (out[ID]) { // error: a condition
    case 1: sink[ID] = 1; break;
    case 2: sink[ID] = 5;
    }
}

KERNEL(atomic_counter)
{
    if (!FAULT && LID == 0)
        shared[0] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(shared); // error: uninitialised memory: atomic update of 4 bytes to local argument 'shared'
}

KERNEL(divisor)
{
    int parts[2];
    parts[FAULT] = 3;
    shared[LID] = n / parts[0]; // error: a divisor
}

KERNEL(vector_component)
{
    float4 v;
    v.xyz = (float3)(1, 2, ID);
    v = fabs(v * 2);
    out[ID] = FAULT ? v.w : v.z; // error: uninitialised
}

KERNEL(byte_of_a_word)
{
    union { uint word; uchar bytes[4]; } u;
    u.bytes[1] = n;
    out[ID] = u.word >> (FAULT ? 12 : 8) & 0xff; // error: uninitialised
}

KERNEL(only_copied)
{
    struct padded { char c; int i, unset; } a, b;
    a.c = 1;
    a.i = n;
    b = a;
    int unset;
    shared[LID] = fresh[ID];
    sink[ID] = ID % 2 ? shared[LID] : unset;
    out[ID] = b.c + b.i;
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (ID == 0)
        *(global struct padded *)sink = b;
}

KERNEL(not_chosen)
{
    int unset, wasted = unset * 3;
    int4 some = (int4)(1, wasted, 3, 4);
    out[ID] = select(n, wasted, 0) + shuffle(some, (uint2)(0, 2)).y + (wasted & (n - 64));
}

KERNEL(set_by_built_in)
{
    float cosine;
    int exponent;
    out[ID] = sincos((float)ID, &cosine) + cosine + frexp((float)n, &exponent) + exponent;
}

KERNEL(unused_lane_of_a_built_in)
{
    float2 angles, cosines;
    angles.x = ID;
    float2 sines = sincos(angles, &cosines);
    out[ID] = sines.x + (FAULT ? cosines.y : cosines.x); // error: uninitialised
}

KERNEL(condition_as_a_factor)
{
    out[ID] = (ID < FAULT) * shared[LID]; // error: uninitialised
}
