KERNEL(write_to_input)
{
    (FAULT ? (global int *)in : out)[ID] = ID; // error: argument 'in' at offset 0 (size 256), which is read-only
}

KERNEL(read_of_output)
{
    sink[ID] = 1;
    out[ID] = FAULT ? sink[ID] : 1; // error: which is write-only
}

KERNEL(components_of_write_only)
{
    global int4 *quads = (global int4 *)sink;
    if (ID < 16) {
        quads[ID].x = 1;
        quads[ID].zw = (int2)(2, 3);
    }
}

KERNEL(misaligned_vector)
{
    out[ID] = FAULT ? (*(global const int4 *)(in + 1)).x : vload4(0, in + 1).x; // error: misaligned read of 16 bytes
}

KERNEL(misaligned_private)
{
    uchar bytes[8] = {0}, *start = bytes;
    *(uint *)(start + 4 - FAULT) = n; // error: it needs a multiple of 4
    out[ID] = bytes[4];
}

KERNEL(division)
{
    out[ID] = n / (in[ID] + !FAULT); // error: integer division by zero
}

int ratio(int a, int b)
{
    return a / b; // error: integer division by zero
}

KERNEL(constant_division)
{
    int zero = !FAULT;
    out[ID] = ratio(6, zero);
}

KERNEL(vector_remainder)
{
    out[ID] = ((uint4)n % (uint4)(1, 2, ID + !FAULT, 4)).z; // error: integer division by zero
}

KERNEL(guarded_division)
{
    out[ID] = in[ID] ? n / in[ID] : (int)(1.0f / in[ID] > 0);
}

KERNEL(misaligned_struct)
{
    struct triple { int a, b, c; };
    struct triple copy = *(global const struct triple *)((global const char *)in + 4 - FAULT); // error: misaligned read of 12 bytes
    out[ID] = copy.b;
}

constant int limits[2] = {1, 2};

KERNEL(write_to_a_constant)
{
    if (FAULT)
        *(global int *)(size_t)limits = 3; // error: constant variable 'limits' at offset 0 (size 8), which is read-only
}
