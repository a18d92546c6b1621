/* An address as root + sum of values times scales + constant. In a small object the sum may be
 * taken modulo 2^32, which lets it look through 32-bit arithmetic that could wrap. */
#ifndef WEFT_COMPILER_IR_OFFSET_H
#define WEFT_COMPILER_IR_OFFSET_H

#include "compiler/ir/inspect.h"

enum { WEFT_MOST_TERMS = 6 };

struct weft_base {
    LLVMValueRef root;
    struct {
        LLVMValueRef value;
        uint64_t scale;
    } terms[WEFT_MOST_TERMS];
    size_t count;
};

struct weft_split_address {
    struct weft_base base;
    int64_t offset;
};

struct weft_split_address weft_split_off_offset(LLVMValueRef address);
/* Whether two addresses differ by their offsets alone. */
bool weft_same_base(const struct weft_split_address *a, const struct weft_split_address *b);

#endif
