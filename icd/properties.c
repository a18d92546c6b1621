#include "icd/properties.h"

#include <inttypes.h>
#include <string.h>

/* A few values are lists themselves, which end in 0. */
static const cl_properties *next_property(const cl_properties *name)
{
    const cl_properties *value = name + 1;
    if (*name == CL_MEM_DEVICE_HANDLE_LIST_KHR || *name == CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR ||
        *name == CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR)
        while (*value)
            value++;
    return value + 1;
}

cl_int weft_check_properties(cl_context context, const cl_properties *list,
                             const cl_properties *known, cl_int code)
{
    uint32_t seen = 0;
    for (; list && *list; list = next_property(list)) {
        size_t index = 0;
        while (known[index] && known[index] != *list)
            index++;
        if (!known[index] || seen >> index & 1) {
            weft_explain(context, code, "property %#" PRIx64 " is %s", *list,
                         known[index] ? "given twice" : "not supported here");
            return code;
        }
        seen |= 1u << index;
    }
    return CL_SUCCESS;
}

const cl_properties *weft_find_property(const cl_properties *list, cl_properties name)
{
    for (; list && *list; list = next_property(list))
        if (*list == name)
            return list + 1;
    return NULL;
}

cl_properties weft_property(const cl_properties *list, cl_properties name, cl_properties fallback)
{
    const cl_properties *value = weft_find_property(list, name);
    return value ? *value : fallback;
}

size_t weft_count_properties(const cl_properties *list)
{
    const cl_properties *end = list;
    while (*end)
        end = next_property(end);
    return (size_t)(end - list) + 1;
}

size_t weft_copy_properties(cl_properties *copy, const cl_properties *list)
{
    if (!list)
        return 0;
    size_t count = weft_count_properties(list);
    memcpy(copy, list, count * sizeof *list);
    return count;
}
