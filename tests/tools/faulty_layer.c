/* A layer for the ICD loader, with the fault that the variable FAULT names. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static bool has_fault(const char *name)
{
    return getenv("FAULT") && !strcmp(getenv("FAULT"), name);
}

static cl_int refuse_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    (void)kernel, (void)index, (void)size, (void)value;
    return CL_INVALID_ARG_VALUE;
}

cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                      size_t *param_value_size_ret)
{
    if (has_fault("layer-crash"))
        abort();
    cl_layer_api_version version = CL_LAYER_API_VERSION_100 + has_fault("layer-version");
    if (param_name != CL_LAYER_API_VERSION || param_value_size < sizeof version)
        return CL_INVALID_VALUE;
    memcpy(param_value, &version, sizeof version);
    if (param_value_size_ret)
        *param_value_size_ret = sizeof version;
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                   cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret)
{
    (void)num_entries, (void)target_dispatch;
    static cl_icd_dispatch table;
    table.clSetKernelArg = has_fault("layer-refuses") ? refuse_argument : NULL;
    *num_entries_ret = sizeof table / sizeof(void *);
    *layer_dispatch_ret = &table;
    return CL_SUCCESS;
}
