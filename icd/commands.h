/* The commands that can be recorded in a command buffer as well as enqueued. Each function checks
 * its arguments, but for the queue, and makes the command or explains the error. */
#ifndef WEFT_ICD_COMMANDS_H
#define WEFT_ICD_COMMANDS_H

#include "runtime/queue/command.h"

/* One side of a rectangular transfer, as the application gives it. */
struct weft_rectangle {
    const size_t *origin;
    size_t row_pitch, slice_pitch;
};

cl_int weft_make_buffer_copy(cl_command_queue queue, cl_mem source, cl_mem destination,
                             size_t source_offset, size_t destination_offset, size_t size,
                             struct weft_command **made);
cl_int weft_make_rectangle_copy(cl_command_queue queue, cl_mem source, cl_mem destination,
                                struct weft_rectangle from, struct weft_rectangle to,
                                const size_t *region, struct weft_command **made);
cl_int weft_make_buffer_fill(cl_command_queue queue, cl_mem buffer, const void *pattern,
                             size_t pattern_size, size_t offset, size_t size,
                             struct weft_command **made);

cl_int weft_make_image_copy(cl_command_queue queue, cl_mem source, cl_mem destination,
                            const size_t *source_origin, const size_t *destination_origin,
                            const size_t *region, struct weft_command **made);
/* `type` is CL_COMMAND_COPY_IMAGE_TO_BUFFER or CL_COMMAND_COPY_BUFFER_TO_IMAGE. */
cl_int weft_make_image_buffer_copy(cl_command_queue queue, cl_command_type type, cl_mem image,
                                   const size_t *origin, const size_t *region, cl_mem buffer,
                                   size_t offset, struct weft_command **made);
cl_int weft_make_image_fill(cl_command_queue queue, cl_mem image, const void *colour,
                            const size_t *origin, const size_t *region, struct weft_command **made);

cl_int weft_make_pointer_copy(cl_command_queue queue, cl_command_type type, void *destination,
                              const void *source, size_t size, struct weft_command **made);
cl_int weft_make_pointer_fill(cl_command_queue queue, cl_command_type type, void *destination,
                              const void *pattern, size_t pattern_size, size_t size,
                              struct weft_command **made);

#endif
