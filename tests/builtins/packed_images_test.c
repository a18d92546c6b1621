/* Images whose channels are bit fields of one word. */
#include "tests/api/common.h"

#include <math.h>
#include <string.h>

enum { PIXELS = 1024, UNORM_INT_2_101010 = 0x10E5 };

static const struct packing {
    cl_image_format format;
    size_t bytes;
    int shift[4], bits[4]; /* of red, green, blue and alpha */
} packings[] = {
    {{CL_RGB, CL_UNORM_SHORT_565}, 2, {11, 5, 0}, {5, 6, 5}},
    {{CL_RGB, CL_UNORM_SHORT_555}, 2, {10, 5, 0}, {5, 5, 5}},
    {{CL_RGB, CL_UNORM_INT_101010}, 4, {20, 10, 0}, {10, 10, 10}},
    {{CL_RGBA, CL_UNORM_INT_101010_2}, 4, {22, 12, 2, 0}, {10, 10, 10, 2}},
    {{CL_ABGR, UNORM_INT_2_101010}, 4, {0, 10, 20, 30}, {10, 10, 10, 2}},
};

static unsigned limit_of(const struct packing *packing, int channel)
{
    return (1U << packing->bits[channel]) - 1;
}

static unsigned field_of(const struct packing *packing, const char *pixels, size_t index,
                         int channel)
{
    cl_uint word = 0;
    memcpy(&word, pixels + index * packing->bytes, packing->bytes);
    return word >> packing->shift[channel] & limit_of(packing, channel);
}

static double colour_of(const struct packing *packing, const char *pixels, size_t index,
                        int channel)
{
    return packing->bits[channel]
               ? field_of(packing, pixels, index, channel) / (double)limit_of(packing, channel)
               : 1;
}

static cl_mem image_on(const struct packing *packing, void *pixels)
{
    return CREATE(clCreateImage2D, test_context(), CL_MEM_USE_HOST_PTR, &packing->format, PIXELS, 1,
                  0, pixels);
}

TEST(packed_pixels_are_read_and_filtered)
{
    cl_kernel read =
        test_kernel(SOURCE(kernel void read(read_only image2d_t image, global float4 * plain,
                                            global float4 * mixed) {
                        const sampler_t linear = CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;
                        int x = get_global_id(0);
                        plain[x] = read_imagef(image, (int2)(x, 0));
                        mixed[x] = read_imagef(image, linear, (float2)(x + 1, 0.5f));
                    }),
                    "");
    for (const struct packing *packing = packings; packing < packings + COUNT_OF(packings);
         packing++) {
        char *pixels = test_allocate(4 * (size_t)(PIXELS + 1));
        test_fill_random(pixels, PIXELS * packing->bytes, 1);
        memset(pixels, 0xff, packing->bytes);
        static float plain[PIXELS][4], mixed[PIXELS][4];
        TEST_RUN(read, RANGE_1D(PIXELS, 0), ARG_VALUE(cl_mem, image_on(packing, pixels)),
                 ARG_ARRAY(plain), ARG_ARRAY(mixed));
        for (size_t i = 0; i < PIXELS; i++) {
            for (int c = 0; c < 4; c++) {
                double own = colour_of(packing, pixels, i, c);
                test_note("type %#x, pixel %zu, channel %d",
                          packing->format.image_channel_data_type, i, c);
                EXPECT_NEAR(plain[i][c], own, own == 1 ? 0 : own * 1.5 * 0x1p-23);
                EXPECT_NEAR(mixed[i][c], (own + colour_of(packing, pixels, i + 1, c)) / 2, 1e-6);
            }
        }
    }
}

TEST(packed_pixels_are_written_and_filled_alike)
{
    cl_kernel write =
        test_kernel(SOURCE(kernel void write(write_only image2d_t image, global float4 * colours) {
                        write_imagef(image, (int2)(get_global_id(0), 0), colours[get_global_id(0)]);
                    }),
                    "");
    static float colours[PIXELS][4] = {{NAN, INFINITY, -1, 0.5F}};
    for (int i = 4; i < 4 * PIXELS; i++)
        colours[i / 4][i % 4] = 0.5F + 0.6F * sinf((float)i);
    for (const struct packing *packing = packings; packing < packings + COUNT_OF(packings);
         packing++) {
        char *written = test_allocate(PIXELS * packing->bytes),
             *filled = test_allocate(PIXELS * packing->bytes);
        cl_mem image = image_on(packing, filled);
        for (size_t i = 0; i < PIXELS; i++)
            EXPECT_CL(clEnqueueFillImage(test_queue(), image, colours[i], (size_t[3]){i},
                                         (size_t[]){1, 1, 1}, NO_EVENTS));
        TEST_RUN(write, RANGE_1D(PIXELS, 0), ARG_VALUE(cl_mem, image_on(packing, written)),
                 ARG_ARRAY(colours));
        test_note("type %#x", packing->format.image_channel_data_type);
        for (size_t i = 0; i < PIXELS; i++)
            for (int c = 0; c < 4; c++)
                EXPECT_NEAR(field_of(packing, written, i, c),
                            fminf(fmaxf(colours[i][c], 0), 1) * (double)limit_of(packing, c),
                            0.5001);
        EXPECT_BYTES(filled, written, PIXELS * packing->bytes);
    }
}
