/* Recording commands other than launches in a command buffer. */
#include "icd/api.h"
#include "icd/command_buffer.h"
#include "icd/commands.h"
#include "icd/properties.h"
#include "runtime/exec/empty.h"

/* The old draft has no `properties`, so a memory object or a barrier's count is in its place. */
static bool lacks_properties(const struct weft_record *record)
{
    enum { LOWEST_ADDRESS = 1 << 16 };
    uintptr_t third = (uintptr_t)record->properties;
    return third && (third < LOWEST_ADDRESS || third <= record->buffer->step_count ||
                     weft_object_is(record->properties, WEFT_MEMORY));
}

static cl_int check_plain_record(const struct weft_record *record)
{
    static const cl_properties known[] = {0};
    cl_int status = weft_check_handle(record->buffer, WEFT_COMMAND_BUFFER);
    if (status != CL_SUCCESS)
        return status;
    cl_context context = record->buffer->queue->context;
    if (lacks_properties(record))
        return weft_error(context, CL_INVALID_OPERATION, WEFT_OLD_DRAFT);
    if ((status = weft_check_record(record)))
        return status;
    if (record->handle)
        return weft_error(context, CL_INVALID_VALUE,
                          "only a launch can have a mutable_handle, or else " WEFT_OLD_DRAFT);
    return weft_check_properties(context, record->properties, known, CL_INVALID_VALUE);
}

/* Defines a clCommand function. The rest of the arguments are its own parameters, and `making`
 * makes `step` from them for `queue`. */
#define RECORDER(name, making, ...)                                                        \
    static cl_int name(cl_command_buffer_khr buffer, cl_command_queue given_queue,         \
                       const cl_properties *properties, ##__VA_ARGS__, cl_uint wait_count, \
                       const cl_sync_point_khr *wait_list, cl_sync_point_khr *sync_point,  \
                       cl_mutable_command_khr *handle)                                     \
    {                                                                                      \
        struct weft_record record = {buffer,    given_queue, properties, wait_count,       \
                                     wait_list, sync_point,  handle};                      \
        cl_int status = check_plain_record(&record);                                       \
        if (status != CL_SUCCESS)                                                          \
            return status;                                                                 \
        cl_command_queue queue = buffer->queue;                                            \
        struct weft_command *step;                                                         \
        status = making;                                                                   \
        return status == CL_SUCCESS ? weft_record(&record, step, NULL) : status;           \
    }

RECORDER(record_barrier,
         weft_made(queue, weft_empty_command(queue, CL_COMMAND_BARRIER, NULL), &step))

RECORDER(record_copy_buffer,
         weft_make_buffer_copy(queue, from, to, from_offset, to_offset, size, &step), cl_mem from,
         cl_mem to, size_t from_offset, size_t to_offset, size_t size)

RECORDER(record_copy_rectangle,
         weft_make_rectangle_copy(queue, from, to,
                                  (struct weft_rectangle){from_origin, from_row, from_slice},
                                  (struct weft_rectangle){to_origin, to_row, to_slice}, region,
                                  &step),
         cl_mem from, cl_mem to, const size_t *from_origin, const size_t *to_origin,
         const size_t *region, size_t from_row, size_t from_slice, size_t to_row, size_t to_slice)

RECORDER(record_copy_to_image,
         weft_make_image_buffer_copy(queue, CL_COMMAND_COPY_BUFFER_TO_IMAGE, image, origin, region,
                                     from, offset, &step),
         cl_mem from, cl_mem image, size_t offset, const size_t *origin, const size_t *region)

RECORDER(record_copy_from_image,
         weft_make_image_buffer_copy(queue, CL_COMMAND_COPY_IMAGE_TO_BUFFER, image, origin, region,
                                     to, offset, &step),
         cl_mem image, cl_mem to, const size_t *origin, const size_t *region, size_t offset)

RECORDER(record_copy_image,
         weft_make_image_copy(queue, from, to, from_origin, to_origin, region, &step), cl_mem from,
         cl_mem to, const size_t *from_origin, const size_t *to_origin, const size_t *region)

RECORDER(record_fill_buffer,
         weft_make_buffer_fill(queue, to, pattern, pattern_size, offset, size, &step), cl_mem to,
         const void *pattern, size_t pattern_size, size_t offset, size_t size)

RECORDER(record_fill_image, weft_make_image_fill(queue, image, colour, origin, region, &step),
         cl_mem image, const void *colour, const size_t *origin, const size_t *region)

RECORDER(record_copy_svm,
         weft_make_pointer_copy(queue, CL_COMMAND_SVM_MEMCPY, to, from, size, &step), void *to,
         const void *from, size_t size)

RECORDER(record_fill_svm,
         weft_make_pointer_fill(queue, CL_COMMAND_SVM_MEMFILL, to, pattern, pattern_size, size,
                                &step),
         void *to, const void *pattern, size_t pattern_size, size_t size)

void weft_add_record_api(cl_icd_dispatch *table)
{
    (void)table;
    WEFT_ADD_EXTENSION(cl_khr_command_buffer, clCommandBarrierWithWaitListKHR, record_barrier);
    WEFT_ADD_EXTENSION(cl_khr_command_buffer, clCommandCopyBufferKHR, record_copy_buffer);
    WEFT_ADD_EXTENSION(cl_khr_command_buffer, clCommandCopyBufferRectKHR, record_copy_rectangle);
    WEFT_ADD_EXTENSION(cl_khr_command_buffer, clCommandCopyBufferToImageKHR, record_copy_to_image);
    WEFT_ADD_EXTENSION(cl_khr_command_buffer, clCommandCopyImageToBufferKHR,
                       record_copy_from_image);
    WEFT_ADD_EXTENSION(cl_khr_command_buffer, clCommandCopyImageKHR, record_copy_image);
    WEFT_ADD_EXTENSION(cl_khr_command_buffer, clCommandFillBufferKHR, record_fill_buffer);
    WEFT_ADD_EXTENSION(cl_khr_command_buffer, clCommandFillImageKHR, record_fill_image);
    WEFT_ADD_EXTENSION(cl_khr_command_buffer, clCommandSVMMemcpyKHR, record_copy_svm);
    WEFT_ADD_EXTENSION(cl_khr_command_buffer, clCommandSVMMemFillKHR, record_fill_svm);
}
