/* What the parts of `weft check` share: the table in a checked kernel's object, the functions that
 * such a kernel calls, and the journal that the library writes for the command. */
#ifndef WEFT_ABI_CHECK_H
#define WEFT_ABI_CHECK_H

#include <stdint.h>

/* weft_target.checks */
enum weft_check_flags {
    WEFT_CHECK_FAULTS = 1 << 0,
    WEFT_CHECK_COVERAGE = 1 << 1,
    WEFT_CHECK_ONLY_TABLE = 1 << 2, /* the kernel will never run */
};

/* X(constant, name, is an error, what it means) */
#define WEFT_FINDING_KINDS(X)                                                                  \
    X(OUT_OF_BOUNDS, "out-of-bounds", true, "An access outside the object that it belongs to") \
    X(NULL, "null", true, "An access through a null pointer")                                  \
    X(RACE, "data-race", true, "Two work-items use the same memory in no set order")           \
    X(DIVERGENCE, "barrier-divergence", true, "Only some work-items reach a barrier")          \
    X(UNINITIALISED, "uninitialised", true, "A value is used that nothing has set")            \
    X(READ_ONLY, "read-only", true, "A write to a read-only buffer")                           \
    X(WRITE_ONLY, "write-only", true, "A read of a write-only buffer")                         \
    X(MISALIGNED, "misaligned", true, "An address is not aligned for its type")                \
    X(DIVISION, "division-by-zero", true, "An integer division by zero")                       \
    X(MAPPED, "mapped", true, "A kernel uses memory that the host has mapped")                 \
    X(API_ERROR, "api-error", false, "An OpenCL call failed")                                  \
    X(LEAK, "leak", false, "OpenCL objects were never released")

enum weft_finding_kind {
#define X(constant, ...) WEFT_FINDING_##constant,
    WEFT_FINDING_KINDS(X)
#undef X
        WEFT_FINDING_KIND_COUNT
};

/* The table. Texts and arrays are offsets from its start; the text at 0 is empty. */

#define WEFT_CHECK_TABLE_SYMBOL "weft.checks"
#define WEFT_MAIN_SOURCE "<source>"

struct weft_check_place {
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
    WEFT_SITE_GUESSES = 1 << 2, /* a plain read that stands for an atomic one */
    WEFT_SITE_IS_GLOBAL = 1 << 3,
};

/* The part of a vector that an access to all of it is for. */
struct weft_components {
    uint16_t mask;  /* 0 for all */
    uint16_t bytes; /* of each */
};

struct weft_check_site {
    struct weft_check_place place;
    uint32_t size;
    uint16_t alignment;
    uint8_t kind;
    uint8_t flags;
    struct weft_components components;
};

enum weft_check_space {
    WEFT_CHECK_PRIVATE,
    WEFT_CHECK_GLOBAL,
    WEFT_CHECK_CONSTANT,
    WEFT_CHECK_LOCAL,
};

/* A kernel names the object that a pointer came from by a handle: the index of a variable, or the
 * address of the runtime's own record. The kernel's arguments are variables too. */
enum {
    WEFT_HANDLE_NULL,
    WEFT_HANDLE_UNKNOWN,
    WEFT_HANDLE_ARGUMENTS,
};

struct weft_check_variable {
    struct weft_check_place place;
    uint64_t size;
    uint32_t name;
    uint8_t space;
    uint8_t is_written; /* of WEFT_HANDLE_UNKNOWN: any variable may be */
};

struct weft_check_line {
    struct weft_check_place place;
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

struct weft_check_array {
    uint32_t offset, count;
};

struct weft_check_table {
    uint32_t empty_text;
    uint32_t counter_count;
    struct weft_check_array sites, variables, lines;
    struct weft_check_place kernel;
    struct weft_check_place origins[WEFT_FIRST_READ_ORIGIN];
};

/* What a checked kernel calls. `item` is the local linear ID; an asynchronous copy belongs to no
 * work-item, and gives the group's size. */

/* The private memory that a kernel sets aside for the record of a private variable. */
#define WEFT_CHECK_RECORD_BYTES 64

struct weft_check_source {
    uint64_t bytes, labels; /* where to load them from */
};

void weft_rt_check_bind(uint64_t variable, uint64_t start);
void weft_rt_check_declare(uint64_t item, uint64_t record, uint64_t variable, uint64_t start,
                           uint64_t labels);
/* A pointer goes to memory or becomes an integer, and comes back. */
void weft_rt_check_remember(uint64_t pointer, uint64_t handle);
uint64_t weft_rt_check_find(uint64_t item, uint64_t pointer);

struct weft_check_source weft_rt_check_load(uint64_t site, uint64_t item, uint64_t handle,
                                            uint64_t address);
/* Returns the address for the kernel to apply the operation to. */
uint64_t weft_rt_check_atomic(uint64_t site, uint64_t item, uint64_t handle, uint64_t address);
/* These write the memory themselves. A value's labels follow it; a copy's read is the next site. */
void weft_rt_check_store(uint64_t site, uint64_t item, uint64_t handle, uint64_t address,
                         uint64_t value);
void weft_rt_check_copy(uint64_t site, uint64_t item, uint64_t to_handle, uint64_t to,
                        uint64_t from_handle, uint64_t from, uint64_t size);
void weft_rt_check_fill(uint64_t site, uint64_t item, uint64_t handle, uint64_t address,
                        uint64_t byte, uint64_t size);
void weft_rt_check_pixel(uint64_t site, uint64_t item, uint64_t image, int64_t x, int64_t y,
                         int64_t z);

/* Before and after a barrier. */
void weft_rt_check_arrive(uint64_t site, uint64_t item, uint64_t fences);
void weft_rt_check_depart(uint64_t site, uint64_t item);

void weft_rt_check_unset(uint64_t site, uint64_t item, uint64_t label);
void weft_rt_check_division(uint64_t site, uint64_t item);
void weft_rt_check_count(uint64_t counter);

#define WEFT_CHECK_IMPORTS(X) \
    X(weft_rt_check_bind)     \
    X(weft_rt_check_declare)  \
    X(weft_rt_check_remember) \
    X(weft_rt_check_find)     \
    X(weft_rt_check_load)     \
    X(weft_rt_check_atomic)   \
    X(weft_rt_check_store)    \
    X(weft_rt_check_copy)     \
    X(weft_rt_check_fill)     \
    X(weft_rt_check_pixel)    \
    X(weft_rt_check_arrive)   \
    X(weft_rt_check_depart)   \
    X(weft_rt_check_unset)    \
    X(weft_rt_check_division) \
    X(weft_rt_check_count)

/* The journal is a file in WEFT_CHECK_FOLDER that every process appends lines to. Tabs part the
 * fields, in which \t, \n and \\ are escaped. A PLACE is four fields: the file's name, the name of
 * a copy of its text in the folder (or nothing), a line and a column. Findings that have one KEY
 * are repeats of each other.
 *
 *     finding KEY KIND KERNEL PLACE MESSAGE WORK-ITEM PLACE NOTE
 *     repeats KEY COUNT
 *     launch (once in each process that runs a kernel)
 *     line    COUNTERS INDEX PLACE FUNCTION
 *
 * COUNTERS names a file of 64-bit counts in the folder. */
#define WEFT_CHECK_JOURNAL "journal"

#endif
