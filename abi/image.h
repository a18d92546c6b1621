/* Images and samplers as kernels see them. Valid as OpenCL C too. */
#ifndef WEFT_ABI_IMAGE_H
#define WEFT_ABI_IMAGE_H

/* From the API's cl_channel_order and cl_channel_type, whose values OpenCL C shares. */
#define WEFT_IMAGE_FORMAT(order, type) ((order) << 16 | (type))

/* Sizes that an image lacks are 1. Arrays keep their layers slice_pitch apart. */
struct weft_image_descriptor {
    __UINT64_TYPE__ pixels; /* an address */
    __UINT64_TYPE__ row_pitch;
    __UINT64_TYPE__ slice_pitch;
    unsigned int format;
    int width, height, depth, layers;
    /* The address of an array that describes each mipmap level. An image without mipmaps is its own
     * only level. */
    int level_count;
    __UINT64_TYPE__ levels;
};

/* A sampler is the bits of its OpenCL C initialiser (CLK_ADDRESS_CLAMP | ...). */
#define WEFT_SAMPLER_NORMALIZED 0x01
#define WEFT_SAMPLER_ADDRESS_MASK 0x0e /* none 0, edge 2, clamp 4, repeat 6, mirrored 8 */
#define WEFT_SAMPLER_NEAREST 0x10
#define WEFT_SAMPLER_LINEAR 0x20
/* Only the API can set the rest. The top half holds the limits of the level of detail, as 16 bits
 * each. The upper limit is stored as its complement, so that zero means no limit for both. */
#define WEFT_SAMPLER_MIP_LINEAR 0x40
#define WEFT_SAMPLER_LOD_MIN_SHIFT 32
#define WEFT_SAMPLER_LOD_MAX_SHIFT 48
#define WEFT_SAMPLER_LOD_STEPS 4096 /* in one level */

#endif
