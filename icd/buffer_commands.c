/* Reading, writing, copying, filling and mapping buffers. */
#include "icd/api.h"
#include "icd/commands.h"
#include "icd/memory.h"

static cl_int enqueue_host_span(cl_command_type type, cl_mem buffer, size_t offset, size_t size,
                                const void *pointer, const struct weft_enqueue *enqueue)
{
    cl_command_queue queue = enqueue->queue;
    bool reads = type == CL_COMMAND_READ_BUFFER;
    cl_int status = weft_check_enqueue(enqueue);
    if (status != CL_SUCCESS || (status = weft_check_span(queue, buffer, "buffer", offset, size)) ||
        (status = weft_check_host_access(buffer, reads ? CL_MAP_READ : CL_MAP_WRITE)))
        return status;
    if (!pointer)
        return weft_error(queue->context, CL_INVALID_VALUE, "ptr is null");
    const struct weft_box *host = WEFT_SPAN(pointer, NULL);
    const struct weft_box *device = WEFT_SPAN(buffer->data + offset, buffer);
    return weft_submit_new(weft_copy_command(queue, type, reads ? host : device,
                                             reads ? device : host, WEFT_ROW(size)),
                           enqueue);
}

static cl_int enqueue_read(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, void *pointer, cl_uint wait_count,
                           const cl_event *wait_list, cl_event *event)
{
    struct weft_enqueue enqueue = {queue, wait_count, wait_list, event, blocking};
    return enqueue_host_span(CL_COMMAND_READ_BUFFER, buffer, offset, size, pointer, &enqueue);
}

static cl_int enqueue_write(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                            size_t size, const void *pointer, cl_uint wait_count,
                            const cl_event *wait_list, cl_event *event)
{
    struct weft_enqueue enqueue = {queue, wait_count, wait_list, event, blocking};
    return enqueue_host_span(CL_COMMAND_WRITE_BUFFER, buffer, offset, size, pointer, &enqueue);
}

cl_int weft_make_buffer_copy(cl_command_queue queue, cl_mem source, cl_mem destination,
                             size_t source_offset, size_t destination_offset, size_t size,
                             struct weft_command **made)
{
    cl_int status = weft_check_span(queue, source, "src_buffer", source_offset, size);
    if (status != CL_SUCCESS ||
        (status = weft_check_span(queue, destination, "dst_buffer", destination_offset, size)))
        return status;
    return weft_make_copy(queue, CL_COMMAND_COPY_BUFFER,
                          WEFT_SPAN(destination->data + destination_offset, destination),
                          WEFT_SPAN(source->data + source_offset, source), WEFT_ROW(size), made);
}

static cl_int enqueue_copy(cl_command_queue queue, cl_mem source, cl_mem destination,
                           size_t source_offset, size_t destination_offset, size_t size,
                           cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    struct weft_enqueue enqueue = {queue, wait_count, wait_list, event, false};
    struct weft_command *command;
    cl_int status = weft_check_enqueue(&enqueue);
    if (status == CL_SUCCESS)
        status = weft_make_buffer_copy(queue, source, destination, source_offset,
                                       destination_offset, size, &command);
    return status == CL_SUCCESS ? weft_command_submit(command, &enqueue) : status;
}

/* Fills in the box's pitches, and finds how far from the start of memory it begins and ends. */
static cl_int measure_rectangle(cl_context context, struct weft_rectangle side,
                                const size_t *region, struct weft_box *box, size_t *offset,
                                size_t *end)
{
    if (!side.origin || !region)
        return weft_error(context, CL_INVALID_VALUE, "an origin or the region is null");
    if (!region[0] || !region[1] || !region[2])
        return weft_error(context, CL_INVALID_VALUE,
                          "region is {%zu, %zu, %zu}, but no part may be 0", region[0], region[1],
                          region[2]);
    box->row_pitch = side.row_pitch ? side.row_pitch : region[0];
    size_t tight_slice, extent;
    bool overflows = __builtin_mul_overflow(box->row_pitch, region[1], &tight_slice);
    box->slice_pitch = side.slice_pitch ? side.slice_pitch : tight_slice;
    if (box->row_pitch < region[0])
        return weft_error(context, CL_INVALID_VALUE, "row pitch %zu is less than region[0], %zu",
                          box->row_pitch, region[0]);
    if (box->slice_pitch < tight_slice || box->slice_pitch % box->row_pitch)
        return weft_error(
            context, CL_INVALID_VALUE,
            "slice pitch %zu must be at least %zu and a multiple of the row pitch, %zu",
            box->slice_pitch, tight_slice, box->row_pitch);
    const size_t *origin = side.origin;
    if (overflows ||
        !weft_box_extent(box, (size_t[]){origin[0], origin[1] + 1, origin[2] + 1}, offset) ||
        !weft_box_extent(box, region, &extent) || __builtin_add_overflow(*offset, extent, end))
        return weft_error(context, CL_INVALID_VALUE, "the region lies beyond the address space");
    return CL_SUCCESS;
}

static cl_int find_buffer_box(cl_command_queue queue, cl_mem buffer, const char *name,
                              struct weft_rectangle side, const size_t *region,
                              struct weft_box *box)
{
    size_t offset, end;
    cl_int status = weft_check_buffer(queue, buffer, name);
    if (status != CL_SUCCESS ||
        (status = measure_rectangle(queue->context, side, region, box, &offset, &end)) ||
        (status = weft_check_span(queue, buffer, name, offset, end - offset)))
        return status;
    box->start = buffer->data + offset;
    box->owner = buffer;
    return CL_SUCCESS;
}

static cl_int enqueue_host_rectangle(cl_command_type type, cl_mem buffer,
                                     struct weft_rectangle in_buffer, const void *pointer,
                                     struct weft_rectangle in_host, const size_t *region,
                                     const struct weft_enqueue *enqueue)
{
    cl_command_queue queue = enqueue->queue;
    bool reads = type == CL_COMMAND_READ_BUFFER_RECT;
    struct weft_box device, host = {0};
    size_t offset, end;
    cl_int status = weft_check_enqueue(enqueue);
    if (status != CL_SUCCESS ||
        (status = find_buffer_box(queue, buffer, "buffer", in_buffer, region, &device)) ||
        (status = measure_rectangle(queue->context, in_host, region, &host, &offset, &end)) ||
        (status = weft_check_host_access(buffer, reads ? CL_MAP_READ : CL_MAP_WRITE)))
        return status;
    if (!pointer)
        return weft_error(queue->context, CL_INVALID_VALUE, "ptr is null");
    host.start = (char *)pointer + offset;
    return weft_submit_new(
        weft_copy_command(queue, type, reads ? &host : &device, reads ? &device : &host, region),
        enqueue);
}

static cl_int enqueue_read_rectangle(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                     const size_t *buffer_origin, const size_t *host_origin,
                                     const size_t *region, size_t buffer_row, size_t buffer_slice,
                                     size_t host_row, size_t host_slice, void *pointer,
                                     cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    struct weft_enqueue enqueue = {queue, wait_count, wait_list, event, blocking};
    struct weft_rectangle in_buffer = {buffer_origin, buffer_row, buffer_slice};
    struct weft_rectangle in_host = {host_origin, host_row, host_slice};
    return enqueue_host_rectangle(CL_COMMAND_READ_BUFFER_RECT, buffer, in_buffer, pointer, in_host,
                                  region, &enqueue);
}

static cl_int enqueue_write_rectangle(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                      const size_t *buffer_origin, const size_t *host_origin,
                                      const size_t *region, size_t buffer_row, size_t buffer_slice,
                                      size_t host_row, size_t host_slice, const void *pointer,
                                      cl_uint wait_count, const cl_event *wait_list,
                                      cl_event *event)
{
    struct weft_enqueue enqueue = {queue, wait_count, wait_list, event, blocking};
    struct weft_rectangle in_buffer = {buffer_origin, buffer_row, buffer_slice};
    struct weft_rectangle in_host = {host_origin, host_row, host_slice};
    return enqueue_host_rectangle(CL_COMMAND_WRITE_BUFFER_RECT, buffer, in_buffer, pointer, in_host,
                                  region, &enqueue);
}

cl_int weft_make_rectangle_copy(cl_command_queue queue, cl_mem source, cl_mem destination,
                                struct weft_rectangle from, struct weft_rectangle to,
                                const size_t *region, struct weft_command **made)
{
    struct weft_box from_box, to_box;
    cl_int status = find_buffer_box(queue, source, "src_buffer", from, region, &from_box);
    if (status != CL_SUCCESS ||
        (status = find_buffer_box(queue, destination, "dst_buffer", to, region, &to_box)))
        return status;
    if (source == destination &&
        (from_box.row_pitch != to_box.row_pitch || from_box.slice_pitch != to_box.slice_pitch))
        return weft_error(queue->context, CL_INVALID_VALUE,
                          "a copy within one buffer needs the same pitches on both sides");
    return weft_make_copy(queue, CL_COMMAND_COPY_BUFFER_RECT, &to_box, &from_box, region, made);
}

static cl_int enqueue_copy_rectangle(cl_command_queue queue, cl_mem source, cl_mem destination,
                                     const size_t *source_origin, const size_t *destination_origin,
                                     const size_t *region, size_t source_row, size_t source_slice,
                                     size_t destination_row, size_t destination_slice,
                                     cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    struct weft_enqueue enqueue = {queue, wait_count, wait_list, event, false};
    struct weft_rectangle from = {source_origin, source_row, source_slice};
    struct weft_rectangle to = {destination_origin, destination_row, destination_slice};
    struct weft_command *command;
    cl_int status = weft_check_enqueue(&enqueue);
    if (status == CL_SUCCESS)
        status = weft_make_rectangle_copy(queue, source, destination, from, to, region, &command);
    return status == CL_SUCCESS ? weft_command_submit(command, &enqueue) : status;
}

cl_int weft_make_buffer_fill(cl_command_queue queue, cl_mem buffer, const void *pattern,
                             size_t pattern_size, size_t offset, size_t size,
                             struct weft_command **made)
{
    cl_int status = weft_check_span(queue, buffer, "buffer", offset, size);
    if (status != CL_SUCCESS || (status = weft_check_mutable(buffer)) ||
        (status = weft_check_pattern(queue->context, pattern, pattern_size, offset, size)))
        return status;
    const struct weft_box *box = WEFT_SPAN(buffer->data + offset, buffer);
    return weft_made(queue,
                     weft_fill_command(queue, CL_COMMAND_FILL_BUFFER, box, pattern, pattern_size,
                                       WEFT_ROW(size)),
                     made);
}

static cl_int enqueue_fill(cl_command_queue queue, cl_mem buffer, const void *pattern,
                           size_t pattern_size, size_t offset, size_t size, cl_uint wait_count,
                           const cl_event *wait_list, cl_event *event)
{
    struct weft_enqueue enqueue = {queue, wait_count, wait_list, event, false};
    struct weft_command *command;
    cl_int status = weft_check_enqueue(&enqueue);
    if (status == CL_SUCCESS)
        status =
            weft_make_buffer_fill(queue, buffer, pattern, pattern_size, offset, size, &command);
    return status == CL_SUCCESS ? weft_command_submit(command, &enqueue) : status;
}

static void *enqueue_map(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                         cl_map_flags flags, size_t offset, size_t size, cl_uint wait_count,
                         const cl_event *wait_list, cl_event *event, cl_int *errcode_ret)
{
    struct weft_enqueue enqueue = {queue, wait_count, wait_list, event, blocking};
    cl_int status = weft_check_enqueue(&enqueue);
    if (status != CL_SUCCESS || (status = weft_check_span(queue, buffer, "buffer", offset, size)) ||
        (status = weft_check_host_access(buffer, flags)))
        return weft_created(NULL, status, errcode_ret);
    if (size == 0)
        return weft_created(NULL, weft_error(queue->context, CL_INVALID_VALUE, "size is 0"),
                            errcode_ret);
    return weft_enqueue_map(WEFT_SPAN(buffer->data + offset, buffer), WEFT_ROW(size),
                            CL_COMMAND_MAP_BUFFER, flags, &enqueue, errcode_ret);
}

void weft_add_buffer_commands_api(cl_icd_dispatch *table)
{
    table->clEnqueueReadBuffer = enqueue_read;
    table->clEnqueueWriteBuffer = enqueue_write;
    table->clEnqueueCopyBuffer = enqueue_copy;
    table->clEnqueueReadBufferRect = enqueue_read_rectangle;
    table->clEnqueueWriteBufferRect = enqueue_write_rectangle;
    table->clEnqueueCopyBufferRect = enqueue_copy_rectangle;
    table->clEnqueueFillBuffer = enqueue_fill;
    table->clEnqueueMapBuffer = enqueue_map;
}
