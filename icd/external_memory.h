/* Importing the memory that a buffer's or an image's properties name. */
#ifndef WEFT_ICD_EXTERNAL_MEMORY_H
#define WEFT_ICD_EXTERNAL_MEMORY_H

#include "runtime/interop/shared.h"
#include "runtime/memory/image.h"
#include "runtime/os/foreign_pages.h"

struct weft_external_memory {
    struct weft_shared shared;
    struct weft_foreign_pages pages;
};

bool weft_names_external_memory(const cl_mem_properties *properties);
int weft_external_file(const cl_mem_properties *properties);

/* Checks that the object has the source of bytes that its flags need. Maps any memory that its
 * checked properties name, or else sets *external to null. `too_small` is the code for a file with
 * fewer than `size` bytes. */
cl_int weft_import_memory(cl_context context, const cl_mem_properties *properties,
                          cl_mem_flags flags, size_t size, cl_int too_small,
                          struct weft_external_memory **external);

/* Gives an image with no pitches those that its exporter would have given it. */
void weft_take_exporters_pitches(const struct weft_external_memory *external,
                                 struct weft_image_layout *layout);

#endif
