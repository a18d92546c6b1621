/* Images, samplers and pipes, as the host sees them. */
#include "tests/api/common.h"

#include <math.h>
#include <string.h>

static const cl_image_format rgba8 = {CL_RGBA, CL_UNORM_INT8};
static const size_t zero[3];

struct shape {
    cl_image_desc desc;
    size_t size[3]; /* as a region counts it */
};

static const struct shape shapes[] = {
    {{CL_MEM_OBJECT_IMAGE1D, .image_width = 9}, {9, 1, 1}},
    {{CL_MEM_OBJECT_IMAGE1D_ARRAY, .image_width = 9, .image_array_size = 5}, {9, 5, 1}},
    {{CL_MEM_OBJECT_IMAGE2D, .image_width = 9, .image_height = 6}, {9, 6, 1}},
    {{CL_MEM_OBJECT_IMAGE2D_ARRAY, .image_width = 9, .image_height = 6, .image_array_size = 4},
     {9, 6, 4}},
    {{CL_MEM_OBJECT_IMAGE3D, .image_width = 9, .image_height = 6, .image_depth = 3}, {9, 6, 3}},
};

enum { MAX_PIXELS = 9 * 6 * 4 };

static size_t pixel_count(const size_t region[3])
{
    return region[0] * region[1] * region[2];
}

/* Where a region's pixel lies in a tightly packed image. */
static size_t locate(const struct shape *shape, const size_t origin[3], const size_t region[3],
                     size_t index)
{
    size_t x = index % region[0], y = index / region[0] % region[1],
           z = index / region[0] / region[1];
    return origin[0] + x + shape->size[0] * (origin[1] + y + shape->size[1] * (origin[2] + z));
}

/* On the application's memory, with gaps between rows and between slices. */
static cl_mem padded_image(const struct shape *shape, const cl_uint *pixels)
{
    cl_image_desc desc = shape->desc;
    desc.image_row_pitch = 11 * sizeof *pixels;
    if (desc.image_depth || desc.image_array_size)
        desc.image_slice_pitch = 8 * desc.image_row_pitch;
    cl_mem image = CREATE(clCreateImage, test_context(), CL_MEM_USE_HOST_PTR, &rgba8, &desc,
                          test_allocate(4096));
    EXPECT_CL(clEnqueueWriteImage(test_queue(), image, CL_TRUE, zero, shape->size, 0, 0, pixels,
                                  NO_EVENTS));
    return image;
}

static void expect_pixels(cl_mem image, const struct shape *shape, const cl_uint *expected)
{
    cl_uint actual[MAX_PIXELS];
    EXPECT_CL(clEnqueueReadImage(test_queue(), image, CL_TRUE, zero, shape->size, 0, 0, actual,
                                 NO_EVENTS));
    EXPECT_ARRAY(actual, expected, pixel_count(shape->size));
}

static void check_copies(const struct shape *from, const struct shape *to, uint64_t *state)
{
    size_t region[3], source_origin[3], origin[3];
    for (int i = 0; i < 3; i++) {
        region[i] =
            1 + test_random(state) % (from->size[i] < to->size[i] ? from->size[i] : to->size[i]);
        source_origin[i] = test_random(state) % (from->size[i] - region[i] + 1);
        origin[i] = test_random(state) % (to->size[i] - region[i] + 1);
    }
    cl_uint pixels[MAX_PIXELS], model[MAX_PIXELS];
    test_fill_random(pixels, sizeof pixels, *state);
    test_fill_random(model, sizeof model, ~*state);
    cl_mem source = padded_image(from, pixels), direct = padded_image(to, model);
    cl_mem indirect =
        CREATE(clCreateImage, test_context(), CL_MEM_COPY_HOST_PTR, &rgba8, &to->desc, model);
    cl_mem buffer = test_buffer(3 + pixel_count(region) * sizeof *pixels, NULL);
    for (size_t i = 0; i < pixel_count(region); i++)
        model[locate(to, origin, region, i)] = pixels[locate(from, source_origin, region, i)];

    EXPECT_CL(
        clEnqueueCopyImage(test_queue(), source, direct, source_origin, origin, region, NO_EVENTS));
    EXPECT_CL(clEnqueueCopyImageToBuffer(test_queue(), source, buffer, source_origin, region, 3,
                                         NO_EVENTS));
    EXPECT_CL(
        clEnqueueCopyBufferToImage(test_queue(), buffer, indirect, 3, origin, region, NO_EVENTS));
    expect_pixels(direct, to, model);
    expect_pixels(indirect, to, model);

    EXPECT_CL(
        clEnqueueFillImage(test_queue(), direct, (float[]){1, 0, 0, 1}, origin, region, NO_EVENTS));
    for (size_t i = 0; i < pixel_count(region); i++)
        model[locate(to, origin, region, i)] = 0xff0000ff;
    expect_pixels(direct, to, model);
}

TEST(regions_are_copied_between_all_types_of_image)
{
    uint64_t state = 1;
    for (size_t round = 0; round < 200; round++) {
        test_note("round %zu", round);
        check_copies(&shapes[round % COUNT_OF(shapes)],
                     &shapes[round / COUNT_OF(shapes) % COUNT_OF(shapes)], &state);
    }
}

TEST(a_map_gives_the_images_own_pitches)
{
    cl_uint pixels[MAX_PIXELS];
    test_fill_random(pixels, sizeof pixels, 1);
    const struct shape *shape = &shapes[1];
    cl_mem image = padded_image(shape, pixels);
    size_t row, slice, origin[3] = {2, 1, 0}, region[3] = {3, 3, 1};
    char *mapped = CREATE(clEnqueueMapImage, test_queue(), image, CL_TRUE, CL_MAP_READ, origin,
                          region, &row, &slice, NO_EVENTS);
    EXPECT_EQ(row, 44);
    EXPECT_EQ(slice, 8 * 44);
    EXPECT_BYTES(mapped + 2 * slice, &pixels[3 * 9 + 2], 3 * sizeof *pixels);
    EXPECT_REFUSAL(CL_INVALID_VALUE, clEnqueueMapImage, test_queue(), image, CL_TRUE, CL_MAP_READ,
                   origin, region, &row, NULL, NO_EVENTS);
    EXPECT_EQ(QUERY(size_t, clGetImageInfo, image, CL_IMAGE_HEIGHT), 0);
    EXPECT_EQ(QUERY(size_t, clGetImageInfo, image, CL_IMAGE_ARRAY_SIZE), 5);
}

static void expect_fill(cl_channel_order order, cl_channel_type type, const void *colour,
                        const void *expected)
{
    test_note("order %#x, type %#x", order, type);
    const size_t one[3] = {1, 1, 1};
    char pixel[16];
    cl_mem image =
        CREATE(clCreateImage2D, test_context(), 0, &(cl_image_format){order, type}, 1, 1, 0, NULL);
    EXPECT_CL(clEnqueueFillImage(test_queue(), image, colour, zero, one, NO_EVENTS));
    EXPECT_CL(clEnqueueReadImage(test_queue(), image, CL_TRUE, zero, one, 0, 0, pixel, NO_EVENTS));
    EXPECT_BYTES(pixel, expected, QUERY(size_t, clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE));
}

TEST(fill_colours_are_converted_and_saturated)
{
    const float colour[] = {0.5f, -2, NAN, 0.25f};
    expect_fill(CL_RGBA, CL_UNORM_INT8, colour, (cl_uchar[]){128, 0, 0, 64});
    expect_fill(CL_BGRA, CL_SNORM_INT8, colour, (cl_char[]){0, -127, 64, 32});
    expect_fill(CL_ARGB, CL_UNORM_INT8, colour, (cl_uchar[]){64, 128, 0, 0});
    expect_fill(CL_sBGRA, CL_UNORM_INT8, colour, (cl_uchar[]){0, 0, 188, 64});
    expect_fill(CL_RG, CL_HALF_FLOAT, colour, (cl_half[]){0x3800, 0xc000});
    expect_fill(CL_A, CL_FLOAT, colour, (float[]){0.25f});
    expect_fill(CL_RA, CL_UNORM_INT16, colour, (cl_ushort[]){32768, 16384});
    expect_fill(CL_RGBA, CL_SIGNED_INT8, (cl_int[]){-129, 128, -5, 5},
                (cl_char[]){-128, 127, -5, 5});
    expect_fill(CL_RG, CL_UNSIGNED_INT16, (cl_uint[]){~0u, 7, 0, 0}, (cl_ushort[]){65535, 7});
    float *depth = test_allocate_guarded(sizeof *depth);
    *depth = 1;
    expect_fill(CL_DEPTH, CL_UNORM_INT16, depth, (cl_ushort[]){65535});
}

TEST(every_listed_format_makes_an_image)
{
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        cl_image_format formats[256];
        cl_uint count;
        EXPECT_CL(clGetSupportedImageFormats(test_context(), CL_MEM_READ_ONLY,
                                             shapes[i].desc.image_type, 256, formats, &count));
        EXPECT_GE(count, 86);
        for (cl_uint k = 0; k < count; k++)
            EXPECT_CL(clReleaseMemObject(
                CREATE(clCreateImage, test_context(), 0, &formats[k], &shapes[i].desc, NULL)));
    }
}

TEST(images_share_the_bytes_of_their_parent)
{
    cl_uint words[12], pixels[4];
    test_fill_random(words, sizeof words, 1);
    cl_image_desc desc = {CL_MEM_OBJECT_IMAGE2D, 2, 2, .image_row_pitch = 24,
                          .buffer = test_buffer(sizeof words, words)};
    desc.buffer = CREATE(clCreateImage, test_context(), 0, &rgba8, &desc, NULL);
    cl_mem view = CREATE(clCreateImage, test_context(), 0,
                         &(cl_image_format){CL_sRGBA, CL_UNORM_INT8}, &desc, NULL);
    EXPECT_CL(clEnqueueReadImage(test_queue(), view, CL_TRUE, zero, (size_t[]){2, 2, 1}, 0, 0,
                                 pixels, NO_EVENTS));
    const cl_uint expected[] = {words[0], words[1], words[6], words[7]};
    EXPECT_ARRAY(pixels, expected, 4);
    EXPECT_REFUSAL(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, clCreateImage, test_context(), 0,
                   &(cl_image_format){CL_R, CL_FLOAT}, &desc, NULL);

    desc = (cl_image_desc){CL_MEM_OBJECT_IMAGE1D_BUFFER, 13,
                           .buffer = test_buffer(sizeof words, words)};
    EXPECT_REFUSAL(CL_INVALID_IMAGE_SIZE, clCreateImage, test_context(), 0, &rgba8, &desc, NULL);
}

TEST(an_image_takes_a_misaligned_buffer_only_if_it_requires_no_alignment)
{
    clGetImageRequirementsInfoEXT_fn ask =
        EXTENSION(clGetImageRequirementsInfoEXT_fn, "clGetImageRequirementsInfoEXT");
    cl_context context = test_context();
    cl_uint words[MAX_PIXELS + 1] = {0};
    cl_mem odd = CREATE(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, MAX_PIXELS * sizeof *words,
                        (char *)words + 1);
    const cl_image_desc plain = {CL_MEM_OBJECT_IMAGE1D_BUFFER, 2, .buffer = odd};
    const cl_image_desc flat = {CL_MEM_OBJECT_IMAGE2D, 2, 2, .buffer = odd};
    const cl_uint name = CL_IMAGE_REQUIREMENTS_BASE_ADDRESS_ALIGNMENT_EXT;
    EXPECT_EQ(QUERY(size_t, ask, context, NULL, 0, &rgba8, &plain, name), 1);
    EXPECT_EQ(QUERY(size_t, ask, context, NULL, 0, &rgba8, &flat, name), 4);
    CREATE(clCreateImage, context, 0, &rgba8, &plain, NULL);
    EXPECT_REFUSAL(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, clCreateImage, context, 0, &rgba8, &flat,
                   NULL);
}

TEST(every_type_of_image_can_lie_in_a_buffer_of_the_required_size)
{
    clGetImageRequirementsInfoEXT_fn ask =
        EXTENSION(clGetImageRequirementsInfoEXT_fn, "clGetImageRequirementsInfoEXT");
    cl_context context = test_context();
    cl_uint words[MAX_PIXELS], found[MAX_PIXELS];
    test_fill_random(words, sizeof words, 1);
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        cl_image_desc desc = shapes[i].desc;
        size_t size =
            QUERY(size_t, ask, context, NULL, 0, &rgba8, &desc, CL_IMAGE_REQUIREMENTS_SIZE_EXT);
        EXPECT_EQ(size, pixel_count(shapes[i].size) * 4);
        desc.buffer = test_buffer(size - 1, words);
        EXPECT_REFUSAL(CL_INVALID_IMAGE_SIZE, clCreateImage, context, 0, &rgba8, &desc, NULL);
        desc.buffer = test_buffer(size, words);
        cl_mem image = CREATE(clCreateImage, context, 0, &rgba8, &desc, NULL);
        EXPECT_CL(clEnqueueReadImage(test_queue(), image, CL_TRUE, zero, shapes[i].size, 0, 0,
                                     found, NO_EVENTS));
        EXPECT_BYTES(found, words, size);
    }
    EXPECT_EQ(QUERY(size_t, ask, context, NULL, 0, &rgba8, NULL,
                    CL_IMAGE_REQUIREMENTS_ROW_PITCH_ALIGNMENT_EXT),
              4);
    EXPECT_EQ(
        QUERY(cl_uint, ask, context, NULL, 0, NULL, NULL, CL_IMAGE_REQUIREMENTS_MAX_HEIGHT_EXT),
        2048);
    EXPECT_CL_ERROR(ask(context, NULL, 0, NULL, &shapes[0].desc,
                        CL_IMAGE_REQUIREMENTS_MAX_DEPTH_EXT, 0, NULL, NULL),
                    CL_INVALID_IMAGE_DESCRIPTOR);
}

TEST(bad_images_are_refused)
{
    cl_context context = test_context();
    char host[256];
    EXPECT_REFUSAL(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, clCreateImage2D, context, 0, NULL, 2, 2, 0,
                   NULL);
    EXPECT_REFUSAL(CL_IMAGE_FORMAT_NOT_SUPPORTED, clCreateImage2D, context, 0,
                   &(cl_image_format){CL_RGB, CL_UNORM_INT8}, 2, 2, 0, NULL);
    EXPECT_REFUSAL(CL_INVALID_IMAGE_SIZE, clCreateImage2D, context, 0, &rgba8, 0, 2, 0, NULL);
    EXPECT_REFUSAL(CL_INVALID_IMAGE_SIZE, clCreateImage2D, context, 0, &rgba8, 2, SIZE_MAX, 0,
                   NULL);
    EXPECT_REFUSAL(CL_INVALID_IMAGE_SIZE, clCreateImage2D, context, CL_MEM_USE_HOST_PTR, &rgba8, 2,
                   2, 9, host);
    EXPECT_REFUSAL(CL_INVALID_IMAGE_SIZE, clCreateImage2D, context, CL_MEM_USE_HOST_PTR, &rgba8, 2,
                   2, SIZE_MAX - 3, host);
    EXPECT_REFUSAL(CL_INVALID_IMAGE_DESCRIPTOR, clCreateImage, context, 0, &rgba8, NULL, NULL);

    cl_mem image = CREATE(clCreateImage2D, context, 0, &rgba8, 4, 4, 0, NULL);
    const size_t region[3] = {2, 2, 1};
    EXPECT_CL_ERROR(clEnqueueReadImage(test_queue(), image, CL_TRUE, (size_t[]){3, 0, 0}, region, 0,
                                       0, host, NO_EVENTS),
                    CL_INVALID_VALUE);
    EXPECT_CL_ERROR(
        clEnqueueReadImage(test_queue(), image, CL_TRUE, zero, region, 7, 0, host, NO_EVENTS),
        CL_INVALID_VALUE);
    EXPECT_CL_ERROR(clEnqueueReadBuffer(test_queue(), image, CL_TRUE, 0, 4, host, NO_EVENTS),
                    CL_INVALID_MEM_OBJECT);
    EXPECT_CL_ERROR(clEnqueueCopyImage(test_queue(), image, image, zero, (size_t[]){1, 1, 0},
                                       region, NO_EVENTS),
                    CL_MEM_COPY_OVERLAP);
    EXPECT_CL(clEnqueueCopyImage(test_queue(), image, image, zero, (size_t[]){2, 1, 0}, region,
                                 NO_EVENTS));
}

TEST(samplers_have_defaults_and_check_their_modes)
{
    cl_sampler_properties list[] = {CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, 0};
    cl_sampler sampler = CREATE(clCreateSamplerWithProperties, test_context(), list);
    EXPECT_EQ(QUERY(cl_uint, clGetSamplerInfo, sampler, CL_SAMPLER_FILTER_MODE), CL_FILTER_LINEAR);
    EXPECT_EQ(QUERY(cl_uint, clGetSamplerInfo, sampler, CL_SAMPLER_ADDRESSING_MODE),
              CL_ADDRESS_CLAMP);
    EXPECT_EQ(QUERY(cl_bool, clGetSamplerInfo, sampler, CL_SAMPLER_NORMALIZED_COORDS), CL_TRUE);
    EXPECT_CL(clReleaseSampler(sampler));
    EXPECT_REFUSAL(CL_INVALID_VALUE, clCreateSampler, test_context(), CL_TRUE, CL_FILTER_LINEAR,
                   CL_FILTER_LINEAR);
}

TEST(pipes_keep_their_shape)
{
    cl_mem pipe = CREATE(clCreatePipe, test_context(), 0, 12, 100, NULL);
    EXPECT_EQ(QUERY(cl_uint, clGetPipeInfo, pipe, CL_PIPE_PACKET_SIZE), 12);
    EXPECT_EQ(QUERY(cl_uint, clGetPipeInfo, pipe, CL_PIPE_MAX_PACKETS), 100);
    EXPECT_REFUSAL(CL_INVALID_PIPE_SIZE, clCreatePipe, test_context(), 0, 12, 0, NULL);
    EXPECT_REFUSAL(CL_INVALID_VALUE, clCreatePipe, test_context(), CL_MEM_READ_ONLY, 12, 1, NULL);
    EXPECT_CL_ERROR(clGetPipeInfo(test_buffer(4, NULL), CL_PIPE_PACKET_SIZE, 0, NULL, NULL),
                    CL_INVALID_MEM_OBJECT);
}

TEST(the_other_ways_to_make_an_image_work)
{
    const cl_image_format format = {CL_R, CL_UNSIGNED_INT8};
    cl_uchar padded[] = {1, 2, 0, 3, 4, 0, 0, 0, 0, 5, 6, 0, 7, 8, 0, 0, 0, 0}, pixels[8];
    cl_mem volume = CREATE(clCreateImage3D, test_context(), CL_MEM_COPY_HOST_PTR, &format, 2, 2, 2,
                           3, 9, padded);
    EXPECT_CL(clEnqueueReadImage(test_queue(), volume, CL_TRUE, (size_t[3]){0}, (size_t[]){2, 2, 2},
                                 0, 0, pixels, NO_EVENTS));
    EXPECT_ARRAY(pixels, ((cl_uchar[]){1, 2, 3, 4, 5, 6, 7, 8}), 8);
    EXPECT_REFUSAL(CL_INVALID_IMAGE_SIZE, clCreateImage3D, test_context(), 0, &format, 2, 2, 1, 0,
                   0, NULL);

    const cl_image_desc row = {CL_MEM_OBJECT_IMAGE1D, .image_width = 4};
    cl_mem image = CREATE(clCreateImageWithProperties, test_context(), (cl_mem_properties[]){0}, 0,
                          &format, &row, NULL);
    EXPECT_EQ(QUERY(cl_mem_properties, clGetMemObjectInfo, image, CL_MEM_PROPERTIES), 0);
    const cl_mem_properties unknown[] = {1, 1, 0};
    EXPECT_REFUSAL(CL_INVALID_PROPERTY, clCreateImageWithProperties, test_context(), unknown, 0,
                   &format, &row, NULL);
}
