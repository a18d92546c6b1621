/* The labels of the lines of clinfo that matter to a stand-in, and how to read the value of each.
 */
#ifndef WEFT_COMPILER_LISTING_LABELS_H
#define WEFT_COMPILER_LISTING_LABELS_H

#include "compiler/listing/listing.h"

enum weft_value_form {
    WEFT_FORM_NUMBERS,
    WEFT_FORM_SIZES, /* any number of them, added up */
    WEFT_FORM_TRUTH,
    WEFT_FORM_FLOAT_TRUTH, /* counts only under the heading for single precision */
    WEFT_FORM_FLAG,        /* true if the value has the row's word */
    WEFT_FORM_TYPE,
    WEFT_FORM_VERSION,
    WEFT_FORM_NAMES,
};

struct weft_clinfo_row {
    const char *label; /* as plain clinfo has it */
    const char *key;   /* as --raw and --json have it, after CL_DEVICE_ */
    enum weft_listed first;
    enum weft_value_form form;
    unsigned further; /* numbers after the first */
    const char *word;
};

/* A listing must have the first so many. */
enum { WEFT_REQUIRED_CLINFO_ROWS = 5 };

extern const struct weft_clinfo_row weft_clinfo_rows[];
extern const size_t weft_clinfo_row_count;

#endif
