#include "runtime/memory/image.h"

#include <stdlib.h>

cl_uint weft_image_most_levels(const struct weft_image_layout *layout)
{
    return 64 - __builtin_clzll(layout->width | layout->height | layout->depth);
}

void weft_image_tighten(struct weft_image_layout *layout)
{
    layout->row_pitch = layout->width * layout->pixel_bytes;
    layout->slice_pitch = layout->row_pitch * layout->height;
}

static size_t level_bytes(const struct weft_image_layout *level)
{
    return level->slice_pitch * level->depth * level->layers;
}

void weft_image_halve(struct weft_image_layout *level)
{
    level->width = level->width > 1 ? level->width / 2 : 1;
    level->height = level->height > 1 ? level->height / 2 : 1;
    level->depth = level->depth > 1 ? level->depth / 2 : 1;
    weft_image_tighten(level);
}

bool weft_image_same_size(const struct weft_image_layout *a, const struct weft_image_layout *b)
{
    return a->width == b->width && a->height == b->height && a->depth == b->depth &&
           a->layers == b->layers;
}

size_t weft_image_bytes(const struct weft_image_layout *layout)
{
    struct weft_image_layout level = *layout;
    size_t bytes = level_bytes(&level);
    for (cl_uint i = 1; i < layout->mip_levels; i++) {
        weft_image_halve(&level);
        bytes += level_bytes(&level);
    }
    return bytes;
}

static struct weft_image_descriptor describe(const struct weft_image_layout *level,
                                             const char *pixels)
{
    return (struct weft_image_descriptor){
        .pixels = (uintptr_t)pixels,
        .row_pitch = level->row_pitch,
        .slice_pitch = level->slice_pitch,
        .format = WEFT_IMAGE_FORMAT(level->format.image_channel_order,
                                    level->format.image_channel_data_type),
        .width = (int)level->width,
        .height = (int)level->height,
        .depth = (int)level->depth,
        .layers = (int)level->layers,
        .level_count = level->mip_levels > 1 ? (int)level->mip_levels : 1,
    };
}

static bool describe_mipmaps(cl_mem image, struct weft_image_layout level)
{
    struct weft_image_descriptor *mipmaps = calloc(level.mip_levels, sizeof *mipmaps);
    const char *pixels = image->data;
    for (cl_uint i = 0; mipmaps && i < level.mip_levels; i++) {
        mipmaps[i] = describe(&level, pixels);
        pixels += level_bytes(&level);
        weft_image_halve(&level);
    }
    image->image.mipmaps = mipmaps;
    return mipmaps;
}

cl_mem weft_image_new(cl_context context, const struct weft_image_layout *layout,
                      cl_mem_flags flags, cl_mem parent, void *data)
{
    size_t size = weft_image_bytes(layout);
    cl_mem image = parent ? weft_memory_view(parent, layout->type, flags, 0, size)
                          : weft_memory_new(context, layout->type, flags, size, data);
    if (!image)
        return NULL;
    image->image = (struct weft_image){describe(layout, image->data), layout->format,
                                       layout->pixel_bytes, layout->mip_levels, NULL};
    if (layout->mip_levels > 1 && !describe_mipmaps(image, *layout)) {
        weft_unref(image);
        return NULL;
    }
    image->image.descriptor.levels = (uintptr_t)weft_image_level(image, 0);
    return image;
}
