/* Prefetches for an access: of the next tile, or of the lines that a masked access needs. */
#include "compiler/emit/transfer.h"
#include "compiler/target/tuning.h"

/* As llvm.prefetch numbers the caches. */
enum locality { SECOND_LEVEL = 2, FIRST_LEVEL };

static void prefetch(const struct weft_transfer *t, int64_t offset, enum locality locality)
{
    const struct weft_builder *b = t->w->b;
    LLVMValueRef address = weft_advance_by(b, t->addresses.base, offset);
    weft_call_intrinsic(b, "llvm.prefetch", (LLVMTypeRef[]){LLVMTypeOf(address), NULL},
                        (LLVMValueRef[]){address, weft_integer(b->i32, 0),
                                         weft_integer(b->i32, locality), weft_integer(b->i32, 1)},
                        4);
}

/* Rows of a matrix often share a few sets of the first cache, and would evict each other. */
void weft_prefetch_ahead(const struct weft_transfer *t, int64_t distance)
{
    const int32_t *offsets = t->plan->offsets;
    for (unsigned lane = 0; lane < t->w->width; lane++) {
        unsigned earlier = 0;
        while (offsets[earlier] / WEFT_CACHE_LINE != offsets[lane] / WEFT_CACHE_LINE)
            earlier++;
        if (earlier == lane)
            prefetch(t, offsets[lane] + distance, SECOND_LEVEL);
    }
}

/* On AMD's CPUs a masked access that misses the cache starts no prefetching, and holds up the next.
 */
void weft_prefetch_masked_run(const struct weft_transfer *t)
{
    for (int64_t at = 0; !t->w->machine->mask_registers && at < t->size * t->w->width;
         at += WEFT_CACHE_LINE)
        prefetch(t, at, FIRST_LEVEL);
}
