#include "tests/generator/memory.h"
#include "tests/generator/arithmetic.h"
#include "tests/harness/support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_BUFFER_BYTES = 1 << 18 };

/* How an element has been used by parties that are not ordered with one another. */
struct sharing {
    uint64_t uses;
    uint32_t first_user;
    bool has_several_users;
};

struct history {
    struct sharing among_groups, among_items;
    uint32_t epoch; /* of among_items */
    bool is_defined;
};

static union lane initial_lane(enum scalar scalar, unsigned random_bits, uint64_t *state)
{
    static const double special[] = {0.0, -0.0, 1.0, INFINITY, NAN, 1e-40, -3e38, 0x1p31};
    uint64_t bits = test_random(state);
    if (!is_real(scalar))
        return lane_from(scalar, random_bits ? (int64_t)(bits >> (64 - random_bits)) : 0);
    if (random_bits == 64 && bits % 16 == 0)
        return (union lane){.real = special[bits >> 61]};
    return (union lane){.real = (double)(int64_t)bits * 0x1p-60};
}

void initial_element(const struct kernel *kernel, const struct object *object, size_t element,
                     uint8_t *bytes)
{
    uint64_t state = kernel->data_seed ^ (uint64_t)object->index << 32 ^ element;
    memset(bytes, 0, element_size(object));
    for (unsigned part = 0; part < part_count(object); part++) {
        struct type type = part_type(object, part);
        for (unsigned lane = 0; lane < type.lanes; lane++)
            lane_store(type.scalar,
                       bytes + part_offset(object, part) + lane * scalar_size(type.scalar),
                       initial_lane(type.scalar, object->random_bits, &state));
    }
}

static size_t lanes_of(const struct object *object)
{
    return object->type.lanes;
}

static void reserve(struct store *store, const struct object *object, size_t count)
{
    if (count <= store->capacity)
        return;
    size_t capacity = count > 2 * store->capacity ? count : 2 * store->capacity;
    store->bytes = reallocarray(store->bytes, capacity, element_size(object));
    store->histories =
        reallocarray(store->histories, capacity * lanes_of(object), sizeof *store->histories);
    if (!store->bytes || !store->histories)
        abort();
    store->capacity = capacity;
}

static size_t declared_length(const struct object *object)
{
    return object->is_array ? object->length : 1;
}

static void extend_buffer(struct memory *memory, const struct object *object, size_t count)
{
    struct store *store = &memory->stores[object->index];
    reserve(store, object, count);
    for (; store->count < count; store->count++) {
        initial_element(memory->kernel, object, store->count,
                        store->bytes + store->count * element_size(object));
        for (size_t lane = 0; lane < lanes_of(object); lane++)
            store->histories[store->count * lanes_of(object) + lane] =
                (struct history){.is_defined = true};
    }
}

void memory_open(struct memory *memory, const struct kernel *kernel)
{
    *memory = (struct memory){.kernel = kernel};
    const uint64_t *local = kernel->launch.local;
    for (unsigned i = 0; i < kernel->object_count; i++) {
        const struct object *object = &kernel->objects[i];
        if (object->is_table)
            extend_buffer(memory, object, object->length);
        if (object->is_pointer || object->space >= GLOBAL)
            continue;
        size_t copies = object->space == PRIVATE ? local[0] * local[1] * local[2] : 1;
        memory->stores[i].count = copies * declared_length(object);
        reserve(&memory->stores[i], object, memory->stores[i].count);
    }
}

void memory_close(struct memory *memory)
{
    for (unsigned i = 0; i < memory->kernel->object_count; i++) {
        free(memory->stores[i].bytes);
        free(memory->stores[i].histories);
    }
}

void memory_start_group(struct memory *memory)
{
    memory->group++;
    memory->epoch++;
    for (unsigned i = 0; i < memory->kernel->object_count; i++) {
        struct store *store = &memory->stores[i];
        const struct object *object = &memory->kernel->objects[i];
        if (object->space == LOCAL && store->count)
            memset(store->histories, 0, store->count * lanes_of(object) * sizeof *store->histories);
    }
}

void memory_declare(struct memory *memory, const struct object *object, unsigned item)
{
    struct store *store = &memory->stores[object->index];
    size_t length = declared_length(object), size = element_size(object);
    memset(store->bytes + item * length * size, 0, length * size);
    size_t lanes = length * lanes_of(object);
    for (size_t i = 0; i < lanes; i++)
        store->histories[item * lanes + i].is_defined =
            !object->starts_undefined || memory->kernel->is_undefined;
}

/* Several users may all read, or all apply one commutative atomic. */
static bool share(struct sharing *sharing, uint32_t user, uint64_t use)
{
    if (!sharing->uses)
        sharing->first_user = user;
    sharing->has_several_users |= user != sharing->first_user;
    sharing->uses |= use;
    return !sharing->has_several_users || (sharing->uses == use && !(use & USE_WRITE));
}

/* Messages stay within a group, since another may never get to run. */
static bool races(const struct memory *memory, const struct object *object, struct history *history,
                  unsigned item, uint64_t use)
{
    uint32_t epoch = memory->epoch + (object->is_volatile ? memory->step : 0);
    if (history->epoch != epoch) {
        history->epoch = epoch;
        history->among_items = (struct sharing){0};
    }
    return !share(&history->among_items, item, use) ||
           !share(&history->among_groups, memory->group, use == USE_MESSAGE ? USE_WRITE : use);
}

uint8_t *memory_use(struct memory *memory, const struct object *object, int64_t element,
                    unsigned lane, unsigned item, uint64_t use, const char **reason)
{
    size_t size = element_size(object), index = (size_t)element;
    if (index >= (is_buffer(object) ? MAX_BUFFER_BYTES / size : declared_length(object))) {
        *reason = "an access is out of bounds";
        return NULL;
    }
    if (is_buffer(object))
        extend_buffer(memory, object, index + 1);
    else if (object->space == PRIVATE)
        index += item * declared_length(object);

    struct store *store = &memory->stores[object->index];
    struct history *history =
        &store->histories[index * lanes_of(object) + (object->record ? 0 : lane)];
    history->is_defined |= use == USE_WRITE;
    if (!history->is_defined) {
        *reason = "an undefined value is used";
        return NULL;
    }
    if (object->space != PRIVATE && races(memory, object, history, item, use)) {
        *reason = "work-items race";
        return NULL;
    }
    return store->bytes + index * size;
}
