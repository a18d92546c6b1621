/* Copies and fills, on as many threads as they are worth, and the commands that do them. */
#ifndef WEFT_RUNTIME_EXEC_TRANSFER_H
#define WEFT_RUNTIME_EXEC_TRANSFER_H

#include "runtime/memory/memory.h"
#include "runtime/queue/command.h"

#define WEFT_MAX_PATTERN_BYTES 128

/* The box and the region of plain consecutive bytes. */
#define WEFT_SPAN(start, owner) (&(struct weft_box){(char *)(start), 0, 0, owner})
#define WEFT_ROW(size) ((const size_t[3]){size, 1, 1})

/* From a box's first byte to past its last. Fails if that overflows. It has at least one row. */
bool weft_box_extent(const struct weft_box *box, const size_t region[3], size_t *extent);
bool weft_boxes_overlap(const struct weft_box *a, const struct weft_box *b, const size_t region[3]);

void weft_copy(const struct weft_box *to, const struct weft_box *from, const size_t region[3],
               unsigned max_threads);

/* Each is null if memory runs out. A pattern's size is a power of two that divides region[0]. */
struct weft_command *weft_copy_command(cl_command_queue queue, cl_command_type type,
                                       const struct weft_box *to, const struct weft_box *from,
                                       const size_t region[3]);
struct weft_command *weft_fill_command(cl_command_queue queue, cl_command_type type,
                                       const struct weft_box *to, const void *pattern,
                                       size_t pattern_size, const size_t region[3]);

#endif
