#include "runtime/queue/device_queue.h"

#include "runtime/base/locks.h"

/* With the lock of device queues. The link to the device's default queue, or the null one at the
 * end. */
static cl_command_queue *find(cl_context context, cl_device_id device)
{
    cl_command_queue *link = &context->default_device_queues;
    while (*link && (*link)->device != device)
        link = &(*link)->next_default;
    return link;
}

cl_command_queue weft_default_device_queue(cl_context context, cl_device_id device)
{
    weft_lock(WEFT_LOCK_OF(DEVICE_QUEUES));
    cl_command_queue queue = *find(context, device);
    weft_unlock(WEFT_LOCK_OF(DEVICE_QUEUES));
    return queue;
}

static void replace(cl_command_queue *link, cl_command_queue queue)
{
    queue->next_default = *link ? (*link)->next_default : NULL;
    *link = queue;
}

void weft_set_default_device_queue(cl_command_queue queue)
{
    weft_lock(WEFT_LOCK_OF(DEVICE_QUEUES));
    replace(find(queue->context, queue->device), queue);
    weft_unlock(WEFT_LOCK_OF(DEVICE_QUEUES));
}

cl_command_queue weft_offer_default_device_queue(cl_command_queue queue)
{
    cl_context context = queue->context;
    weft_lock(WEFT_LOCK_OF(DEVICE_QUEUES));
    cl_command_queue *link = find(context, queue->device);
    if (*link)
        weft_retain(*link);
    else
        replace(link, queue);
    cl_command_queue chosen = *link;
    weft_unlock(WEFT_LOCK_OF(DEVICE_QUEUES));
    if (chosen != queue)
        weft_release(queue);
    return chosen;
}

void weft_device_queue_released(cl_command_queue queue)
{
    weft_lock(WEFT_LOCK_OF(DEVICE_QUEUES));
    cl_command_queue *link = find(queue->context, queue->device);
    if (*link == queue && weft_reference_count(queue) == 0)
        *link = queue->next_default;
    weft_unlock(WEFT_LOCK_OF(DEVICE_QUEUES));
}
