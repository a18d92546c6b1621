/* A GPU refuses maps for writing that overlap, so a stand-in keeps a tree of them. */
#include "icd/stand_in.h"
#include "runtime/base/locks.h"
#include "runtime/core/error.h"
#include "runtime/memory/memory.h"

#include <search.h>
#include <stdlib.h>

struct byte_range {
    uintptr_t start, end;
};

/* Ranges that overlap are equal. */
static int compare_ranges(const void *left, const void *right)
{
    const struct byte_range *a = left, *b = right;
    return a->end <= b->start ? -1 : b->end <= a->start;
}

cl_int weft_note_written_map(cl_mem buffer, const char *pointer, size_t size)
{
    cl_mem whole = weft_memory_root(buffer);
    struct byte_range *range = malloc(sizeof *range);
    if (!range)
        return weft_out_of_memory(buffer->context);
    *range = (struct byte_range){(uintptr_t)pointer, (uintptr_t)pointer + size};
    weft_lock(WEFT_LOCK_OF(MAPPINGS));
    void **node = (void **)tsearch(range, &whole->mappings.written, compare_ranges);
    bool is_noted = node && *node == range;
    weft_unlock(WEFT_LOCK_OF(MAPPINGS));
    if (is_noted)
        return CL_SUCCESS;
    free(range);
    return node ? weft_error(buffer->context, CL_INVALID_OPERATION,
                             "these %zu bytes overlap others that are mapped for writing", size)
                : weft_out_of_memory(buffer->context);
}

void weft_forget_written_map(cl_mem buffer, const char *pointer)
{
    cl_mem whole = weft_memory_root(buffer);
    struct byte_range first = {(uintptr_t)pointer, (uintptr_t)pointer + 1};
    weft_lock(WEFT_LOCK_OF(MAPPINGS));
    void **node = (void **)tfind(&first, &whole->mappings.written, compare_ranges);
    struct byte_range *range = node ? *node : NULL;
    if (range && range->start == first.start) {
        tdelete(range, &whole->mappings.written, compare_ranges);
        free(range);
    }
    weft_unlock(WEFT_LOCK_OF(MAPPINGS));
}
