/* cl_intel_subgroups' block access to images: unconverted words, from a position whose x counts
 * bytes. Reads clamp to the edge, and writes outside the image are dropped. */
#include "builtins/image/image.h"

DESCRIPTOR_OF(read_only image2d_t)
DESCRIPTOR_OF(write_only image2d_t)
DESCRIPTOR_OF(read_write image2d_t)

typedef uint __attribute__((aligned(1))) unaligned_word;

HELPER global uchar *row_start(descriptor image, int y)
{
    return (global uchar *)image->pixels + y * image->row_pitch;
}

HELPER int row_size(descriptor image)
{
    return image->width * pixel_size(image);
}

HELPER int own_byte(int2 at)
{
    return at.x + sizeof(uint) * get_sub_group_local_id();
}

/* A word that crosses an edge is moved a byte at a time. */
uint __weft_read_block_word(descriptor image, int2 at)
{
    const global uchar *row = row_start(image, confine(at.y, 0, image->height - 1));
    int x = own_byte(at), size = pixel_size(image);
    if (x >= 0 && x <= row_size(image) - (int)sizeof(uint))
        return *(const global unaligned_word *)(row + x);
    uint word = 0;
    for (int byte = 0; byte < (int)sizeof(uint); byte++) {
        int within = (x + byte) & (size - 1);
        word |= (uint)row[confine(x + byte - within, 0, row_size(image) - size) + within]
                << 8 * byte;
    }
    return word;
}

void __weft_write_block_word(descriptor image, int2 at, uint word)
{
    if ((uint)at.y >= (uint)image->height)
        return;
    global uchar *row = row_start(image, at.y);
    int x = own_byte(at);
    if (x >= 0 && x <= row_size(image) - (int)sizeof(uint)) {
        *(global unaligned_word *)(row + x) = word;
        return;
    }
    for (int byte = 0; byte < (int)sizeof(uint); byte++)
        if ((uint)(x + byte) < (uint)row_size(image))
            row[x + byte] = word >> 8 * byte;
}

#define READ_ROWS(n, rest, Image)                                                         \
    BUILTIN uint##n intel_sub_group_block_read##n(Image image, int2 at)                   \
    {                                                                                     \
        return (uint##n)(intel_sub_group_block_read##rest(image, at),                     \
                         intel_sub_group_block_read##rest(image, at + (int2)(0, n / 2))); \
    }
#define READS(Image)                                              \
    BUILTIN uint intel_sub_group_block_read(Image image, int2 at) \
    {                                                             \
        return __weft_read_block_word(__weft_cast(image), at);    \
    }                                                             \
    READ_ROWS(2, , Image)                                         \
    READ_ROWS(4, 2, Image)                                        \
    READ_ROWS(8, 4, Image)
READS(read_only image2d_t)
READS(read_write image2d_t)

#define WRITE_ROWS(n, rest, Image)                                                  \
    BUILTIN void intel_sub_group_block_write##n(Image image, int2 at, uint##n data) \
    {                                                                               \
        intel_sub_group_block_write##rest(image, at, data.lo);                      \
        intel_sub_group_block_write##rest(image, at + (int2)(0, n / 2), data.hi);   \
    }
#define WRITES(Image)                                                         \
    BUILTIN void intel_sub_group_block_write(Image image, int2 at, uint data) \
    {                                                                         \
        __weft_write_block_word(__weft_cast(image), at, data);                \
    }                                                                         \
    WRITE_ROWS(2, , Image)                                                    \
    WRITE_ROWS(4, 2, Image)                                                   \
    WRITE_ROWS(8, 4, Image)
WRITES(write_only image2d_t)
WRITES(read_write image2d_t)
