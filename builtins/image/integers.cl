/* For SPIR-V, whose writes need not say whether a pixel's integers are signed: the image's format
 * decides. Stored program binaries call this by name. */
#include "builtins/families.h"

#define WRITE(Image, Position)                                                               \
    BUILTIN void __weft_write_integers(Image image, Position at, uint4 colour)               \
    {                                                                                        \
        int type = get_image_channel_data_type(image);                                       \
        if (type == CLK_SIGNED_INT8 || type == CLK_SIGNED_INT16 || type == CLK_SIGNED_INT32) \
            write_imagei(image, at, as_int4(colour));                                        \
        else                                                                                 \
            write_imageui(image, at, colour);                                                \
    }
#define WRITES(Image, Position) WRITE(write_only Image, Position) WRITE(read_write Image, Position)
WRITES(image1d_buffer_t, int)
WRITES(image1d_t, int)
WRITES(image1d_array_t, int2)
WRITES(image2d_t, int2)
WRITES(image2d_array_t, int4)
WRITES(image3d_t, int4)
