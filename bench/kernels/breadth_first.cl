/* One level of a breadth-first search, in which each unreached vertex looks for a parent. */
kernel void breadth_first(global const int *first_edge, global const int *sources,
                          global const int *old_depth, global int *new_depth, int level, int count)
{
    int vertex = get_global_id(0);
    if (vertex >= count)
        return;
    int depth = old_depth[vertex];
    if (depth < 0)
        for (int edge = first_edge[vertex]; edge < first_edge[vertex + 1]; edge++)
            if (old_depth[sources[edge]] == level) {
                depth = level + 1;
                break;
            }
    new_depth[vertex] = depth;
}
