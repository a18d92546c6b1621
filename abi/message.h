/* What the library and weft-compiler say to each other.
 *
 * The library starts `weft-compiler --serve` with a stream socket as its standard input. The
 * compiler sends a hello, and then one reply to each request. It exits when the socket closes or
 * it has idled, so a request that meets WEFT_IO_CLOSED is worth one more try on a new compiler.
 * A request may be sent before the hello is read. */
#ifndef WEFT_ABI_MESSAGE_H
#define WEFT_ABI_MESSAGE_H

#include "abi/hash.h"
#include "abi/record.h"
#include "abi/target.h"

#define WEFT_SERVE_FLAG "--serve"
/* In a build log, between "FILE:LINE:COLUMN: " and what is wrong: the source has built, but other
 * drivers may refuse it. */
#define WEFT_NOT_PORTABLE "warning: not portable: "
#define WEFT_PROTOCOL_VERSION 1

struct weft_hello {
    uint32_t protocol;
    const char *release;       /* WEFT_VERSION */
    struct weft_hash identity; /* what weft_compiler_identity gives for the running compiler */
};

enum weft_request_kind {
    WEFT_REQUEST_BUILD = 1, /* source, IL, or one input binary -> an executable */
    WEFT_REQUEST_COMPILE,   /* source or IL -> a compiled object */
    WEFT_REQUEST_LINK,      /* inputs -> an executable, or with -create-library a library */
    WEFT_REQUEST_KERNEL,    /* a kernel of the one input, an executable -> an object file */
    /* `source` from clinfo, with `options` to choose a device -> a weft_listing as `binary` */
    WEFT_REQUEST_LISTING,
};

struct weft_embedded_header {
    const char *name;
    struct weft_bytes source;
};

struct weft_input {
    struct weft_bytes binary; /* abi/binary.h */
};

struct weft_specialisation {
    uint32_t id;
    uint32_t size; /* of the value as the application gave it */
    uint64_t value;
};

/* Fields that a kind does not use stay zero. Only `directory` is not part of a cache key. */
struct weft_request {
    uint32_t kind;

    const char *directory; /* the application's working directory */
    const char *options;   /* as the application gave them */
    struct weft_bytes source;
    const struct weft_embedded_header *headers;
    size_t header_count;
    struct weft_bytes il;
    const struct weft_specialisation *specialisations;
    size_t specialisation_count;
    const struct weft_input *inputs;
    size_t input_count;

    /* The device as it is reported. */
    uint32_t device_version; /* 120, 300, 310 */
    uint32_t sub_group_size; /* for kernels that require none; 0 means the default */
    uint32_t lacks;          /* weft_lack of abi/listing.h */
    const char *extensions;  /* names with spaces between */
    const char *features;    /* __opencl_c_* names with spaces between */

    const char *kernel;
    const char *label; /* of that kernel, for reports; optional */
    struct weft_target target;
    struct weft_bytes facts; /* a struct weft_facts with its arguments */
    const char *plan;        /* the choices that are forced, as text */
    const char *changes;     /* to that, by the tuner: one of a reply's alternatives */
    const char *dump_stages;
    /* What this request gave before. With it, the reply has that code's `lines` and `files`. */
    struct weft_bytes earlier_object;
};

enum weft_reply_status {
    WEFT_REPLY_OK,
    WEFT_REPLY_FAILED,
    WEFT_REPLY_INVALID_OPTIONS,
    WEFT_REPLY_INVALID_BINARY,
    WEFT_REPLY_NO_MEMORY,
};

enum weft_reply_flags {
    WEFT_REPLY_NOT_CACHEABLE = 1 << 0,
    WEFT_REPLY_LAST = 1 << 1, /* this compiler is exiting, as after a crash */
};

/* A relative path is relative to the working directory: check it against the one of the day. */
struct weft_included_file {
    const char *path;
    struct weft_hash contents;
};

/* A lookup that found no file (there may be a directory of that name). */
struct weft_missing_file {
    const char *path;
};

struct weft_line_file {
    const char *name;
    const char *source; /* empty unless the program binary embeds it */
};

struct weft_reply {
    uint32_t status;
    uint32_t flags;
    const char *log;

    struct weft_bytes binary;
    const struct weft_included_file *included;
    size_t included_count;
    const struct weft_missing_file *missing;
    size_t missing_count;

    struct weft_bytes object;
    const char *dump;
    const char *report;       /* the plan that was followed, with remarks */
    const char *changes;      /* the request's, since the cache may give this reply for another */
    const char *alternatives; /* lines of `changes`, any of which may give faster code */

    struct weft_bytes lines; /* weft_line_row of abi/profile.h, by rising offset */
    const struct weft_line_file *files;
    size_t file_count;
};

/* With weft_record_encode these also give a request's bytes to hash, and a reply's to store. */
extern const struct weft_schema weft_hello_schema, weft_request_schema, weft_reply_schema;

/* Allocates the bytes that weft_message_send would send. The caller frees them. */
enum weft_io weft_message_encode(const struct weft_schema *schema, const void *message,
                                 void **bytes, size_t *size);

/* Never raises SIGPIPE. Fails for memory or size before it has sent anything. */
enum weft_io weft_message_send(int socket, const struct weft_schema *schema, const void *message);

/* `message` points into `*storage`: call weft_record_free, then free that. After a failure there
 * is nothing to free, and the socket is of no more use. */
enum weft_io weft_message_receive(int socket, const struct weft_schema *schema, void *message,
                                  void **storage);

/* Names the build of the compiler at `path` without starting it. False if it cannot be read. */
bool weft_compiler_identity(const char *path, struct weft_hash *identity);

#endif
