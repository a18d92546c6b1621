/* Images and samplers, as calls to OpenCL C's functions. */
#include "compiler/spirv/reader.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

/* The operands of OpTypeImage. */
enum { DIMENSIONS = 1, DEPTH, ARRAYED, MULTISAMPLED, ACCESS = 7 };

struct image {
    unsigned axes;
    bool is_buffer, is_depth, is_array;
};

SpvAccessQualifier spv_access_of(struct spv_reader *r, const struct spv_id *type)
{
    struct spv_instruction in = spv_definition(r, type);
    uint32_t index = type->opcode == SpvOpTypeImage ? ACCESS : 0;
    uint32_t access = index < in.count ? in.operands[index] : SpvAccessQualifierReadOnly;
    if (access > SpvAccessQualifierReadWrite)
        spv_fail(r, "there is no access qualifier %u", access);
    return access;
}

static struct image image_of_type(struct spv_reader *r, const struct spv_id *type)
{
    if (type->opcode != SpvOpTypeImage)
        spv_fail(r, "the type %%%u is not an image", type->number);
    struct spv_instruction in = spv_definition(r, type);
    uint32_t dimensions = spv_word(r, &in, DIMENSIONS);
    struct image image = {
        .axes = dimensions <= SpvDim3D ? dimensions + 1 : 1,
        .is_buffer = dimensions == SpvDimBuffer,
        .is_depth = spv_word(r, &in, DEPTH) == 1,
        .is_array = spv_word(r, &in, ARRAYED),
    };
    if ((dimensions > SpvDim3D && !image.is_buffer) || spv_word(r, &in, MULTISAMPLED) ||
        (image.is_depth && image.axes != 2) || (image.is_array && dimensions > SpvDim2D))
        spv_fail(r, "the image type %%%u is not supported", type->number);
    return image;
}

const char *spv_image_name(struct spv_reader *r, const struct spv_id *type)
{
    struct image image = image_of_type(r, type);
    return spv_print("image%ud%s%s%s", image.axes, image.is_buffer ? "_buffer" : "",
                     image.is_array ? "_array" : "", image.is_depth ? "_depth" : "");
}

/* Starts a call with the first operand, and its sampler if it has one. */
static struct image pass_image(struct spv_reader *r, const struct spv_instruction *in,
                               struct spv_call *call)
{
    static const char *const accesses[] = {"ro", "wo", "rw"};
    const struct spv_id *type = spv_id(r, in, 0)->type;
    LLVMValueRef value = in->values[0], sampler = NULL;
    if (type->opcode == SpvOpTypeSampledImage) {
        struct spv_instruction definition = spv_definition(r, type);
        type = spv_id(r, &definition, 0);
        sampler = LLVMBuildExtractValue(r->builder, value, 1, "");
        value = LLVMBuildExtractValue(r->builder, value, 0, "");
    }
    struct image image = image_of_type(r, type);
    spv_pass_as(call, value,
                spv_print("ocl_%s_%s", spv_image_name(r, type), accesses[spv_access_of(r, type)]));
    if (sampler)
        spv_pass_as(call, sampler, "ocl_sampler");
    return image;
}

static void pass_coordinate(struct spv_reader *r, struct spv_call *call, struct image image,
                            LLVMValueRef coordinate)
{
    unsigned lanes = image.axes + image.is_array;
    spv_pass(r, call, spv_with_lanes(r, coordinate, lanes == 3 ? 4 : lanes), true);
}

static uint32_t image_operands(const struct spv_instruction *in, uint32_t index)
{
    return index < in->count ? in->operands[index] : 0;
}

static const char *real_suffix(struct spv_reader *r, LLVMTypeRef type)
{
    if (spv_bits(type) != 32 && !(spv_is_real(type) && spv_bits(type) == 16))
        spv_fail(r, "a pixel has the wrong type");
    return !spv_is_real(type) ? NULL : spv_bits(type) == 16 ? "h" : "f";
}

/* Passes the level or the gradients that follow the image operands at `index`, and says whether
 * there are any. Producers give a level of 0 for images that have no mipmaps. */
static bool pass_level(struct spv_reader *r, const struct spv_instruction *in, uint32_t index,
                       struct image image, struct spv_call *call)
{
    if (image_operands(in, index) & SpvImageOperandsGradMask) {
        for (uint32_t i = 1; i <= 2; i++)
            spv_pass(
                r, call,
                spv_with_lanes(r, spv_value(r, in, index + i), image.axes == 3 ? 4 : image.axes),
                true);
        return true;
    }
    if (!(image_operands(in, index) & SpvImageOperandsLodMask))
        return false;
    LLVMValueRef level = spv_value(r, in, index + 1);
    if (!LLVMIsNull(level))
        spv_pass(r, call, level, true);
    return !LLVMIsNull(level);
}

/* Both kinds of integer are read alike. */
static LLVMValueRef read_pixel(struct spv_reader *r, const struct spv_instruction *in)
{
    struct spv_call call = {0};
    struct image image = pass_image(r, in, &call);
    pass_coordinate(r, &call, image, in->values[1]);
    bool has_level = pass_level(r, in, 2, image, &call);
    const char *name =
        has_level && in->opcode != SpvOpImageSampleExplicitLod ? "__weft_read_level" : "read_image";
    const char *suffix = real_suffix(r, in->result_type);
    LLVMTypeRef type = spv_vector(spv_element(in->result_type), image.is_depth ? 1 : 4);
    LLVMValueRef pixel = spv_call(r, type, spv_print("%s%s", name, suffix ? suffix : "i"), &call);
    return spv_with_lanes(r, pixel, spv_lanes(in->result_type));
}

static LLVMValueRef write_pixel(struct spv_reader *r, const struct spv_instruction *in)
{
    struct spv_call call = {0};
    struct image image = pass_image(r, in, &call);
    pass_coordinate(r, &call, image, in->values[1]);
    pass_level(r, in, 3, image, &call);
    const char *suffix = real_suffix(r, LLVMTypeOf(in->values[2]));
    bool is_signed = image_operands(in, 3) & SpvImageOperandsSignExtendMask;
    if (!suffix && (is_signed || image_operands(in, 3) & SpvImageOperandsZeroExtendMask))
        suffix = is_signed ? "i" : "ui";
    spv_pass(r, &call, spv_with_lanes(r, in->values[2], image.is_depth ? 1 : 4), is_signed);
    return spv_call(r, in->result_type,
                    suffix ? spv_print("write_image%s", suffix) : "__weft_write_integers", &call);
}

static LLVMValueRef call_query(struct spv_reader *r, const struct spv_instruction *in,
                               const char *name, LLVMTypeRef type)
{
    struct spv_call call = {0};
    pass_image(r, in, &call);
    return spv_resize(r, spv_call(r, type, name, &call), spv_element(in->result_type));
}

/* SPIR-V counts from 0 where OpenCL has the API's constants. */
static LLVMValueRef query_format(struct spv_reader *r, const struct spv_instruction *in)
{
    return LLVMBuildSub(r->builder, call_query(r, in, in->rule->name, r->i32),
                        spv_integer(in->result_type, in->rule->detail), "");
}

static LLVMValueRef at_level(struct spv_reader *r, const struct spv_instruction *in,
                             LLVMValueRef size)
{
    if (in->opcode != SpvOpImageQuerySizeLod || LLVMIsNull(in->values[1]))
        return size;
    LLVMTypeRef type = LLVMTypeOf(size);
    LLVMValueRef level = spv_resize(r, in->values[1], type);
    LLVMValueRef both[] = {LLVMBuildLShr(r->builder, size, level, ""), spv_integer(type, 1)};
    return spv_call_intrinsic(r, "llvm.umax", both, 2);
}

static LLVMValueRef query_size(struct spv_reader *r, const struct spv_instruction *in)
{
    static const char *const names[] = {"get_image_width", "get_image_height", "get_image_depth"};
    struct image image = image_of_type(r, spv_id(r, in, 0)->type);
    LLVMValueRef sizes = LLVMConstNull(in->result_type);
    for (unsigned i = 0; i < spv_lanes(in->result_type) && i < image.axes + image.is_array; i++)
        sizes = spv_with_lane(r, sizes, i,
                              i < image.axes ? at_level(r, in, call_query(r, in, names[i], r->i32))
                                             : call_query(r, in, "get_image_array_size", r->i64));
    return sizes;
}

static LLVMValueRef one(struct spv_reader *r, const struct spv_instruction *in)
{
    (void)r;
    return spv_integer(in->result_type, 1);
}

static LLVMValueRef attach_sampler(struct spv_reader *r, const struct spv_instruction *in)
{
    if (in->type->opcode != SpvOpTypeSampledImage)
        spv_fail(r, "its result is not a sampled image");
    LLVMValueRef pair = LLVMConstNull(in->result_type);
    for (unsigned i = 0; i < 2; i++)
        pair =
            LLVMBuildInsertValue(r->builder, pair, spv_expect(r, in->values[i], r->handle), i, "");
    return pair;
}

static LLVMValueRef detach_sampler(struct spv_reader *r, const struct spv_instruction *in)
{
    struct spv_call call = {0};
    pass_image(r, in, &call);
    return call.arguments[0];
}

static LLVMValueRef move_block(struct spv_reader *r, const struct spv_instruction *in)
{
    struct spv_call call = {0};
    pass_image(r, in, &call);
    spv_pass(r, &call, in->values[1], true);
    if (!in->type)
        spv_pass(r, &call, in->values[2], false);
    LLVMTypeRef type = in->type ? in->result_type : LLVMTypeOf(in->values[2]);
    if (spv_bits(type) != 32)
        spv_fail(r, "blocks of an image have 32-bit components");
    unsigned lanes = spv_lanes(type);
    return spv_call(r, in->result_type, spv_print("%s%.0u", in->rule->name, lanes > 1 ? lanes : 0),
                    &call);
}

const struct spv_rule spv_image_rules[] = {
    {SpvOpSampledImage, "*hh", attach_sampler, 0, NULL},
    {SpvOpImage, "h*", detach_sampler, 0, NULL},
    {SpvOpImageSampleExplicitLod, "***", read_pixel, 0, NULL},
    {SpvOpImageRead, "*hi", read_pixel, 0, NULL},
    {SpvOpImageFetch, "*hi", read_pixel, 0, NULL},
    {SpvOpImageWrite, "-hi*", write_pixel, 0, NULL},
    {SpvOpImageQueryFormat, "nh", query_format, CL_SNORM_INT8, "get_image_channel_data_type"},
    {SpvOpImageQueryOrder, "nh", query_format, CL_R, "get_image_channel_order"},
    {SpvOpImageQuerySize, "ih", query_size, 0, NULL},
    {SpvOpImageQuerySizeLod, "ihn", query_size, 0, NULL},
    {SpvOpImageQueryLevels, "nh", query_format, 0, "get_image_num_mip_levels"},
    {SpvOpImageQuerySamples, "nh", one, 0, NULL},
    {SpvOpSubgroupImageBlockReadINTEL, "ihi", move_block, 0, "intel_sub_group_block_read"},
    {SpvOpSubgroupImageBlockWriteINTEL, "-hii", move_block, 0, "intel_sub_group_block_write"},
    {0},
};
