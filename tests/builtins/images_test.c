/* Reading, sampling and writing images in kernels. */
#include "tests/builtins/pictures.h"

#include <math.h>
#include <string.h>

static const cl_image_format rgba8 = {CL_RGBA, CL_UNORM_INT8};

static const struct shape {
    cl_mem_object_type type;
    const char *name, *coordinates;
    int size[3];
} shapes[] = {
    {CL_MEM_OBJECT_IMAGE2D, "image2d", "xy", {19, 5, 1}},
    {CL_MEM_OBJECT_IMAGE2D_ARRAY, "image2d_array", "xyzw", {7, 4, 3}},
    {CL_MEM_OBJECT_IMAGE3D, "image3d", "xyzw", {5, 4, 3}},
    {CL_MEM_OBJECT_IMAGE1D, "image1d", "x", {21, 1, 1}},
    {CL_MEM_OBJECT_IMAGE1D_ARRAY, "image1d_array", "xy", {9, 4, 1}},
    {CL_MEM_OBJECT_IMAGE1D_BUFFER, "image1d_buffer", "x", {33, 1, 1}},
};
enum { SAMPLED_SHAPES = COUNT_OF(shapes) - 1 };

static struct picture make_picture(cl_image_format format, const struct shape *shape)
{
    test_note("%s, order %#x, type %#x", shape->name, format.image_channel_order,
              format.image_channel_data_type);
    return picture_random(format, shape->type, shape->size[0], shape->size[1], shape->size[2]);
}

/* Defines IMAGE, READ, WRITE, the type T of a channel, and which PART of a colour the image has. */
static cl_kernel image_kernel(const char *source, const struct picture *picture,
                              const struct shape *shape, const char *options)
{
    const char *suffix = picture_suffix(picture);
    bool is_depth = picture->format.image_channel_order == CL_DEPTH;
    return test_kernel(source_for(&scalars[suffix[0] == 'f'   ? FLOAT
                                           : suffix[0] == 'i' ? INT
                                                              : UINT],
                                  source),
                       test_format("-cl-std=CL3.0 -DIMAGE=%s%s_t -DREAD=read_image%s "
                                   "-DWRITE=write_image%s -DAT=%s -DPART=%s %s",
                                   shape->name, is_depth ? "_depth" : "", suffix, suffix,
                                   shape->coordinates, is_depth ? "x" : "xyzw", options));
}

/* Results are doubles, which hold any channel exactly. Those of a depth image start as (0, 0, 0,
 * 1). */
static struct colour *make_results(size_t count)
{
    struct colour *results = test_allocate(count * sizeof *results);
    for (size_t i = 0; i < count; i++)
        results[i].at[3] = 1;
    return results;
}

static void expect_colour(struct colour actual, struct colour expected, double relative,
                          double absolute)
{
    for (int i = 0; i < 4; i++)
        EXPECT_NEAR(actual.at[i], expected.at[i], absolute + relative * fabs(expected.at[i]));
}

static double read_error(const struct picture *picture)
{
    return picture_is_srgb(picture) ? 1e-4 : picture->is_normalised ? 1.5 * 0x1p-23 : 0;
}

static long double written_value(const struct picture *picture, long double value, char name)
{
    const struct scalar *channel = picture->channel;
    if (!picture->is_normalised)
        return scalar_round(channel, value, TO_EVEN);
    value = isnan(value) ? 0 : fminl(fmaxl(value, channel->lowest < 0 ? -1 : 0), 1);
    if (picture_is_srgb(picture) && name != 'A')
        value = value < 0.0031308 ? 12.92 * value : 1.055 * powl(value, 1 / 2.4) - 0.055;
    return value * channel->highest;
}

static void expect_written(const struct picture *picture, const struct scalar *type,
                           const void *colours)
{
    size_t channels = strlen(picture->layout);
    for (size_t i = 0; i < picture->byte_count / picture->channel->size; i++) {
        char name = picture->layout[i % channels];
        size_t part = name == 'A' ? 3 : name == 'B' ? 2 : name == 'G';
        long double expected =
            written_value(picture, scalar_get(type, colours, i / channels * 4 + part), name);
        EXPECT_NEAR(scalar_get(picture->channel, picture->pixels, i), expected,
                    picture->is_normalised ? 0.53 : 0);
    }
}

/* Reads one image without a sampler and writes colours of every magnitude to another. */
static void check_access(cl_image_format format, const struct shape *shape, const char *options)
{
    const char *source =
        SOURCE(kernel void access(READABLE IMAGE from, WRITABLE IMAGE to, global double4 * out,
                                  global PASTE(T, 4) * colours) {
            int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
            size_t i = get_global_linear_id();
            out[i].PART = convert_double4((PASTE(T, 4))READ(from, at.AT)).PART;
            WRITE(to, at.AT, colours[i].PART);
        });
    struct picture picture = make_picture(format, shape);
    const int *size = picture.size;
    size_t count = size[0] * size[1] * size[2];
    const char *suffix = picture_suffix(&picture);
    const struct scalar *type = &scalars[suffix[0] == 'f' ? FLOAT : suffix[0] == 'i' ? INT : UINT];
    void *colours = scalar_samples(type, 4 * count, 4 * SPECIALS, 4);
    for (size_t i = 2 * count; i < 4 * count && type->is_floating; i++)
        scalar_set(type, colours, i, sinl(i));
    struct colour *out = make_results(count);
    cl_mem from = picture_upload(&picture, CL_MEM_READ_WRITE),
           to = picture_upload(&picture, CL_MEM_READ_WRITE);
    TEST_RUN(image_kernel(source, &picture, shape, options),
             RANGE_3D(size[0], size[1], size[2], 0, 0, 0), ARG_VALUE(cl_mem, from),
             ARG_VALUE(cl_mem, to), ARG_INOUT(out, count * sizeof *out),
             ARG_IN(colours, 4 * count * type->size));
    for (int i = 0; i < (int)count; i++) {
        const int at[] = {i % size[0], i / size[0] % size[1], i / size[0] / size[1]};
        expect_colour(out[i], picture_pixel(&picture, at), read_error(&picture), 0);
    }
    picture_download(&picture, to);
    expect_written(&picture, type, colours);
}

static const char one_way[] = "-DREADABLE=read_only -DWRITABLE=write_only";

static bool is_packed(cl_channel_type type)
{
    return (type >= CL_UNORM_SHORT_565 && type <= CL_UNORM_INT_101010) || type > CL_FLOAT;
}

TEST(reads_and_writes_every_image_format)
{
    cl_image_format formats[256];
    cl_uint count = 0;
    EXPECT_CL(clGetSupportedImageFormats(test_context(), CL_MEM_READ_WRITE, CL_MEM_OBJECT_IMAGE2D,
                                         COUNT_OF(formats), formats, &count));
    EXPECT(count >= 39 && count <= COUNT_OF(formats));
    for (size_t i = 0; i < count; i++)
        if (!is_packed(formats[i].image_channel_data_type)) /* see packed_images_test.c */
            check_access(formats[i], &shapes[0], one_way);
}

TEST(reads_and_writes_every_image_type)
{
    const cl_image_format formats[] = {
        {CL_RG, CL_HALF_FLOAT}, {CL_RGBA, CL_SIGNED_INT16}, {CL_R, CL_UNSIGNED_INT8}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        check_access(rgba8, &shapes[i], one_way);
        check_access(formats[i % COUNT_OF(formats)], &shapes[i],
                     "-DREADABLE=read_write -DWRITABLE=read_write");
    }
    check_access((cl_image_format){CL_DEPTH, CL_FLOAT}, &shapes[1], one_way);
}

static cl_sampler make_sampler(struct sampling sampling)
{
    cl_int status = CL_SUCCESS;
    cl_sampler sampler = clCreateSampler(test_context(), sampling.is_normalised,
                                         sampling.addressing, sampling.filter, &status);
    EXPECT_CL(status);
    return sampler;
}

static const char sample_source[] = SOURCE(kernel void sample(
    read_only IMAGE image, sampler_t sampler, global float4 *at, global double4 *out) {
    size_t i = get_global_id(0);
    out[i].PART = convert_double4((PASTE(T, 4))READ(image, sampler, COORDINATES(at[i]).AT)).PART;
});

enum { SAMPLES = 300 };

/* Coordinates have few bits, so that no rounding moves one into the next pixel. */
static void check_sampling(cl_image_format format, const struct shape *shape,
                           struct sampling sampling, bool is_whole)
{
    struct picture picture = make_picture(format, shape);
    float at[SAMPLES][4] = {0};
    uint64_t state = sampling.addressing;
    for (size_t i = 0; i < SAMPLES; i++)
        for (int axis = 0; axis < 3; axis++) {
            float s = sampling.addressing == CL_ADDRESS_NONE
                          ? (float)(test_random(&state) % 32 + 16) / 64
                          : (float)(test_random(&state) % 256) / 64 - 1.5F;
            bool is_normalised = sampling.is_normalised && axis < picture_axes(&picture);
            at[i][axis] = is_normalised ? s : s * (float)picture.size[axis];
            at[i][axis] = is_whole ? floorf(at[i][axis]) : at[i][axis];
        }
    struct colour *out = make_results(SAMPLES);
    TEST_RUN(image_kernel(sample_source, &picture, shape,
                          is_whole ? "-DCOORDINATES=convert_int4" : "-DCOORDINATES="),
             RANGE_1D(SAMPLES, 0), ARG_VALUE(cl_mem, picture_upload(&picture, CL_MEM_READ_ONLY)),
             ARG_VALUE(cl_sampler, make_sampler(sampling)), ARG_ARRAY(at),
             ARG_INOUT(out, SAMPLES * sizeof *out));
    for (size_t i = 0; i < SAMPLES; i++) {
        test_note("%s, order %#x, addressing %#x, filter %#x, at (%g, %g, %g)", shape->name,
                  format.image_channel_order, sampling.addressing, sampling.filter, at[i][0],
                  at[i][1], at[i][2]);
        expect_colour(out[i], picture_sample(&picture, sampling, at[i]), read_error(&picture),
                      sampling.filter == CL_FILTER_LINEAR ? 1e-6 : 0);
    }
}

static const struct sampling addressings[] = {
    {true, CL_ADDRESS_REPEAT, 0},         {true, CL_ADDRESS_MIRRORED_REPEAT, 0},
    {true, CL_ADDRESS_CLAMP, 0},          {false, CL_ADDRESS_CLAMP, 0},
    {false, CL_ADDRESS_CLAMP_TO_EDGE, 0}, {false, CL_ADDRESS_NONE, 0}};

static void check_addressings(const cl_image_format *formats, size_t format_count,
                              cl_filter_mode filter)
{
    for (size_t s = 0; s < SAMPLED_SHAPES; s++)
        for (size_t a = 0; a < COUNT_OF(addressings); a++) {
            struct sampling sampling = addressings[a];
            sampling.filter = filter;
            check_sampling(formats[(s + a) % format_count], &shapes[s], sampling, false);
        }
}

TEST(samples_the_nearest_pixel)
{
    const cl_image_format formats[] = {{CL_BGRA, CL_UNORM_INT8},
                                       {CL_R, CL_SIGNED_INT16},
                                       {CL_RGBA, CL_UNSIGNED_INT32},
                                       {CL_A, CL_FLOAT},
                                       {CL_LUMINANCE, CL_UNORM_INT8}};
    check_addressings(formats, COUNT_OF(formats), CL_FILTER_NEAREST);
}

TEST(filters_linearly)
{
    const cl_image_format formats[] = {rgba8,
                                       {CL_R, CL_FLOAT},
                                       {CL_RG, CL_SNORM_INT16},
                                       {CL_INTENSITY, CL_HALF_FLOAT},
                                       {CL_sRGBA, CL_UNORM_INT8}};
    check_addressings(formats, COUNT_OF(formats), CL_FILTER_LINEAR);
    for (size_t s = 0; s < 2; s++)
        check_sampling((cl_image_format){CL_DEPTH, CL_UNORM_INT16}, &shapes[s],
                       (struct sampling){true, CL_ADDRESS_CLAMP, CL_FILTER_LINEAR}, false);
}

TEST(samples_at_whole_coordinates)
{
    for (size_t s = 0; s < SAMPLED_SHAPES; s++) {
        check_sampling(rgba8, &shapes[s],
                       (struct sampling){false, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST}, true);
        check_sampling((cl_image_format){CL_RG, CL_SIGNED_INT8}, &shapes[s],
                       (struct sampling){false, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST}, true);
    }
}

/* The pixels end at a page that faults. */
TEST(wild_coordinates_stay_inside_the_image)
{
    cl_kernel stray = test_kernel(
        SOURCE(kernel void stray(read_only image2d_t from, write_only image2d_t to,
                                 sampler_t sampler, global float *places, global float *out) {
            size_t i = get_global_id(0), j = get_global_id(1);
            float2 at = (float2)(places[i], places[j]);
            out[j * get_global_size(0) + i] =
                read_imagef(from, sampler, at).y + read_imagef(from, convert_int2_sat(at)).y;
            write_imagef(to, convert_int2_sat(at), 0);
        }),
        "");
    float places[] = {NAN, INFINITY, -INFINITY, 1e30F, -1e30F, 3e9F, 4, -1, -1e-30F};
    enum { PLACES = COUNT_OF(places), SIDE = 4 };
    const cl_image_format format = {CL_R, CL_FLOAT};
    const cl_image_desc description = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = SIDE, .image_height = SIDE};
    cl_mem images[2];
    for (int i = 0; i < 2; i++)
        images[i] = clCreateImage(test_context(), CL_MEM_USE_HOST_PTR, &format, &description,
                                  test_allocate_guarded(SIDE * SIDE * sizeof(float)), NULL);
    for (size_t i = 0; i < 2 * COUNT_OF(addressings); i++) {
        struct sampling sampling = addressings[i / 2];
        sampling.filter = i % 2 ? CL_FILTER_LINEAR : CL_FILTER_NEAREST;
        float out[PLACES * PLACES];
        memset(out, 1, sizeof out);
        TEST_RUN(stray, RANGE_2D(PLACES, PLACES, 0, 0), ARG_VALUE(cl_mem, images[0]),
                 ARG_VALUE(cl_mem, images[1]), ARG_VALUE(cl_sampler, make_sampler(sampling)),
                 ARG_ARRAY(places), ARG_ARRAY(out));
        for (size_t j = 0; j < COUNT_OF(out); j++)
            EXPECT_NEAR(out[j], 0, 0);
    }
}

TEST(images_answer_queries)
{
    cl_kernel ask = test_kernel(
        SOURCE(kernel void ask(write_only image3d_t volume, read_only image2d_array_t planes,
                               read_only image1d_array_t lines, global int4 * out) {
            out[0] = get_image_dim(volume);
            out[1] = (int4)(get_image_width(volume), get_image_height(volume),
                            get_image_depth(volume), get_image_array_size(planes));
            out[2] =
                (int4)(get_image_dim(planes), get_image_width(lines), get_image_array_size(lines));
            out[3] = (int4)(get_image_channel_order(planes), get_image_channel_data_type(planes),
                            get_image_channel_order(lines), get_image_channel_data_type(lines));
        }),
        "-cl-std=CL3.0");
    struct picture volume = make_picture(rgba8, &shapes[2]),
                   planes = make_picture(rgba8, &shapes[1]);
    struct picture lines = make_picture((cl_image_format){CL_RG, CL_FLOAT}, &shapes[4]);
    const cl_int expected[] = {5,     4,       3, 0, 5, 4, 3, 3, 7, 4, 9, 4, CL_RGBA, CL_UNORM_INT8,
                               CL_RG, CL_FLOAT};
    cl_int out[COUNT_OF(expected)] = {0};
    TEST_RUN(ask, RANGE_1D(1, 0), ARG_VALUE(cl_mem, picture_upload(&volume, 0)),
             ARG_VALUE(cl_mem, picture_upload(&planes, 0)),
             ARG_VALUE(cl_mem, picture_upload(&lines, 0)), ARG_ARRAY(out));
    EXPECT_ARRAY(out, expected, COUNT_OF(expected));
}

TEST(half_colours_pass_through_a_constant_sampler)
{
    const char *source =
        SOURCE(constant sampler_t between =
                   CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
               kernel void mirror(read_only image2d_t from, write_only image2d_t to) {
                   int2 at = (int2)(get_global_id(0), get_global_id(1));
                   half4 filtered = read_imageh(from, between, convert_float2(at) + 0.5f);
                   write_imageh(to, at, (half4)(-filtered.xy, -read_imageh(from, at).zw));
               });
    struct picture before = make_picture((cl_image_format){CL_RGBA, CL_HALF_FLOAT}, &shapes[0]),
                   after = before;
    cl_mem to = picture_upload(&before, 0);
    TEST_RUN(test_kernel(source_for(before.channel, source), ""),
             RANGE_2D(before.size[0], before.size[1], 0, 0),
             ARG_VALUE(cl_mem, picture_upload(&before, 0)), ARG_VALUE(cl_mem, to));
    picture_download(&after, to);
    for (size_t i = 0; i < before.byte_count / sizeof(cl_half); i++)
        EXPECT_NEAR(scalar_get(after.channel, after.pixels, i),
                    -scalar_get(before.channel, before.pixels, i), 0);
}

/* The block starts a word left of the image, and ends two rows below it. */
TEST(sub_groups_move_blocks_of_an_image)
{
    cl_kernel move =
        test_kernel(SOURCE(__attribute__((intel_reqd_sub_group_size(8))) kernel void move(
                        read_only image2d_t from, write_only image2d_t to) {
                        intel_sub_group_block_write4(
                            to, (int2)(4, 0), intel_sub_group_block_read4(from, (int2)(-4, 1)));
                    }),
                    "");
    enum { WIDTH = 7, HEIGHT = 3 };
    struct picture before = picture_random(rgba8, CL_MEM_OBJECT_IMAGE2D, WIDTH, HEIGHT, 1),
                   after = before;
    cl_mem to = picture_upload(&before, 0);
    TEST_RUN(move, RANGE_1D(8, 8), ARG_VALUE(cl_mem, picture_upload(&before, 0)),
             ARG_VALUE(cl_mem, to));
    picture_download(&after, to);
    const cl_uint(*old)[WIDTH] = before.pixels, (*new)[WIDTH] = after.pixels;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            EXPECT_EQ(new[y][x],
                      x == 0 ? old[y][0] : old[y + 1 < HEIGHT ? y + 1 : y][x < 2 ? 0 : x - 2]);
}

TEST(sub_groups_move_blocks_of_every_height_within_an_image)
{
    const char *source =
        "__attribute__((intel_reqd_sub_group_size(8))) kernel void move(read_write image2d_t "
        "image) {\n"
        "#define MOVE(n, y) intel_sub_group_block_write##n(image, (int2)(32, y), \\\n"
        "    intel_sub_group_block_read##n(image, (int2)(0, y)))\n"
        "MOVE(, 0); MOVE(2, 1); MOVE(4, 3); MOVE(8, 7); }";
    enum { WIDTH = 16, HEIGHT = 15 };
    struct picture before = picture_random(rgba8, CL_MEM_OBJECT_IMAGE2D, WIDTH, HEIGHT, 1),
                   after = before;
    cl_mem image = picture_upload(&before, 0);
    TEST_RUN(test_kernel(source, "-cl-std=CL3.0"), RANGE_1D(8, 8), ARG_VALUE(cl_mem, image));
    picture_download(&after, image);
    const cl_uint(*old)[WIDTH] = before.pixels, (*new)[WIDTH] = after.pixels;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            EXPECT_EQ(new[y][x], old[y][x % 8]);
}
