/* The interpreter's memory. It refuses accesses that race, overrun or read what is undefined. */
#ifndef WEFT_TESTS_GENERATOR_MEMORY_H
#define WEFT_TESTS_GENERATOR_MEMORY_H

#include "tests/generator/tree.h"

/* An atomic is USE_ATOMIC shifted left by its operation. */
enum { USE_READ = 1, USE_WRITE = 2, USE_PARTLY = 4, USE_MESSAGE = 8, USE_ATOMIC = 16 };

/* The elements of one object. A private object has a copy for each work-item of the group. */
struct store {
    uint8_t *bytes;
    struct history *histories; /* one for each lane of a vector, else for each element */
    size_t count, capacity;    /* a buffer's count is one past the last element used */
};

struct memory {
    const struct kernel *kernel;
    uint32_t group, epoch; /* an epoch lasts from one barrier to the next */
    uint32_t step;         /* for volatile objects, one also ends with each access in step */
    struct store stores[MAX_OBJECTS];
    bool reached[MAX_NODES]; /* the statements that some work-item ran */
};

void memory_open(struct memory *memory, const struct kernel *kernel);
void memory_close(struct memory *memory);
void memory_start_group(struct memory *memory);
/* Gives one work-item's copy of a private object the value that its declaration does. */
void memory_declare(struct memory *memory, const struct object *object, unsigned item);
/* The element's bytes, valid until the next call; or null, with a reason. */
uint8_t *memory_use(struct memory *memory, const struct object *object, int64_t element,
                    unsigned lane, unsigned item, uint64_t use, const char **reason);

/* What an element of a buffer or table holds before the launch. */
void initial_element(const struct kernel *kernel, const struct object *object, size_t element,
                     uint8_t *bytes);

/* An element is a series of parts: the fields of its struct, or just itself. */
static inline unsigned part_count(const struct object *object)
{
    return object->record ? object->record->field_count : 1;
}

static inline struct type part_type(const struct object *object, unsigned part)
{
    return object->record ? object->record->fields[part] : object->type;
}

static inline unsigned part_offset(const struct object *object, unsigned part)
{
    return object->record ? object->record->offsets[part] : 0;
}

#endif
