/* The rules for an image's format and shape. Each function returns CL_SUCCESS or an explained
 * error, and fills in its part of the layout. */
#ifndef WEFT_ICD_IMAGE_H
#define WEFT_ICD_IMAGE_H

#include "runtime/memory/image.h"

enum weft_image_axis { WEFT_WIDTH, WEFT_HEIGHT, WEFT_DEPTH, WEFT_LAYERS, WEFT_IMAGE_AXIS_COUNT };

/* 0 if that type of image lacks the axis. */
size_t weft_largest_extent(cl_context context, cl_mem_object_type type, enum weft_image_axis axis);

cl_int weft_read_image_format(cl_context context, const cl_image_format *format,
                              struct weft_image_layout *layout);
cl_int weft_read_image_shape(cl_context context, const cl_image_desc *desc,
                             struct weft_image_layout *layout);
/* After both of those. `has_bytes` says that the image starts from bytes which have pitches of
 * their own. `fault` is the code for a wrong pitch, which depends on the entry point. */
cl_int weft_read_image_pitches(cl_context context, const cl_image_desc *desc, bool has_bytes,
                               cl_int fault, struct weft_image_layout *layout);

#endif
