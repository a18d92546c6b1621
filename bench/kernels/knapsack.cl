/* The best value for every capacity, given one more item to choose from. */
kernel void knapsack(global const int *before, global int *after, int weight, int value, int count)
{
    int capacity = get_global_id(0);
    if (capacity < count)
        after[capacity] = capacity < weight
                              ? before[capacity]
                              : max(before[capacity], before[capacity - weight] + value);
}
