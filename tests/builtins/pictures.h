/* Images on the host, and the specification's rules for reading them. */
#ifndef WEFT_TESTS_BUILTINS_PICTURES_H
#define WEFT_TESTS_BUILTINS_PICTURES_H

#include "tests/builtins/scalars.h"

struct picture {
    cl_image_format format;
    cl_mem_object_type type;
    int size[3]; /* an array's layers come after its axes */
    const struct scalar *channel;
    bool is_normalised;
    const char *layout; /* what each channel in memory holds: R, G, B, A, I or L */
    size_t pixel_size, byte_count;
    void *pixels;
};

struct colour {
    double at[4];
};

/* Filled with random finite values. */
struct picture picture_random(cl_image_format format, cl_mem_object_type type, int x, int y, int z);
cl_mem picture_upload(const struct picture *picture, cl_mem_flags flags);
void picture_download(struct picture *picture, cl_mem image);

int picture_axes(const struct picture *picture);
bool picture_is_srgb(const struct picture *picture);
/* "f", "i" or "ui", as in read_imagef. */
const char *picture_suffix(const struct picture *picture);

/* The border colour if the position is outside. */
struct colour picture_pixel(const struct picture *picture, const int at[3]);

struct sampling {
    bool is_normalised;
    cl_addressing_mode addressing;
    cl_filter_mode filter;
};

struct colour picture_sample(const struct picture *picture, struct sampling sampling,
                             const float at[3]);

#endif
