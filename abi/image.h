/* Images and samplers as kernels see them. Valid as OpenCL C too. */
#ifndef WEFT_ABI_IMAGE_H
#define WEFT_ABI_IMAGE_H

/* From the API's cl_channel_order and cl_channel_type, whose values OpenCL C shares. */
#define WEFT_IMAGE_FORMAT(order, type) ((order) << 16 | (type))

/* Sizes that an image lacks are 1. Arrays keep their layers slice_pitch apart. */
struct weft_image_descriptor {
    unsigned long pixels; /* an address */
    unsigned long row_pitch;
    unsigned long slice_pitch;
    unsigned int format;
    int width, height, depth, layers;
};

/* A sampler is the bits of its OpenCL C initialiser (CLK_ADDRESS_CLAMP | ...). */
#define WEFT_SAMPLER_NORMALIZED 0x01
#define WEFT_SAMPLER_ADDRESS_MASK 0x0e /* none 0, edge 2, clamp 4, repeat 6, mirrored 8 */
#define WEFT_SAMPLER_NEAREST 0x10
#define WEFT_SAMPLER_LINEAR 0x20

#endif
