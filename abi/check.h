/* What the library and the command share about `weft check`: the kinds of finding, and the journal
 * in which the library reports them. */
#ifndef WEFT_ABI_CHECK_H
#define WEFT_ABI_CHECK_H

#include <stdint.h>

#define WEFT_MAIN_SOURCE "<source>"
/* The folder of the compiler's built-in headers. With one slash it would not be absolute on
 * Windows, which would look on the network for it if asked. */
#define WEFT_OWN_HEADERS "//<weft>/"

/* X(constant, name, is an error, what it means) */
#define WEFT_FINDING_KINDS(X)                                                                  \
    X(OUT_OF_BOUNDS, "out-of-bounds", true, "An access outside the object that it belongs to") \
    X(NULL, "null", true, "An access through a null pointer")                                  \
    X(RACE, "data-race", true, "Two work-items use the same memory in no set order")           \
    X(DIVERGENCE, "barrier-divergence", true, "Only some work-items reach a barrier")          \
    X(ASYNC_COPY, "async-copy", true, "An asynchronous copy is divergent or never awaited")    \
    X(UNINITIALISED, "uninitialised", true, "A value is used that nothing has set")            \
    X(READ_ONLY, "read-only", true, "A write to a read-only buffer")                           \
    X(WRITE_ONLY, "write-only", true, "A read of a write-only buffer")                         \
    X(MISALIGNED, "misaligned", true, "An address is not aligned for its type")                \
    X(DIVISION, "division-by-zero", true, "An integer division by zero")                       \
    X(OVERFLOW, "signed-overflow", true, "A signed result does not fit its type")              \
    X(CONVERSION, "conversion", true, "A float does not fit the integer that it becomes")      \
    X(MAPPED, "mapped", true, "A kernel uses memory that the host has mapped")                 \
    X(UNMAPPED, "unmapped", true, "The host uses a kernel's results with no map")              \
    X(COMMAND_RACE, "command-race", true, "Two commands use the same memory in no set order")  \
    X(HOST_RACE, "host-race", true, "The host uses memory before it has waited for a command") \
    X(RELEASED, "use-after-release", true, "A released object or freed memory is used")        \
    X(NOT_ACQUIRED, "not-acquired", true, "An object of another API is used but not acquired") \
    X(INCOMPLETE, "incomplete", true, "A launch or the program was not checked to its end")    \
    X(UNSET_OUTPUT, "unset-output", false, "The host reads back memory that nothing has set")  \
    X(UNAWAITED, "unawaited", false, "Nothing ever waits for a non-blocking read")             \
    X(STALL, "stall", false, "A group seems to wait for a later group or launch")              \
    X(NOT_PORTABLE, "not-portable", false, "Source that only some vendors accept")             \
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
 *     finding KEY KIND KERNEL PLACE MESSAGE WORK-ITEM PLACE NOTE TEST [CAPTION STACK]...
 *     repeats KEY COUNT
 *     launch (once in each process that runs a kernel)
 *     line    COUNTERS INDEX PLACE FUNCTION
 *
 * A finding is written once for each TEST that has it. A STACK has a line for each of the host's
 * frames, with a hexadecimal address in an ELF file and that file's path. COUNTERS names a file of
 * 64-bit counts in the folder. */
#define WEFT_CHECK_JOURNAL "journal"
#define WEFT_MOST_STACKS 3

/* Given a STACK's lines as arguments, weft-compiler prints five fields for each function, with a
 * NUL after each: the ELF file, the function, and its source's file, line and column. */
#define WEFT_SYMBOLISE_FLAG "--symbolise"

/* After a finding, a process writes a byte to this FIFO, or on Windows sets the event whose name
 * this file holds. It then waits until the command has made the next file as long as the journal
 * was, which says that the finding has been printed. */
#define WEFT_CHECK_BELL "bell"
#define WEFT_CHECK_PRINTED "printed"
/* If this file then exists, the process aborts. */
#define WEFT_CHECK_STOP "stop"

/* For test runners. Before it lets the process go on, the command appends a line of JSON here for
 * each test that has a finding which is not suppressed:
 *
 *     {"test": PYTEST_CURRENT_TEST or "", "kind": KIND, "error": true, "text": AS_PRINTED} */
#define WEFT_CHECK_REPORTS "reports"

#endif
