/* Recording commands other than launches in a command buffer. */
#include "icd/api.h"
#include "icd/command_buffer.h"
#include "icd/commands.h"
#include "runtime/transfer.h"

static cl_int check_plain_record(const struct weft_record *record)
{
    static const cl_properties known[] = {0};
    cl_int status = weft_check_record(record);
    if (status != CL_SUCCESS)
        return status;
    cl_context context = record->buffer->queue->context;
    if (record->handle)
        return weft_error(context, CL_INVALID_VALUE, "only a launch can have a mutable_handle");
    return weft_check_properties(context, record->properties, known, CL_INVALID_VALUE);
}

static cl_int record_barrier(cl_command_buffer_khr buffer, cl_command_queue queue,
                             const cl_properties *properties, cl_uint wait_count,
                             const cl_sync_point_khr *wait_list, cl_sync_point_khr *sync_point,
                             cl_mutable_command_khr *handle)
{
    struct weft_record record = {buffer,    queue,      properties, wait_count,
                                 wait_list, sync_point, handle};
    struct weft_command *step;
    cl_int status = check_plain_record(&record);
    if (status == CL_SUCCESS)
        status = weft_made(buffer->queue,
                           weft_empty_command(buffer->queue, CL_COMMAND_BARRIER, NULL), &step);
    return status == CL_SUCCESS ? weft_record(&record, step, NULL) : status;
}

static cl_int record_copy_buffer(cl_command_buffer_khr buffer, cl_command_queue queue,
                                 const cl_properties *properties, cl_mem source, cl_mem destination,
                                 size_t source_offset, size_t destination_offset, size_t size,
                                 cl_uint wait_count, const cl_sync_point_khr *wait_list,
                                 cl_sync_point_khr *sync_point, cl_mutable_command_khr *handle)
{
    struct weft_record record = {buffer,    queue,      properties, wait_count,
                                 wait_list, sync_point, handle};
    struct weft_command *step;
    cl_int status = check_plain_record(&record);
    if (status == CL_SUCCESS)
        status = weft_make_buffer_copy(buffer->queue, source, destination, source_offset,
                                       destination_offset, size, &step);
    return status == CL_SUCCESS ? weft_record(&record, step, NULL) : status;
}

static cl_int record_copy_rectangle(cl_command_buffer_khr buffer, cl_command_queue queue,
                                    const cl_properties *properties, cl_mem source,
                                    cl_mem destination, const size_t *source_origin,
                                    const size_t *destination_origin, const size_t *region,
                                    size_t source_row, size_t source_slice, size_t destination_row,
                                    size_t destination_slice, cl_uint wait_count,
                                    const cl_sync_point_khr *wait_list,
                                    cl_sync_point_khr *sync_point, cl_mutable_command_khr *handle)
{
    struct weft_record record = {buffer,    queue,      properties, wait_count,
                                 wait_list, sync_point, handle};
    struct weft_rectangle from = {source_origin, source_row, source_slice};
    struct weft_rectangle to = {destination_origin, destination_row, destination_slice};
    struct weft_command *step;
    cl_int status = check_plain_record(&record);
    if (status == CL_SUCCESS)
        status =
            weft_make_rectangle_copy(buffer->queue, source, destination, from, to, region, &step);
    return status == CL_SUCCESS ? weft_record(&record, step, NULL) : status;
}

static cl_int record_copy_to_image(cl_command_buffer_khr buffer, cl_command_queue queue,
                                   const cl_properties *properties, cl_mem source, cl_mem image,
                                   size_t offset, const size_t *origin, const size_t *region,
                                   cl_uint wait_count, const cl_sync_point_khr *wait_list,
                                   cl_sync_point_khr *sync_point, cl_mutable_command_khr *handle)
{
    struct weft_record record = {buffer,    queue,      properties, wait_count,
                                 wait_list, sync_point, handle};
    struct weft_command *step;
    cl_int status = check_plain_record(&record);
    if (status == CL_SUCCESS)
        status = weft_make_image_buffer_copy(buffer->queue, CL_COMMAND_COPY_BUFFER_TO_IMAGE, image,
                                             origin, region, source, offset, &step);
    return status == CL_SUCCESS ? weft_record(&record, step, NULL) : status;
}

static cl_int record_copy_from_image(cl_command_buffer_khr buffer, cl_command_queue queue,
                                     const cl_properties *properties, cl_mem image,
                                     cl_mem destination, const size_t *origin, const size_t *region,
                                     size_t offset, cl_uint wait_count,
                                     const cl_sync_point_khr *wait_list,
                                     cl_sync_point_khr *sync_point, cl_mutable_command_khr *handle)
{
    struct weft_record record = {buffer,    queue,      properties, wait_count,
                                 wait_list, sync_point, handle};
    struct weft_command *step;
    cl_int status = check_plain_record(&record);
    if (status == CL_SUCCESS)
        status = weft_make_image_buffer_copy(buffer->queue, CL_COMMAND_COPY_IMAGE_TO_BUFFER, image,
                                             origin, region, destination, offset, &step);
    return status == CL_SUCCESS ? weft_record(&record, step, NULL) : status;
}

static cl_int record_copy_image(cl_command_buffer_khr buffer, cl_command_queue queue,
                                const cl_properties *properties, cl_mem source, cl_mem destination,
                                const size_t *source_origin, const size_t *destination_origin,
                                const size_t *region, cl_uint wait_count,
                                const cl_sync_point_khr *wait_list, cl_sync_point_khr *sync_point,
                                cl_mutable_command_khr *handle)
{
    struct weft_record record = {buffer,    queue,      properties, wait_count,
                                 wait_list, sync_point, handle};
    struct weft_command *step;
    cl_int status = check_plain_record(&record);
    if (status == CL_SUCCESS)
        status = weft_make_image_copy(buffer->queue, source, destination, source_origin,
                                      destination_origin, region, &step);
    return status == CL_SUCCESS ? weft_record(&record, step, NULL) : status;
}

static cl_int record_fill_buffer(cl_command_buffer_khr buffer, cl_command_queue queue,
                                 const cl_properties *properties, cl_mem destination,
                                 const void *pattern, size_t pattern_size, size_t offset,
                                 size_t size, cl_uint wait_count,
                                 const cl_sync_point_khr *wait_list, cl_sync_point_khr *sync_point,
                                 cl_mutable_command_khr *handle)
{
    struct weft_record record = {buffer,    queue,      properties, wait_count,
                                 wait_list, sync_point, handle};
    struct weft_command *step;
    cl_int status = check_plain_record(&record);
    if (status == CL_SUCCESS)
        status = weft_make_buffer_fill(buffer->queue, destination, pattern, pattern_size, offset,
                                       size, &step);
    return status == CL_SUCCESS ? weft_record(&record, step, NULL) : status;
}

static cl_int record_fill_image(cl_command_buffer_khr buffer, cl_command_queue queue,
                                const cl_properties *properties, cl_mem image, const void *colour,
                                const size_t *origin, const size_t *region, cl_uint wait_count,
                                const cl_sync_point_khr *wait_list, cl_sync_point_khr *sync_point,
                                cl_mutable_command_khr *handle)
{
    struct weft_record record = {buffer,    queue,      properties, wait_count,
                                 wait_list, sync_point, handle};
    struct weft_command *step;
    cl_int status = check_plain_record(&record);
    if (status == CL_SUCCESS)
        status = weft_make_image_fill(buffer->queue, image, colour, origin, region, &step);
    return status == CL_SUCCESS ? weft_record(&record, step, NULL) : status;
}

static cl_int record_copy_svm(cl_command_buffer_khr buffer, cl_command_queue queue,
                              const cl_properties *properties, void *destination,
                              const void *source, size_t size, cl_uint wait_count,
                              const cl_sync_point_khr *wait_list, cl_sync_point_khr *sync_point,
                              cl_mutable_command_khr *handle)
{
    struct weft_record record = {buffer,    queue,      properties, wait_count,
                                 wait_list, sync_point, handle};
    struct weft_command *step;
    cl_int status = check_plain_record(&record);
    if (status == CL_SUCCESS)
        status = weft_make_pointer_copy(buffer->queue, CL_COMMAND_SVM_MEMCPY, destination, source,
                                        size, &step);
    return status == CL_SUCCESS ? weft_record(&record, step, NULL) : status;
}

static cl_int record_fill_svm(cl_command_buffer_khr buffer, cl_command_queue queue,
                              const cl_properties *properties, void *destination,
                              const void *pattern, size_t pattern_size, size_t size,
                              cl_uint wait_count, const cl_sync_point_khr *wait_list,
                              cl_sync_point_khr *sync_point, cl_mutable_command_khr *handle)
{
    struct weft_record record = {buffer,    queue,      properties, wait_count,
                                 wait_list, sync_point, handle};
    struct weft_command *step;
    cl_int status = check_plain_record(&record);
    if (status == CL_SUCCESS)
        status = weft_make_pointer_fill(buffer->queue, CL_COMMAND_SVM_MEMFILL, destination, pattern,
                                        pattern_size, size, &step);
    return status == CL_SUCCESS ? weft_record(&record, step, NULL) : status;
}

void weft_add_record_api(cl_icd_dispatch *table)
{
    (void)table;
    WEFT_ADD_EXTENSION(clCommandBarrierWithWaitListKHR, record_barrier);
    WEFT_ADD_EXTENSION(clCommandCopyBufferKHR, record_copy_buffer);
    WEFT_ADD_EXTENSION(clCommandCopyBufferRectKHR, record_copy_rectangle);
    WEFT_ADD_EXTENSION(clCommandCopyBufferToImageKHR, record_copy_to_image);
    WEFT_ADD_EXTENSION(clCommandCopyImageToBufferKHR, record_copy_from_image);
    WEFT_ADD_EXTENSION(clCommandCopyImageKHR, record_copy_image);
    WEFT_ADD_EXTENSION(clCommandFillBufferKHR, record_fill_buffer);
    WEFT_ADD_EXTENSION(clCommandFillImageKHR, record_fill_image);
    WEFT_ADD_EXTENSION(clCommandSVMMemcpyKHR, record_copy_svm);
    WEFT_ADD_EXTENSION(clCommandSVMMemFillKHR, record_fill_svm);
}
