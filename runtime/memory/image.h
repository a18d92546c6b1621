/* Where an image's pixels lie. Mipmap levels follow one another, each with tight pitches. */
#ifndef WEFT_RUNTIME_MEMORY_IMAGE_H
#define WEFT_RUNTIME_MEMORY_IMAGE_H

#include "runtime/memory/memory.h"

/* Sizes that an image lacks are 1. */
struct weft_image_layout {
    cl_mem_object_type type;
    cl_image_format format;
    size_t pixel_bytes;
    size_t width, height, depth, layers;
    size_t row_pitch, slice_pitch;
    cl_uint mip_levels; /* 0 and 1 both mean one level */
};

static inline bool weft_is_image_type(cl_mem_object_type type)
{
    return type >= CL_MEM_OBJECT_IMAGE2D && type <= CL_MEM_OBJECT_IMAGE1D_BUFFER;
}

static inline bool weft_image_has_rows(cl_mem_object_type type)
{
    return type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY ||
           type == CL_MEM_OBJECT_IMAGE3D;
}

static inline bool weft_image_has_layers(cl_mem_object_type type)
{
    return type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
}

static inline bool weft_image_has_slices(cl_mem_object_type type)
{
    return type == CL_MEM_OBJECT_IMAGE3D || weft_image_has_layers(type);
}

/* `index` is less than the descriptor's level_count. */
static inline const struct weft_image_descriptor *weft_image_level(cl_mem image, size_t index)
{
    return image->image.mipmaps ? &image->image.mipmaps[index] : &image->image.descriptor;
}

/* How many levels there are down to a single pixel. */
cl_uint weft_image_most_levels(const struct weft_image_layout *layout);
void weft_image_tighten(struct weft_image_layout *layout);
/* To the next level. */
void weft_image_halve(struct weft_image_layout *level);
bool weft_image_same_size(const struct weft_image_layout *a, const struct weft_image_layout *b);
/* Of all its levels. */
size_t weft_image_bytes(const struct weft_image_layout *layout);

/* Shares the bytes of `parent`, or else uses those at `data`, or new ones if both are null. Null if
 * memory runs out. */
cl_mem weft_image_new(cl_context context, const struct weft_image_layout *layout,
                      cl_mem_flags flags, cl_mem parent, void *data);

#endif
