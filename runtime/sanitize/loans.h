/* The application's memory that a command has borrowed, from the command's end until the host has
 * waited for it. A hash shows whether the host has changed such memory. Where the host may not read
 * it either, its whole pages are forbidden, and a fault shows the access. */
#ifndef WEFT_RUNTIME_SANITIZE_LOANS_H
#define WEFT_RUNTIME_SANITIZE_LOANS_H

#include "runtime/base/storage.h"
#include "runtime/sanitize/order.h"
#include "runtime/sanitize/ranges.h"

/* Where two of one command's overlap, the later kind stands. */
enum weft_loan_kind {
    WEFT_NO_LOAN,
    WEFT_LOAN_SOURCE, /* the host may read it */
    WEFT_LOAN_TARGET,
    WEFT_LOAN_RESULT, /* a kernel's, in a host pointer: it lasts until another command, as a map */
    WEFT_LOAN_MAP,
    WEFT_LOAN_FREED, /* not a command's: it lasts while the memory is in quarantine */
};

struct weft_planned_loans {
    size_t count;
    struct weft_planned_loan {
        enum weft_loan_kind kind;
        struct weft_extent extent;
        struct weft_extent room; /* whose whole pages may be forbidden */
    } all[32];
};

/* For when the running command ends. `memory` may be null. */
void weft_plan_loan(enum weft_loan_kind kind, cl_mem memory, struct weft_extent extent);
/* Ends those that meet these bytes, before the library uses or frees them. */
void weft_recall_loans(struct weft_extent extent);
/* The same, for an object that is destroyed: no command will take the results that are in it. */
void weft_close_loans(struct weft_extent extent);
void weft_guard_freed(const struct weft_storage *storage, const struct weft_caller *made);
/* Sends what the signal handler has found, which could not do so itself. */
void weft_report_faults(void);

/* These need the lock of order. */
void weft_make_loans(const struct weft_planned_loans *planned, const struct weft_node *node);
/* The host's clock has moved on. */
void weft_settle_loans(void);
/* In a forked child. */
void weft_abandon_loans(void);

#endif
