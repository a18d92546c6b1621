/* Binary semaphores. A wait is a command that depends on one more event for each semaphore, so it
 * holds up no thread that runs commands. */
#ifndef WEFT_RUNTIME_INTEROP_SEMAPHORE_H
#define WEFT_RUNTIME_INTEROP_SEMAPHORE_H

#include "runtime/base/list.h"
#include "runtime/os/files.h"
#include "runtime/queue/command.h"

/* A type, a device, a handle or its type, and the zeros that close them. */
#define WEFT_MAX_SEMAPHORE_PROPERTIES 9

struct _cl_semaphore_khr {
    struct weft_object object;
    cl_context context;
    cl_device_id device; /* one of the context's */
    /* Holds the state if it was imported or can be exported; otherwise WEFT_NO_FILE. */
    weft_file counter;

    /* Signals and waits pair up in the order that they are enqueued. These are the ones that have
     * no partner yet, under the lock of semaphores. */
    struct weft_list signals, waits;
    _Atomic int64_t balance; /* signals less waits, of those that have run */

    size_t property_count;
    cl_properties properties[WEFT_MAX_SEMAPHORE_PROPERTIES];
};

/* Takes over `counter`, unless memory runs out and it returns null. */
cl_semaphore_khr weft_semaphore_new(cl_context context, cl_device_id device, weft_file counter);
bool weft_semaphore_is_signalled(cl_semaphore_khr semaphore);

/* Each returns CL_SUCCESS or an explained error. */
cl_int weft_enqueue_signal(const cl_semaphore_khr *semaphores, cl_uint count,
                           const struct weft_enqueue *enqueue);
cl_int weft_enqueue_wait(const cl_semaphore_khr *semaphores, cl_uint count,
                         const struct weft_enqueue *enqueue);

#endif
