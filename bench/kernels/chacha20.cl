/* Enciphers one 64-byte block for each work-item. */
void quarter_round(uint *x, int a, int b, int c, int d)
{
    x[d] = rotate(x[d] ^ (x[a] += x[b]), 16u);
    x[b] = rotate(x[b] ^ (x[c] += x[d]), 12u);
    x[d] = rotate(x[d] ^ (x[a] += x[b]), 8u);
    x[b] = rotate(x[b] ^ (x[c] += x[d]), 7u);
}

kernel void chacha20(constant uint *state, global const uint *plain, global uint *cipher)
{
    uint block = get_global_id(0), start[16], x[16];
    for (int i = 0; i < 16; i++)
        x[i] = start[i] = i == 12 ? block : state[i];
    for (int round = 0; round < 20; round += 2) {
        quarter_round(x, 0, 4, 8, 12);
        quarter_round(x, 1, 5, 9, 13);
        quarter_round(x, 2, 6, 10, 14);
        quarter_round(x, 3, 7, 11, 15);
        quarter_round(x, 0, 5, 10, 15);
        quarter_round(x, 1, 6, 11, 12);
        quarter_round(x, 2, 7, 8, 13);
        quarter_round(x, 3, 4, 9, 14);
    }
    for (int i = 0; i < 16; i++)
        cipher[block * 16 + i] = plain[block * 16 + i] ^ (x[i] + start[i]);
}
