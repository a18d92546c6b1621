#include "icd/context.h"

#include "icd/api.h"
#include "icd/check.h"
#include "icd/info.h"
#include "icd/properties.h"
#include "runtime/interop/gl.h"

#include <inttypes.h>

#define GL_DISPLAYS CL_EGL_DISPLAY_KHR, CL_GLX_DISPLAY_KHR, CL_WGL_HDC_KHR, CL_CGL_SHAREGROUP_KHR

/* `unknown` is the code for a wrong name, which depends on the entry point. */
static cl_int check_names(const cl_properties *properties, cl_int unknown)
{
    cl_properties known[WEFT_MAX_CONTEXT_PROPERTIES / 2 + 1] = {CL_CONTEXT_PLATFORM,
                                                                CL_CONTEXT_INTEROP_USER_SYNC};
    static const cl_properties for_gl[] = {CL_GL_CONTEXT_KHR, GL_DISPLAYS};
    size_t count = 2;
    if (weft_has_feature(WEFT_cl_khr_initialize_memory))
        known[count++] = CL_CONTEXT_MEMORY_INITIALIZE_KHR;
    for (size_t i = 0; weft_has_feature(WEFT_cl_khr_gl_sharing) && i < WEFT_COUNT(for_gl); i++)
        known[count++] = for_gl[i];
    return weft_check_properties(NULL, properties, known, unknown);
}

/* Does nothing if the properties name no OpenGL context and no display. */
static cl_int attach_gl(cl_context context, const cl_properties *properties)
{
    static const cl_properties displays[] = {GL_DISPLAYS};
    void *share = (void *)weft_property(properties, CL_GL_CONTEXT_KHR, 0);
    void *egl = (void *)weft_property(properties, CL_EGL_DISPLAY_KHR, 0);
    void *glx = (void *)weft_property(properties, CL_GLX_DISPLAY_KHR, 0);
    int display_count = 0;
    for (size_t i = 0; i < WEFT_COUNT(displays); i++)
        display_count += weft_property(properties, displays[i], 0) != 0;
    if (!share && !display_count)
        return CL_SUCCESS;
    if (display_count > (egl || glx))
        return weft_error(context, CL_INVALID_OPERATION,
                          "the properties may name one display, of EGL or of GLX, and no other");
    if (!share || !display_count)
        return weft_error(
            context, CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR,
            "%s is missing or null; was the OpenGL context current when it was fetched?",
            share ? "CL_EGL_DISPLAY_KHR or CL_GLX_DISPLAY_KHR" : "CL_GL_CONTEXT_KHR");
    if (weft_find_property(properties, CL_CONTEXT_INTEROP_USER_SYNC))
        return weft_error(context, CL_INVALID_PROPERTY,
                          "CL_CONTEXT_INTEROP_USER_SYNC cannot be given with an OpenGL context");
    return weft_gl_attach(context, egl ? &weft_egl : &weft_glx, egl ? egl : glx, share);
}

static cl_int check_context(const cl_properties *properties, weft_error_callback callback,
                            const void *user_data)
{
    cl_int status = check_names(properties, CL_INVALID_PROPERTY);
    if (status != CL_SUCCESS)
        return status;
    cl_properties platform =
        weft_property(properties, CL_CONTEXT_PLATFORM, (uintptr_t)weft_platform());
    if (platform != (uintptr_t)weft_platform())
        return weft_error(NULL, CL_INVALID_PLATFORM,
                          "CL_CONTEXT_PLATFORM %#" PRIx64 " is not this platform", platform);
    if (weft_property(properties, CL_CONTEXT_INTEROP_USER_SYNC, CL_FALSE) > CL_TRUE)
        return weft_error(NULL, CL_INVALID_PROPERTY,
                          "CL_CONTEXT_INTEROP_USER_SYNC must be CL_TRUE or CL_FALSE");
    if (weft_property(properties, CL_CONTEXT_MEMORY_INITIALIZE_KHR, 0) &
        ~(cl_properties)(CL_CONTEXT_MEMORY_INITIALIZE_LOCAL_KHR |
                         CL_CONTEXT_MEMORY_INITIALIZE_PRIVATE_KHR))
        return weft_error(
            NULL, CL_INVALID_PROPERTY,
            "CL_CONTEXT_MEMORY_INITIALIZE_KHR has a bit for neither local nor private memory");
    if (user_data && !callback)
        return weft_error(NULL, CL_INVALID_VALUE, "user_data is given without pfn_notify");
    return CL_SUCCESS;
}

static cl_int check_devices(cl_uint count, const cl_device_id *devices)
{
    if (!count || !devices)
        return weft_error(NULL, CL_INVALID_VALUE, "a context needs at least one device");
    cl_int status = CL_SUCCESS;
    for (cl_uint i = 0; i < count && status == CL_SUCCESS; i++)
        status = weft_check_handle(devices[i], WEFT_DEVICE);
    return status;
}

static cl_context create_context(const cl_context_properties *list, cl_uint device_count,
                                 const cl_device_id *devices, weft_error_callback callback,
                                 void *user_data, cl_int *errcode_ret)
{
    const cl_properties *properties = (const cl_properties *)list;
    cl_int status = check_context(properties, callback, user_data);
    if (status != CL_SUCCESS || (status = check_devices(device_count, devices)))
        return weft_created(NULL, status, errcode_ret);
    cl_context context = weft_context_new(devices, device_count);
    if (!context)
        return weft_created(NULL, weft_out_of_memory(NULL), errcode_ret);
    context->on_error = callback;
    context->on_error_data = user_data;
    /* Private variables always start as zero. */
    context->clears_local_memory = weft_property(properties, CL_CONTEXT_MEMORY_INITIALIZE_KHR, 0) &
                                   CL_CONTEXT_MEMORY_INITIALIZE_LOCAL_KHR;
    context->property_count =
        weft_copy_properties((cl_properties *)context->properties, properties);
    if ((status = attach_gl(context, properties))) {
        weft_release(context);
        context = NULL;
    }
    return weft_created(context, status, errcode_ret);
}

cl_int weft_check_gl_properties(const cl_context_properties *properties)
{
    cl_device_id device = weft_root_device();
    cl_int status = check_names((const cl_properties *)properties, CL_INVALID_VALUE);
    cl_context context =
        status ? NULL : create_context(properties, 1, &device, NULL, NULL, &status);
    if (!context)
        return status;
    if (!context->gl)
        status = weft_error(NULL, CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR,
                            "the properties name no OpenGL context");
    weft_release(context);
    return status;
}

static cl_context create_context_from_type(const cl_context_properties *list, cl_device_type types,
                                           weft_error_callback callback, void *user_data,
                                           cl_int *errcode_ret)
{
    cl_int status = check_context((const cl_properties *)list, callback, user_data);
    if (status != CL_SUCCESS || (status = weft_check_device_type(types)))
        return weft_created(NULL, status, errcode_ret);
    cl_device_id device = weft_root_device();
    return create_context(list, 1, &device, callback, user_data, errcode_ret);
}

static cl_int retain_context(cl_context context)
{
    return weft_retain_checked(context, WEFT_CONTEXT);
}

static cl_int release_context(cl_context context)
{
    return weft_release_checked(context, WEFT_CONTEXT);
}

static cl_int get_context_info(cl_context context, cl_context_info name, size_t capacity,
                               void *value, size_t *size_ret)
{
    cl_int status = weft_check_handle(context, WEFT_CONTEXT);
    if (status != CL_SUCCESS)
        return status;
    const struct weft_info *out = &(struct weft_info){context, capacity, value, size_ret};
    switch (name) {
    case CL_CONTEXT_REFERENCE_COUNT: return weft_info_uint(out, weft_reference_count(context));
    case CL_CONTEXT_NUM_DEVICES: return weft_info_uint(out, context->device_count);
    case CL_CONTEXT_DEVICES: return weft_info_array(out, context->devices, context->device_count);
    case CL_CONTEXT_PROPERTIES:
        return weft_info_array(out, context->properties, context->property_count);
    default: return weft_info_unknown(out, name);
    }
}

static cl_int set_destructor_callback(cl_context context,
                                      void(CL_CALLBACK *callback)(cl_context, void *),
                                      void *user_data)
{
    cl_int status = weft_check_handle(context, WEFT_CONTEXT);
    if (status != CL_SUCCESS)
        return status;
    if (!callback)
        return weft_error(context, CL_INVALID_VALUE, "pfn_notify is null");
    if (!weft_destructor_callbacks_add(&context->destructor_callbacks,
                                       (weft_any_function *)callback, user_data))
        return weft_out_of_memory(context);
    return CL_SUCCESS;
}

void weft_add_context_api(cl_icd_dispatch *table)
{
    table->clCreateContext = create_context;
    table->clCreateContextFromType = create_context_from_type;
    table->clRetainContext = retain_context;
    table->clReleaseContext = release_context;
    table->clGetContextInfo = get_context_info;
    table->clSetContextDestructorCallback = set_destructor_callback;
}
