#include "tests/builtins/pictures.h"

#include <math.h>
#include <string.h>

static const char *layout_of(cl_channel_order order)
{
    switch (order) {
    case CL_R:
    case CL_DEPTH: return "R";
    case CL_A: return "A";
    case CL_RG: return "RG";
    case CL_RA: return "RA";
    case CL_RGBA:
    case CL_sRGBA: return "RGBA";
    case CL_BGRA:
    case CL_sBGRA: return "BGRA";
    case CL_ARGB: return "ARGB";
    case CL_ABGR: return "ABGR";
    case CL_INTENSITY: return "I";
    case CL_LUMINANCE: return "L";
    default: FAIL("no rule for the channel order %#x", order);
    }
}

static int channel_of(cl_channel_type type)
{
    switch (type) {
    case CL_SNORM_INT8:
    case CL_SIGNED_INT8: return CHAR;
    case CL_UNORM_INT8:
    case CL_UNSIGNED_INT8: return UCHAR;
    case CL_SNORM_INT16:
    case CL_SIGNED_INT16: return SHORT;
    case CL_UNORM_INT16:
    case CL_UNSIGNED_INT16: return USHORT;
    case CL_SIGNED_INT32: return INT;
    case CL_UNSIGNED_INT32: return UINT;
    case CL_HALF_FLOAT: return HALF;
    case CL_FLOAT: return FLOAT;
    default: FAIL("no rule for the channel type %#x", type);
    }
}

struct picture picture_random(cl_image_format format, cl_mem_object_type type, int x, int y, int z)
{
    struct picture picture = {.format = format,
                              .type = type,
                              .size = {x, y, z},
                              .channel = &scalars[channel_of(format.image_channel_data_type)],
                              .is_normalised = format.image_channel_data_type <= CL_UNORM_INT16,
                              .layout = layout_of(format.image_channel_order)};
    picture.pixel_size = strlen(picture.layout) * picture.channel->size;
    picture.byte_count = picture.pixel_size * x * y * z;
    size_t count = picture.byte_count / picture.channel->size;
    picture.pixels = scalar_samples(picture.channel, count, SPECIALS, 1);
    uint64_t state = count;
    for (size_t i = 0; i < count && picture.channel->is_floating; i++)
        scalar_set(picture.channel, picture.pixels, i,
                   (int)(test_random(&state) % 2001 - 1000) / 999.0);
    return picture;
}

cl_mem picture_upload(const struct picture *picture, cl_mem_flags flags)
{
    const int *size = picture->size;
    cl_image_desc description = {.image_type = picture->type,
                                 .image_width = size[0],
                                 .image_height = size[1],
                                 .image_depth = size[2],
                                 .image_array_size =
                                     (size_t)size[picture_axes(picture) == 1 ? 1 : 2]};
    bool has_buffer = picture->type == CL_MEM_OBJECT_IMAGE1D_BUFFER;
    if (has_buffer)
        description.buffer = test_buffer(picture->byte_count, picture->pixels);
    cl_int status = CL_SUCCESS;
    cl_mem image =
        clCreateImage(test_context(), has_buffer ? flags : flags | CL_MEM_COPY_HOST_PTR,
                      &picture->format, &description, has_buffer ? NULL : picture->pixels, &status);
    EXPECT_CL(status);
    return image;
}

void picture_download(struct picture *picture, cl_mem image)
{
    const size_t origin[3] = {0}, region[] = {picture->size[0], picture->size[1], picture->size[2]};
    picture->pixels = test_allocate(picture->byte_count);
    EXPECT_CL(clEnqueueReadImage(test_queue(), image, CL_TRUE, origin, region, 0, 0,
                                 picture->pixels, 0, NULL, NULL));
}

int picture_axes(const struct picture *picture)
{
    switch (picture->type) {
    case CL_MEM_OBJECT_IMAGE3D: return 3;
    case CL_MEM_OBJECT_IMAGE2D:
    case CL_MEM_OBJECT_IMAGE2D_ARRAY: return 2;
    default: return 1;
    }
}

bool picture_is_srgb(const struct picture *picture)
{
    return picture->format.image_channel_order == CL_sRGBA ||
           picture->format.image_channel_order == CL_sBGRA;
}

const char *picture_suffix(const struct picture *picture)
{
    if (picture->is_normalised || picture->channel->is_floating)
        return "f";
    return picture->channel->lowest < 0 ? "i" : "ui";
}

static double channel_value(const struct picture *picture, size_t index, char name)
{
    double value = (double)scalar_get(picture->channel, picture->pixels, index);
    if (picture->is_normalised)
        value = fmax(value / (double)picture->channel->highest, -1);
    if (picture_is_srgb(picture) && name != 'A')
        value = value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
    return value;
}

struct colour picture_pixel(const struct picture *picture, const int at[3])
{
    size_t index = 0, count = strlen(picture->layout);
    bool is_inside = true;
    for (int axis = 2; axis >= 0; axis--) {
        is_inside &= at[axis] >= 0 && at[axis] < picture->size[axis];
        index = index * picture->size[axis] + at[axis];
    }
    struct colour colour = {{0, 0, 0, 1}};
    for (size_t c = 0; c < count; c++) {
        char name = picture->layout[c];
        double value = is_inside ? channel_value(picture, index * count + c, name) : 0;
        for (int i = 0; i < 4; i++)
            if (name == "RGBA"[i] || name == 'I' || (name == 'L' && i < 3))
                colour.at[i] = value;
    }
    return colour;
}

/* The two pixels on one axis, and the weight of the second. */
struct pair {
    int index[2];
    double weight;
};

static struct pair address(struct sampling sampling, double s, int size)
{
    if (sampling.addressing == CL_ADDRESS_REPEAT)
        s -= floor(s);
    if (sampling.addressing == CL_ADDRESS_MIRRORED_REPEAT)
        s = fabs(s - 2 * rint(s / 2));
    bool is_linear = sampling.filter == CL_FILTER_LINEAR;
    double u = (sampling.is_normalised ? s * size : s) - (is_linear ? 0.5 : 0);
    struct pair pair = {.weight = is_linear ? u - floor(u) : 0};
    for (int i = 0; i < 2; i++) {
        double index = floor(u) + i;
        if (sampling.addressing == CL_ADDRESS_REPEAT)
            index = fmod(index + size, size);
        else if (sampling.addressing == CL_ADDRESS_CLAMP)
            index = fmin(fmax(index, -1), size);
        else
            index = fmin(fmax(index, 0), size - 1);
        pair.index[i] = (int)index;
    }
    return pair;
}

struct colour picture_sample(const struct picture *picture, struct sampling sampling,
                             const float at[3])
{
    struct pair pairs[3];
    for (int axis = 0; axis < 3; axis++) {
        int layer = (int)fmin(fmax(rintf(at[axis]), 0), picture->size[axis] - 1);
        pairs[axis] = axis < picture_axes(picture)
                          ? address(sampling, at[axis], picture->size[axis])
                          : (struct pair){{layer, layer}, 0};
    }
    struct colour sum = {{0}};
    for (int corner = 0; corner < 8; corner++) {
        int position[3];
        double weight = 1;
        for (int axis = 0; axis < 3; axis++) {
            int side = corner >> axis & 1;
            position[axis] = pairs[axis].index[side];
            weight *= side ? pairs[axis].weight : 1 - pairs[axis].weight;
        }
        struct colour colour = picture_pixel(picture, position);
        for (int i = 0; i < 4; i++)
            sum.at[i] += weight * colour.at[i];
    }
    return sum;
}
