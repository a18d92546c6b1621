/* Making images, and queries about them. */
#include "icd/api.h"
#include "icd/info.h"
#include "icd/memory.h"
#include "runtime/exec/mirror.h"
#include "runtime/memory/pixel.h"

#include <inttypes.h>

/* An image that is about to be made. Sizes that it lacks are 1. */
struct plan {
    cl_context context;
    cl_mem_object_type type;
    cl_mem_flags flags;
    cl_image_format format;
    size_t pixel_bytes;
    size_t width, height, depth, layers;
    size_t row_pitch, slice_pitch; /* of the bytes that it starts from, if there are any */
    cl_mem parent;
};

static bool is_image_type(cl_mem_object_type type)
{
    return type >= CL_MEM_OBJECT_IMAGE2D && type <= CL_MEM_OBJECT_IMAGE1D_BUFFER;
}

static bool has_rows(cl_mem_object_type type)
{
    return type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY ||
           type == CL_MEM_OBJECT_IMAGE3D;
}

static bool has_layers(cl_mem_object_type type)
{
    return type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
}

static cl_int plan_format(struct plan *plan, const cl_image_format *format)
{
    if (!format)
        return weft_error(plan->context, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
                          "image_format is null");
    plan->format = *format;
    plan->pixel_bytes = weft_pixel_bytes(format);
    if (!plan->pixel_bytes)
        return weft_error(plan->context, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
                          "channel order %#x with data type %#x is no image format",
                          format->image_channel_order, format->image_channel_data_type);
    return CL_SUCCESS;
}

static cl_int check_extent(cl_context context, const char *name, size_t extent, size_t most)
{
    if (extent < 1 || extent > most)
        return weft_error(context, CL_INVALID_IMAGE_SIZE, "%s is %zu, but must be from 1 to %zu",
                          name, extent, most);
    return CL_SUCCESS;
}

static cl_int plan_shape(struct plan *plan, const cl_image_desc *desc)
{
    cl_context context = plan->context;
    if (!desc || !is_image_type(desc->image_type))
        return weft_error(context, CL_INVALID_IMAGE_DESCRIPTOR,
                          "image_desc names no type of image");
    if (desc->num_mip_levels || desc->num_samples)
        return weft_error(context, CL_INVALID_IMAGE_DESCRIPTOR,
                          "num_mip_levels and num_samples must be 0");
    cl_mem_object_type type = plan->type = desc->image_type;
    plan->width = desc->image_width;
    plan->height = has_rows(type) ? desc->image_height : 1;
    plan->depth = type == CL_MEM_OBJECT_IMAGE3D ? desc->image_depth : 1;
    plan->layers = has_layers(type) ? desc->image_array_size : 1;
    plan->parent = desc->mem_object;

    const struct weft_limits *limits = context->limits;
    const size_t *most =
        type == CL_MEM_OBJECT_IMAGE3D ? limits->image3d_size : limits->image2d_size;
    size_t widest = type == CL_MEM_OBJECT_IMAGE1D_BUFFER ? limits->image_buffer_pixels : most[0];
    cl_int status = check_extent(context, "image_width", plan->width, widest);
    if (status != CL_SUCCESS ||
        (status = check_extent(context, "image_height", plan->height, most[1])) ||
        (status = check_extent(context, "image_depth", plan->depth, limits->image3d_size[2])))
        return status;
    return check_extent(context, "image_array_size", plan->layers, limits->image_layers);
}

/* `fault` is the code for a wrong pitch, which depends on the entry point. */
static cl_int plan_pitches(struct plan *plan, const cl_image_desc *desc, bool has_bytes,
                           cl_int fault)
{
    cl_context context = plan->context;
    size_t tight_row = plan->width * plan->pixel_bytes;
    size_t given_slice =
        has_layers(plan->type) || plan->type == CL_MEM_OBJECT_IMAGE3D ? desc->image_slice_pitch : 0;
    plan->row_pitch = desc->image_row_pitch ? desc->image_row_pitch : tight_row;
    /* Sampling counts the pixels of a slice in an int. */
    if (plan->row_pitch / plan->pixel_bytes > INT32_MAX / plan->height)
        return weft_error(context, CL_INVALID_IMAGE_SIZE,
                          "row pitch %zu makes a slice of 2^31 pixels or more", plan->row_pitch);
    size_t tight_slice = plan->row_pitch * plan->height;
    plan->slice_pitch = given_slice ? given_slice : tight_slice;

    const char *rule = NULL;
    if (!has_bytes && (plan->row_pitch != tight_row || plan->slice_pitch != tight_slice))
        rule = "both must be 0 without host_ptr or a buffer";
    else if (plan->row_pitch < tight_row || plan->row_pitch % plan->pixel_bytes)
        rule = "a row must hold image_width pixels, and whole pixels only";
    else if (plan->slice_pitch < tight_slice || plan->slice_pitch % plan->row_pitch)
        rule = "a slice must hold all its rows, and whole rows only";
    else if (plan->slice_pitch > context->limits->allocation_bytes / (plan->depth * plan->layers))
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

static cl_int check_parent_buffer(const struct plan *plan)
{
    cl_context context = plan->context;
    const struct weft_limits *limits = context->limits;
    bool is_2d = plan->type == CL_MEM_OBJECT_IMAGE2D;
    if (is_2d && !weft_has_feature(WEFT_cl_khr_image2d_from_buffer))
        return weft_error(context, CL_INVALID_OPERATION,
                          "the device cannot make a 2D image from a buffer");
    if (is_2d &&
        (plan->row_pitch / plan->pixel_bytes % limits->image_pitch_alignment ||
         (uintptr_t)plan->parent->data % (limits->image_base_alignment * plan->pixel_bytes)))
        return weft_error(
            context, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
            "the row pitch must be a multiple of %u pixels, and the buffer's address of %u",
            limits->image_pitch_alignment, limits->image_base_alignment);
    if (plan->slice_pitch > plan->parent->size)
        return weft_error(context, CL_INVALID_IMAGE_SIZE,
                          "the image takes %zu bytes, but the buffer has %zu", plan->slice_pitch,
                          plan->parent->size);
    return CL_SUCCESS;
}

/* Orders that differ only in how kernels interpret the same bytes count as one. */
static cl_channel_order plain_order(cl_channel_order order)
{
    return order == CL_sRGBA   ? CL_RGBA
           : order == CL_sBGRA ? CL_BGRA
           : order == CL_DEPTH ? CL_R
                               : order;
}

static cl_int plan_from_image(struct plan *plan, const cl_image_desc *desc)
{
    const struct weft_image *parent = &plan->parent->image;
    if (plan->width != (size_t)parent->descriptor.width ||
        plan->height != (size_t)parent->descriptor.height ||
        (desc->image_row_pitch && desc->image_row_pitch != parent->descriptor.row_pitch))
        return weft_error(plan->context, CL_INVALID_IMAGE_DESCRIPTOR,
                          "an image made from another must have its size and pitch");
    if (plan->format.image_channel_data_type != parent->format.image_channel_data_type ||
        plain_order(plan->format.image_channel_order) !=
            plain_order(parent->format.image_channel_order))
        return weft_error(
            plan->context, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
            "an image made from another must have its data type and a compatible order");
    plan->row_pitch = parent->descriptor.row_pitch;
    plan->slice_pitch = parent->descriptor.slice_pitch;
    return CL_SUCCESS;
}

static cl_int plan_parent(struct plan *plan, const cl_image_desc *desc)
{
    cl_mem parent = plan->parent;
    bool is_2d = plan->type == CL_MEM_OBJECT_IMAGE2D;
    if (!is_2d && plan->type != CL_MEM_OBJECT_IMAGE1D_BUFFER)
        return weft_error(plan->context, CL_INVALID_IMAGE_DESCRIPTOR,
                          "mem_object must be null for this type of image");
    if (!weft_object_is(parent, WEFT_MEMORY) || parent->context != plan->context ||
        (parent->type != CL_MEM_OBJECT_BUFFER && !(is_2d && parent->type == CL_MEM_OBJECT_IMAGE2D)))
        return weft_error(plan->context, CL_INVALID_IMAGE_DESCRIPTOR,
                          "mem_object must be a buffer%s of the same context",
                          is_2d ? " or a 2D image" : "");
    cl_int status = weft_inherit_flags(parent, &plan->flags);
    if (status != CL_SUCCESS)
        return status;
    if (parent->type != CL_MEM_OBJECT_BUFFER)
        return plan_from_image(plan, desc);
    status = plan_pitches(plan, desc, true, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
    return status == CL_SUCCESS ? check_parent_buffer(plan) : status;
}

static cl_int plan_image(struct plan *plan, const cl_image_format *format,
                         const cl_image_desc *desc, const void *host_ptr, cl_int pitch_fault)
{
    cl_context context = plan->context;
    cl_int status = weft_check_handle(context, WEFT_CONTEXT);
    if (status != CL_SUCCESS)
        return status;
    if (!weft_has_feature(WEFT___opencl_c_images))
        return weft_error(context, CL_INVALID_OPERATION, "the device has no images");
    cl_mem_flags flags = plan->flags;
    if ((status = weft_check_memory_flags(context, flags)) ||
        (status = plan_format(plan, format)) || (status = plan_shape(plan, desc)))
        return status;
    if (plan->parent || plan->type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        status = plan_parent(plan, desc);
    if (status != CL_SUCCESS || (status = weft_check_host_pointer(context, flags, host_ptr)))
        return status;
    if (!plan->parent && (status = plan_pitches(plan, desc, host_ptr, pitch_fault)))
        return status;
    if (!weft_format_is_supported(format, plan->type))
        return weft_error(
            context, CL_IMAGE_FORMAT_NOT_SUPPORTED,
            "channel order %#x with data type %#x is not among clGetSupportedImageFormats",
            format->image_channel_order, format->image_channel_data_type);
    return CL_SUCCESS;
}

static cl_mem make_image(const struct plan *plan, void *host_ptr, cl_int *errcode_ret)
{
    const size_t region[3] = {plan->width * plan->pixel_bytes, plan->height,
                              plan->depth * plan->layers};
    bool shares = weft_shares_host_memory(plan->context, plan->flags, host_ptr);
    bool keeps_pitches = plan->parent || plan->flags & CL_MEM_USE_HOST_PTR;
    size_t row_pitch = keeps_pitches ? plan->row_pitch : region[0];
    size_t slice_pitch = keeps_pitches ? plan->slice_pitch : region[0] * region[1];
    size_t size = slice_pitch * region[2];
    cl_mem_flags flags = plan->flags ? plan->flags : CL_MEM_READ_WRITE;
    cl_mem image = plan->parent ? weft_memory_view(plan->parent, plan->type, flags, 0, size)
                                : weft_memory_new(plan->context, plan->type, flags, size,
                                                  shares ? host_ptr : NULL);
    if (!image)
        return weft_created(NULL, weft_allocation_failure(plan->context, size), errcode_ret);

    if (host_ptr && plan->flags & CL_MEM_USE_HOST_PTR)
        image->host_pointer = host_ptr;
    image->image.format = plan->format;
    image->image.pixel_bytes = plan->pixel_bytes;
    image->image.descriptor = (struct weft_image_descriptor){
        .pixels = (uintptr_t)image->data,
        .row_pitch = row_pitch,
        .slice_pitch = slice_pitch,
        .format = WEFT_IMAGE_FORMAT(plan->format.image_channel_order,
                                    plan->format.image_channel_data_type),
        .width = (int)plan->width,
        .height = (int)plan->height,
        .depth = (int)plan->depth,
        .layers = (int)plan->layers,
    };
    if (host_ptr && !shares)
        weft_copy(&(struct weft_box){image->data, row_pitch, slice_pitch, NULL},
                  &(struct weft_box){host_ptr, plan->row_pitch, plan->slice_pitch, NULL}, region,
                  plan->context->devices[0]->compute_units);
    return weft_created(image, CL_SUCCESS, errcode_ret);
}

static cl_mem create(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                     const cl_image_desc *desc, void *host_ptr, cl_int pitch_fault,
                     cl_int *errcode_ret)
{
    struct plan plan = {.context = context, .flags = flags};
    cl_int status = plan_image(&plan, format, desc, host_ptr, pitch_fault);
    return status == CL_SUCCESS ? make_image(&plan, host_ptr, errcode_ret)
                                : weft_created(NULL, status, errcode_ret);
}

static cl_mem create_image(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                           const cl_image_desc *desc, void *host_ptr, cl_int *errcode_ret)
{
    return create(context, flags, format, desc, host_ptr, CL_INVALID_IMAGE_DESCRIPTOR, errcode_ret);
}

static cl_mem create_image_with_properties(cl_context context, const cl_mem_properties *properties,
                                           cl_mem_flags flags, const cl_image_format *format,
                                           const cl_image_desc *desc, void *host_ptr,
                                           cl_int *errcode_ret)
{
    static const cl_properties known[] = {0};
    cl_int status = weft_check_handle(context, WEFT_CONTEXT);
    if (status != CL_SUCCESS ||
        (status = weft_check_properties(context, properties, known, CL_INVALID_PROPERTY)))
        return weft_created(NULL, status, errcode_ret);
    cl_mem image = create_image(context, flags, format, desc, host_ptr, errcode_ret);
    if (image)
        image->property_count = weft_copy_properties(image->properties, properties);
    return image;
}

static cl_mem create_image_2d(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                              size_t width, size_t height, size_t row_pitch, void *host_ptr,
                              cl_int *errcode_ret)
{
    cl_image_desc desc = {CL_MEM_OBJECT_IMAGE2D, width, height, .image_row_pitch = row_pitch};
    return create(context, flags, format, &desc, host_ptr, CL_INVALID_IMAGE_SIZE, errcode_ret);
}

static cl_mem create_image_3d(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                              size_t width, size_t height, size_t depth, size_t row_pitch,
                              size_t slice_pitch, void *host_ptr, cl_int *errcode_ret)
{
    if (depth == 1 && weft_object_is(context, WEFT_CONTEXT) &&
        weft_has_feature(WEFT___opencl_c_images))
        return weft_created(
            NULL,
            weft_error(context, CL_INVALID_IMAGE_SIZE, "clCreateImage3D needs a depth above 1"),
            errcode_ret);
    cl_image_desc desc = {
        CL_MEM_OBJECT_IMAGE3D,           width, height, depth, .image_row_pitch = row_pitch,
        .image_slice_pitch = slice_pitch};
    return create(context, flags, format, &desc, host_ptr, CL_INVALID_IMAGE_SIZE, errcode_ret);
}

static bool offers_access(cl_mem_flags flags, cl_mem_object_type type)
{
    bool writes = !(flags & CL_MEM_READ_ONLY);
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
    if (!is_image_type(type))
        return weft_error(context, CL_INVALID_VALUE, "image_type %#x is no type of image", type);
    if (formats && capacity == 0)
        return weft_error(context, CL_INVALID_VALUE,
                          "num_entries is 0, but image_formats is not null");
    cl_image_format all[WEFT_MAX_FORMATS];
    cl_uint count = offers_access(flags, type) ? weft_supported_formats(type, all) : 0;
    for (cl_uint i = 0; formats && i < count && i < capacity; i++)
        formats[i] = all[i];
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
    bool is_3d = image->type == CL_MEM_OBJECT_IMAGE3D, is_array = has_layers(image->type);
    bool is_on_buffer = image->parent && image->parent->type == CL_MEM_OBJECT_BUFFER;
    switch (name) {
    case CL_IMAGE_FORMAT: return weft_info_array(out, &image->image.format, 1);
    case CL_IMAGE_ELEMENT_SIZE: return weft_info_size(out, image->image.pixel_bytes);
    case CL_IMAGE_ROW_PITCH: return weft_info_size(out, shape->row_pitch);
    case CL_IMAGE_SLICE_PITCH:
        return weft_info_size(out, is_3d || is_array ? shape->slice_pitch : 0);
    case CL_IMAGE_WIDTH: return weft_info_size(out, shape->width);
    case CL_IMAGE_HEIGHT: return weft_info_size(out, has_rows(image->type) ? shape->height : 0);
    case CL_IMAGE_DEPTH: return weft_info_size(out, is_3d ? shape->depth : 0);
    case CL_IMAGE_ARRAY_SIZE: return weft_info_size(out, is_array ? shape->layers : 0);
    case CL_IMAGE_BUFFER: return weft_info_handle(out, is_on_buffer ? image->parent : NULL);
    case CL_IMAGE_NUM_MIP_LEVELS: return weft_info_uint(out, 0);
    case CL_IMAGE_NUM_SAMPLES: return weft_info_uint(out, 0);
    default: return weft_info_unknown(out, name);
    }
}

void weft_add_image_api(cl_icd_dispatch *table)
{
    table->clCreateImage = create_image;
    table->clCreateImageWithProperties = create_image_with_properties;
    table->clCreateImage2D = create_image_2d;
    table->clCreateImage3D = create_image_3d;
    table->clGetSupportedImageFormats = get_supported_formats;
    table->clGetImageInfo = get_image_info;
}
