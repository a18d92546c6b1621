/* The recursion here follows schemas, whose depth is fixed, and never the input. */
#include "abi/record.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

struct field_header {
    uint32_t tag, size;
};

static const uint64_t nothing;

static size_t padded(size_t size)
{
    return (size + 8) & ~(size_t)7;
}

static char *load_pointer(const char *member)
{
    char *pointer;
    memcpy((void *)&pointer, member, sizeof pointer);
    return pointer;
}

static void store_pointer(char *member, const void *pointer)
{
    memcpy(member, (const void *)&pointer, sizeof pointer);
}

static size_t *list_count(const struct weft_field *field, const char *value)
{
    return (size_t *)(value + field->count_offset);
}

static struct weft_bytes member_bytes(const struct weft_field *field, const char *member)
{
    if (field->type == WEFT_FIELD_BYTES)
        return *(const struct weft_bytes *)member;
    if (field->type == WEFT_FIELD_PLAIN)
        return (struct weft_bytes){member, field->size};
    const char *string = load_pointer(member);
    return (struct weft_bytes){string, string ? strlen(string) : 0};
}

/* Frames a payload that starts after the header at `at`, and returns where the field ends. */
static size_t close_field(char *out, size_t at, uint32_t tag, size_t size)
{
    struct field_header header = {tag, (uint32_t)size};
    if (out) {
        memcpy(out + at, &header, sizeof header);
        memset(out + at + sizeof header + size, 0, padded(size) - size);
    }
    return at + sizeof header + padded(size);
}

/* Returns where the record ends. With a null `out` it only measures. */
static size_t write_record(const struct weft_schema *schema, const char *value, char *out,
                           size_t at)
{
    for (size_t i = 0; i < schema->field_count; i++) {
        const struct weft_field *field = &schema->fields[i];
        if (field->type == WEFT_FIELD_LIST) {
            const char *items = load_pointer(value + field->offset);
            for (size_t n = 0; n < *list_count(field, value); n++) {
                size_t start = at + sizeof(struct field_header);
                size_t end =
                    write_record(field->item, items + n * field->item->struct_size, out, start);
                at = close_field(out, at, field->tag, end - start);
            }
            continue;
        }
        struct weft_bytes bytes = member_bytes(field, value + field->offset);
        if (!bytes.size)
            continue;
        if (out)
            memcpy(out + at + sizeof(struct field_header), bytes.data, bytes.size);
        at = close_field(out, at, field->tag, bytes.size);
    }
    return at;
}

enum weft_io weft_record_encode(const struct weft_schema *schema, const void *value,
                                size_t header_size, void **bytes, size_t *size)
{
    *bytes = NULL;
    *size = write_record(schema, value, NULL, header_size);
    if (*size > WEFT_MAX_RECORD_BYTES)
        return WEFT_IO_TOO_LARGE;
    *bytes = malloc(*size + 1);
    if (!*bytes)
        return WEFT_IO_NO_MEMORY;
    memset(*bytes, 0, header_size);
    write_record(schema, value, *bytes, header_size);
    return WEFT_IO_OK;
}

/* Takes the first field off `rest`; false if it is not whole. */
static bool take_field(struct weft_bytes *rest, uint32_t *tag, struct weft_bytes *payload)
{
    struct field_header header;
    if (rest->size < sizeof header)
        return false;
    memcpy(&header, rest->data, sizeof header);
    const char *start = (const char *)rest->data + sizeof header;
    size_t available = rest->size - sizeof header;
    if (padded(header.size) > available || start[header.size])
        return false;
    *tag = header.tag;
    *payload = (struct weft_bytes){start, header.size};
    *rest = (struct weft_bytes){start + padded(header.size), available - padded(header.size)};
    return true;
}

static enum weft_io read_item(const struct weft_field *field, struct weft_bytes payload,
                              char *value)
{
    char *items = load_pointer(value + field->offset);
    size_t *count = list_count(field, value);
    size_t item_size = field->item->struct_size;
    bool full = (*count & (*count - 1)) == 0;
    if (full) {
        char *grown = realloc(items, (*count ? 2 * *count : 1) * item_size);
        if (!grown)
            return WEFT_IO_NO_MEMORY;
        items = grown;
        store_pointer(value + field->offset, items);
    }
    enum weft_io result =
        weft_record_decode(field->item, payload.data, payload.size, items + *count * item_size);
    *count += result == WEFT_IO_OK;
    return result;
}

static enum weft_io read_field(const struct weft_field *field, struct weft_bytes payload,
                               char *value)
{
    char *member = value + field->offset;
    switch (field->type) {
    case WEFT_FIELD_PLAIN:
        if (payload.size != field->size)
            return WEFT_IO_MALFORMED;
        memcpy(member, payload.data, payload.size);
        break;
    case WEFT_FIELD_STRING: store_pointer(member, payload.data); break;
    case WEFT_FIELD_BYTES: *(struct weft_bytes *)member = payload; break;
    case WEFT_FIELD_LIST: return read_item(field, payload, value);
    }
    return WEFT_IO_OK;
}

static void clear(const struct weft_schema *schema, char *value)
{
    memset(value, 0, schema->struct_size);
    for (size_t i = 0; i < schema->field_count; i++) {
        const struct weft_field *field = &schema->fields[i];
        if (field->type == WEFT_FIELD_STRING || field->type == WEFT_FIELD_BYTES)
            store_pointer(value + field->offset, &nothing);
    }
}

enum weft_io weft_record_decode(const struct weft_schema *schema, const void *bytes, size_t size,
                                void *value)
{
    clear(schema, value);
    enum weft_io result = WEFT_IO_OK;
    for (struct weft_bytes rest = {bytes, size}; rest.size && result == WEFT_IO_OK;) {
        uint32_t tag = 0;
        struct weft_bytes payload;
        if (!take_field(&rest, &tag, &payload))
            result = WEFT_IO_MALFORMED;
        for (size_t i = 0; i < schema->field_count && result == WEFT_IO_OK; i++)
            if (schema->fields[i].tag == tag)
                result = read_field(&schema->fields[i], payload, value);
    }
    if (result != WEFT_IO_OK)
        weft_record_free(schema, value);
    return result;
}

void weft_record_free(const struct weft_schema *schema, void *value)
{
    for (size_t i = 0; i < schema->field_count; i++) {
        const struct weft_field *field = &schema->fields[i];
        if (field->type != WEFT_FIELD_LIST)
            continue;
        char *items = load_pointer((char *)value + field->offset);
        for (size_t n = 0; n < *list_count(field, value); n++)
            weft_record_free(field->item, items + n * field->item->struct_size);
        free(items);
    }
    clear(schema, value);
}
