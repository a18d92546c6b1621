/* The extended instruction set OpenCL.std. Most instructions are the OpenCL C function of the same
 * name, less the s_ or u_ that says how integers are taken. */
#include "compiler/spirv/reader.h"

#include <spirv/unified1/OpenCL.std.h>

static const char *function_name(const struct spv_instruction *in)
{
    const char *name = in->rule->name ? in->rule->name : spv_name(SPV_OPENCL_STD, in->opcode);
    return name[1] == '_' ? name + 2 : name;
}

static bool is_signed(const struct spv_instruction *in)
{
    return in->opcode != OpenCLstd_Nan &&
           strncmp(spv_name(SPV_OPENCL_STD, in->opcode), "u_", 2) != 0;
}

static unsigned operand_count(const struct spv_instruction *in)
{
    return strlen(in->rule->form) - 1;
}

static LLVMValueRef plain(struct spv_reader *r, const struct spv_instruction *in)
{
    return spv_call_with(r, in->result_type, function_name(in), in->values, operand_count(in),
                         is_signed(in));
}

/* These derive the result's type from the operands. spv_translate checks that it is the declared
 * one. */

static LLVMValueRef to_scalar(struct spv_reader *r, const struct spv_instruction *in)
{
    return spv_call_with(r, spv_element(LLVMTypeOf(in->values[0])), function_name(in), in->values,
                         operand_count(in), true);
}

static LLVMTypeRef integers_like(struct spv_reader *r, LLVMTypeRef type, unsigned bits)
{
    return spv_vector(LLVMIntTypeInContext(r->context, bits), spv_lanes(type));
}

static LLVMValueRef to_exponent(struct spv_reader *r, const struct spv_instruction *in)
{
    return spv_call_with(r, integers_like(r, in->result_type, 32), "ilogb", in->values, 1, true);
}

static LLVMValueRef make_nan(struct spv_reader *r, const struct spv_instruction *in)
{
    LLVMValueRef code =
        spv_resize(r, in->values[0], integers_like(r, in->result_type, spv_bits(in->result_type)));
    return spv_call_with(r, in->result_type, "nan", &code, 1, false);
}

static LLVMValueRef upsample(struct spv_reader *r, const struct spv_instruction *in)
{
    LLVMTypeRef half = LLVMTypeOf(in->values[0]);
    struct spv_call call = {0};
    spv_pass(r, &call, in->values[0], is_signed(in));
    spv_pass(r, &call, in->values[1], false);
    return spv_call(r, integers_like(r, half, 2 * spv_bits(half)), "upsample", &call);
}

/* The last operand is the address of a second result: an int if the rule's detail says so. */
static LLVMValueRef with_output(struct spv_reader *r, const struct spv_instruction *in)
{
    unsigned last = operand_count(in) - 1;
    struct spv_call call = {0};
    for (unsigned i = 0; i < last; i++)
        spv_pass(r, &call, in->values[i], true);
    spv_pass_pointer(r, &call, in->values[last],
                     in->rule->detail ? integers_like(r, in->result_type, 32) : in->result_type,
                     true);
    return spv_call(r, in->result_type, function_name(in), &call);
}

static LLVMValueRef shuffle(struct spv_reader *r, const struct spv_instruction *in)
{
    LLVMTypeRef type =
        spv_vector(spv_element(LLVMTypeOf(in->values[0])), spv_lanes(in->result_type));
    return spv_call_with(r, type, function_name(in), in->values, operand_count(in), false);
}

/* Bits of a rule's detail. */
enum { HALVES = 1, ROUNDED = 2 };

/* The rule has the name's start. Its end is the number of lanes and the rounding mode. */
static LLVMValueRef move_vector(struct spv_reader *r, const struct spv_instruction *in)
{
    bool stores = operand_count(in) == 3, is_half = in->rule->detail & HALVES;
    LLVMTypeRef type = stores ? LLVMTypeOf(in->values[0]) : in->result_type;
    struct spv_call call = {0};
    if (stores)
        spv_pass(r, &call, in->values[0], false);
    spv_pass(r, &call, spv_resize(r, in->values[stores], r->i64), false);
    spv_pass_pointer(r, &call, in->values[stores + 1],
                     is_half ? LLVMHalfTypeInContext(r->context) : spv_element(type), false);
    unsigned lanes = spv_lanes(type);
    const char *stem = !is_half || lanes > 1 ? in->rule->name
                       : stores              ? "vstore_half"
                                             : "vload_half";
    const char *name =
        spv_print("%s%.0u%s", stem, lanes > 1 ? lanes : 0,
                  in->rule->detail & ROUNDED ? spv_rounding_suffix(r, spv_word(r, in, 3)) : "");
    if (is_half)
        type = spv_vector(LLVMFloatTypeInContext(r->context), lanes);
    return spv_call(r, stores ? LLVMVoidTypeInContext(r->context) : type, name, &call);
}

static LLVMValueRef print(struct spv_reader *r, const struct spv_instruction *in)
{
    LLVMValueRef *arguments = WEFT_NEW(LLVMValueRef, in->count);
    arguments[0] = spv_in_space(r, in->values[0], WEFT_CONSTANT);
    for (uint32_t i = 1; i < in->count; i++)
        arguments[i] = spv_value(r, in, i);
    LLVMTypeRef format = LLVMTypeOf(arguments[0]);
    LLVMTypeRef type = LLVMFunctionType(r->i32, &format, 1, true);
    LLVMValueRef call = LLVMBuildCall2(r->builder, type, spv_declare_built_in(r, "printf", type),
                                       arguments, in->count, "");
    LLVMSetInstructionCallConv(call, LLVMSPIRFUNCCallConv);
    return call;
}

static const struct spv_rule rules[] = {
    {OpenCLstd_Fract, "f=p", with_output, false, NULL},
    {OpenCLstd_Modf, "f=p", with_output, false, NULL},
    {OpenCLstd_Sincos, "f=p", with_output, false, NULL},
    {OpenCLstd_Frexp, "f=p", with_output, true, NULL},
    {OpenCLstd_Lgamma_r, "f=p", with_output, true, NULL},
    {OpenCLstd_Remquo, "f==p", with_output, true, NULL},
    {OpenCLstd_Ilogb, "iF", to_exponent, 0, NULL},
    {OpenCLstd_Ldexp, "f=i", plain, 0, NULL},
    {OpenCLstd_Pown, "f=I", plain, 0, NULL},
    {OpenCLstd_Rootn, "f=I", plain, 0, NULL},
    {OpenCLstd_Nan, "fI", make_nan, 0, NULL},
    {OpenCLstd_FClamp, "f===", plain, 0, "clamp"},
    {OpenCLstd_FMax_common, "f==", plain, 0, "max"},
    {OpenCLstd_FMin_common, "f==", plain, 0, "min"},
    {OpenCLstd_Distance, "ff^", to_scalar, 0, NULL},
    {OpenCLstd_Fast_distance, "ff^", to_scalar, 0, NULL},
    {OpenCLstd_Length, "ff", to_scalar, 0, NULL},
    {OpenCLstd_Fast_length, "ff", to_scalar, 0, NULL},
    {OpenCLstd_S_Upsample, "iI^", upsample, 0, NULL},
    {OpenCLstd_U_Upsample, "iI^", upsample, 0, NULL},
    {OpenCLstd_Select, "*==I", plain, 0, NULL},
    {OpenCLstd_Shuffle, "**I", shuffle, 0, NULL},
    {OpenCLstd_Shuffle2, "**^I", shuffle, 0, NULL},
    {OpenCLstd_Vloadn, "*np", move_vector, 0, "vload"},
    {OpenCLstd_Vload_half, "fnp", move_vector, HALVES, "vload_half"},
    {OpenCLstd_Vload_halfn, "fnp", move_vector, HALVES, "vload_half"},
    {OpenCLstd_Vloada_halfn, "fnp", move_vector, HALVES, "vloada_half"},
    {OpenCLstd_Vstoren, "-*np", move_vector, 0, "vstore"},
    {OpenCLstd_Vstore_half, "-fnp", move_vector, HALVES, "vstore_half"},
    {OpenCLstd_Vstore_half_r, "-fnp", move_vector, HALVES | ROUNDED, "vstore_half"},
    {OpenCLstd_Vstore_halfn, "-fnp", move_vector, HALVES, "vstore_half"},
    {OpenCLstd_Vstore_halfn_r, "-fnp", move_vector, HALVES | ROUNDED, "vstore_half"},
    {OpenCLstd_Vstorea_halfn, "-fnp", move_vector, HALVES, "vstorea_half"},
    {OpenCLstd_Vstorea_halfn_r, "-fnp", move_vector, HALVES | ROUNDED, "vstorea_half"},
    {OpenCLstd_Printf, "np", print, 0, NULL},
    {OpenCLstd_Prefetch, "-", spv_ignore, 0, NULL},
};

LLVMValueRef spv_translate_opencl_std(struct spv_reader *r, struct spv_instruction *in)
{
    /* All others take one to three operands of their result's type. The library's index refuses a
     * wrong number or type. */
    static const struct spv_rule alike[] = {
        {0, "*=", plain, 0, NULL}, {0, "*==", plain, 0, NULL}, {0, "*===", plain, 0, NULL}};
    in->rule = &alike[in->count >= 3 ? 2 : in->count == 2];
    for (size_t i = 0; i < WEFT_COUNT(rules); i++)
        if (rules[i].opcode == in->opcode)
            in->rule = &rules[i];
    spv_check_form(r, in, in->rule->form);
    return in->rule->translate(r, in);
}
