/* Reads the saved output of clinfo, so that the application's process need not. */
#ifndef WEFT_COMPILER_LISTING_LISTING_H
#define WEFT_COMPILER_LISTING_LISTING_H

#include "abi/listing.h"
#include "abi/record.h"
#include "compiler/support/text.h"

/* Safe on any bytes. `choice` is empty for the first GPU, or failing that the first device; or a
 * device's number, from 0; or a part of its name. On failure `fault` says why. */
bool weft_read_listing(struct weft_bytes bytes, const char *choice, struct weft_listing *listing,
                       struct weft_text *fault);

/* Any of clinfo's forms as lines of "LABEL VALUE", in ASCII with single spaces and none blank.
 * A line that was wrapped stays in parts. */
bool weft_listing_lines(struct weft_bytes bytes, struct weft_text *lines, struct weft_text *fault);

#endif
