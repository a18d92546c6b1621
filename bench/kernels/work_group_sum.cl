/* Each group's sum, in one call. */
kernel void work_group_sum(global const int *values, global int *sums)
{
    int sum = work_group_reduce_add(values[get_global_id(0)]);
    if (get_local_id(0) == 0)
        sums[get_group_id(0)] = sum;
}
