#include "abi/message.h"

#include "abi/channel.h"

#include <stdlib.h>
#include <string.h>

#define MAGIC UINT32_C(0x74666577) /* "weft" */

struct frame {
    uint32_t magic;
    uint32_t size;
};

static const struct weft_field hello_fields[] = {
    WEFT_PLAIN(1, struct weft_hello, protocol),
    WEFT_STRING(2, struct weft_hello, release),
    WEFT_PLAIN(3, struct weft_hello, identity),
};
const struct weft_schema weft_hello_schema = WEFT_SCHEMA(struct weft_hello, hello_fields);

static const struct weft_field header_fields[] = {
    WEFT_STRING(1, struct weft_embedded_header, name),
    WEFT_BYTES(2, struct weft_embedded_header, source),
};
static const struct weft_schema header_schema =
    WEFT_SCHEMA(struct weft_embedded_header, header_fields);

static const struct weft_field input_fields[] = {WEFT_BYTES(1, struct weft_input, binary)};
static const struct weft_schema input_schema = WEFT_SCHEMA(struct weft_input, input_fields);

static const struct weft_field specialisation_fields[] = {
    WEFT_PLAIN(1, struct weft_specialisation, id),
    WEFT_PLAIN(2, struct weft_specialisation, size),
    WEFT_PLAIN(3, struct weft_specialisation, value),
};
static const struct weft_schema specialisation_schema =
    WEFT_SCHEMA(struct weft_specialisation, specialisation_fields);

static const struct weft_field request_fields[] = {
    WEFT_PLAIN(1, struct weft_request, kind),
    WEFT_STRING(2, struct weft_request, directory),
    WEFT_STRING(3, struct weft_request, options),
    WEFT_BYTES(4, struct weft_request, source),
    WEFT_LIST(5, struct weft_request, headers, header_count, header_schema),
    WEFT_BYTES(6, struct weft_request, il),
    WEFT_LIST(8, struct weft_request, specialisations, specialisation_count, specialisation_schema),
    WEFT_LIST(9, struct weft_request, inputs, input_count, input_schema),
    WEFT_PLAIN(10, struct weft_request, device_version),
    WEFT_PLAIN(11, struct weft_request, sub_group_size),
    WEFT_STRING(12, struct weft_request, extensions),
    WEFT_STRING(13, struct weft_request, features),
    WEFT_STRING(14, struct weft_request, kernel),
    WEFT_PLAIN(15, struct weft_request, target),
    WEFT_BYTES(16, struct weft_request, facts),
    WEFT_STRING(17, struct weft_request, dump_stages),
    WEFT_PLAIN(30, struct weft_request, lacks),
    WEFT_BYTES(31, struct weft_request, earlier_object),
    WEFT_STRING(32, struct weft_request, label),
    WEFT_STRING(40, struct weft_request, plan),
    WEFT_STRING(41, struct weft_request, changes),
};
const struct weft_schema weft_request_schema = WEFT_SCHEMA(struct weft_request, request_fields);

static const struct weft_field included_fields[] = {
    WEFT_STRING(1, struct weft_included_file, path),
    WEFT_PLAIN(2, struct weft_included_file, contents),
};
static const struct weft_schema included_schema =
    WEFT_SCHEMA(struct weft_included_file, included_fields);

static const struct weft_field missing_fields[] = {WEFT_STRING(1, struct weft_missing_file, path)};
static const struct weft_schema missing_schema =
    WEFT_SCHEMA(struct weft_missing_file, missing_fields);

static const struct weft_field line_file_fields[] = {
    WEFT_STRING(1, struct weft_line_file, name),
    WEFT_STRING(2, struct weft_line_file, source),
};
static const struct weft_schema line_file_schema =
    WEFT_SCHEMA(struct weft_line_file, line_file_fields);

static const struct weft_field reply_fields[] = {
    WEFT_PLAIN(1, struct weft_reply, status),
    WEFT_PLAIN(2, struct weft_reply, flags),
    WEFT_STRING(3, struct weft_reply, log),
    WEFT_BYTES(4, struct weft_reply, binary),
    WEFT_LIST(5, struct weft_reply, included, included_count, included_schema),
    WEFT_LIST(6, struct weft_reply, missing, missing_count, missing_schema),
    WEFT_BYTES(7, struct weft_reply, object),
    WEFT_STRING(8, struct weft_reply, dump),
    WEFT_STRING(9, struct weft_reply, report),
    WEFT_BYTES(30, struct weft_reply, lines),
    WEFT_LIST(31, struct weft_reply, files, file_count, line_file_schema),
    WEFT_STRING(40, struct weft_reply, alternatives),
    WEFT_STRING(41, struct weft_reply, changes),
};
const struct weft_schema weft_reply_schema = WEFT_SCHEMA(struct weft_reply, reply_fields);

enum weft_io weft_message_encode(const struct weft_schema *schema, const void *message,
                                 void **bytes, size_t *size)
{
    enum weft_io result = weft_record_encode(schema, message, sizeof(struct frame), bytes, size);
    if (result == WEFT_IO_OK) {
        struct frame frame = {MAGIC, (uint32_t)(*size - sizeof frame)};
        memcpy(*bytes, &frame, sizeof frame);
    }
    return result;
}

enum weft_io weft_message_send(int socket, const struct weft_schema *schema, const void *message)
{
    void *bytes;
    size_t size;
    enum weft_io result = weft_message_encode(schema, message, &bytes, &size);
    if (result != WEFT_IO_OK)
        return result;
    bool sent = weft_channel_send(socket, bytes, size);
    free(bytes);
    return sent ? WEFT_IO_OK : WEFT_IO_CLOSED;
}

enum weft_io weft_message_receive(int socket, const struct weft_schema *schema, void *message,
                                  void **storage)
{
    *storage = NULL;
    struct frame frame;
    if (!weft_channel_receive(socket, (char *)&frame, sizeof frame))
        return WEFT_IO_CLOSED;
    if (frame.magic != MAGIC || frame.size > WEFT_MAX_RECORD_BYTES)
        return WEFT_IO_MALFORMED;
    char *bytes = malloc((size_t)frame.size + 1);
    if (!bytes)
        return WEFT_IO_NO_MEMORY;
    enum weft_io result = weft_channel_receive(socket, bytes, frame.size)
                              ? weft_record_decode(schema, bytes, frame.size, message)
                              : WEFT_IO_CLOSED;
    if (result == WEFT_IO_OK)
        *storage = bytes;
    else
        free(bytes);
    return result;
}
