/* Queries about images, and about those that could be made. */
#include "icd/api.h"
#include "icd/image.h"
#include "icd/info.h"
#include "icd/memory.h"
#include "icd/memory_properties.h"
#include "runtime/memory/pixel.h"

static bool offers_access(cl_mem_flags flags, cl_mem_object_type type)
{
    bool writes = !(flags & (CL_MEM_READ_ONLY | CL_MEM_IMMUTABLE_EXT));
    return weft_has_feature(WEFT___opencl_c_images) &&
           (!(flags & CL_MEM_KERNEL_READ_AND_WRITE) ||
            weft_has_feature(WEFT___opencl_c_read_write_images)) &&
           (!writes || type != CL_MEM_OBJECT_IMAGE3D ||
            weft_has_feature(WEFT_cl_khr_3d_image_writes));
}

static cl_int get_supported_formats(cl_context context, cl_mem_flags flags, cl_mem_object_type type,
                                    cl_uint capacity, cl_image_format *formats, cl_uint *count_ret)
{
    cl_int status = weft_check_handle(context, WEFT_CONTEXT);
    if (status != CL_SUCCESS || (status = weft_check_memory_flags(
                                     context, flags & ~(cl_mem_flags)CL_MEM_KERNEL_READ_AND_WRITE)))
        return status;
    if (!weft_is_image_type(type))
        return weft_error(context, CL_INVALID_VALUE, "image_type %#x is no type of image", type);
    if (formats && capacity == 0)
        return weft_error(context, CL_INVALID_VALUE,
                          "num_entries is 0, but image_formats is not null");
    cl_image_format all[WEFT_MAX_FORMATS];
    cl_uint total = offers_access(flags, type) ? weft_supported_formats(type, all) : 0, count = 0;
    for (cl_uint i = 0; i < total; i++) {
        if (all[i].image_channel_order == CL_DEPTH_STENCIL && !context->gl)
            continue;
        if (formats && count < capacity)
            formats[count] = all[i];
        count++;
    }
    if (count_ret)
        *count_ret = count;
    return CL_SUCCESS;
}

static cl_int get_image_info(cl_mem image, cl_image_info name, size_t capacity, void *value,
                             size_t *size_ret)
{
    cl_int status = weft_check_handle(image, WEFT_MEMORY);
    if (status != CL_SUCCESS)
        return status;
    if (!weft_memory_is_image(image))
        return weft_error(image->context, CL_INVALID_MEM_OBJECT, "the object is not an image");
    const struct weft_info *out = &(struct weft_info){image->context, capacity, value, size_ret};
    const struct weft_image_descriptor *shape = &image->image.descriptor;
    bool is_3d = image->type == CL_MEM_OBJECT_IMAGE3D,
         is_array = weft_image_has_layers(image->type);
    bool is_on_buffer = image->parent && image->parent->type == CL_MEM_OBJECT_BUFFER;
    switch (name) {
    case CL_IMAGE_FORMAT: return weft_info_array(out, &image->image.format, 1);
    case CL_IMAGE_ELEMENT_SIZE: return weft_info_size(out, image->image.pixel_bytes);
    case CL_IMAGE_ROW_PITCH: return weft_info_size(out, shape->row_pitch);
    case CL_IMAGE_SLICE_PITCH:
        return weft_info_size(out, is_3d || is_array ? shape->slice_pitch : 0);
    case CL_IMAGE_WIDTH: return weft_info_size(out, shape->width);
    case CL_IMAGE_HEIGHT:
        return weft_info_size(out, weft_image_has_rows(image->type) ? shape->height : 0);
    case CL_IMAGE_DEPTH: return weft_info_size(out, is_3d ? shape->depth : 0);
    case CL_IMAGE_ARRAY_SIZE: return weft_info_size(out, is_array ? shape->layers : 0);
    case CL_IMAGE_BUFFER: return weft_info_handle(out, is_on_buffer ? image->parent : NULL);
    case CL_IMAGE_NUM_MIP_LEVELS: return weft_info_uint(out, image->image.mip_levels);
    case CL_IMAGE_NUM_SAMPLES: return weft_info_uint(out, 0);
    default: return weft_info_unknown(out, name);
    }
}

/* A type of 0 stands for every type that has the axis. */
static cl_int answer_largest(const struct weft_info *out, cl_mem_object_type wanted,
                             enum weft_image_axis axis)
{
    size_t least = SIZE_MAX;
    for (cl_mem_object_type type = CL_MEM_OBJECT_IMAGE2D; weft_is_image_type(type); type++) {
        size_t most = !wanted || type == wanted ? weft_largest_extent(out->context, type, axis) : 0;
        least = most && most < least ? most : least;
    }
    if (least == SIZE_MAX)
        return weft_error(out->context, CL_INVALID_IMAGE_DESCRIPTOR,
                          "image_type %#x is no type of image that has this dimension", wanted);
    return weft_info_uint(out, (cl_uint)least);
}

static cl_int answer_layout(const struct weft_info *out, cl_uint name, bool has_format,
                            const cl_image_desc *desc, struct weft_image_layout *layout)
{
    cl_context context = out->context;
    const struct weft_limits *limits = context->limits;
    /* This function has one code for whatever is wrong with the description. */
    if (desc && weft_read_image_shape(context, desc, layout) != CL_SUCCESS)
        return CL_INVALID_IMAGE_DESCRIPTOR;
    switch (name) {
    case CL_IMAGE_REQUIREMENTS_BASE_ADDRESS_ALIGNMENT_EXT:
        if (layout->type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
            return weft_info_size(out, 1);
        return weft_info_size(out, layout->pixel_bytes * limits->image_base_alignment);
    case CL_IMAGE_REQUIREMENTS_ROW_PITCH_ALIGNMENT_EXT:
    case CL_IMAGE_REQUIREMENTS_SLICE_PITCH_ALIGNMENT_EXT:
        return weft_info_size(out, layout->pixel_bytes * limits->image_pitch_alignment);
    case CL_IMAGE_REQUIREMENTS_SIZE_EXT:
        if (!has_format || !desc)
            return weft_error(context, CL_INVALID_VALUE,
                              "the size needs image_format and image_desc");
        if (weft_read_image_pitches(context, desc, true, CL_INVALID_IMAGE_DESCRIPTOR, layout))
            return CL_INVALID_IMAGE_DESCRIPTOR;
        return weft_info_size(out, weft_image_bytes(layout));
    default: return weft_info_unknown(out, name);
    }
}

static cl_int get_requirements(cl_context context, const cl_mem_properties *properties,
                               cl_mem_flags flags, const cl_image_format *format,
                               const cl_image_desc *desc, cl_uint name, size_t capacity,
                               void *value, size_t *size_ret)
{
    struct weft_image_layout layout = {.pixel_bytes = WEFT_MAX_PIXEL_BYTES};
    cl_int status = weft_check_handle(context, WEFT_CONTEXT);
    if (status != CL_SUCCESS ||
        (status = weft_check_memory_properties(context, properties, CL_MEM_OBJECT_IMAGE2D)) ||
        (status = weft_check_memory_flags(context,
                                          flags & ~(cl_mem_flags)CL_MEM_KERNEL_READ_AND_WRITE)) ||
        (format && (status = weft_read_image_format(context, format, &layout))))
        return status;
    const struct weft_info *out = &(struct weft_info){context, capacity, value, size_ret};
    cl_mem_object_type type = desc ? desc->image_type : 0;
    switch (name) {
    case CL_IMAGE_REQUIREMENTS_MAX_WIDTH_EXT: return answer_largest(out, type, WEFT_WIDTH);
    case CL_IMAGE_REQUIREMENTS_MAX_HEIGHT_EXT: return answer_largest(out, type, WEFT_HEIGHT);
    case CL_IMAGE_REQUIREMENTS_MAX_DEPTH_EXT: return answer_largest(out, type, WEFT_DEPTH);
    case CL_IMAGE_REQUIREMENTS_MAX_ARRAY_SIZE_EXT: return answer_largest(out, type, WEFT_LAYERS);
    default: return answer_layout(out, name, format, desc, &layout);
    }
}

void weft_add_image_info_api(cl_icd_dispatch *table)
{
    table->clGetSupportedImageFormats = get_supported_formats;
    table->clGetImageInfo = get_image_info;
    WEFT_ADD_EXTENSION(cl_ext_image_requirements_info, clGetImageRequirementsInfoEXT,
                       get_requirements);
}
