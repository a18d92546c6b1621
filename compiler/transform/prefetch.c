/* Notes on each access of analysis/ahead.h how far ahead of it a tile is to prefetch.
 * Needs: accesses merged, since that would lose the notes. */
#include "compiler/analysis/ahead.h"
#include "compiler/transform/transform.h"

#define AHEAD "weft.ahead"

void weft_mark_prefetches(struct weft_subject body)
{
    struct weft_list all = weft_look_ahead(body);
    for (size_t i = 0; i < all.count; i++) {
        const struct weft_ahead *ahead = all.items[i];
        LLVMContextRef context = LLVMGetValueContext(ahead->access);
        LLVMMetadataRef bytes =
            LLVMValueAsMetadata(weft_integer(LLVMInt64TypeInContext(context), ahead->bytes));
        LLVMSetMetadata(ahead->access, weft_metadata_kind(ahead->access, AHEAD),
                        LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, &bytes, 1)));
    }
}

int64_t weft_prefetch_distance(LLVMValueRef access)
{
    LLVMValueRef note = LLVMGetMetadata(access, weft_metadata_kind(access, AHEAD)), bytes;
    if (!note)
        return 0;
    LLVMGetMDNodeOperands(note, &bytes);
    return LLVMConstIntGetSExtValue(bytes);
}
