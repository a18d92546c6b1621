/* Images with mipmaps, in kernels and in commands. */
#include "tests/api/common.h"

#include <math.h>
#include <string.h>

enum { LEVELS = 4, WIDTH = 12, HEIGHT = 5, DEPTH = 3 };

static const cl_image_format floats = {CL_R, CL_FLOAT};

static const struct shape {
    cl_mem_object_type type;
    const char *options;
    int axes, coordinates; /* the last coordinate of an array is its layer */
} shapes[] = {
    {CL_MEM_OBJECT_IMAGE2D, "-DIMAGE=image2d_t -DAT=xy", 2, 2},
    {CL_MEM_OBJECT_IMAGE1D, "-DIMAGE=image1d_t -DAT=x", 1, 1},
    {CL_MEM_OBJECT_IMAGE1D_ARRAY, "-DIMAGE=image1d_array_t -DAT=xy", 1, 2},
    {CL_MEM_OBJECT_IMAGE2D_ARRAY, "-DIMAGE=image2d_array_t -DAT=xyzw", 2, 3},
    {CL_MEM_OBJECT_IMAGE3D, "-DIMAGE=image3d_t -DAT=xyzw", 3, 3},
};

static cl_image_desc describe(const struct shape *shape, cl_uint levels)
{
    return (cl_image_desc){shape->type,
                           WIDTH,
                           HEIGHT,
                           DEPTH,
                           shape->axes == 1 ? HEIGHT : DEPTH,
                           .num_mip_levels = levels};
}

static cl_mem new_image(const struct shape *shape)
{
    cl_image_desc desc = describe(shape, LEVELS);
    return CREATE(clCreateImage, test_context(), 0, &floats, &desc, NULL);
}

struct level {
    size_t origin[4], region[3];
};

static struct level level_of(const struct shape *shape, int index)
{
    struct level level = {{0}, {WIDTH, HEIGHT, DEPTH}};
    level.origin[shape->coordinates] = index;
    for (int axis = 0; axis < 3; axis++) {
        level.region[axis] >>= axis < shape->axes ? index : 0;
        level.region[axis] =
            axis < shape->coordinates && level.region[axis] ? level.region[axis] : 1;
    }
    return level;
}

static float value_at(int level, const size_t region[3], size_t index)
{
    size_t row = index / region[0], slice = row / region[1];
    return (float)(1000 * (size_t)level + 400 * slice + 20 * (row % region[1]) + index % region[0]);
}

/* Every work-item tries every level and one more, so most writes are outside the image. */
static const char fill_source[] = SOURCE(kernel void fill(write_only IMAGE image) {
    int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
    for (int level = -1; level <= get_image_num_mip_levels(image); level++)
        write_imagef(image, at.AT, level, (float4)(1000 * level + 400 * at.z + 20 * at.y + at.x));
});

static const char sample_source[] = SOURCE(kernel void sample(
    read_only IMAGE image, sampler_t sampler, global float4 *at, global float *out) {
    size_t i = get_global_id(0);
    out[i] = read_imagef(image, sampler, at[i].AT, at[i].w).x;
});

static void check_level(const struct shape *shape, cl_mem image, cl_kernel sample, int index)
{
    struct level level = level_of(shape, index);
    size_t *region = level.region, count = region[0] * region[1] * region[2];
    float read[WIDTH * HEIGHT * DEPTH], sampled[COUNT_OF(read)] = {0}, at[COUNT_OF(read)][4] = {0};
    for (size_t i = 0; i < count; i++) {
        const size_t place[] = {i % region[0], i / region[0] % region[1],
                                i / region[0] / region[1]};
        for (int axis = 0; axis < 3; axis++)
            at[i][axis] = axis < shape->axes ? ((float)place[axis] + 0.5F) / (float)region[axis]
                                             : (float)place[axis];
        at[i][3] = (float)index;
    }
    cl_sampler sampler = CREATE(clCreateSamplerWithProperties, test_context(), NULL);
    TEST_RUN(sample, RANGE_1D(count, 0), ARG_VALUE(cl_mem, image), ARG_VALUE(cl_sampler, sampler),
             ARG_ARRAY(at), ARG_ARRAY(sampled));
    EXPECT_CL(clEnqueueReadImage(test_queue(), image, CL_TRUE, level.origin, region, 0, 0, read,
                                 NO_EVENTS));
    for (size_t i = 0; i < count; i++) {
        test_note("%s, level %d, pixel %zu", shape->options, index, i);
        EXPECT_NEAR(read[i], value_at(index, region, i), 0);
        EXPECT_NEAR(sampled[i], read[i], 0);
    }
}

TEST(every_level_of_every_type_is_written_and_read)
{
    for (const struct shape *shape = shapes; shape < shapes + COUNT_OF(shapes); shape++) {
        cl_mem image = new_image(shape);
        const struct level top = level_of(shape, 0);
        TEST_RUN(test_kernel(fill_source, test_format("-cl-std=CL3.0 %s", shape->options)),
                 RANGE_3D(top.region[0], top.region[1], top.region[2], 0, 0, 0),
                 ARG_VALUE(cl_mem, image));
        cl_kernel sample = test_kernel(sample_source, shape->options);
        for (int level = 0; level < LEVELS; level++)
            check_level(shape, image, sample, level);
    }
}

/* Each pixel holds the number of its level. */
static cl_mem new_numbered_image(void)
{
    cl_mem image = new_image(shapes);
    for (int i = 0; i < LEVELS; i++) {
        struct level level = level_of(shapes, i);
        EXPECT_CL(clEnqueueFillImage(test_queue(), image, (float[4]){(float)i}, level.origin,
                                     level.region, NO_EVENTS));
    }
    return image;
}

static cl_sampler new_sampler(cl_filter_mode between_levels, float least, float most)
{
    cl_sampler_properties properties[] = {CL_SAMPLER_LOD_MIN_KHR,
                                          0,
                                          CL_SAMPLER_LOD_MAX_KHR,
                                          0,
                                          CL_SAMPLER_MIP_FILTER_MODE_KHR,
                                          between_levels,
                                          CL_SAMPLER_ADDRESSING_MODE,
                                          CL_ADDRESS_REPEAT,
                                          CL_SAMPLER_FILTER_MODE,
                                          CL_FILTER_LINEAR,
                                          0};
    memcpy(&properties[1], &least, sizeof least);
    memcpy(&properties[3], &most, sizeof most);
    return CREATE(clCreateSamplerWithProperties, test_context(), properties);
}

TEST(the_sampler_chooses_and_mixes_levels)
{
    cl_kernel sample =
        test_kernel(SOURCE(kernel void sample(read_only image2d_t image, sampler_t sampler,
                                              global float *lods, global float2 *out) {
                        float lod = lods[get_global_id(0)];
                        float2 at = 0.3f, step = exp2(lod) / convert_float2(get_image_dim(image));
                        out[get_global_id(0)] =
                            (float2)(read_imagef(image, sampler, at, lod).x,
                                     read_imagef(image, sampler, at, (float2)(step.x / 4, 0),
                                                 (float2)(0, step.y))
                                         .x);
                    }),
                    "");
    float lods[] = {-3, 0, 0.25F, 0.75F, 1, 1.4F, 2.6F, 3, 50};
    const struct {
        cl_filter_mode filter;
        float least, most, expected[COUNT_OF(lods)];
    } cases[] = {
        {CL_FILTER_NEAREST, 0, INFINITY, {0, 0, 0, 1, 1, 1, 3, 3, 3}},
        {CL_FILTER_LINEAR, 0, 1000, {0, 0, 0.25F, 0.75F, 1, 1.4F, 2.6F, 3, 3}},
        {CL_FILTER_LINEAR, 0.5F, 2.25F, {0.5F, 0.5F, 0.5F, 0.75F, 1, 1.4F, 2.25F, 2.25F, 2.25F}},
    };
    for (size_t c = 0; c < COUNT_OF(cases); c++) {
        float out[COUNT_OF(lods)][2] = {0};
        TEST_RUN(sample, RANGE_1D(COUNT_OF(lods), 0), ARG_VALUE(cl_mem, new_numbered_image()),
                 ARG_VALUE(cl_sampler, new_sampler(cases[c].filter, cases[c].least, cases[c].most)),
                 ARG_ARRAY(lods), ARG_ARRAY(out));
        for (size_t i = 0; i < 2 * COUNT_OF(lods); i++) {
            test_note("case %zu, level of detail %g", c, lods[i / 2]);
            EXPECT_NEAR(out[i / 2][i % 2], cases[c].expected[i / 2], 1e-5);
        }
    }
}

TEST(commands_name_a_level_in_their_origin)
{
    cl_mem image = new_numbered_image();
    size_t pitch;
    const float *row =
        CREATE(clEnqueueMapImage, test_queue(), image, CL_TRUE, CL_MAP_READ, (size_t[]){0, 1, 1},
               (size_t[]){WIDTH / 2, 1, 1}, &pitch, NULL, NO_EVENTS);
    EXPECT_EQ(pitch, WIDTH / 2 * sizeof(float));
    EXPECT_NEAR(row[WIDTH / 2 - 1], 1, 0);

    const size_t one[] = {1, 1, 1}, first[3] = {0};
    float pixel;
    EXPECT_CL(
        clEnqueueCopyImage(test_queue(), image, image, (size_t[]){0, 0, 3}, first, one, NO_EVENTS));
    EXPECT_CL(
        clEnqueueReadImage(test_queue(), image, CL_TRUE, first, one, 0, 0, &pixel, NO_EVENTS));
    EXPECT_NEAR(pixel, 3, 0);
    EXPECT_CL_ERROR(clEnqueueCopyImage(test_queue(), image, image, (size_t[]){0, 0, LEVELS}, first,
                                       one, NO_EVENTS),
                    CL_INVALID_MIP_LEVEL);
    EXPECT_CL_ERROR(
        clEnqueueCopyImage(test_queue(), image, image, (size_t[]){1, 0, 3}, first, one, NO_EVENTS),
        CL_INVALID_VALUE);

    cl_image_desc desc = describe(shapes, LEVELS + 1);
    EXPECT_REFUSAL(CL_INVALID_IMAGE_DESCRIPTOR, clCreateImage, test_context(), 0, &floats, &desc,
                   NULL);
    desc = describe(shapes, LEVELS);
    EXPECT_REFUSAL(CL_INVALID_IMAGE_DESCRIPTOR, clCreateImage, test_context(), CL_MEM_COPY_HOST_PTR,
                   &floats, &desc, &pixel);
}
