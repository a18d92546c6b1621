/* Merges pairs of sorted runs. Each key finds its place by a binary search of the other run. */
kernel void merge_sort(global const uint *from, global uint *to, uint run)
{
    uint i = get_global_id(0), key = from[i];
    uint other = (i ^ run) & -run, low = 0, high = run;
    bool is_second = i & run;
    while (low < high) {
        uint middle = (low + high) / 2, probe = from[other + middle];
        if (probe < key || (is_second && probe == key))
            low = middle + 1;
        else
            high = middle;
    }
    to[(i & -(2 * run)) + (i & (run - 1)) + low] = key;
}
