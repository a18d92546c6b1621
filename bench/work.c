#include "bench/work.h"

#include "bench/fail.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static void *zeroed(size_t size)
{
    void *bytes = calloc(1, size);
    if (!bytes)
        FAIL("cannot allocate %zu bytes", size);
    return bytes;
}

static struct buffer *last_buffer(struct work *work)
{
    return &work->buffers[work->buffer_count - 1];
}

/* The high half of Knuth's 64-bit linear congruential generator. */
static uint32_t random_word(struct work *work)
{
    work->random = work->random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)(work->random >> 32);
}

uint32_t random_below(struct work *work, uint32_t bound)
{
    return (uint32_t)((uint64_t)random_word(work) * bound >> 32);
}

void *input(struct work *work, size_t size)
{
    assert(work->buffer_count < MAX_BUFFERS);
    work->buffers[work->buffer_count++] = (struct buffer){.size = size, .initial = zeroed(size)};
    return last_buffer(work)->initial;
}

void *random_bytes(struct work *work, size_t size)
{
    uint32_t *words = input(work, size);
    for (size_t i = 0; i < size / sizeof *words; i++)
        words[i] = random_word(work);
    return words;
}

float *random_floats(struct work *work, size_t count, float low, float high)
{
    float *values = input(work, count * sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = low + (high - low) * (float)random_word(work) * 0x1p-32f;
    return values;
}

void *output(struct work *work, size_t size)
{
    /* As a float this is NaN, so an element that the kernel leaves out is never right by luck. */
    memset(input(work, size), 0xff, size);
    return last_buffer(work)->expected = memset(zeroed(size), 0xff, size);
}

float *float_output(struct work *work, size_t count, double tolerance)
{
    float *expected = output(work, count * sizeof *expected);
    last_buffer(work)->tolerance = tolerance;
    return expected;
}

void *updated(struct work *work)
{
    struct buffer *buffer = last_buffer(work);
    buffer->is_updated = true;
    return buffer->expected = memcpy(zeroed(buffer->size), buffer->initial, buffer->size);
}

void add_launch(struct work *work, struct launch launch)
{
    assert(work->launch_count < MAX_LAUNCHES);
    work->launches[work->launch_count++] = launch;
}

static void free_work(struct work *work)
{
    for (unsigned i = 0; i < work->buffer_count; i++) {
        free(work->buffers[i].initial);
        free(work->buffers[i].expected);
    }
    memset(work, 0, sizeof *work);
}

const char *const case_names[CASE_COUNT] = {
#define X(name) #name,
    BENCH_CASES(X)
#undef X
};

const struct work *work_of_case(size_t index)
{
    static void (*const plans[])(struct work *work) = {
#define X(name) plan_##name,
        BENCH_CASES(X)
#undef X
    };
    static struct work work;
    static size_t planned = CASE_COUNT;
    if (planned != index) {
        free_work(&work);
        plans[planned = index](&work);
    }
    return &work;
}
