/* Graphs, sorting and dynamic programming. */
#include "bench/work.h"

#include <stdlib.h>
#include <string.h>

void plan_breadth_first(struct work *work)
{
    enum { VERTICES = 200000, MOST_EDGES = 12, LEVELS = 10, GROUP = 128 };
    int *first_edge = input(work, (VERTICES + 1) * sizeof(int));
    int *sources = input(work, VERTICES * MOST_EDGES * sizeof(int));
    for (int vertex = 0, edge = 0; vertex < VERTICES; first_edge[++vertex] = edge)
        for (int left = 1 + (int)random_below(work, MOST_EDGES); left > 0; left--)
            sources[edge++] = (int)random_below(work, VERTICES);
    int *spare = input(work, VERTICES * sizeof(int)), *start = input(work, VERTICES * sizeof(int));
    memset(start + 1, 0xff, (VERTICES - 1) * sizeof(int));
    int *depth = updated(work), *turns[2] = {start, spare};
    for (int level = 0; level < LEVELS; level++) {
        for (int vertex = 0; vertex < VERTICES; vertex++)
            for (int edge = first_edge[vertex]; depth[vertex] < 0 && edge < first_edge[vertex + 1];
                 edge++)
                if (depth[sources[edge]] == level)
                    depth[vertex] = level + 1;
        LAUNCH(work, SIZE((VERTICES / GROUP + 1) * GROUP), SIZE(GROUP), BUFFER(first_edge),
               BUFFER(sources), BUFFER(turns[level % 2]), BUFFER(turns[!(level % 2)]), INT(level),
               INT(VERTICES));
    }
}

void plan_floyd_warshall(struct work *work)
{
    enum { VERTICES = 320 };
    int (*edges)[VERTICES] = input(work, VERTICES * sizeof *edges);
    for (int from = 0; from < VERTICES; from++)
        for (int to = 0; to < VERTICES; to++)
            edges[from][to] = from == to ? 0 : 1 + (int)random_below(work, 1000);
    int (*distance)[VERTICES] = updated(work);
    for (int via = 0; via < VERTICES; via++) {
        for (int from = 0; from < VERTICES; from++)
            for (int to = 0; to < VERTICES; to++)
                distance[from][to] =
                    smaller(distance[from][to], distance[from][via] + distance[via][to]);
        LAUNCH(work, SIZE(VERTICES, VERTICES), SIZE(16, 16), BUFFER(edges), INT(VERTICES),
               INT(via));
    }
}

static int compare_keys(const void *first, const void *second)
{
    uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    return (a > b) - (a < b);
}

void plan_merge_sort(struct work *work)
{
    enum { PASSES = 16, KEYS = 1 << PASSES };
    void *turns[2];
    turns[1] = input(work, KEYS * sizeof(uint32_t));
    turns[0] = random_bytes(work, KEYS * sizeof(uint32_t));
    qsort(updated(work), KEYS, sizeof(uint32_t), compare_keys);
    for (int pass = 0; pass < PASSES; pass++)
        LAUNCH(work, SIZE(KEYS), SIZE(256), BUFFER(turns[pass % 2]), BUFFER(turns[!(pass % 2)]),
               INT(1 << pass));
}

void plan_rank_sort(struct work *work)
{
    enum { GROUP = 128, KEYS = 2048 * GROUP };
    uint32_t *keys = random_bytes(work, KEYS * sizeof *keys);
    uint32_t *sorted = memcpy(output(work, KEYS * sizeof *keys), keys, KEYS * sizeof *keys);
    for (int first = 0; first < KEYS; first += GROUP)
        qsort(sorted + first, GROUP, sizeof *sorted, compare_keys);
    LAUNCH(work, SIZE(KEYS), SIZE(GROUP), BUFFER(keys), BUFFER(sorted),
           LOCAL(GROUP * sizeof *keys));
}

enum { QUERY_LENGTH = 24, WORD_SPACE = 32 };

static int edit_distance(const uint8_t *query, const uint8_t *word, int length)
{
    int table[WORD_SPACE + 1][QUERY_LENGTH + 1];
    for (int i = 0; i <= length; i++)
        for (int j = 0; j <= QUERY_LENGTH; j++)
            table[i][j] = !i || !j ? i + j
                                   : smaller(smaller(table[i - 1][j], table[i][j - 1]) + 1,
                                             table[i - 1][j - 1] + (word[i - 1] != query[j - 1]));
    return table[length][QUERY_LENGTH];
}

void plan_edit_distance(struct work *work)
{
    enum { WORDS = 32768 };
    uint8_t *query = input(work, QUERY_LENGTH), *words = input(work, WORDS * WORD_SPACE);
    uint8_t *lengths = input(work, WORDS);
    int *distances = output(work, WORDS * sizeof(int));
    for (int i = 0; i < QUERY_LENGTH; i++)
        query[i] = (uint8_t)random_below(work, 4);
    for (int i = 0; i < WORDS * WORD_SPACE; i++)
        words[i] = (uint8_t)random_below(work, 4);
    for (int word = 0; word < WORDS; word++) {
        lengths[word] = (uint8_t)(WORD_SPACE - random_below(work, 16));
        distances[word] = edit_distance(query, words + word * WORD_SPACE, lengths[word]);
    }
    LAUNCH(work, SIZE(WORDS), SIZE(64), BUFFER(query), BUFFER(words), BUFFER(lengths),
           BUFFER(distances));
}

void plan_knapsack(struct work *work)
{
    enum { CAPACITIES = 100001, ITEMS = 200, GROUP = 256 };
    void *turns[2];
    turns[1] = input(work, CAPACITIES * sizeof(int));
    turns[0] = input(work, CAPACITIES * sizeof(int));
    int *best = updated(work);
    for (int item = 0; item < ITEMS; item++) {
        int weight = 1 + (int)random_below(work, 2000), value = (int)random_below(work, 1000);
        for (int capacity = CAPACITIES - 1; capacity >= weight; capacity--)
            best[capacity] = larger(best[capacity], best[capacity - weight] + value);
        LAUNCH(work, SIZE((CAPACITIES / GROUP + 1) * GROUP), SIZE(GROUP), BUFFER(turns[item % 2]),
               BUFFER(turns[!(item % 2)]), INT(weight), INT(value), INT(CAPACITIES));
    }
}

void plan_seam_cost(struct work *work)
{
    enum { STRIP = 256, WIDTH = 16 * STRIP, HEIGHT = 2000 };
    uint8_t (*energy)[WIDTH] = random_bytes(work, HEIGHT * sizeof *energy);
    int *costs = memset(output(work, WIDTH * sizeof(int)), 0, WIDTH * sizeof(int)), above[WIDTH];
    for (int y = 0; y < HEIGHT; y++) {
        memcpy(above, costs, sizeof above);
        for (int x = 0; x < WIDTH; x++) {
            int left = above[x - (x % STRIP > 0)], right = above[x + (x % STRIP < STRIP - 1)];
            costs[x] = energy[y][x] + smaller(above[x], smaller(left, right));
        }
    }
    LAUNCH(work, SIZE(WIDTH), SIZE(STRIP), BUFFER(energy), BUFFER(costs),
           LOCAL(STRIP * sizeof(int)), INT(HEIGHT));
}
