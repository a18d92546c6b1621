KERNEL(product_before_widening)
{
    long product = FAULT ? in[ID] * 100000000 : in[ID] * 100000000L; // error: signed overflow: 22 * 100000000 does not fit in 'int'
    out[ID] = product >> 8;
}

KERNEL(sum_of_longs)
{
    out[ID] = (LONG_MAX - 64 + FAULT + n) >> 40; // error: + 64 does not fit in 'long'
}

KERNEL(least_over_minus_one)
{
    out[ID] = (INT_MIN + !FAULT) / (n - 65); // error: -2147483648 / -1
}

KERNEL(hashes_wrap_on_purpose)
{
    int hash = 5381, seed = ID + n;
    for (int i = 0; i < n; i++) {
        hash = hash * 33 + in[i];
        seed = seed * 1103515245 + 12345;
    }
    out[ID] = hash ^ seed >> 16;
    fresh[ID] = (ID * 73856093) ^ (n * 83492791);
}

KERNEL(float_too_large)
{
    float large = in[ID] * 0x1p28f;
    out[ID] = FAULT ? (int)large : convert_int_sat(large); // error: 2.14748e+09 does not fit in 'int'
}

KERNEL(negative_to_unsigned)
{
    out[ID] = convert_uchar2((float2)(255.5f, in[ID] - 0.5f - FAULT)).y; // error: -1.5 does not fit in 'uchar'
}

KERNEL(divisor_of_constants)
{
    out[ID] = 64 / (16 / (FAULT ? 32 : 4)); // error: a constant expression has no value
}

KERNEL(index_of_a_vector)
{
    int4 four = (int4)(1, 2, 3, n);
    out[ID] = four[ID % (4 + FAULT)]; // error: index 4 in a vector of 4 components
}

KERNEL(into_the_next_member)
{
    global struct { int near[3], count; } *nodes = (global void *)out;
    if (LID == 0)
        nodes[ID / 16].near[in[2] + FAULT] = 1; // error: at offset 12 of an array in a struct (size 12)
}

KERNEL(last_member_of_any_length)
{
    global struct { int count, items[1]; } *list = (global void *)out;
    if (ID < 63)
        list->items[ID] = 1;
}
