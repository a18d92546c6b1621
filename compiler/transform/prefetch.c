/* Notes on each access of analysis/ahead.h how far ahead of it a tile is to prefetch.
 * Needs: accesses merged, since that would lose the notes. */
#include "compiler/analysis/ahead.h"
#include "compiler/transform/transform.h"

void weft_mark_prefetches(struct weft_subject body)
{
    struct weft_list all = weft_look_ahead(body);
    for (size_t i = 0; i < all.count; i++) {
        const struct weft_ahead *ahead = all.items[i];
        weft_set_note(ahead->access, WEFT_AHEAD, ahead->bytes);
    }
}
