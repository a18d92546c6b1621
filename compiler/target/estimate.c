#include "compiler/target/estimate.h"

#include "compiler/ir/lanes.h"

LLVMValueRef weft_estimate_rsqrt(const struct weft_machine *machine, const struct weft_builder *b,
                                 LLVMValueRef x)
{
    /* NEON's estimate has 8 bits, short of the 11 that the library counts on. */
    if (!machine->x86)
        return weft_binary(b, LLVMFDiv, LLVMConstReal(LLVMTypeOf(x), 1),
                           weft_unary_intrinsic(b, "llvm.sqrt", x));
    if (!weft_is_vector(LLVMTypeOf(x)))
        return weft_part(b, weft_estimate_rsqrt(machine, b, weft_splat(b, x, 4)), 0);
    unsigned width = LLVMGetVectorSize(LLVMTypeOf(x));
    if (width < 4) {
        LLVMValueRef twice = weft_concatenate(b, (LLVMValueRef[]){x, x}, 2);
        return weft_slice(b, weft_estimate_rsqrt(machine, b, twice), 0, 1, width);
    }
    /* AVX-512's own instruction gives other bits than the scalar one. */
    unsigned length = width >= 8 && machine->vector_bytes >= 32 ? 8 : 4;
    LLVMValueRef pieces[WEFT_MOST_LANES / 4];
    for (unsigned i = 0; i < width / length; i++) {
        pieces[i] = weft_slice(b, x, (int)(i * length), 1, length);
        pieces[i] = weft_call_intrinsic(
            b, length == 8 ? "llvm.x86.avx.rsqrt.ps.256" : "llvm.x86.sse.rsqrt.ps", NULL,
            &pieces[i], 1);
    }
    return weft_concatenate(b, pieces, width / length);
}
