/* Finding the device, and its timers. */
#include "icd/api.h"
#include "icd/check.h"
#include "runtime/base/settings.h"
#include "runtime/core/stand_in.h"

#include <inttypes.h>

cl_int weft_check_device_type(cl_device_type types)
{
    const cl_device_type known = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU |
                                 CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
    if (weft_stand_in_fault())
        return weft_error(NULL, CL_DEVICE_NOT_FOUND, "WEFT_AS cannot use %.200s: %s",
                          weft_setting(WEFT_SETTING_AS), weft_stand_in_fault());
    /* Bindings that hold CL_DEVICE_TYPE_ALL in an int extend its sign. */
    if ((cl_uint)types == CL_DEVICE_TYPE_ALL)
        return CL_SUCCESS;
    if (!types || types & ~known)
        return weft_error(NULL, CL_INVALID_DEVICE_TYPE,
                          "device_type %#" PRIx64 " is no combination of CL_DEVICE_TYPE_ bits",
                          types);
    if (!(types & (CL_DEVICE_TYPE_DEFAULT | weft_limits()->type)))
        return weft_error(NULL, CL_DEVICE_NOT_FOUND,
                          "device_type is %#" PRIx64 ", but the only device has type %#" PRIx64,
                          types, weft_limits()->type);
    return CL_SUCCESS;
}

static cl_int get_device_ids(cl_platform_id platform, cl_device_type types, cl_uint capacity,
                             cl_device_id *devices, cl_uint *count)
{
    cl_int status = weft_check_platform(platform);
    if (status != CL_SUCCESS)
        return status;
    if (devices ? capacity == 0 : !count)
        return weft_error(NULL, CL_INVALID_VALUE, "there is nowhere to store a device or a count");
    status = weft_check_device_type(types);
    if (count)
        *count = status == CL_SUCCESS;
    if (devices && status == CL_SUCCESS)
        *devices = weft_root_device();
    return status;
}

static cl_int get_device_and_host_timer(cl_device_id device, cl_ulong *device_time,
                                        cl_ulong *host_time)
{
    cl_int status = weft_check_handle(device, WEFT_DEVICE);
    if (status != CL_SUCCESS)
        return status;
    if (!device_time || !host_time)
        return weft_error(NULL, CL_INVALID_VALUE, "the place for a timestamp is null");
    *device_time = *host_time = weft_now_ns();
    return CL_SUCCESS;
}

static cl_int get_host_timer(cl_device_id device, cl_ulong *host_time)
{
    return get_device_and_host_timer(device, host_time, host_time);
}

void weft_add_device_api(cl_icd_dispatch *table)
{
    table->clGetDeviceIDs = get_device_ids;
    table->clGetDeviceAndHostTimer = get_device_and_host_timer;
    table->clGetHostTimer = get_host_timer;
}
