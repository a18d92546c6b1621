/* The one pass over a whole module. It checks the layout and the capabilities, and notes each ID's
 * definition, name and decorations. It translates nothing. */
#include "abi/spirv.h"
#include "compiler/spirv/reader.h"

static const uint16_t capabilities[] = {
    SpvCapabilityAddresses,
    SpvCapabilityLinkage,
    SpvCapabilityKernel,
    SpvCapabilityVector16,
    SpvCapabilityFloat16Buffer,
    SpvCapabilityFloat16,
    SpvCapabilityFloat64,
    SpvCapabilityInt64,
    SpvCapabilityInt64Atomics,
    SpvCapabilityInt16,
    SpvCapabilityInt8,
    SpvCapabilityGenericPointer,
    SpvCapabilityImageBasic,
    SpvCapabilityImageReadWrite,
    SpvCapabilityImageMipmap,
    SpvCapabilityLiteralSampler,
    SpvCapabilitySampled1D,
    SpvCapabilityImage1D,
    SpvCapabilitySampledBuffer,
    SpvCapabilityImageBuffer,
    SpvCapabilityPipes,
    SpvCapabilityDeviceEnqueue,
    SpvCapabilityGroups,
    SpvCapabilitySubgroupDispatch,
    SpvCapabilityGroupNonUniform,
    SpvCapabilityGroupNonUniformVote,
    SpvCapabilityGroupNonUniformArithmetic,
    SpvCapabilityGroupNonUniformBallot,
    SpvCapabilityGroupNonUniformShuffle,
    SpvCapabilityGroupNonUniformShuffleRelative,
    SpvCapabilityGroupNonUniformClustered,
    SpvCapabilityGroupNonUniformRotateKHR,
    SpvCapabilityGroupUniformArithmeticKHR,
    SpvCapabilitySubgroupShuffleINTEL,
    SpvCapabilitySubgroupBufferBlockIOINTEL,
    SpvCapabilitySubgroupImageBlockIOINTEL,
    SpvCapabilityAtomicFloat16AddEXT,
    SpvCapabilityAtomicFloat32AddEXT,
    SpvCapabilityAtomicFloat64AddEXT,
    SpvCapabilityAtomicFloat16MinMaxEXT,
    SpvCapabilityAtomicFloat32MinMaxEXT,
    SpvCapabilityAtomicFloat64MinMaxEXT,
    SpvCapabilityBitInstructions,
    SpvCapabilityDotProduct,
    SpvCapabilityDotProductInputAll,
    SpvCapabilityDotProductInput4x8Bit,
    SpvCapabilityDotProductInput4x8BitPacked,
    SpvCapabilityShaderClockKHR,
    SpvCapabilityFMAKHR,
    SpvCapabilityBFloat16ConversionINTEL,
    SpvCapabilityArbitraryPrecisionIntegersINTEL,
    SpvCapabilityInt4TypeINTEL,
    SpvCapabilityVectorAnyINTEL,
    SpvCapabilityLongCompositesINTEL,
    SpvCapabilityFunctionPointersINTEL,
    SpvCapabilityUSMStorageClassesINTEL,
    SpvCapabilityGlobalVariableHostAccessINTEL,
    SpvCapabilityGlobalVariableDecorationsINTEL,
    /* Translator 15 declares these for OpBitReverse. Their other instructions are refused. */
    SpvCapabilityShader,
    SpvCapabilityMatrix,
    /* These ask for what always holds, or only give hints. */
    SpvCapabilityDenormPreserve,
    SpvCapabilitySignedZeroInfNanPreserve,
    SpvCapabilityRoundingModeRTE,
    SpvCapabilityUniformDecoration,
    SpvCapabilityExpectAssumeKHR,
    SpvCapabilityFloatControls2,
    SpvCapabilityFPFastMathModeINTEL,
    SpvCapabilityFPMaxErrorINTEL,
    SpvCapabilityArithmeticFenceEXT,
    SpvCapabilityMemoryAccessAliasingINTEL,
    SpvCapabilityOptNoneINTEL,
    SpvCapabilityDebugInfoModuleINTEL,
    SpvCapabilityUnstructuredLoopControlsINTEL,
    SpvCapabilityKernelAttributesINTEL,
    SpvCapabilityRuntimeAlignedAttributeINTEL,
    SpvCapabilityCacheControlsINTEL,
    SpvCapabilityRegisterLimitsINTEL,
    SpvCapabilitySubgroupBufferPrefetchINTEL,
    SpvCapabilityIndirectReferencesINTEL,
    SpvCapabilityFPGAKernelAttributesINTEL,
    SpvCapabilityFPGALoopControlsINTEL,
    SpvCapabilityFPGAMemoryAttributesINTEL,
    SpvCapabilityFPGAMemoryAccessesINTEL,
    SpvCapabilityFPGABufferLocationINTEL,
};

static void check_capability(struct spv_reader *r, uint32_t capability)
{
    for (size_t i = 0; i < WEFT_COUNT(capabilities); i++)
        if (capabilities[i] == capability)
            return;
    spv_fail(r, "the capability %s is not supported", spv_name(SPV_CAPABILITY, capability));
}

/* `in` has the target, the decoration and then its operands. */
static void decorate(struct spv_reader *r, const struct spv_instruction *in,
                     struct spv_decorations *d)
{
    enum { CONTRACTS = SpvFPFastMathModeFastMask | SpvFPFastMathModeAllowContractFastINTELMask };
    switch (spv_word(r, in, 1)) {
    case SpvDecorationCPacked: d->is_packed = true; break;
    case SpvDecorationConstant: d->is_constant = true; break;
    case SpvDecorationVolatile: d->is_volatile = true; break;
    case SpvDecorationRestrict: d->is_restricted = true; break;
    case SpvDecorationSaturatedConversion: d->saturates = true; break;
    case SpvDecorationNoSignedWrap: d->no_signed_wrap = true; break;
    case SpvDecorationNoUnsignedWrap: d->no_unsigned_wrap = true; break;
    case SpvDecorationFPFastMathMode: d->may_contract = spv_word(r, in, 2) & CONTRACTS; break;
    case SpvDecorationAlignment: d->alignment = spv_word(r, in, 2); break;
    case SpvDecorationAlignmentId: d->alignment_id = spv_word(r, in, 2); break;
    case SpvDecorationHostAccessINTEL:
    case SpvDecorationDraftHostAccessINTEL: d->host_name = spv_string(r, in, 3); break;
    case SpvDecorationSpecId:
        d->has_spec_id = true;
        d->spec_id = spv_word(r, in, 2);
        break;
    case SpvDecorationBuiltIn:
        d->has_built_in = true;
        d->built_in = spv_word(r, in, 2);
        break;
    case SpvDecorationFPRoundingMode:
        d->has_rounding = true;
        d->rounding = spv_word(r, in, 2);
        break;
    case SpvDecorationFuncParamAttr:
        if (spv_word(r, in, 2) <= SpvFunctionParameterAttributeNoReadWrite)
            d->parameter_attributes |= 1 << spv_word(r, in, 2);
        break;
    case SpvDecorationLinkageAttributes:
        d->linkage_name = spv_string(r, in, 2);
        d->linkage = spv_word(r, in, 2 + spv_string_words(d->linkage_name));
        break;
    default: break; /* a hint */
    }
}

static void add_decorations(struct spv_decorations *to, const struct spv_decorations *group)
{
#define TAKE(field) (to->field = group->field ? group->field : to->field)
    TAKE(has_spec_id), TAKE(spec_id), TAKE(has_built_in), TAKE(built_in);
    TAKE(has_rounding), TAKE(rounding), TAKE(alignment), TAKE(alignment_id);
    TAKE(is_packed), TAKE(is_constant), TAKE(is_volatile), TAKE(is_restricted), TAKE(saturates);
    TAKE(no_signed_wrap), TAKE(no_unsigned_wrap), TAKE(may_contract);
    TAKE(linkage_name), TAKE(linkage), TAKE(host_name);
#undef TAKE
    to->parameter_attributes |= group->parameter_attributes;
}

static struct spv_instruction *kept(const struct spv_instruction *in)
{
    return memcpy(WEFT_NEW(struct spv_instruction, 1), in, sizeof *in);
}

/* A long structure or constant goes on in further instructions. Their operands are moved up behind
 * its own, and it is given their number. */
static void continue_definition(struct spv_reader *r, const struct spv_instruction *in,
                                struct spv_id *id)
{
    if (!id || (id->opcode != SpvOpTypeStruct && id->opcode != SpvOpConstantComposite &&
                id->opcode != SpvOpSpecConstantComposite))
        spv_fail(r, "it continues nothing");
    struct spv_instruction whole = spv_definition(r, id);
    size_t end = (size_t)(whole.operands - r->words) + whole.count;
    memmove(r->words + end, in->operands, in->count * sizeof *r->words);
    id->continued_words += in->count;
}

static void note_definition(struct spv_reader *r, const struct spv_instruction *in)
{
    struct spv_id *id = in->result;
    if (id->position)
        spv_fail(r, "the ID is defined twice");
    id->opcode = in->opcode;
    id->position = in->position;
    id->function = r->function;
    const struct spv_decorations *d = &id->decorations;
    bool is_exported = d->linkage_name && d->linkage != SpvLinkageTypeImport;
    if (!r->function && (in->opcode == SpvOpFunction || in->opcode == SpvOpVariable) &&
        (is_exported || d->host_name))
        weft_list_add(&r->exports, id);
}

static void scan_outside_functions(struct spv_reader *r, const struct spv_instruction *in,
                                   struct spv_id *previous)
{
    switch (in->opcode) {
    case SpvOpCapability: check_capability(r, spv_word(r, in, 0)); break;
    case SpvOpMemoryModel:
        if (spv_word(r, in, 0) != SpvAddressingModelPhysical64)
            spv_fail(r, "the addressing model is not Physical64");
        break;
    case SpvOpEntryPoint: weft_list_add(&r->entry_points, kept(in)); break;
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId: weft_list_add(&spv_id(r, in, 0)->modes, kept(in)); break;
    case SpvOpName: spv_id(r, in, 0)->name = spv_string(r, in, 1); break;
    case SpvOpString:
    case SpvOpExtInstImport: in->result->name = spv_string(r, in, 0); break;
    case SpvOpDecorate:
    case SpvOpDecorateId:
    case SpvOpDecorateString: decorate(r, in, &spv_id(r, in, 0)->decorations); break;
    case SpvOpGroupDecorate:
        for (uint32_t i = 1; i < in->count; i++)
            add_decorations(&spv_id(r, in, i)->decorations, &spv_id(r, in, 0)->decorations);
        break;
    case SpvOpTypeStructContinuedINTEL:
    case SpvOpConstantCompositeContinuedINTEL:
    case SpvOpSpecConstantCompositeContinuedINTEL: continue_definition(r, in, previous); break;
    case SpvOpFunction: r->function = in->result; break;
    case SpvOpNop:
    case SpvOpExtension: /* what an extension adds is refused where it is used */
    case SpvOpSource:
    case SpvOpSourceContinued:
    case SpvOpSourceExtension:
    case SpvOpModuleProcessed:
    case SpvOpMemberName:
    case SpvOpMemberDecorate:
    case SpvOpMemberDecorateString:
    case SpvOpGroupMemberDecorate:
    case SpvOpTypeForwardPointer:
    case SpvOpLine:
    case SpvOpNoLine: break;
    default:
        if (!in->result)
            spv_fail(r, "the instruction is not supported outside a function");
    }
}

static void note_specialisations(struct spv_reader *r)
{
    const struct weft_request *request = r->build->request;
    for (size_t i = 0; i < request->specialisation_count; i++)
        weft_map_put(&r->specialisations, spv_key(request->specialisations[i].id),
                     (void *)&request->specialisations[i]);
}

void spv_scan(struct spv_reader *r)
{
    note_specialisations(r);
    bool has_memory_model = false;
    struct spv_id *previous = NULL;
    for (uint32_t position = WEFT_SPIRV_HEADER_WORDS; position < r->word_count;) {
        struct spv_instruction in = spv_decode(r, position);
        r->current = &in;
        position = in.next;
        has_memory_model |= in.opcode == SpvOpMemoryModel;
        if (in.result)
            note_definition(r, &in);
        if (in.opcode == SpvOpLine || spv_is_extended(&in))
            spv_note_debug_instruction(r, &in);
        if (!r->function)
            scan_outside_functions(r, &in, previous);
        else if (in.opcode == SpvOpFunction)
            spv_fail(r, "the function before it has no OpFunctionEnd");
        else if (in.opcode == SpvOpFunctionEnd)
            r->function = NULL;
        if (in.opcode < SpvOpTypeStructContinuedINTEL ||
            in.opcode > SpvOpSpecConstantCompositeContinuedINTEL)
            previous = in.result;
        r->current = NULL;
    }
    if (r->function)
        spv_fail(r, "its last function has no OpFunctionEnd");
    if (!has_memory_model)
        spv_fail(r, "it has no OpMemoryModel");
}
