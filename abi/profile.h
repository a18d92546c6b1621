/* What the library leaves for `weft profile`, in the folder that WEFT_PROFILE_FOLDER names.
 *
 * The program runs the very code that it would run anyway, with no line table. Afterwards the
 * command has the variants that were sampled compiled again, with one. */
#ifndef WEFT_ABI_PROFILE_H
#define WEFT_ABI_PROFILE_H

#include <inttypes.h>
#include <stdatomic.h>

/* An array of WEFT_PROFILE_TOTAL_COUNT totals, which the command makes and each process maps. */
#define WEFT_PROFILE_TOTALS "totals"
/* Entries, to which each process appends. */
#define WEFT_PROFILE_JOURNAL "journal"
/* Named by its key: a program binary, or a variant's request without that input. */
#define WEFT_PROFILE_FILE "%016" PRIx64

enum { WEFT_PROFILE_TOTAL_COUNT = 1 << 14, WEFT_PROFILE_NAME_BYTES = 216 };

/* Of all the work of one category and name in the trace. It is a hash table, whose first slot takes
 * what finds no room. */
struct weft_profile_total {
    _Atomic uint64_t key; /* 0 while free */
    _Atomic uint64_t count, ns;
    char category[16], name[WEFT_PROFILE_NAME_BYTES];
};

enum weft_profile_entry_kind {
    WEFT_PROFILE_SAMPLE = 1,
    WEFT_PROFILE_SPAN, /* of the short pieces of work, only some get one */
    WEFT_PROFILE_CODE,
    WEFT_PROFILE_FORK,
};

struct weft_profile_entry {
    uint32_t kind, process, thread, reserved;
    uint64_t end_ns;
    union {
        struct {
            uint64_t cpu_ns, address;
        } sample;
        struct {
            uint64_t ns, total;
        } span;
        struct {
            uint64_t start, size, entry, variant, program;
        } code;
        uint32_t parent;
    };
};

/* The code from `offset` to the next row's came from this line. */
struct weft_line_row {
    int64_t offset;  /* from WEFT_ENTRY_SYMBOL */
    uint32_t file;   /* an index into the reply's */
    uint32_t line;   /* 0 if unknown */
    uint32_t spills; /* instructions that spill or reload a register */
    uint32_t is_fallback;
};

#endif
