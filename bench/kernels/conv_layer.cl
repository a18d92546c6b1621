/* A 3 x 3 convolution over all channels of a padded input, then a rectifier. */
kernel void conv_layer(global const float *input, global const float *weights, global float *output,
                       int channels, int side)
{
    int x = get_global_id(0), y = get_global_id(1), filter = get_global_id(2), padded = side + 2;
    float sum = 0;
    for (int channel = 0; channel < channels; channel++)
        for (int dy = 0; dy < 3; dy++)
            for (int dx = 0; dx < 3; dx++)
                sum += input[(channel * padded + y + dy) * padded + x + dx] *
                       weights[((filter * channels + channel) * 3 + dy) * 3 + dx];
    output[(filter * side + y) * side + x] = fmax(sum, 0);
}
