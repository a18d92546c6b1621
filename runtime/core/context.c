#include "runtime/core/context.h"

#include "runtime/base/running.h"
#include <stdlib.h>

static void call_destructor_callback(weft_any_function *callback, void *context, void *user_data)
{
    ((void(CL_CALLBACK *)(cl_context, void *))callback)(context, user_data);
}

static void destroy_context(void *object)
{
    cl_context context = object;
    weft_allocations_free(&context->allocations);
    free(context->gl_originals.entries);
    weft_handle_pool_free(&context->memory_handles);
    weft_storage_trim();
    weft_destructor_callbacks_run(&context->destructor_callbacks, call_destructor_callback,
                                  context);
    for (cl_uint i = 0; i < context->device_count; i++)
        weft_unref(context->devices[i]);
    weft_object_free(context);
}

cl_context weft_context_new(const cl_device_id *devices, cl_uint device_count)
{
    /* Not sooner, since the command loads the library too, and Windows keeps a mapped file. */
    weft_running_set_up();
    cl_context context = calloc(1, sizeof *context + device_count * sizeof *devices);
    if (!context)
        return NULL;
    weft_object_init(&context->object, WEFT_CONTEXT, destroy_context);
    context->limits = devices[0]->limits;
    for (cl_uint i = 0; i < device_count; i++)
        if (!weft_context_has_device(context, devices[i]))
            context->devices[context->device_count++] = weft_ref(devices[i]);
    return context;
}

bool weft_context_has_device(cl_context context, cl_device_id device)
{
    for (cl_uint i = 0; i < context->device_count; i++)
        if (context->devices[i] == device)
            return true;
    return false;
}
