/* Making images. */
#include "icd/image.h"

#include "icd/api.h"
#include "icd/memory.h"
#include "icd/memory_properties.h"
#include "runtime/exec/mirror.h"
#include "runtime/memory/pixel.h"

/* An image that is about to be made. */
struct plan {
    cl_context context;
    const cl_mem_properties *properties;
    cl_mem_flags flags;
    struct weft_image_layout layout; /* with the pitches of the bytes that it starts from */
    cl_mem parent;
    struct weft_external_memory *external;
};

static cl_int check_parent_buffer(const struct plan *plan)
{
    cl_context context = plan->context;
    const struct weft_limits *limits = context->limits;
    const struct weft_image_layout *layout = &plan->layout;
    bool is_plain = layout->type == CL_MEM_OBJECT_IMAGE1D_BUFFER;
    if (layout->type == CL_MEM_OBJECT_IMAGE2D && !weft_has_feature(WEFT_cl_khr_image2d_from_buffer))
        return weft_error(context, CL_INVALID_OPERATION,
                          "the device cannot make a 2D image from a buffer");
    if (!is_plain &&
        (layout->row_pitch / layout->pixel_bytes % limits->image_pitch_alignment ||
         (uintptr_t)plan->parent->data % (limits->image_base_alignment * layout->pixel_bytes)))
        return weft_error(
            context, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
            "the row pitch must be a multiple of %u pixels, and the buffer's address of %u",
            limits->image_pitch_alignment, limits->image_base_alignment);
    if (weft_image_bytes(layout) > plan->parent->size)
        return weft_error(context, CL_INVALID_IMAGE_SIZE,
                          "the image takes %zu bytes, but the buffer has %zu",
                          weft_image_bytes(layout), plan->parent->size);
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
    struct weft_image_layout *layout = &plan->layout;
    if (layout->width != (size_t)parent->descriptor.width ||
        layout->height != (size_t)parent->descriptor.height ||
        (desc->image_row_pitch && desc->image_row_pitch != parent->descriptor.row_pitch))
        return weft_error(plan->context, CL_INVALID_IMAGE_DESCRIPTOR,
                          "an image made from another must have its size and pitch");
    if (layout->format.image_channel_data_type != parent->format.image_channel_data_type ||
        plain_order(layout->format.image_channel_order) !=
            plain_order(parent->format.image_channel_order))
        return weft_error(
            plan->context, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
            "an image made from another must have its data type and a compatible order");
    layout->row_pitch = parent->descriptor.row_pitch;
    layout->slice_pitch = parent->descriptor.slice_pitch;
    return CL_SUCCESS;
}

static cl_int plan_parent(struct plan *plan, const cl_image_desc *desc)
{
    cl_mem parent = plan->parent;
    bool is_2d = plan->layout.type == CL_MEM_OBJECT_IMAGE2D;
    if (!is_2d && plan->layout.type != CL_MEM_OBJECT_IMAGE1D_BUFFER &&
        !weft_has_feature(WEFT_cl_ext_image_from_buffer))
        return weft_error(plan->context, CL_INVALID_IMAGE_DESCRIPTOR,
                          "mem_object must be null for this type of image");
    if (!weft_object_is(parent, WEFT_MEMORY) || parent->context != plan->context ||
        (parent->type != CL_MEM_OBJECT_BUFFER && !(is_2d && parent->type == CL_MEM_OBJECT_IMAGE2D)))
        return weft_error(plan->context, CL_INVALID_IMAGE_DESCRIPTOR,
                          "mem_object must be a buffer%s of the same context",
                          is_2d ? " or a 2D image" : "");
    if (parent->flags & ~plan->flags & CL_MEM_IMMUTABLE_EXT)
        return weft_error(plan->context, CL_INVALID_VALUE,
                          "mem_object is immutable, so flags must have CL_MEM_IMMUTABLE_EXT");
    cl_int status = weft_inherit_flags(parent, &plan->flags);
    if (status != CL_SUCCESS)
        return status;
    if (parent->type != CL_MEM_OBJECT_BUFFER)
        return plan_from_image(plan, desc);
    status = weft_read_image_pitches(plan->context, desc, true, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
                                     &plan->layout);
    return status == CL_SUCCESS ? check_parent_buffer(plan) : status;
}

static cl_int check_support(const struct plan *plan, bool has_bytes)
{
    const cl_image_format *format = &plan->layout.format;
    if (plan->layout.mip_levels > 1 && has_bytes)
        return weft_error(
            plan->context, CL_INVALID_IMAGE_DESCRIPTOR,
            "an image with mipmaps can have no host_ptr, mem_object or external memory");
    if (format->image_channel_order == CL_DEPTH_STENCIL)
        return weft_error(plan->context, CL_IMAGE_FORMAT_NOT_SUPPORTED,
                          "an image with a stencil can only be made from an OpenGL texture");
    if (!weft_format_is_supported(format, plan->layout.type))
        return weft_error(
            plan->context, CL_IMAGE_FORMAT_NOT_SUPPORTED,
            "channel order %#x with data type %#x is not among clGetSupportedImageFormats",
            format->image_channel_order, format->image_channel_data_type);
    return CL_SUCCESS;
}

static cl_int plan_image(struct plan *plan, const cl_image_format *format,
                         const cl_image_desc *desc, const void *host_ptr, cl_int pitch_fault)
{
    cl_context context = plan->context;
    struct weft_image_layout *layout = &plan->layout;
    cl_int status = weft_check_handle(context, WEFT_CONTEXT);
    if (status != CL_SUCCESS)
        return status;
    if (!weft_has_feature(WEFT___opencl_c_images))
        return weft_error(context, CL_INVALID_OPERATION, "the device has no images");
    cl_mem_flags flags = plan->flags;
    if ((status = weft_check_memory_properties(context, plan->properties, CL_MEM_OBJECT_IMAGE2D)) ||
        (status = weft_check_memory_flags(context, flags)) ||
        (status = weft_read_image_format(context, format, layout)) ||
        (status = weft_read_image_shape(context, desc, layout)))
        return status;
    plan->parent = desc->mem_object;
    if (plan->parent || layout->type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        status = plan_parent(plan, desc);
    if (status != CL_SUCCESS || (status = weft_check_host_pointer(context, flags, host_ptr)))
        return status;
    bool is_external = weft_names_external_memory(plan->properties);
    if (plan->parent && is_external)
        return weft_error(context, CL_INVALID_IMAGE_DESCRIPTOR,
                          "an image in external memory can have no mem_object");
    if (plan->parent)
        return check_support(plan, true);
    bool has_bytes = host_ptr || is_external;
    if ((status = weft_read_image_pitches(context, desc, has_bytes, pitch_fault, layout)) ||
        (status = check_support(plan, has_bytes)))
        return status;
    status = weft_import_memory(context, plan->properties, flags, weft_image_bytes(layout),
                                CL_INVALID_IMAGE_SIZE, &plan->external);
    if (plan->external && !desc->image_row_pitch && !desc->image_slice_pitch)
        weft_take_exporters_pitches(plan->external, layout);
    return status;
}

static cl_mem make_image(const struct plan *plan, void *host_ptr, cl_int *errcode_ret)
{
    cl_context context = plan->context;
    struct weft_image_layout layout = plan->layout;
    bool shares = weft_shares_host_memory(context, plan->flags, host_ptr);
    if (host_ptr && !(plan->flags & CL_MEM_USE_HOST_PTR))
        weft_image_tighten(&layout);
    cl_mem image = weft_image_new(context, &layout, plan->flags ? plan->flags : CL_MEM_READ_WRITE,
                                  plan->parent,
                                  plan->external ? plan->external->pages.data
                                  : shares       ? host_ptr
                                                 : NULL);
    if (!(image = weft_finish_memory(image, plan->properties, plan->external)))
        return weft_created(NULL, weft_allocation_failure(context, weft_image_bytes(&layout)),
                            errcode_ret);

    if (host_ptr && plan->flags & CL_MEM_USE_HOST_PTR)
        image->host_pointer = host_ptr;
    const size_t region[3] = {layout.width * layout.pixel_bytes, layout.height,
                              layout.depth * layout.layers};
    if (host_ptr && !shares)
        weft_copy(
            &(struct weft_box){image->data, layout.row_pitch, layout.slice_pitch, NULL},
            &(struct weft_box){host_ptr, plan->layout.row_pitch, plan->layout.slice_pitch, NULL},
            region, context->devices[0]->compute_units);
    return weft_created(image, CL_SUCCESS, errcode_ret);
}

static cl_mem create(struct plan plan, const cl_image_format *format, const cl_image_desc *desc,
                     void *host_ptr, cl_int pitch_fault, cl_int *errcode_ret)
{
    cl_int status = plan_image(&plan, format, desc, host_ptr, pitch_fault);
    return status == CL_SUCCESS ? make_image(&plan, host_ptr, errcode_ret)
                                : weft_created(NULL, status, errcode_ret);
}

static cl_mem create_image_with_properties(cl_context context, const cl_mem_properties *properties,
                                           cl_mem_flags flags, const cl_image_format *format,
                                           const cl_image_desc *desc, void *host_ptr,
                                           cl_int *errcode_ret)
{
    return create((struct plan){.context = context, .properties = properties, .flags = flags},
                  format, desc, host_ptr, CL_INVALID_IMAGE_DESCRIPTOR, errcode_ret);
}

static cl_mem create_image(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                           const cl_image_desc *desc, void *host_ptr, cl_int *errcode_ret)
{
    return create_image_with_properties(context, NULL, flags, format, desc, host_ptr, errcode_ret);
}

static cl_mem create_image_2d(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                              size_t width, size_t height, size_t row_pitch, void *host_ptr,
                              cl_int *errcode_ret)
{
    cl_image_desc desc = {CL_MEM_OBJECT_IMAGE2D, width, height, .image_row_pitch = row_pitch};
    return create((struct plan){.context = context, .flags = flags}, format, &desc, host_ptr,
                  CL_INVALID_IMAGE_SIZE, errcode_ret);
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
    return create((struct plan){.context = context, .flags = flags}, format, &desc, host_ptr,
                  CL_INVALID_IMAGE_SIZE, errcode_ret);
}

void weft_add_image_api(cl_icd_dispatch *table)
{
    table->clCreateImage = create_image;
    table->clCreateImageWithProperties = create_image_with_properties;
    table->clCreateImage2D = create_image_2d;
    table->clCreateImage3D = create_image_3d;
}
