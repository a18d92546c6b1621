/* The checksum of each packet, a byte at a time from a table. */
kernel void crc32(constant uint *table, global const uchar *packets, global uint *sums, int size)
{
    size_t packet = get_global_id(0);
    uint sum = ~0u;
    for (int i = 0; i < size; i++)
        sum = table[(sum ^ packets[packet * size + i]) & 0xff] ^ sum >> 8;
    sums[packet] = ~sum;
}
