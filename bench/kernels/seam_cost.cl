/* The cheapest path down each strip of a picture. A group carries one row in local memory. */
kernel void seam_cost(global const uchar *energy, global int *costs, local int *row, int height)
{
    int x = get_global_id(0), width = get_global_size(0);
    int own = get_local_id(0), last = get_local_size(0) - 1, cost = 0;
    for (int y = 0; y < height; y++) {
        row[own] = cost;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (own > 0)
            cost = min(cost, row[own - 1]);
        if (own < last)
            cost = min(cost, row[own + 1]);
        cost += energy[y * width + x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    costs[x] = cost;
}
