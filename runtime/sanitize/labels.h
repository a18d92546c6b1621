/* Unset bytes on their way between memory and a work-item's values. */
#ifndef WEFT_RUNTIME_SANITIZE_LABELS_H
#define WEFT_RUNTIME_SANITIZE_LABELS_H

#include "runtime/sanitize/watch.h"

#include <string.h>

WEFT_ALWAYS_INLINE bool weft_has_label(const uint8_t *labels, uint64_t size)
{
    uint64_t all = 0, done = 0;
    for (uint32_t word; done + sizeof word <= size; done += sizeof word) {
        memcpy(&word, labels + done, sizeof word);
        all |= word;
    }
    for (; done < size; done++)
        all |= labels[done];
    return all;
}

/* Each copies an access's labels, of which some are unset, and gives them the origin that they have
 * in their new place. Memory that keeps no labels has a null `to`. */
void weft_read_labels(const struct weft_access *access, const uint8_t *from, uint8_t *to);
void weft_write_labels(const struct weft_access *access, const uint8_t *from, uint8_t *to);

#endif
