/* Mapping and unmapping buffers and images. */
#include "icd/api.h"
#include "icd/memory.h"
#include "icd/stand_in.h"
#include "runtime/exec/empty.h"
#include "runtime/exec/mirror.h"

static void *enqueue_map(const struct weft_box *box, const size_t region[3], cl_command_type type,
                         cl_map_flags flags, const struct weft_enqueue *enqueue,
                         cl_int *errcode_ret)
{
    cl_mem memory = box->owner;
    void *pointer = weft_mapped_pointer(memory, box->start);
    cl_int status = weft_check_map_flags(memory->context, flags);
    if (status != CL_SUCCESS)
        return weft_created(NULL, status, errcode_ret);
    if (!weft_memory_note_map(memory, pointer))
        return weft_created(NULL, weft_out_of_memory(memory->context), errcode_ret);
    struct weft_command *map = weft_memory_is_mirrored(memory)
                                   ? weft_mirror_map(enqueue->queue, type, flags, box, region)
                                   : weft_empty_command(enqueue->queue, type, memory);
    status = weft_submit_new(weft_hooks ? weft_hooks->map(map, box, region, flags, pointer) : map,
                             enqueue);
    if (status != CL_SUCCESS)
        weft_memory_note_unmap(memory, pointer);
    return weft_created(status == CL_SUCCESS ? pointer : NULL, status, errcode_ret);
}

void *weft_enqueue_map(const struct weft_box *box, const size_t region[3], cl_command_type type,
                       cl_map_flags flags, const struct weft_enqueue *enqueue, cl_int *errcode_ret)
{
    cl_mem memory = box->owner;
    if (!weft_lacks(WEFT_LACKS_OVERLAPPING_MAPS) || type != CL_COMMAND_MAP_BUFFER ||
        !(flags & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION)))
        return enqueue_map(box, region, type, flags, enqueue, errcode_ret);
    const char *start = weft_mapped_pointer(memory, box->start);
    cl_int status = weft_note_written_map(memory, start, region[0]);
    if (status != CL_SUCCESS)
        return weft_created(NULL, status, errcode_ret);
    void *pointer = enqueue_map(box, region, type, flags, enqueue, errcode_ret);
    if (!pointer)
        weft_forget_written_map(memory, start);
    return pointer;
}

static cl_int enqueue_unmap(cl_command_queue queue, cl_mem memory, void *pointer,
                            cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    struct weft_enqueue enqueue = {queue, wait_count, wait_list, event, false};
    cl_int status = weft_check_enqueue(&enqueue);
    if (status != CL_SUCCESS || (status = weft_check_memory(queue, memory, "memobj")))
        return status;
    if (memory->type == CL_MEM_OBJECT_PIPE)
        return weft_error(queue->context, CL_INVALID_MEM_OBJECT, "a pipe cannot be mapped");
    if (!weft_memory_note_unmap(memory, pointer))
        return weft_error(queue->context, CL_INVALID_VALUE,
                          "mapped_ptr %p is not a present mapping of memobj", pointer);
    struct weft_command *unmap =
        weft_memory_is_mirrored(memory)
            ? weft_mirror_unmap(queue, memory, pointer)
            : weft_empty_command(queue, CL_COMMAND_UNMAP_MEM_OBJECT, memory);
    status =
        weft_submit_new(weft_hooks ? weft_hooks->unmap(unmap, memory, pointer) : unmap, &enqueue);
    if (status != CL_SUCCESS)
        weft_memory_note_map(memory, pointer);
    else if (weft_lacks(WEFT_LACKS_OVERLAPPING_MAPS))
        weft_forget_written_map(memory, pointer);
    return status;
}

void weft_add_mapping_api(cl_icd_dispatch *table)
{
    table->clEnqueueUnmapMemObject = enqueue_unmap;
}
