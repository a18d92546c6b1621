/* What commands have done with memory. Two touches of the same bytes with no order between them are
 * a race, whichever ran first. */
#ifndef WEFT_RUNTIME_SANITIZE_TOUCHES_H
#define WEFT_RUNTIME_SANITIZE_TOUCHES_H

#include "runtime/sanitize/loans.h"

struct weft_box;

struct weft_touch {
    struct weft_byte_set bytes;
    enum weft_use use;
    enum weft_loan_kind loan;  /* that it makes, if it has all the bytes of its extent */
    bool is_hull;              /* it may have left out some, though it has no marks */
    cl_mem memory;             /* may be null */
    const char *kernel, *name; /* of the kernel and the object; null unless it is a launch's */
};

/* By the running command, or else by the call that the thread is in. */
void weft_touch(const struct weft_touch *given);
/* Before the box is used. */
void weft_touch_box(const struct weft_box *box, const size_t region[3], enum weft_use use,
                    enum weft_loan_kind loan);
/* These addresses may come to be other memory. */
void weft_forget_touches(struct weft_extent extent);

/* Where the application has these bytes of an object, which may be null. */
struct weft_extent weft_host_extent(cl_mem memory, struct weft_extent extent);

#endif
