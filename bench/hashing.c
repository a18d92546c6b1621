#include "bench/work.h"

#include <string.h>

static void chacha_round(uint32_t x[16], bool is_diagonal)
{
    static const int turns[4] = {16, 12, 8, 7};
    for (int column = 0; column < 4; column++) {
        uint32_t *word[4];
        for (int row = 0; row < 4; row++)
            word[row] = &x[4 * row + (column + is_diagonal * row) % 4];
        for (int step = 0; step < 4; step++) {
            uint32_t *sum = word[step % 2 * 2], *mixed = word[3 - step % 2 * 2];
            *sum += *word[step % 2 * 2 + 1];
            *mixed ^= *sum;
            *mixed = *mixed << turns[step] | *mixed >> (32 - turns[step]);
        }
    }
}

void plan_chacha20(struct work *work)
{
    enum { BLOCKS = 1 << 17 };
    uint32_t start[16], x[16], *state = random_bytes(work, sizeof start);
    uint32_t (*plain)[16] = random_bytes(work, BLOCKS * sizeof *plain);
    uint32_t (*cipher)[16] = output(work, BLOCKS * sizeof *cipher);
    memcpy(start, state, sizeof start);
    for (uint32_t block = 0; block < BLOCKS; block++) {
        start[12] = block;
        memcpy(x, start, sizeof x);
        for (int round = 0; round < 20; round += 2) {
            chacha_round(x, false);
            chacha_round(x, true);
        }
        for (int i = 0; i < 16; i++)
            cipher[block][i] = plain[block][i] ^ (x[i] + start[i]);
    }
    LAUNCH(work, SIZE(BLOCKS), SIZE(64), BUFFER(state), BUFFER(plain), BUFFER(cipher));
}

void plan_crc32(struct work *work)
{
    enum { PACKETS = 16384, PACKET_SIZE = 500 };
    uint32_t *table = input(work, 256 * sizeof *table);
    for (uint32_t byte = 0; byte < 256; byte++) {
        table[byte] = byte;
        for (int bit = 0; bit < 8; bit++)
            table[byte] = table[byte] >> 1 ^ (table[byte] & 1) * 0xedb88320;
    }
    uint8_t (*packets)[PACKET_SIZE] = random_bytes(work, PACKETS * sizeof *packets);
    uint32_t *sums = output(work, PACKETS * sizeof *sums);
    for (int packet = 0; packet < PACKETS; packet++) {
        uint32_t sum = UINT32_MAX;
        for (int i = 0; i < PACKET_SIZE; i++)
            sum = table[(sum ^ packets[packet][i]) & 0xff] ^ sum >> 8;
        sums[packet] = ~sum;
    }
    LAUNCH(work, SIZE(PACKETS), SIZE(64), BUFFER(table), BUFFER(packets), BUFFER(sums),
           INT(PACKET_SIZE));
}

static uint32_t find_slot(const uint64_t *table, uint32_t size, uint64_t key)
{
    uint32_t slot = (uint32_t)(key * UINT64_C(0x9e3779b97f4a7c15) >> 32) % size;
    while (table[slot] != key && table[slot] != 0)
        slot = (slot + 1) % size;
    return slot;
}

void plan_hash_lookup(struct work *work)
{
    enum { SLOTS = 65521, STORED = 32768, QUERIES = 1 << 20 };
    uint64_t *table = input(work, SLOTS * sizeof *table),
             *keys = input(work, QUERIES * sizeof *keys);
    int *slots = output(work, QUERIES * sizeof(int));
    for (int i = 0; i < QUERIES; i++) {
        bool repeats = i >= STORED && random_below(work, 4);
        keys[i] = repeats ? keys[random_below(work, STORED)]
                          : 1 + (uint64_t)random_below(work, UINT32_MAX) * 1000003;
        uint32_t slot = find_slot(table, SLOTS, keys[i]);
        if (i < STORED)
            table[slot] = keys[i];
        slots[i] = table[slot] ? (int)slot : -1;
    }
    LAUNCH(work, SIZE(QUERIES), SIZE(128), BUFFER(table), BUFFER(keys), BUFFER(slots), INT(SLOTS));
}
