/* Sorts each group's keys by counting, for each, the keys that come before it. */
kernel void rank_sort(global const uint *from, global uint *to, local uint *keys)
{
    int own = get_local_id(0), size = get_local_size(0), rank = 0;
    uint key = keys[own] = from[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int other = 0; other < size; other++)
        rank += keys[other] < key || (keys[other] == key && other < own);
    to[get_group_id(0) * size + rank] = key;
}
