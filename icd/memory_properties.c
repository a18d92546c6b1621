#include "icd/memory_properties.h"

#include "icd/memory.h"
#include "icd/properties.h"

#include <stdlib.h>

cl_int weft_check_memory_properties(cl_context context, const cl_mem_properties *properties,
                                    cl_mem_object_type type)
{
    const cl_properties known[] = {
        CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR, CL_MEM_DEVICE_HANDLE_LIST_KHR,
        type == CL_MEM_OBJECT_BUFFER ? CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT : 0, 0};
    cl_int status = weft_check_properties(context, properties, known, CL_INVALID_PROPERTY);
    if (status != CL_SUCCESS)
        return status;
    const cl_properties *devices = weft_find_property(properties, CL_MEM_DEVICE_HANDLE_LIST_KHR);
    if (weft_names_external_memory(properties) &&
        (status = weft_check_extension(context, WEFT_cl_khr_external_memory_opaque_fd,
                                       CL_INVALID_PROPERTY)))
        return status;
    if (devices && !weft_names_external_memory(properties))
        return weft_error(context, CL_INVALID_PROPERTY,
                          "CL_MEM_DEVICE_HANDLE_LIST_KHR needs a handle of external memory");
    for (size_t i = 0; devices && devices[i]; i++)
        if (!weft_context_has_device(context, (cl_device_id)devices[i]))
            return weft_error(context, CL_INVALID_DEVICE,
                              "entry %zu of CL_MEM_DEVICE_HANDLE_LIST_KHR is not in the context",
                              i);
    return CL_SUCCESS;
}

cl_mem weft_finish_memory(cl_mem memory, const cl_mem_properties *properties,
                          struct weft_external_memory *external)
{
    if (external)
        memory = weft_share(memory, &external->shared);
    if (!memory || !properties)
        return memory;
    memory->properties = malloc(weft_count_properties(properties) * sizeof *properties);
    if (!memory->properties) {
        weft_release(memory);
        return NULL;
    }
    memory->property_count = weft_copy_properties(memory->properties, properties);
    /* Only a successful import takes the file from the application. */
    if (external)
        weft_file_close(weft_external_file(properties));
    return memory;
}
