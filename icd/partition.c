/* Sub-devices, as the core and cl_ext_device_fission make them. */
#include "icd/api.h"
#include "icd/check.h"

#include <inttypes.h>

struct partition {
    cl_uint count;
    size_t length; /* of the list of properties */
};

static cl_int check_equal_parts(cl_device_id device, cl_device_partition_property units,
                                struct partition *partition)
{
    if (units <= 0)
        return weft_error(NULL, CL_INVALID_VALUE, "a sub-device needs at least one compute unit");
    if (units > device->compute_units)
        return weft_error(NULL, CL_INVALID_DEVICE_PARTITION_COUNT,
                          "sub-devices of %" PRIdPTR " compute units are asked of a device with %u",
                          units, device->compute_units);
    if (units == device->compute_units)
        return weft_error(NULL, CL_DEVICE_PARTITION_FAILED,
                          "a part with all %u compute units is no partition",
                          device->compute_units);
    *partition = (struct partition){device->compute_units / (cl_uint)units, 3};
    return CL_SUCCESS;
}

static cl_int check_counted_parts(cl_device_id device, const cl_device_partition_property *units,
                                  struct partition *partition)
{
    cl_uint count = 0;
    for (cl_uint left = device->compute_units; units[count]; left -= (cl_uint)units[count++])
        if (units[count] < 0 || units[count] > left)
            return weft_error(NULL, CL_INVALID_DEVICE_PARTITION_COUNT,
                              "sub-device %u asks for %" PRIdPTR " compute units, and %u are left",
                              count, units[count], left);
    if (count == 0)
        return weft_error(NULL, CL_INVALID_DEVICE_PARTITION_COUNT, "the list of counts is empty");
    *partition = (struct partition){count, (size_t)count + 3};
    return CL_SUCCESS;
}

/* cl_ext_device_fission has other numbers for the same things. */
struct dialect {
    cl_device_partition_property equally, by_counts;
};

static cl_int check_partition(const struct dialect *dialect, cl_device_id device,
                              const cl_device_partition_property *properties,
                              struct partition *partition)
{
    if (weft_lacks(WEFT_LACKS_PARTITIONS))
        return weft_error(NULL, CL_INVALID_VALUE, "the device cannot be partitioned");
    if (device->compute_units == 1)
        return weft_error(NULL, CL_INVALID_VALUE, "a device of one compute unit has no partitions");
    if (properties && properties[0] == dialect->equally)
        return check_equal_parts(device, properties[1], partition);
    if (properties && properties[0] == dialect->by_counts)
        return check_counted_parts(device, properties + 1, partition);
    return weft_error(NULL, CL_INVALID_VALUE,
                      "properties must start with CL_DEVICE_PARTITION_EQUALLY or "
                      "CL_DEVICE_PARTITION_BY_COUNTS");
}

static cl_int divide(const struct dialect *dialect, cl_device_id device,
                     const cl_device_partition_property *properties, cl_uint capacity,
                     cl_device_id *parts, cl_uint *count)
{
    struct partition partition;
    cl_int status = weft_check_handle(device, WEFT_DEVICE);
    if (status != CL_SUCCESS || (status = check_partition(dialect, device, properties, &partition)))
        return status;
    if (parts && capacity < partition.count)
        return weft_error(NULL, CL_INVALID_VALUE, "num_devices is %u, but there are %u sub-devices",
                          capacity, partition.count);

    for (cl_uint i = 0; parts && i < partition.count; i++) {
        cl_uint units = (cl_uint)properties[properties[0] == dialect->equally ? 1 : 1 + i];
        parts[i] = weft_device_partition(device, units, properties, partition.length);
        if (!parts[i]) {
            while (i > 0)
                weft_release(parts[--i]);
            return weft_out_of_memory(NULL);
        }
    }
    if (count)
        *count = partition.count;
    return CL_SUCCESS;
}

static cl_int create_sub_devices(cl_device_id device,
                                 const cl_device_partition_property *properties, cl_uint capacity,
                                 cl_device_id *parts, cl_uint *count)
{
    static const struct dialect core = {CL_DEVICE_PARTITION_EQUALLY, CL_DEVICE_PARTITION_BY_COUNTS};
    return divide(&core, device, properties, capacity, parts, count);
}

static cl_int create_sub_devices_ext(cl_device_id device,
                                     const cl_device_partition_property_ext *properties,
                                     cl_uint capacity, cl_device_id *parts, cl_uint *count)
{
    static const struct dialect ext = {CL_DEVICE_PARTITION_EQUALLY_EXT,
                                       CL_DEVICE_PARTITION_BY_COUNTS_EXT};
    cl_int status = divide(&ext, device, (const cl_device_partition_property *)properties, capacity,
                           parts, count);
    return status == CL_DEVICE_PARTITION_FAILED          ? CL_DEVICE_PARTITION_FAILED_EXT
           : status == CL_INVALID_DEVICE_PARTITION_COUNT ? CL_INVALID_PARTITION_COUNT_EXT
                                                         : status;
}

static cl_int retain_device(cl_device_id device)
{
    return device == weft_root_device() ? CL_SUCCESS : weft_retain_checked(device, WEFT_DEVICE);
}

static cl_int release_device(cl_device_id device)
{
    return device == weft_root_device() ? CL_SUCCESS : weft_release_checked(device, WEFT_DEVICE);
}

void weft_add_partition_api(cl_icd_dispatch *table)
{
    table->clCreateSubDevices = create_sub_devices;
    table->clCreateSubDevicesEXT = create_sub_devices_ext;
    table->clRetainDevice = table->clRetainDeviceEXT = retain_device;
    table->clReleaseDevice = table->clReleaseDeviceEXT = release_device;
    WEFT_ADD_EXTENSION(cl_ext_device_fission, clCreateSubDevicesEXT, create_sub_devices_ext);
    WEFT_ADD_EXTENSION(cl_ext_device_fission, clRetainDeviceEXT, retain_device);
    WEFT_ADD_EXTENSION(cl_ext_device_fission, clReleaseDeviceEXT, release_device);
}
