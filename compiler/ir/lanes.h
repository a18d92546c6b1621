/* Values with a lane for each work-item. The wide form of a scalar is a vector; that of a vector,
 * array or struct is an aggregate of its parts' wide forms. A mask is a vector of i1, or null
 * when every lane is active. */
#ifndef WEFT_COMPILER_IR_LANES_H
#define WEFT_COMPILER_IR_LANES_H

#include "compiler/ir/build.h"

enum {
    WEFT_MOST_LANES = 64,
    /* Pieces of this size can be transposed without crossing the halves of a wider register. */
    WEFT_PIECE_BYTES = 16,
};

LLVMTypeRef weft_wide_type(LLVMTypeRef type, unsigned width);
LLVMValueRef weft_splat(const struct weft_builder *b, LLVMValueRef value, unsigned width);
/* The value that an instruction repeats in every lane, or null. */
LLVMValueRef weft_splatted(LLVMValueRef vector);
/* 0, stride, 2 * stride... */
LLVMValueRef weft_steps(LLVMTypeRef integer, unsigned width, int64_t stride);
LLVMValueRef weft_lane(const struct weft_builder *b, LLVMValueRef wide, LLVMTypeRef type,
                       LLVMValueRef lane);
LLVMValueRef weft_with_lane(const struct weft_builder *b, LLVMValueRef wide, LLVMValueRef lane,
                            LLVMValueRef value);
LLVMValueRef weft_blend(const struct weft_builder *b, LLVMValueRef mask, LLVMValueRef yes,
                        LLVMValueRef no);

/* `second` may be null. A pick of -1 is for an element that does not matter. */
LLVMValueRef weft_shuffle(const struct weft_builder *b, LLVMValueRef first, LLVMValueRef second,
                          const int *picks, unsigned count);
/* Elements start, start + step... of one vector. */
LLVMValueRef weft_slice(const struct weft_builder *b, LLVMValueRef vector, int start, int step,
                        unsigned count);
/* Joins vectors of one type, in place. Their number is a power of two. */
LLVMValueRef weft_concatenate(const struct weft_builder *b, LLVMValueRef *vectors, unsigned count);

/* The active lanes where `condition` holds, which may be poison in the others. */
LLVMValueRef weft_narrow_mask(const struct weft_builder *b, LLVMValueRef mask,
                              LLVMValueRef condition);
LLVMValueRef weft_mask_bits(const struct weft_builder *b, LLVMValueRef mask);
LLVMValueRef weft_any(const struct weft_builder *b, LLVMValueRef mask);
LLVMValueRef weft_all(const struct weft_builder *b, LLVMValueRef mask);
/* Of an integer that is not zero. */
LLVMValueRef weft_lowest_bit(const struct weft_builder *b, LLVMValueRef bits);
/* The first active lane's element of a vector, in every lane. The mask is not null. */
LLVMValueRef weft_splat_first_active(const struct weft_builder *b, LLVMValueRef mask,
                                     LLVMValueRef vector);

#endif
