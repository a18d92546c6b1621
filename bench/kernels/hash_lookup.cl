/* Finds each key's slot in an open-addressed table whose size is a prime. */
kernel void hash_lookup(global const ulong *table, global const ulong *keys, global int *slots,
                        uint size)
{
    ulong key = keys[get_global_id(0)];
    uint slot = (uint)(key * 0x9e3779b97f4a7c15ul >> 32) % size;
    while (table[slot] != key && table[slot] != 0)
        slot = (slot + 1) % size;
    slots[get_global_id(0)] = table[slot] == key ? slot : -1;
}
