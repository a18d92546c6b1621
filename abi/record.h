/* Records: C structs as tagged fields, the encoding of messages and of program binaries.
 *
 * A field is a 32-bit tag, a 32-bit size, that many bytes, and 1 to 8 zeros up to a multiple of 8.
 * Readers skip tags that they do not know and take a missing field as zero or empty, so a format
 * grows by new tags. Decoding copies no string or blob: they point into the encoded bytes. */
#ifndef WEFT_ABI_RECORD_H
#define WEFT_ABI_RECORD_H

#include <stddef.h>
#include <stdint.h>

enum weft_io {
    WEFT_IO_OK,
    WEFT_IO_NO_MEMORY,
    WEFT_IO_MALFORMED,
    WEFT_IO_TOO_LARGE, /* to encode: past WEFT_MAX_RECORD_BYTES */
    WEFT_IO_TOO_NEW,   /* a program binary that only a later release can read */
    WEFT_IO_CLOSED,    /* the socket's other end has gone */
};

#define WEFT_MAX_RECORD_BYTES (UINT32_C(1) << 30)

/* Once decoded: never null, aligned to 8 if the record was, and followed by a NUL. */
struct weft_bytes {
    const void *data;
    size_t size;
};

enum weft_field_type {
    WEFT_FIELD_PLAIN,  /* integers, or arrays or structs of them */
    WEFT_FIELD_STRING, /* const char *; null is encoded as "" */
    WEFT_FIELD_BYTES,  /* struct weft_bytes */
    WEFT_FIELD_LIST,   /* a pointer to structs and a size_t count; the tag repeats for each */
};

struct weft_field {
    uint32_t tag;
    enum weft_field_type type;
    size_t offset;
    size_t size;         /* of a plain field */
    size_t count_offset; /* of a list */
    const struct weft_schema *item;
};

struct weft_schema {
    size_t struct_size;
    size_t field_count;
    const struct weft_field *fields;
};

/* clang-format off */
#define WEFT_PLAIN(tag, type, member) \
    {tag, WEFT_FIELD_PLAIN, offsetof(type, member), sizeof(((type *)0)->member), 0, NULL}
#define WEFT_STRING(tag, type, member) {tag, WEFT_FIELD_STRING, offsetof(type, member), 0, 0, NULL}
#define WEFT_BYTES(tag, type, member) {tag, WEFT_FIELD_BYTES, offsetof(type, member), 0, 0, NULL}
#define WEFT_LIST(tag, type, member, count, schema) \
    {tag, WEFT_FIELD_LIST, offsetof(type, member), 0, offsetof(type, count), &(schema)}
#define WEFT_SCHEMA(type, fields) {sizeof(type), sizeof(fields) / sizeof((fields)[0]), fields}
/* clang-format on */

/* Allocates `*bytes`, with `header_size` zeros before the record. The caller frees it. */
enum weft_io weft_record_encode(const struct weft_schema *schema, const void *value,
                                size_t header_size, void **bytes, size_t *size);

/* Safe on any bytes, which must outlive `value`. On failure there is nothing to free. */
enum weft_io weft_record_decode(const struct weft_schema *schema, const void *bytes, size_t size,
                                void *value);

/* Frees the lists that decoding allocated. */
void weft_record_free(const struct weft_schema *schema, void *value);

#endif
