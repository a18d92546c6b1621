/* What the library and the command share about `weft check`: the kinds of finding, and the journal
 * in which the library reports them. */
#ifndef WEFT_ABI_CHECK_H
#define WEFT_ABI_CHECK_H

#include <stdint.h>

#define WEFT_MAIN_SOURCE "<source>"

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
