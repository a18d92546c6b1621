/* Adds a bias to each feature, then applies the tanh form of GELU. */
kernel void gelu(global const float *input, global const float *bias, global float *output,
                 int features)
{
    int i = get_global_id(0);
    float x = input[i] + bias[i % features];
    output[i] = 0.5f * x * (1 + tanh(0.7978846f * (x + 0.044715f * x * x * x)));
}
