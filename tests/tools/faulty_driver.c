/* An OpenCL driver with the fault that the variable FAULT names. With none it has no device. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool has_fault(const char *name)
{
    return getenv("FAULT") && !strcmp(getenv("FAULT"), name);
}

static cl_int get_platform_info(cl_platform_id platform, cl_platform_info name, size_t size,
                                void *value, size_t *size_out)
{
    (void)platform;
    const char *text =
        name == CL_PLATFORM_EXTENSIONS && !has_fault("no-extension") ? "cl_khr_icd" : "Faulty";
    if (value && size > strlen(text))
        memcpy(value, text, strlen(text) + 1);
    if (size_out)
        *size_out = strlen(text) + 1;
    return CL_SUCCESS;
}

static cl_icd_dispatch table;
/* It serves as the platform and as the device. */
static const cl_icd_dispatch *object = &table;

static cl_int get_devices(cl_platform_id platform, cl_device_type type, cl_uint room,
                          cl_device_id *devices, cl_uint *count)
{
    (void)platform, (void)type;
    if (!has_fault("old-cpu") && !has_fault("late-crash"))
        return CL_DEVICE_NOT_FOUND;
    if (room)
        *devices = (cl_device_id)&object;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

static cl_int get_device_info(cl_device_id device, cl_device_info name, size_t size, void *value,
                              size_t *size_out)
{
    (void)name;
    return get_platform_info((cl_platform_id)device, CL_PLATFORM_NAME, size, value, size_out);
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *),
                                 void *data, cl_int *status)
{
    (void)properties, (void)count, (void)devices, (void)notify, (void)data;
    if (has_fault("late-crash"))
        abort();
    *status = CL_DEVICE_NOT_AVAILABLE;
    return NULL;
}

static cl_icd_dispatch table = {.clGetPlatformInfo = get_platform_info,
                                .clGetDeviceIDs = get_devices,
                                .clGetDeviceInfo = get_device_info,
                                .clCreateContext = create_context};

static bool has_dispatch_data;

static cl_int set_dispatch_data(cl_platform_id platform, void *data)
{
    (void)platform;
    has_dispatch_data = data;
    return CL_SUCCESS;
}

static cl_int get_devices_once_set_up(cl_platform_id platform, cl_device_type type, cl_uint room,
                                      cl_device_id *devices, cl_uint *count)
{
    return has_dispatch_data ? get_devices(platform, type, room, devices, count) : CL_INVALID_VALUE;
}

static void *find_for_platform(cl_platform_id platform, const char *name)
{
    (void)platform;
    if (!strcmp(name, "clGetDeviceIDs"))
        return get_devices_once_set_up;
    return strcmp(name, "clGetPlatformInfo") ? NULL : get_platform_info;
}

/* Its table then has nothing but the tags. */
static void become_icd_2(void)
{
    void *tag = (void *)0x4F50454E434C3331;
    table = (cl_icd_dispatch){.clGetPlatformIDs = tag, .clUnloadCompiler = tag};
}

static cl_int get_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    if (has_fault("crash"))
        abort();
    if (has_fault("exit"))
        _exit(0);
    while (has_fault("hang"))
        sleep(1);
    if (has_fault("trap"))
        __builtin_trap();
    if (has_fault("no-platform"))
        return CL_PLATFORM_NOT_FOUND_KHR;
    if (has_fault("icd-2") || has_fault("half-icd-2"))
        become_icd_2();
    if (room)
        *platforms = (cl_platform_id)&object;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

void *clGetExtensionFunctionAddress(const char *name)
{
    if (!strcmp(name, "clGetPlatformInfo"))
        return get_platform_info;
    if (!strcmp(name, "clIcdGetFunctionAddressForPlatformKHR"))
        return find_for_platform;
    if (!strcmp(name, "clIcdSetPlatformDispatchDataKHR") && !has_fault("half-icd-2"))
        return set_dispatch_data;
    return strcmp(name, "clIcdGetPlatformIDsKHR") ? NULL : get_platforms;
}
