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
    WEFT_SITE_BARRIER,
    WEFT_SITE_SUB_GROUP_BARRIER,
    WEFT_SITE_GROUP_FUNCTION,
    WEFT_SITE_SUB_GROUP_FUNCTION,
    /* Other uses of a value. */
    WEFT_SITE_BRANCH,
    WEFT_SITE_ADDRESS,
    WEFT_SITE_DIVISOR,
    WEFT_SITE_OUTPUT,
};

enum weft_site_flags {
    WEFT_SITE_ACQUIRES = 1 << 0,
    WEFT_SITE_RELEASES = 1 << 1,
    WEFT_SITE_POLLS = 1 << 2, /* a plain read that stands for an atomic one */
    WEFT_SITE_IS_GLOBAL = 1 << 3,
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

struct weft_tracked_variable {
    struct weft_place place;
    uint64_t size;
    uint32_t name;
    uint8_t space;
    uint8_t is_written; /* of WEFT_HANDLE_UNKNOWN: any variable may be */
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

/* What a checked kernel calls. `item` is the local linear ID; an asynchronous copy belongs to no
 * work-item, and gives the group's size. */

/* The private memory that a kernel sets aside for the record of a private variable. */
#define WEFT_SANITIZE_RECORD_BYTES 64

struct weft_load_source {
    uint64_t bytes, labels; /* where to load them from */
};

void weft_rt_sanitize_bind(uint64_t variable, uint64_t start);
void weft_rt_sanitize_declare(uint64_t item, uint64_t record, uint64_t variable, uint64_t start,
                              uint64_t labels);
/* A pointer goes to memory or becomes an integer, and comes back. */
void weft_rt_sanitize_remember(uint64_t pointer, uint64_t handle);
uint64_t weft_rt_sanitize_find(uint64_t item, uint64_t pointer);

struct weft_load_source weft_rt_sanitize_load(uint64_t site, uint64_t item, uint64_t handle,
                                              uint64_t address);
/* Returns the address for the kernel to apply the operation to. */
uint64_t weft_rt_sanitize_atomic(uint64_t site, uint64_t item, uint64_t handle, uint64_t address);
/* These write the memory themselves. A value's labels follow it; a copy's read is the next site. */
void weft_rt_sanitize_store(uint64_t site, uint64_t item, uint64_t handle, uint64_t address,
                            uint64_t value);
void weft_rt_sanitize_copy(uint64_t site, uint64_t item, uint64_t to_handle, uint64_t to,
                           uint64_t from_handle, uint64_t from, uint64_t size);
void weft_rt_sanitize_fill(uint64_t site, uint64_t item, uint64_t handle, uint64_t address,
                           uint64_t byte, uint64_t size);
void weft_rt_sanitize_pixel(uint64_t site, uint64_t item, uint64_t image, int64_t x, int64_t y,
                            int64_t z);

/* Before and after a barrier. */
void weft_rt_sanitize_arrive(uint64_t site, uint64_t item, uint64_t fences);
void weft_rt_sanitize_depart(uint64_t site, uint64_t item);

void weft_rt_sanitize_unset(uint64_t site, uint64_t item, uint64_t label);
void weft_rt_sanitize_division(uint64_t site, uint64_t item);
void weft_rt_sanitize_count(uint64_t counter);

#define WEFT_SANITIZE_IMPORTS(X) \
    X(weft_rt_sanitize_bind)     \
    X(weft_rt_sanitize_declare)  \
    X(weft_rt_sanitize_remember) \
    X(weft_rt_sanitize_find)     \
    X(weft_rt_sanitize_load)     \
    X(weft_rt_sanitize_atomic)   \
    X(weft_rt_sanitize_store)    \
    X(weft_rt_sanitize_copy)     \
    X(weft_rt_sanitize_fill)     \
    X(weft_rt_sanitize_pixel)    \
    X(weft_rt_sanitize_arrive)   \
    X(weft_rt_sanitize_depart)   \
    X(weft_rt_sanitize_unset)    \
    X(weft_rt_sanitize_division) \
    X(weft_rt_sanitize_count)

#endif
