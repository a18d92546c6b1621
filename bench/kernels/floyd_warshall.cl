/* Shortens every path that does better by way of one vertex. */
kernel void floyd_warshall(global uint *distance, int count, int via)
{
    int to = get_global_id(0), from = get_global_id(1);
    uint detour = distance[from * count + via] + distance[via * count + to];
    if (detour < distance[from * count + to])
        distance[from * count + to] = detour;
}
