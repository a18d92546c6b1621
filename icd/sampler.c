#include "runtime/core/sampler.h"
#include "icd/properties.h"

#include "icd/api.h"
#include "icd/check.h"
#include "icd/info.h"

#include <float.h>
#include <inttypes.h>
#include <string.h>

static cl_int check_context(cl_context context)
{
    cl_int status = weft_check_handle(context, WEFT_CONTEXT);
    if (status == CL_SUCCESS && !weft_has_feature(WEFT___opencl_c_images))
        return weft_error(context, CL_INVALID_OPERATION, "the device has no images");
    return status;
}

static cl_int check_filter(cl_context context, cl_ulong filter)
{
    if (filter != CL_FILTER_NEAREST && filter != CL_FILTER_LINEAR)
        return weft_error(context, CL_INVALID_VALUE, "%#" PRIx64 " is no filter mode", filter);
    return CL_SUCCESS;
}

static cl_int check_modes(cl_context context, cl_ulong normalized, cl_ulong addressing)
{
    if (normalized > CL_TRUE)
        return weft_error(context, CL_INVALID_VALUE,
                          "normalized_coords must be CL_TRUE or CL_FALSE");
    if (addressing < CL_ADDRESS_NONE || addressing > CL_ADDRESS_MIRRORED_REPEAT)
        return weft_error(context, CL_INVALID_VALUE, "%#" PRIx64 " is no addressing mode",
                          addressing);
    return CL_SUCCESS;
}

/* A cl_float lies in the first bytes of its entry. */
static float float_property(const cl_properties *list, cl_properties name, float fallback)
{
    cl_properties bits = 0;
    memcpy(&bits, &fallback, sizeof fallback);
    bits = weft_property(list, name, bits);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static cl_sampler create(cl_context context, const cl_sampler_properties *list, cl_int *errcode_ret)
{
    /* Without mipmaps, the list ends after three. */
    const cl_properties known[] = {
        CL_SAMPLER_NORMALIZED_COORDS,
        CL_SAMPLER_ADDRESSING_MODE,
        CL_SAMPLER_FILTER_MODE,
        weft_has_feature(WEFT_cl_khr_mipmap_image) ? CL_SAMPLER_MIP_FILTER_MODE_KHR : 0,
        CL_SAMPLER_LOD_MIN_KHR,
        CL_SAMPLER_LOD_MAX_KHR,
        0};
    cl_int status = check_context(context);
    if (status != CL_SUCCESS ||
        (status = weft_check_properties(context, list, known, CL_INVALID_VALUE)))
        return weft_created(NULL, status, errcode_ret);
    cl_ulong normalized = weft_property(list, CL_SAMPLER_NORMALIZED_COORDS, CL_TRUE);
    cl_ulong addressing = weft_property(list, CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_CLAMP);
    cl_ulong filter = weft_property(list, CL_SAMPLER_FILTER_MODE, CL_FILTER_NEAREST);
    cl_ulong mip_filter = weft_property(list, CL_SAMPLER_MIP_FILTER_MODE_KHR, CL_FILTER_NEAREST);
    if ((status = check_modes(context, normalized, addressing)) ||
        (status = check_filter(context, filter)) || (status = check_filter(context, mip_filter)))
        return weft_created(NULL, status, errcode_ret);
    struct weft_mipmap_modes mipmaps = {(cl_filter_mode)mip_filter,
                                        float_property(list, CL_SAMPLER_LOD_MIN_KHR, 0),
                                        float_property(list, CL_SAMPLER_LOD_MAX_KHR, FLT_MAX)};
    cl_sampler sampler = weft_sampler_new(context, normalized, (cl_addressing_mode)addressing,
                                          (cl_filter_mode)filter, mipmaps);
    return weft_created(sampler, sampler ? CL_SUCCESS : weft_out_of_memory(context), errcode_ret);
}

static cl_sampler create_sampler(cl_context context, cl_bool normalized,
                                 cl_addressing_mode addressing, cl_filter_mode filter,
                                 cl_int *errcode_ret)
{
    const cl_sampler_properties list[] = {CL_SAMPLER_NORMALIZED_COORDS,
                                          normalized,
                                          CL_SAMPLER_ADDRESSING_MODE,
                                          addressing,
                                          CL_SAMPLER_FILTER_MODE,
                                          filter,
                                          0};
    return create(context, list, errcode_ret);
}

static cl_sampler create_sampler_with_properties(cl_context context,
                                                 const cl_sampler_properties *list,
                                                 cl_int *errcode_ret)
{
    cl_sampler sampler = create(context, list, errcode_ret);
    if (sampler)
        sampler->property_count = weft_copy_properties(sampler->properties, list);
    return sampler;
}

static cl_int retain_sampler(cl_sampler sampler)
{
    return weft_retain_checked(sampler, WEFT_SAMPLER);
}

static cl_int release_sampler(cl_sampler sampler)
{
    return weft_release_checked(sampler, WEFT_SAMPLER);
}

static cl_int get_sampler_info(cl_sampler sampler, cl_sampler_info name, size_t capacity,
                               void *value, size_t *size_ret)
{
    cl_int status = weft_check_handle(sampler, WEFT_SAMPLER);
    if (status != CL_SUCCESS)
        return status;
    const struct weft_info *out = &(struct weft_info){sampler->context, capacity, value, size_ret};
    switch (name) {
    case CL_SAMPLER_REFERENCE_COUNT: return weft_info_uint(out, weft_reference_count(sampler));
    case CL_SAMPLER_CONTEXT: return weft_info_handle(out, sampler->context);
    case CL_SAMPLER_NORMALIZED_COORDS: return weft_info_bool(out, sampler->normalized);
    case CL_SAMPLER_ADDRESSING_MODE: return weft_info_uint(out, sampler->addressing);
    case CL_SAMPLER_FILTER_MODE: return weft_info_uint(out, sampler->filter);
    case CL_SAMPLER_MIP_FILTER_MODE_KHR: return weft_info_uint(out, sampler->mipmaps.filter);
    case CL_SAMPLER_LOD_MIN_KHR: return weft_info_array(out, &sampler->mipmaps.lod_min, 1);
    case CL_SAMPLER_LOD_MAX_KHR: return weft_info_array(out, &sampler->mipmaps.lod_max, 1);
    case CL_SAMPLER_PROPERTIES:
        return weft_info_array(out, sampler->properties, sampler->property_count);
    default: return weft_info_unknown(out, name);
    }
}

void weft_add_sampler_api(cl_icd_dispatch *table)
{
    table->clCreateSampler = create_sampler;
    table->clCreateSamplerWithProperties = create_sampler_with_properties;
    table->clRetainSampler = retain_sampler;
    table->clReleaseSampler = release_sampler;
    table->clGetSamplerInfo = get_sampler_info;
}
