/* Reading, writing, copying, filling and mapping images. */
#include "icd/api.h"
#include "icd/commands.h"
#include "icd/memory.h"
#include "runtime/memory/image.h"
#include "runtime/memory/pixel.h"

#include <string.h>

/* Part of an image. The layers of a 1D array count as rows, as they do in a region. */
struct window {
    struct weft_box box;
    size_t region[3]; /* in bytes, rows and slices */
    const struct weft_image_descriptor *level;
};

/* With mipmaps, the entry of the origin that follows the position names a level. */
static cl_int find_level(cl_mem image, const size_t *origin, size_t position[3],
                         const struct weft_image_descriptor **level)
{
    memcpy(position, origin, 3 * sizeof *origin);
    *level = &image->image.descriptor;
    if (!image->image.mipmaps)
        return CL_SUCCESS;
    int axes = 1 + weft_image_has_rows(image->type) + weft_image_has_slices(image->type);
    if (origin[axes] >= image->image.mip_levels)
        return weft_error(image->context, CL_INVALID_MIP_LEVEL,
                          "origin[%d] names level %zu, but the image has %u levels", axes,
                          origin[axes], image->image.mip_levels);
    *level = weft_image_level(image, origin[axes]);
    if (axes < 3)
        position[axes] = 0;
    return CL_SUCCESS;
}

static cl_int find_window(cl_command_queue queue, cl_mem image, const char *name,
                          const size_t *given_origin, const size_t *region, struct window *window)
{
    cl_int status = weft_check_image(queue, image, name);
    if (status != CL_SUCCESS)
        return status;
    if (image->image.format.image_channel_order == CL_DEPTH_STENCIL)
        return weft_error(queue->context, CL_INVALID_OPERATION,
                          "%s has a stencil, so only kernels can use it", name);
    if (!given_origin || !region)
        return weft_error(queue->context, CL_INVALID_VALUE, "an origin or the region is null");
    const struct weft_image_descriptor *shape;
    size_t origin[3];
    if ((status = find_level(image, given_origin, origin, &shape)))
        return status;
    bool layers_are_rows = image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
    const size_t size[3] = {shape->width, layers_are_rows ? shape->layers : shape->height,
                            layers_are_rows ? 1 : shape->depth * shape->layers};
    for (int i = 0; i < 3; i++)
        if (region[i] == 0 || origin[i] >= size[i] || region[i] > size[i] - origin[i])
            return weft_error(
                queue->context, CL_INVALID_VALUE,
                "origin[%d] is %zu and region[%d] is %zu, but %s has a size of %zu there", i,
                origin[i], i, region[i], name, size[i]);

    size_t pixel_bytes = image->image.pixel_bytes;
    size_t row_pitch = layers_are_rows ? shape->slice_pitch : shape->row_pitch;
    char *start = (char *)shape->pixels + origin[0] * pixel_bytes + origin[1] * row_pitch +
                  origin[2] * shape->slice_pitch;
    *window = (struct window){{start, row_pitch, shape->slice_pitch, image},
                              {region[0] * pixel_bytes, region[1], region[2]},
                              shape};
    return CL_SUCCESS;
}

static cl_int find_host_box(const struct window *window, const void *pointer, size_t row_pitch,
                            size_t slice_pitch, struct weft_box *box)
{
    cl_mem image = window->box.owner;
    bool layers_are_rows = image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
    if (!pointer)
        return weft_error(image->context, CL_INVALID_VALUE, "ptr is null");
    if (slice_pitch && !weft_image_has_slices(image->type))
        return weft_error(image->context, CL_INVALID_VALUE,
                          "the slice pitch must be 0 for a 1D or 2D image");
    row_pitch = row_pitch ? row_pitch : window->region[0];
    size_t tight_slice, extent;
    bool overflows =
        __builtin_mul_overflow(row_pitch, layers_are_rows ? 1 : window->region[1], &tight_slice);
    slice_pitch = slice_pitch ? slice_pitch : tight_slice;
    *box = (struct weft_box){(char *)pointer, layers_are_rows ? slice_pitch : row_pitch,
                             slice_pitch, NULL};
    if (overflows || row_pitch < window->region[0] || slice_pitch < tight_slice ||
        !weft_box_extent(box, window->region, &extent))
        return weft_error(image->context, CL_INVALID_VALUE,
                          "row pitch %zu and slice pitch %zu cannot hold the region", row_pitch,
                          slice_pitch);
    return CL_SUCCESS;
}

static cl_int enqueue_host_transfer(cl_command_type type, cl_mem image,
                                    struct weft_rectangle layout, const size_t *region,
                                    const void *pointer, const struct weft_enqueue *enqueue)
{
    cl_command_queue queue = enqueue->queue;
    bool reads = type == CL_COMMAND_READ_IMAGE;
    struct window window;
    struct weft_box host;
    cl_int status = weft_check_enqueue(enqueue);
    if (status != CL_SUCCESS ||
        (status = find_window(queue, image, "image", layout.origin, region, &window)) ||
        (status = weft_check_host_access(image, reads ? CL_MAP_READ : CL_MAP_WRITE)) ||
        (status = find_host_box(&window, pointer, layout.row_pitch, layout.slice_pitch, &host)))
        return status;
    return weft_submit_new(weft_copy_command(queue, type, reads ? &host : &window.box,
                                             reads ? &window.box : &host, window.region),
                           enqueue);
}

static cl_int enqueue_read(cl_command_queue queue, cl_mem image, cl_bool blocking,
                           const size_t *origin, const size_t *region, size_t row_pitch,
                           size_t slice_pitch, void *pointer, cl_uint wait_count,
                           const cl_event *wait_list, cl_event *event)
{
    struct weft_enqueue enqueue = {queue, wait_count, wait_list, event, blocking};
    struct weft_rectangle layout = {origin, row_pitch, slice_pitch};
    return enqueue_host_transfer(CL_COMMAND_READ_IMAGE, image, layout, region, pointer, &enqueue);
}

static cl_int enqueue_write(cl_command_queue queue, cl_mem image, cl_bool blocking,
                            const size_t *origin, const size_t *region, size_t row_pitch,
                            size_t slice_pitch, const void *pointer, cl_uint wait_count,
                            const cl_event *wait_list, cl_event *event)
{
    struct weft_enqueue enqueue = {queue, wait_count, wait_list, event, blocking};
    struct weft_rectangle layout = {origin, row_pitch, slice_pitch};
    return enqueue_host_transfer(CL_COMMAND_WRITE_IMAGE, image, layout, region, pointer, &enqueue);
}

cl_int weft_make_image_copy(cl_command_queue queue, cl_mem source, cl_mem destination,
                            const size_t *source_origin, const size_t *destination_origin,
                            const size_t *region, struct weft_command **made)
{
    struct window from, to;
    cl_int status = weft_check_image(queue, source, "src_image");
    if (status != CL_SUCCESS || (status = weft_check_image(queue, destination, "dst_image")))
        return status;
    if (source->image.descriptor.format != destination->image.descriptor.format)
        return weft_error(queue->context, CL_IMAGE_FORMAT_MISMATCH,
                          "the two images have different formats");
    if ((status = find_window(queue, source, "src_image", source_origin, region, &from)) ||
        (status = find_window(queue, destination, "dst_image", destination_origin, region, &to)))
        return status;
    return weft_make_copy(queue, CL_COMMAND_COPY_IMAGE, &to.box, &from.box, to.region, made);
}

static cl_int enqueue_copy(cl_command_queue queue, cl_mem source, cl_mem destination,
                           const size_t *source_origin, const size_t *destination_origin,
                           const size_t *region, cl_uint wait_count, const cl_event *wait_list,
                           cl_event *event)
{
    struct weft_enqueue enqueue = {queue, wait_count, wait_list, event, false};
    struct weft_command *command;
    cl_int status = weft_check_enqueue(&enqueue);
    if (status == CL_SUCCESS)
        status = weft_make_image_copy(queue, source, destination, source_origin, destination_origin,
                                      region, &command);
    return status == CL_SUCCESS ? weft_command_submit(command, &enqueue) : status;
}

cl_int weft_make_image_buffer_copy(cl_command_queue queue, cl_command_type type, cl_mem image,
                                   const size_t *origin, const size_t *region, cl_mem buffer,
                                   size_t offset, struct weft_command **made)
{
    bool to_buffer = type == CL_COMMAND_COPY_IMAGE_TO_BUFFER;
    const char *buffer_name = to_buffer ? "dst_buffer" : "src_buffer";
    struct window window;
    cl_int status = weft_check_buffer(queue, buffer, buffer_name);
    if (status != CL_SUCCESS ||
        (status = find_window(queue, image, to_buffer ? "src_image" : "dst_image", origin, region,
                              &window)))
        return status;
    if (image->type == CL_MEM_OBJECT_IMAGE1D_BUFFER && image->parent == buffer)
        return weft_error(queue->context, CL_INVALID_MEM_OBJECT, "the image was made from %s",
                          buffer_name);
    size_t row = window.region[0], slice = row * window.region[1];
    if ((status = weft_check_span(queue, buffer, buffer_name, offset, slice * window.region[2])) ||
        (status = weft_check_mutable(to_buffer ? buffer : image)))
        return status;
    struct weft_box packed = {buffer->data + offset, row, slice, buffer};
    return weft_made(queue,
                     weft_copy_command(queue, type, to_buffer ? &packed : &window.box,
                                       to_buffer ? &window.box : &packed, window.region),
                     made);
}

static cl_int enqueue_buffer_copy(cl_command_type type, cl_mem image, const size_t *origin,
                                  const size_t *region, cl_mem buffer, size_t offset,
                                  const struct weft_enqueue *enqueue)
{
    struct weft_command *command;
    cl_int status = weft_check_enqueue(enqueue);
    if (status == CL_SUCCESS)
        status = weft_make_image_buffer_copy(enqueue->queue, type, image, origin, region, buffer,
                                             offset, &command);
    return status == CL_SUCCESS ? weft_command_submit(command, enqueue) : status;
}

static cl_int enqueue_copy_to_buffer(cl_command_queue queue, cl_mem image, cl_mem buffer,
                                     const size_t *origin, const size_t *region, size_t offset,
                                     cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    struct weft_enqueue enqueue = {queue, wait_count, wait_list, event, false};
    return enqueue_buffer_copy(CL_COMMAND_COPY_IMAGE_TO_BUFFER, image, origin, region, buffer,
                               offset, &enqueue);
}

static cl_int enqueue_copy_from_buffer(cl_command_queue queue, cl_mem buffer, cl_mem image,
                                       size_t offset, const size_t *origin, const size_t *region,
                                       cl_uint wait_count, const cl_event *wait_list,
                                       cl_event *event)
{
    struct weft_enqueue enqueue = {queue, wait_count, wait_list, event, false};
    return enqueue_buffer_copy(CL_COMMAND_COPY_BUFFER_TO_IMAGE, image, origin, region, buffer,
                               offset, &enqueue);
}

cl_int weft_make_image_fill(cl_command_queue queue, cl_mem image, const void *colour,
                            const size_t *origin, const size_t *region, struct weft_command **made)
{
    struct window window;
    cl_int status = find_window(queue, image, "image", origin, region, &window);
    if (status != CL_SUCCESS || (status = weft_check_mutable(image)))
        return status;
    if (!colour)
        return weft_error(queue->context, CL_INVALID_VALUE, "fill_color is null");
    char pixel[WEFT_MAX_PIXEL_BYTES];
    weft_pixel_encode(&image->image.format, colour, pixel);
    return weft_made(queue,
                     weft_fill_command(queue, CL_COMMAND_FILL_IMAGE, &window.box, pixel,
                                       image->image.pixel_bytes, window.region),
                     made);
}

static cl_int enqueue_fill(cl_command_queue queue, cl_mem image, const void *colour,
                           const size_t *origin, const size_t *region, cl_uint wait_count,
                           const cl_event *wait_list, cl_event *event)
{
    struct weft_enqueue enqueue = {queue, wait_count, wait_list, event, false};
    struct weft_command *command;
    cl_int status = weft_check_enqueue(&enqueue);
    if (status == CL_SUCCESS)
        status = weft_make_image_fill(queue, image, colour, origin, region, &command);
    return status == CL_SUCCESS ? weft_command_submit(command, &enqueue) : status;
}

static void *enqueue_map(cl_command_queue queue, cl_mem image, cl_bool blocking, cl_map_flags flags,
                         const size_t *origin, const size_t *region, size_t *row_pitch,
                         size_t *slice_pitch, cl_uint wait_count, const cl_event *wait_list,
                         cl_event *event, cl_int *errcode_ret)
{
    struct weft_enqueue enqueue = {queue, wait_count, wait_list, event, blocking};
    struct window window;
    cl_int status = weft_check_enqueue(&enqueue);
    if (status != CL_SUCCESS ||
        (status = find_window(queue, image, "image", origin, region, &window)) ||
        (status = weft_check_host_access(image, flags)))
        return weft_created(NULL, status, errcode_ret);
    if (!row_pitch || (!slice_pitch && weft_image_has_slices(image->type))) {
        status = weft_error(queue->context, CL_INVALID_VALUE, "%s is null",
                            row_pitch ? "image_slice_pitch" : "image_row_pitch");
        return weft_created(NULL, status, errcode_ret);
    }
    *row_pitch = window.level->row_pitch;
    if (slice_pitch)
        *slice_pitch = weft_image_has_slices(image->type) ? window.level->slice_pitch : 0;
    return weft_enqueue_map(&window.box, window.region, CL_COMMAND_MAP_IMAGE, flags, &enqueue,
                            errcode_ret);
}

void weft_add_image_commands_api(cl_icd_dispatch *table)
{
    table->clEnqueueReadImage = enqueue_read;
    table->clEnqueueWriteImage = enqueue_write;
    table->clEnqueueCopyImage = enqueue_copy;
    table->clEnqueueCopyImageToBuffer = enqueue_copy_to_buffer;
    table->clEnqueueCopyBufferToImage = enqueue_copy_from_buffer;
    table->clEnqueueFillImage = enqueue_fill;
    table->clEnqueueMapImage = enqueue_map;
}
