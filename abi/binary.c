#include "abi/binary.h"

#include "abi/limits.h"

#include <string.h>

#define MAGIC "WEFTBIN\n"
/* Rises only when an older reader would go wrong by skipping the fields that it does not know. */
#define FORMAT_VERSION 1

struct header {
    char magic[8];
    uint32_t version;
    uint32_t record_size;
    struct weft_hash checksum; /* of the record */
};

static const struct weft_field field_fields[] = {
    WEFT_PLAIN(1, struct weft_field_description, offset),
    WEFT_PLAIN(2, struct weft_field_description, size),
};
static const struct weft_schema field_schema =
    WEFT_SCHEMA(struct weft_field_description, field_fields);

static const struct weft_field argument_fields[] = {
    WEFT_PLAIN(1, struct weft_argument_description, kind),
    WEFT_PLAIN(2, struct weft_argument_description, offset),
    WEFT_PLAIN(3, struct weft_argument_description, size),
    WEFT_PLAIN(4, struct weft_argument_description, address_qualifier),
    WEFT_PLAIN(5, struct weft_argument_description, access_qualifier),
    WEFT_PLAIN(6, struct weft_argument_description, type_qualifier),
    WEFT_PLAIN(7, struct weft_argument_description, image_type),
    WEFT_STRING(8, struct weft_argument_description, name),
    WEFT_STRING(9, struct weft_argument_description, type_name),
    WEFT_PLAIN(10, struct weft_argument_description, is_integer),
    WEFT_LIST(11, struct weft_argument_description, fields, field_count, field_schema),
};
static const struct weft_schema argument_schema =
    WEFT_SCHEMA(struct weft_argument_description, argument_fields);

static const struct weft_field kernel_fields[] = {
    WEFT_STRING(1, struct weft_kernel_description, name),
    WEFT_STRING(2, struct weft_kernel_description, attributes),
    WEFT_PLAIN(3, struct weft_kernel_description, flags),
    WEFT_PLAIN(4, struct weft_kernel_description, required_local_size),
    WEFT_PLAIN(5, struct weft_kernel_description, sub_group_size),
    WEFT_PLAIN(6, struct weft_kernel_description, required_sub_group_size),
    WEFT_PLAIN(7, struct weft_kernel_description, argument_bytes),
    WEFT_PLAIN(8, struct weft_kernel_description, local_bytes),
    WEFT_PLAIN(9, struct weft_kernel_description, private_bytes),
    WEFT_LIST(10, struct weft_kernel_description, arguments, argument_count, argument_schema),
    WEFT_PLAIN(11, struct weft_kernel_description, constant_bytes),
    WEFT_STRING(12, struct weft_kernel_description, label),
};
static const struct weft_schema kernel_schema =
    WEFT_SCHEMA(struct weft_kernel_description, kernel_fields);

static const struct weft_field variable_fields[] = {
    WEFT_STRING(1, struct weft_variable_description, name),
    WEFT_PLAIN(2, struct weft_variable_description, offset),
    WEFT_PLAIN(3, struct weft_variable_description, size),
};
static const struct weft_schema variable_schema =
    WEFT_SCHEMA(struct weft_variable_description, variable_fields);

static const struct weft_field binary_fields[] = {
    WEFT_PLAIN(1, struct weft_binary, type),
    WEFT_PLAIN(2, struct weft_binary, flags),
    WEFT_STRING(3, struct weft_binary, options),
    WEFT_BYTES(4, struct weft_binary, source),
    WEFT_BYTES(5, struct weft_binary, ir),
    WEFT_PLAIN(6, struct weft_binary, variable_bytes),
    WEFT_LIST(7, struct weft_binary, kernels, kernel_count, kernel_schema),
    WEFT_LIST(8, struct weft_binary, hidden_kernels, hidden_kernel_count, kernel_schema),
    WEFT_LIST(9, struct weft_binary, variables, variable_count, variable_schema),
};
static const struct weft_schema binary_schema = WEFT_SCHEMA(struct weft_binary, binary_fields);

enum weft_io weft_binary_write(const struct weft_binary *binary, void **bytes, size_t *size)
{
    struct header header = {.version = FORMAT_VERSION};
    enum weft_io result = weft_record_encode(&binary_schema, binary, sizeof header, bytes, size);
    if (result != WEFT_IO_OK)
        return result;
    memcpy(header.magic, MAGIC, sizeof header.magic);
    header.record_size = (uint32_t)(*size - sizeof header);
    header.checksum = weft_hash_of((char *)*bytes + sizeof header, header.record_size);
    memcpy(*bytes, &header, sizeof header);
    return WEFT_IO_OK;
}

static bool is_sound_argument(const struct weft_argument_description *argument, uint32_t room)
{
    if (argument->kind > WEFT_ARGUMENT_QUEUE || (uint64_t)argument->offset + argument->size > room)
        return false;
    for (size_t i = 0; i < argument->field_count; i++) {
        struct weft_field_description field = argument->fields[i];
        if (!field.size || field.size > 8 || (uint32_t)field.offset + field.size > argument->size)
            return false;
    }
    return argument->kind == WEFT_ARGUMENT_VALUE ||
           (argument->size == 8 && argument->offset % 8 == 0);
}

static bool are_sound_kernels(const struct weft_kernel_description *kernels, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const struct weft_kernel_description *kernel = &kernels[i];
        const uint32_t *required = kernel->required_local_size;
        if (!kernel->name[0] || !kernel->sub_group_size ||
            kernel->sub_group_size > WEFT_MAX_SUB_GROUP_SIZE || !required[0] != !required[1] ||
            !required[0] != !required[2])
            return false;
        for (size_t n = 0; n < kernel->argument_count; n++)
            if (!is_sound_argument(&kernel->arguments[n], kernel->argument_bytes))
                return false;
    }
    return true;
}

static bool is_sound(const struct weft_binary *binary)
{
    for (size_t i = 0; i < binary->variable_count; i++)
        if (binary->variables[i].offset > binary->variable_bytes ||
            binary->variables[i].size > binary->variable_bytes - binary->variables[i].offset)
            return false;
    return (binary->type == WEFT_BINARY_OBJECT || binary->type == WEFT_BINARY_LIBRARY ||
            binary->type == WEFT_BINARY_EXECUTABLE) &&
           binary->ir.size && are_sound_kernels(binary->kernels, binary->kernel_count) &&
           are_sound_kernels(binary->hidden_kernels, binary->hidden_kernel_count);
}

enum weft_io weft_binary_read(const void *bytes, size_t size, struct weft_binary *binary)
{
    *binary = (struct weft_binary){0};
    struct header header;
    if (size < sizeof header)
        return WEFT_IO_MALFORMED;
    memcpy(&header, bytes, sizeof header);
    if (memcmp(header.magic, MAGIC, sizeof header.magic) != 0 || !header.version)
        return WEFT_IO_MALFORMED;
    if (header.version > FORMAT_VERSION)
        return WEFT_IO_TOO_NEW;
    /* Bytes may follow: applications often store a binary with a NUL after it. */
    if (header.record_size > size - sizeof header)
        return WEFT_IO_MALFORMED;
    const char *record = (const char *)bytes + sizeof header;
    struct weft_hash checksum = weft_hash_of(record, header.record_size);
    if (!weft_hash_equal(&checksum, &header.checksum))
        return WEFT_IO_MALFORMED;
    enum weft_io result = weft_record_decode(&binary_schema, record, header.record_size, binary);
    if (result != WEFT_IO_OK)
        return result;
    if (!is_sound(binary)) {
        weft_binary_free(binary);
        return WEFT_IO_MALFORMED;
    }
    binary->checksum = checksum;
    return WEFT_IO_OK;
}

void weft_binary_free(struct weft_binary *binary)
{
    weft_record_free(&binary_schema, binary);
}

static const struct weft_kernel_description *
find_kernel(const struct weft_kernel_description *kernels, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(kernels[i].name, name) == 0)
            return &kernels[i];
    return NULL;
}

const struct weft_kernel_description *weft_binary_kernel(const struct weft_binary *binary,
                                                         const char *name)
{
    return find_kernel(binary->kernels, binary->kernel_count, name);
}

const struct weft_kernel_description *weft_binary_hidden_kernel(const struct weft_binary *binary,
                                                                const char *name)
{
    return find_kernel(binary->hidden_kernels, binary->hidden_kernel_count, name);
}
