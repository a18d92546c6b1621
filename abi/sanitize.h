/* What the compiler and the runtime share about a kernel that is instrumented for `weft check`: the
 * table in its object file, and the functions that it calls. */
#ifndef WEFT_ABI_SANITIZE_H
#define WEFT_ABI_SANITIZE_H

#include <stdint.h>

/* weft_target.checks */
enum weft_sanitize_flags {
    WEFT_SANITIZE_FAULTS = 1 << 0,
    WEFT_SANITIZE_COVERAGE = 1 << 1,
    WEFT_SANITIZE_ONLY_TABLE = 1 << 2, /* the kernel will never run */
};

/* The table. Texts and arrays are offsets from its start; the text at 0 is empty. */

#define WEFT_SANITIZE_TABLE_SYMBOL "weft.checks"

struct weft_place {
    uint32_t file;
    uint32_t source; /* the file's text, if the program carries it */
    uint32_t line, column;
};

enum weft_site_kind {
    WEFT_SITE_READ,
    WEFT_SITE_WRITE,
    WEFT_SITE_PART_READ, /* of a vector, only to write some of its components */
    WEFT_SITE_ATOMIC_READ,
    WEFT_SITE_ATOMIC_WRITE, /* a store or an exchange */
    WEFT_SITE_ATOMIC_UPDATE,
    WEFT_SITE_IMAGE_READ, /* at whole coordinates */
    WEFT_SITE_IMAGE_SAMPLE,
    WEFT_SITE_ASYNC_COPY,
    WEFT_SITE_BARRIER,
    WEFT_SITE_SUB_GROUP_BARRIER,
    WEFT_SITE_GROUP_FUNCTION,
    WEFT_SITE_SUB_GROUP_FUNCTION,
    /* Other uses of a value that may be unset. */
    WEFT_SITE_BRANCH,
    WEFT_SITE_ADDRESS,
    WEFT_SITE_DIVISOR,
    WEFT_SITE_OUTPUT,
    /* Faults that the kernel finds itself, with the two values that it reports and the site's size.
     */
    WEFT_SITE_ZERO_DIVISOR,
    WEFT_SITE_UNDEFINED_CONSTANT,
    WEFT_SITE_ADD, /* the operands; their bits */
    WEFT_SITE_SUBTRACT,
    WEFT_SITE_MULTIPLY,
    WEFT_SITE_DIVIDE,
    WEFT_SITE_TO_SIGNED, /* a double; the integer's bits */
    WEFT_SITE_TO_UNSIGNED,
    WEFT_SITE_VECTOR_INDEX, /* the index and the number of components */
    WEFT_SITE_MEMBER,       /* the offset and the array's size; the bytes accessed */
};

enum weft_site_flags {
    WEFT_SITE_ACQUIRES = 1 << 0,
    WEFT_SITE_RELEASES = 1 << 1,
    WEFT_SITE_POLLS = 1 << 2, /* a plain read that stands for an atomic one */
    WEFT_SITE_IS_GLOBAL = 1 << 3,
    WEFT_SITE_USES_RESULT = 1 << 4,   /* of an atomic operation */
    WEFT_SITE_IN_ASYNC_COPY = 1 << 5, /* so the access belongs to no work-item */
    WEFT_SITE_IS_VOLATILE = 1 << 6,
};

/* The part of a vector that an access to all of it is for. */
struct weft_components {
    uint16_t mask;  /* 0 for all */
    uint16_t bytes; /* of each */
};

struct weft_site {
    struct weft_place place;
    uint32_t size;
    uint16_t alignment;
    uint8_t kind;
    uint8_t flags;
    struct weft_components components;
    uint32_t element_bytes; /* of the struct or vector that a write is to a part of */
};

enum weft_space {
    WEFT_SPACE_PRIVATE,
    WEFT_SPACE_GLOBAL,
    WEFT_SPACE_CONSTANT,
    WEFT_SPACE_LOCAL,
};

/* A kernel names the object that a pointer came from by a handle: the index of a variable, or the
 * address of the runtime's own record. The kernel's arguments are variables too. */
enum {
    WEFT_HANDLE_NULL,
    WEFT_HANDLE_UNKNOWN,
    WEFT_HANDLE_ARGUMENTS,
};

#define WEFT_WIDEST_WRITE 16

struct weft_tracked_variable {
    struct weft_place place;
    uint64_t size;
    uint32_t name;
    uint8_t space;
    /* A power of two, up to WEFT_WIDEST_WRITE, that divides the size and offset of every write to
     * it; 0 if there is none. A write to WEFT_HANDLE_UNKNOWN may be to any variable. */
    uint8_t write_bytes;
};

struct weft_covered_line {
    struct weft_place place;
    uint32_t counter;
    uint32_t function; /* its name, if the line starts one */
};

/* Each byte of memory and of a value has a label, which is 0 once it is initialised. */
enum {
    WEFT_LABEL_UNSET = 0x40,
    WEFT_LABEL_COMPUTED = 0x80, /* from what was unset, rather than copied */
    WEFT_LABEL_ORIGIN = 0x3f,   /* 0 if unknown */
    /* Lower origins are declarations; the runtime gives out the rest to reads. */
    WEFT_FIRST_READ_ORIGIN = 40,
};

struct weft_table_array {
    uint32_t offset, count;
};

struct weft_sanitizer_table {
    uint32_t empty_text;
    uint32_t counter_count;
    struct weft_table_array sites, variables, lines;
    struct weft_place kernel;
    struct weft_place origins[WEFT_FIRST_READ_ORIGIN];
};

/* What an instrumented kernel calls. */

/* The private memory that a kernel sets aside for the record of a private variable. */
#define WEFT_SANITIZE_RECORD_BYTES 64

struct weft_load_source {
    uint64_t bytes, labels; /* where to load them from */
};

/* Gives the `item` of all the other calls. */
WEFT_KERNEL_ABI uint64_t weft_rt_sanitize_item(uint64_t local_linear_id);
WEFT_KERNEL_ABI void weft_rt_sanitize_bind(uint64_t item, uint64_t variable, uint64_t start);
WEFT_KERNEL_ABI void weft_rt_sanitize_declare(uint64_t item, uint64_t record, uint64_t variable,
                                              uint64_t start, uint64_t labels);
/* A pointer goes to memory or becomes an integer, and comes back. */
WEFT_KERNEL_ABI void weft_rt_sanitize_remember(uint64_t item, uint64_t pointer, uint64_t handle);
WEFT_KERNEL_ABI uint64_t weft_rt_sanitize_find(uint64_t item, uint64_t pointer);

WEFT_KERNEL_ABI struct weft_load_source weft_rt_sanitize_load(uint64_t site, uint64_t item,
                                                              uint64_t handle, uint64_t address);
/* Returns the address for the kernel to apply the operation to. */
WEFT_KERNEL_ABI uint64_t weft_rt_sanitize_atomic(uint64_t site, uint64_t item, uint64_t handle,
                                                 uint64_t address);
/* These write the memory themselves. A value's labels follow it; a copy's read is the next site. */
WEFT_KERNEL_ABI void weft_rt_sanitize_store(uint64_t site, uint64_t item, uint64_t handle,
                                            uint64_t address, uint64_t value);
WEFT_KERNEL_ABI void weft_rt_sanitize_copy(uint64_t site, uint64_t item, uint64_t to_handle,
                                           uint64_t to, uint64_t from_handle, uint64_t from,
                                           uint64_t size);
WEFT_KERNEL_ABI void weft_rt_sanitize_fill(uint64_t site, uint64_t item, uint64_t handle,
                                           uint64_t address, uint64_t byte, uint64_t size);
/* Before an image is read or written, and after it is written. Coordinates are doubles. */
WEFT_KERNEL_ABI void weft_rt_sanitize_pixel(uint64_t site, uint64_t item, uint64_t image,
                                            uint64_t sampler, uint64_t x, uint64_t y, uint64_t z);
WEFT_KERNEL_ABI void weft_rt_sanitize_pixel_written(uint64_t item);

/* Before an asynchronous copy, whose event it returns, before wait_group_events, and before
 * async_work_group_copy_fence. */
WEFT_KERNEL_ABI uint64_t weft_rt_sanitize_start_copy(uint64_t site, uint64_t item, uint64_t to,
                                                     uint64_t from, uint64_t count, uint64_t stride,
                                                     uint64_t event);
WEFT_KERNEL_ABI void weft_rt_sanitize_await_copies(uint64_t item, uint64_t count, uint64_t handle,
                                                   uint64_t events);
WEFT_KERNEL_ABI void weft_rt_sanitize_fence_copies(uint64_t item);

/* Before and after a barrier. `iterations` is a hash of the turns of the loops around it. */
WEFT_KERNEL_ABI void weft_rt_sanitize_arrive(uint64_t site, uint64_t item, uint64_t fences,
                                             uint64_t iterations);
WEFT_KERNEL_ABI void weft_rt_sanitize_depart(uint64_t site, uint64_t item);

WEFT_KERNEL_ABI void weft_rt_sanitize_unset(uint64_t site, uint64_t item, uint64_t label);
WEFT_KERNEL_ABI void weft_rt_sanitize_fault(uint64_t site, uint64_t item, uint64_t first,
                                            uint64_t second);
WEFT_KERNEL_ABI void weft_rt_sanitize_count(uint64_t counter);

#define WEFT_SANITIZE_IMPORTS(X)      \
    X(weft_rt_sanitize_item)          \
    X(weft_rt_sanitize_bind)          \
    X(weft_rt_sanitize_declare)       \
    X(weft_rt_sanitize_remember)      \
    X(weft_rt_sanitize_find)          \
    X(weft_rt_sanitize_load)          \
    X(weft_rt_sanitize_atomic)        \
    X(weft_rt_sanitize_store)         \
    X(weft_rt_sanitize_copy)          \
    X(weft_rt_sanitize_fill)          \
    X(weft_rt_sanitize_pixel)         \
    X(weft_rt_sanitize_pixel_written) \
    X(weft_rt_sanitize_start_copy)    \
    X(weft_rt_sanitize_await_copies)  \
    X(weft_rt_sanitize_fence_copies)  \
    X(weft_rt_sanitize_arrive)        \
    X(weft_rt_sanitize_depart)        \
    X(weft_rt_sanitize_unset)         \
    X(weft_rt_sanitize_fault)         \
    X(weft_rt_sanitize_count)

#endif
