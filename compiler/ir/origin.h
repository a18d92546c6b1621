/* What memory a pointer was derived from. */
#ifndef WEFT_COMPILER_IR_ORIGIN_H
#define WEFT_COMPILER_IR_ORIGIN_H

#include "compiler/ir/inspect.h"

struct weft_origin {
    LLVMValueRef object;           /* null if there may be several */
    enum weft_address_space space; /* generic if unknown */
    bool small;                    /* under WEFT_SMALL_LIMIT bytes */
    /* Only this thread uses it and the bytes around it, so those can be read and
     * written back without harm. */
    bool owned;
    bool read_only; /* an argument that was passed by value */
};

struct weft_origin weft_origin_of(LLVMValueRef pointer);

/* What to take a parameter or a loaded pointer for. */
#define WEFT_ORIGIN_SMALL "weft.small"
#define WEFT_ORIGIN_BY_VALUE "weft.by_value"
#define WEFT_ORIGIN_SCRATCH "weft.scratch"
#define WEFT_ORIGIN_PIXELS "weft.pixels" /* loaded straight from an image argument */
#define WEFT_ORIGIN_RESTRICT "weft.restrict"
void weft_declare_origin(LLVMValueRef value, const char *origin);
bool weft_is_declared(LLVMValueRef value, const char *origin);
/* Gives a function's parameters the attributes of another's. */
void weft_copy_parameter_attributes(LLVMValueRef from, LLVMValueRef to);

#endif
