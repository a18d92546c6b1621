/* What shared virtual memory and unified shared memory have in common. Every error is explained. */
#ifndef WEFT_ICD_POINTERS_H
#define WEFT_ICD_POINTERS_H

#include "runtime/queue/command.h"

/* That the device has shared virtual memory. */
cl_int weft_check_svm(cl_context context);

/* That the argument called `name` is not null, and that `size` bytes from it stay in its
 * allocation. Nothing is known of memory that the application got elsewhere. */
cl_int weft_check_pointer(cl_context context, const char *name, const char *pointer, size_t size);

cl_int weft_enqueue_pointer_copy(const struct weft_enqueue *enqueue, cl_command_type type,
                                 void *destination, const void *source, size_t size);
cl_int weft_enqueue_pointer_fill(const struct weft_enqueue *enqueue, cl_command_type type,
                                 void *destination, const void *pattern, size_t pattern_size,
                                 size_t size);

#endif
