#include "icd/image.h"

#include "runtime/core/error.h"
#include "runtime/memory/pixel.h"

#include <inttypes.h>

size_t weft_largest_extent(cl_context context, cl_mem_object_type type, enum weft_image_axis axis)
{
    const struct weft_limits *limits = context->limits;
    bool is_3d = type == CL_MEM_OBJECT_IMAGE3D;
    const size_t *most = is_3d ? limits->image3d_size : limits->image2d_size;
    switch (axis) {
    case WEFT_WIDTH:
        return type == CL_MEM_OBJECT_IMAGE1D_BUFFER ? limits->image_buffer_pixels : most[0];
    case WEFT_HEIGHT: return weft_image_has_rows(type) ? most[1] : 0;
    case WEFT_DEPTH: return is_3d ? limits->image3d_size[2] : 0;
    default: return weft_image_has_layers(type) ? limits->image_layers : 0;
    }
}

cl_int weft_read_image_format(cl_context context, const cl_image_format *format,
                              struct weft_image_layout *layout)
{
    if (!format)
        return weft_error(context, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "image_format is null");
    layout->format = *format;
    layout->pixel_bytes = weft_pixel_bytes(format);
    if (!layout->pixel_bytes)
        return weft_error(context, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
                          "channel order %#x with data type %#x is no image format",
                          format->image_channel_order, format->image_channel_data_type);
    return CL_SUCCESS;
}

static cl_int check_levels(cl_context context, const struct weft_image_layout *layout)
{
    bool has_mipmaps = weft_has_feature(WEFT_cl_khr_mipmap_image);
    cl_uint most = !has_mipmaps                                   ? 0
                   : layout->type == CL_MEM_OBJECT_IMAGE1D_BUFFER ? 1
                                                                  : weft_image_most_levels(layout);
    if (layout->mip_levels > most)
        return weft_error(context, CL_INVALID_IMAGE_DESCRIPTOR,
                          "num_mip_levels is %u, but can be %u at most for this %s",
                          layout->mip_levels, most, has_mipmaps ? "image" : "device");
    return CL_SUCCESS;
}

cl_int weft_read_image_shape(cl_context context, const cl_image_desc *desc,
                             struct weft_image_layout *layout)
{
    static const char *const names[] = {"image_width", "image_height", "image_depth",
                                        "image_array_size"};
    if (!desc || !weft_is_image_type(desc->image_type))
        return weft_error(context, CL_INVALID_IMAGE_DESCRIPTOR,
                          "image_desc names no type of image");
    if (desc->num_samples)
        return weft_error(context, CL_INVALID_IMAGE_DESCRIPTOR, "num_samples must be 0");
    size_t extents[] = {desc->image_width, desc->image_height, desc->image_depth,
                        desc->image_array_size};
    for (enum weft_image_axis axis = 0; axis < WEFT_IMAGE_AXIS_COUNT; axis++) {
        size_t most = weft_largest_extent(context, desc->image_type, axis);
        if (!most)
            extents[axis] = 1;
        else if (extents[axis] < 1 || extents[axis] > most)
            return weft_error(context, CL_INVALID_IMAGE_SIZE,
                              "%s is %zu, but must be from 1 to %zu", names[axis], extents[axis],
                              most);
    }
    layout->type = desc->image_type;
    layout->width = extents[WEFT_WIDTH];
    layout->height = extents[WEFT_HEIGHT];
    layout->depth = extents[WEFT_DEPTH];
    layout->layers = extents[WEFT_LAYERS];
    layout->mip_levels = desc->num_mip_levels;
    return check_levels(context, layout);
}

static bool fits(cl_context context, const struct weft_image_layout *layout)
{
    /* The first test keeps the second from overflowing. */
    cl_ulong most = context->limits->allocation_bytes;
    return layout->slice_pitch <= most / (layout->depth * layout->layers) &&
           weft_image_bytes(layout) <= most;
}

cl_int weft_read_image_pitches(cl_context context, const cl_image_desc *desc, bool has_bytes,
                               cl_int fault, struct weft_image_layout *layout)
{
    size_t tight_row = layout->width * layout->pixel_bytes;
    size_t given_slice = weft_image_has_slices(layout->type) ? desc->image_slice_pitch : 0;
    size_t row = layout->row_pitch = desc->image_row_pitch ? desc->image_row_pitch : tight_row;
    /* Sampling counts the pixels of a slice in an int. */
    if (row / layout->pixel_bytes > INT32_MAX / layout->height)
        return weft_error(context, CL_INVALID_IMAGE_SIZE,
                          "row pitch %zu makes a slice of 2^31 pixels or more", row);
    size_t tight_slice = row * layout->height;
    size_t slice = layout->slice_pitch = given_slice ? given_slice : tight_slice;

    const char *rule = NULL;
    if (!has_bytes && (row != tight_row || slice != tight_slice))
        rule = "both must be 0 without host_ptr or a buffer";
    else if (row < tight_row || row % layout->pixel_bytes)
        rule = "a row must hold image_width pixels, and whole pixels only";
    else if (slice < tight_slice || slice % row)
        rule = "a slice must hold all its rows, and whole rows only";
    else if (!fits(context, layout))
        return weft_error(context, CL_INVALID_IMAGE_SIZE,
                          "the image is larger than CL_DEVICE_MAX_MEM_ALLOC_SIZE, %" PRIu64
                          " bytes",
                          context->limits->allocation_bytes);
    if (!rule)
        return CL_SUCCESS;
    weft_explain(context, fault, "the row pitch is %zu and the slice pitch %zu, but %s",
                 desc->image_row_pitch, given_slice, rule);
    return fault;
}
