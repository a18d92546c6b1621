/* Image formats, and colours as the bytes of a pixel. */
#ifndef WEFT_RUNTIME_MEMORY_PIXEL_H
#define WEFT_RUNTIME_MEMORY_PIXEL_H

#include "runtime/base/opencl.h"

#define WEFT_MAX_PIXEL_BYTES 16
#define WEFT_MAX_FORMATS 128

/* 0 if OpenCL has no such format. */
size_t weft_pixel_bytes(const cl_image_format *format);

bool weft_format_is_supported(const cl_image_format *format, cl_mem_object_type image_type);
/* Returns how many there are. */
cl_uint weft_supported_formats(cl_mem_object_type image_type,
                               cl_image_format formats[WEFT_MAX_FORMATS]);

/* `colour` is as clEnqueueFillImage takes it, and the format is supported and has no stencil. */
void weft_pixel_encode(const cl_image_format *format, const void *colour, char *pixel);

#endif
