/* A group turns one row of scores into probabilities. */
float across_group(local float *partial, float value, bool wants_maximum)
{
    int own = get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    partial[own] = value;
    for (int reach = get_local_size(0) / 2; reach > 0; reach /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (own < reach)
            partial[own] = wants_maximum ? fmax(partial[own], partial[own + reach])
                                         : partial[own] + partial[own + reach];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return partial[0];
}

kernel void softmax(global const float *scores, global float *shares, local float *partial,
                    int length)
{
    int first = get_local_id(0), step = get_local_size(0);
    scores += get_group_id(0) * length;
    shares += get_group_id(0) * length;
    float top = -INFINITY, sum = 0;
    for (int i = first; i < length; i += step)
        top = fmax(top, scores[i]);
    top = across_group(partial, top, true);
    for (int i = first; i < length; i += step)
        sum += shares[i] = exp(scores[i] - top);
    sum = across_group(partial, sum, false);
    for (int i = first; i < length; i += step)
        shares[i] /= sum;
}
