#include "icd/info.h"

#include <string.h>

cl_int weft_info_reserve(const struct weft_info *out, size_t size)
{
    if (out->value && out->capacity < size)
        return weft_error(out->context, CL_INVALID_VALUE,
                          "param_value_size is %zu, but the answer takes %zu bytes", out->capacity,
                          size);
    if (out->size_ret)
        *out->size_ret = size;
    return CL_SUCCESS;
}

cl_int weft_info_bytes(const struct weft_info *out, const void *bytes, size_t size)
{
    cl_int status = weft_info_reserve(out, size);
    if (status == CL_SUCCESS && out->value && size)
        memcpy(out->value, bytes, size);
    return status;
}

cl_int weft_info_string(const struct weft_info *out, const char *text)
{
    return weft_info_bytes(out, text, strlen(text) + 1);
}

cl_int weft_info_bool(const struct weft_info *out, bool value)
{
    return weft_info_uint(out, value ? CL_TRUE : CL_FALSE);
}

cl_int weft_info_int(const struct weft_info *out, cl_int value)
{
    return weft_info_bytes(out, &value, sizeof value);
}

cl_int weft_info_uint(const struct weft_info *out, cl_uint value)
{
    return weft_info_bytes(out, &value, sizeof value);
}

cl_int weft_info_ulong(const struct weft_info *out, cl_ulong value)
{
    return weft_info_bytes(out, &value, sizeof value);
}

cl_int weft_info_size(const struct weft_info *out, size_t value)
{
    return weft_info_bytes(out, &value, sizeof value);
}

cl_int weft_info_handle(const struct weft_info *out, const void *handle)
{
    return weft_info_bytes(out, (const void *)&handle, sizeof handle);
}

cl_int weft_info_unknown(const struct weft_info *out, cl_uint name)
{
    return weft_error(out->context, CL_INVALID_VALUE,
                      "param_name %#x is not a query that this object answers", name);
}
