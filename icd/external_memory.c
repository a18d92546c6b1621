/* cl_khr_external_memory, with opaque file descriptors. Kernels work on the exporter's own pages,
 * so acquiring and releasing copy nothing. */
#include "icd/external_memory.h"

#include "icd/api.h"
#include "icd/memory.h"
#include "icd/properties.h"
#include "runtime/os/pages.h"

#include <stdlib.h>

static void destroy(struct weft_shared *shared)
{
    const struct weft_foreign_pages *pages = &((struct weft_external_memory *)shared)->pages;
    weft_pages_unmap(pages->mapping, pages->mapped_bytes);
    free(shared);
}

static const struct weft_shared_kind kind = {"clEnqueueAcquireExternalMemObjectsKHR", NULL,
                                             destroy};

bool weft_names_external_memory(const cl_mem_properties *properties)
{
    return weft_find_property(properties, CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR);
}

int weft_external_file(const cl_mem_properties *properties)
{
    return (int)weft_property(properties, CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR, WEFT_NO_FILE);
}

static cl_int check_source(cl_context context, cl_mem_flags flags, bool is_external)
{
    if (is_external && flags & WEFT_HOST_POINTER_FLAGS)
        return weft_error(context, CL_INVALID_VALUE,
                          "external memory can have no CL_MEM_*_HOST_PTR flag");
    if (flags & CL_MEM_IMMUTABLE_EXT && !is_external &&
        !(flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)))
        return weft_error(context, CL_INVALID_VALUE,
                          "an immutable object needs its bytes from host_ptr or external memory");
    return CL_SUCCESS;
}

cl_int weft_import_memory(cl_context context, const cl_mem_properties *properties,
                          cl_mem_flags flags, size_t size, cl_int too_small,
                          struct weft_external_memory **external)
{
    *external = NULL;
    cl_int status = check_source(context, flags, weft_names_external_memory(properties));
    if (status != CL_SUCCESS || !weft_names_external_memory(properties))
        return status;
    struct weft_foreign_pages pages;
    int file = weft_external_file(properties);
    const char *fault = weft_foreign_pages_map(file, !(flags & CL_MEM_IMMUTABLE_EXT), &pages);
    if (fault)
        return weft_error(context, CL_INVALID_PROPERTY, "file descriptor %d %s", file, fault);
    if (size <= pages.size && (*external = malloc(sizeof **external))) {
        **external = (struct weft_external_memory){{&kind, false}, pages};
        return CL_SUCCESS;
    }
    weft_pages_unmap(pages.mapping, pages.mapped_bytes);
    if (size <= pages.size)
        return weft_out_of_memory(context);
    weft_explain(context, too_small, "the object takes %zu bytes, but file descriptor %d holds %zu",
                 size, file, pages.size);
    return too_small;
}

static size_t round_up(size_t value, size_t multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}

/* lavapipe pads an image to blocks of 4 by 4 pixels, and each row to 64 bytes, whatever its tiling.
 * Memory too small for that held a buffer. */
void weft_take_exporters_pitches(const struct weft_external_memory *external,
                                 struct weft_image_layout *layout)
{
    enum { BLOCK = 4, ROW_ALIGNMENT = 64 };
    struct weft_image_layout padded = *layout;
    padded.row_pitch =
        round_up(round_up(layout->width, BLOCK) * layout->pixel_bytes, ROW_ALIGNMENT);
    padded.slice_pitch =
        padded.row_pitch * round_up(layout->height, weft_image_has_rows(layout->type) ? BLOCK : 1);
    if (external->pages.is_mesas && weft_image_bytes(&padded) <= external->pages.size)
        *layout = padded;
}

static bool is_for_device(cl_mem memory, cl_device_id device)
{
    const cl_properties *listed =
        weft_find_property(memory->properties, CL_MEM_DEVICE_HANDLE_LIST_KHR);
    while (listed && *listed && *listed != (uintptr_t)device)
        listed++;
    return !listed || *listed;
}

static cl_int enqueue_handover(cl_command_type type, enum weft_direction direction,
                               const cl_mem *objects, cl_uint count,
                               const struct weft_enqueue *enqueue)
{
    cl_command_queue queue = enqueue->queue;
    cl_int status = weft_check_handover(enqueue, objects, count, &kind, CL_INVALID_MEM_OBJECT);
    if (status != CL_SUCCESS)
        return status;
    for (cl_uint i = 0; i < count; i++)
        if (!is_for_device(objects[i], queue->device))
            return weft_error(queue->context, CL_INVALID_COMMAND_QUEUE,
                              "mem_objects[%u] was not imported for the queue's device", i);
    return weft_submit_new(weft_handover_command(queue, type, direction, objects, count), enqueue);
}

static cl_int enqueue_acquire(cl_command_queue queue, cl_uint count, const cl_mem *objects,
                              cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    struct weft_enqueue enqueue = {queue, wait_count, wait_list, event, false};
    return enqueue_handover(CL_COMMAND_ACQUIRE_EXTERNAL_MEM_OBJECTS_KHR, WEFT_ACQUIRE, objects,
                            count, &enqueue);
}

static cl_int enqueue_release(cl_command_queue queue, cl_uint count, const cl_mem *objects,
                              cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    struct weft_enqueue enqueue = {queue, wait_count, wait_list, event, false};
    return enqueue_handover(CL_COMMAND_RELEASE_EXTERNAL_MEM_OBJECTS_KHR, WEFT_RELEASE, objects,
                            count, &enqueue);
}

void weft_add_external_memory_api(cl_icd_dispatch *table)
{
    (void)table;
    WEFT_ADD_EXTENSION(cl_khr_external_memory, clEnqueueAcquireExternalMemObjectsKHR,
                       enqueue_acquire);
    WEFT_ADD_EXTENSION(cl_khr_external_memory, clEnqueueReleaseExternalMemObjectsKHR,
                       enqueue_release);
}
