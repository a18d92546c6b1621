/* One case of the benchmark: its buffers, its launches and its right results, with no OpenCL in
 * it. The case NAME runs the kernel NAME from kernels/NAME.cl. */
#ifndef WEFT_BENCH_WORK_H
#define WEFT_BENCH_WORK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* X(name): a function plan_name fills in the work. */
#define BENCH_CASES(X)   \
    X(lattice_boltzmann) \
    X(lennard_jones)     \
    X(ray_march)         \
    X(breadth_first)     \
    X(floyd_warshall)    \
    X(merge_sort)        \
    X(rank_sort)         \
    X(edit_distance)     \
    X(knapsack)          \
    X(seam_cost)         \
    X(chacha20)          \
    X(crc32)             \
    X(hash_lookup)       \
    X(median)            \
    X(bilateral)         \
    X(softmax)           \
    X(conv_layer)        \
    X(gelu)              \
    X(dense_int8)        \
    X(gemv)              \
    X(dsyrk)             \
    X(sub_group_sum)     \
    X(work_group_sum)

#define X(name) CASE_##name,
enum { BENCH_CASES(X) CASE_COUNT };
#undef X

enum { MAX_BUFFERS = 6, MAX_ARGUMENTS = 8, MAX_LAUNCHES = 512 };

struct buffer {
    size_t size;
    void *initial;
    void *expected;  /* null if the buffer is not checked */
    bool is_updated; /* a run reads it and writes it, so it is put back before each */
    /* If not 0, it holds floats, each right to within this much of 1 + its magnitude. */
    double tolerance;
};

struct argument {
    const void *buffer; /* either pointer of one of the work's buffers */
    size_t local_bytes;
    union {
        int32_t integer;
        float real;
    } value;
};

struct launch {
    size_t global[3], local[3]; /* 0 for the dimensions not used; `local` may be all 0 */
    struct argument arguments[MAX_ARGUMENTS];
    unsigned argument_count;
};

struct work {
    const char *options;
    struct buffer buffers[MAX_BUFFERS];
    struct launch launches[MAX_LAUNCHES];
    unsigned buffer_count, launch_count;
    uint64_t random;
};

#define X(name) void plan_##name(struct work *work);
BENCH_CASES(X)
#undef X

/* Each adds a buffer, and returns zeroed memory for its contents. */
void *input(struct work *work, size_t size);
void *random_bytes(struct work *work, size_t size);
float *random_floats(struct work *work, size_t count, float low, float high);
/* Each adds a buffer, and returns the memory in which to put what it must end up holding. */
void *output(struct work *work, size_t size);
float *float_output(struct work *work, size_t count, double tolerance);
/* Makes the last buffer an output too. Returns a copy of its contents, to turn into the result. */
void *updated(struct work *work);

uint32_t random_below(struct work *work, uint32_t bound);

extern const char *const case_names[CASE_COUNT];
/* Valid until it is asked for another case. */
const struct work *work_of_case(size_t index);

#define SIZE(...) {__VA_ARGS__}
#define BUFFER(pointer) {.buffer = (pointer)}
#define LOCAL(bytes) {.local_bytes = (bytes)}
#define INT(number) {.value.integer = (int32_t)(number)}
#define FLOAT(number) {.value.real = (number)}
#define LAUNCH(work, global, local, ...)     \
    add_launch(                              \
        work, (struct launch){global,        \
                              local,         \
                              {__VA_ARGS__}, \
                              sizeof((struct argument[]){__VA_ARGS__}) / sizeof(struct argument)})
void add_launch(struct work *work, struct launch launch);

static inline int smaller(int a, int b)
{
    return a < b ? a : b;
}

static inline int larger(int a, int b)
{
    return a > b ? a : b;
}

#endif
