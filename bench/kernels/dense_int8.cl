/* A fully connected layer on 8-bit numbers, with weights stored input by input. */
kernel void dense_int8(global const uchar *input, global const char *weights, global char *output,
                       int inputs, int outputs)
{
    int unit = get_global_id(0), sample = get_global_id(1), sum = 0;
    for (int k = 0; k < inputs; k++)
        sum += input[sample * inputs + k] * weights[k * outputs + unit];
    output[sample * outputs + unit] = convert_char_sat(sum >> 12);
}
