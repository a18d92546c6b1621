#include "compiler/ir/build.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

void weft_builder_open(struct weft_builder *b, LLVMModuleRef module)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    *b = (struct weft_builder){
        .ir = LLVMCreateBuilderInContext(context),
        .context = context,
        .module = module,
        .layout = LLVMGetModuleDataLayout(module),
        .i1 = LLVMInt1TypeInContext(context),
        .i8 = LLVMInt8TypeInContext(context),
        .i32 = LLVMInt32TypeInContext(context),
        .i64 = LLVMInt64TypeInContext(context),
        .pointer = LLVMPointerTypeInContext(context, WEFT_PRIVATE),
    };
}

void weft_builder_close(struct weft_builder *b)
{
    LLVMDisposeBuilder(b->ir);
}

void weft_build_before(const struct weft_builder *b, LLVMValueRef instruction)
{
    LLVMPositionBuilderBefore(b->ir, instruction);
    LLVMSetCurrentDebugLocation2(b->ir, LLVMInstructionGetDebugLoc(instruction));
}

void weft_build_at_start(const struct weft_builder *b, LLVMBasicBlockRef block)
{
    weft_build_before(b, weft_first_after_phis(block));
}

void weft_build_after(const struct weft_builder *b, LLVMValueRef instruction)
{
    LLVMValueRef next = LLVMGetNextInstruction(instruction);
    while (LLVMIsAPHINode(next))
        next = LLVMGetNextInstruction(next);
    LLVMPositionBuilderBefore(b->ir, next);
    LLVMSetCurrentDebugLocation2(b->ir, LLVMInstructionGetDebugLoc(instruction));
}

void weft_build_at_entry(const struct weft_builder *b, LLVMValueRef function)
{
    weft_build_at_start(b, LLVMGetEntryBasicBlock(function));
}

void weft_build_in(const struct weft_builder *b, LLVMBasicBlockRef block)
{
    LLVMPositionBuilderAtEnd(b->ir, block);
    LLVMSetCurrentDebugLocation2(b->ir, NULL);
}

void weft_build_for(const struct weft_builder *b, LLVMValueRef instruction)
{
    LLVMSetCurrentDebugLocation2(b->ir, LLVMInstructionGetDebugLoc(instruction));
}

LLVMValueRef weft_current_function(const struct weft_builder *b)
{
    return LLVMGetBasicBlockParent(LLVMGetInsertBlock(b->ir));
}

LLVMBasicBlockRef weft_new_block(const struct weft_builder *b, const char *name)
{
    return LLVMAppendBasicBlockInContext(b->context, weft_current_function(b), name);
}

LLVMValueRef weft_new_variable(const struct weft_builder *b, LLVMTypeRef type)
{
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(weft_current_function(b));
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(b->context);
    LLVMPositionBuilder(builder, entry, LLVMGetFirstInstruction(entry));
    LLVMValueRef variable = LLVMBuildAlloca(builder, type, "");
    LLVMDisposeBuilder(builder);
    /* Wide vectors would ask for their whole size. */
    if (LLVMGetAlignment(variable) > 64)
        LLVMSetAlignment(variable, 64);
    return variable;
}

LLVMValueRef weft_new_local_variable(const struct weft_builder *b, uint64_t bytes)
{
    LLVMValueRef variable = LLVMAddGlobalInAddressSpace(b->module, LLVMArrayType2(b->i8, bytes),
                                                        "weft.local", WEFT_LOCAL);
    LLVMSetLinkage(variable, LLVMExternalWeakLinkage);
    LLVMSetAlignment(variable, sizeof(uint64_t));
    return variable;
}

LLVMValueRef weft_read(const struct weft_builder *b, LLVMValueRef variable)
{
    return weft_load(b, LLVMGetAllocatedType(variable), variable, LLVMGetAlignment(variable));
}

LLVMValueRef weft_integer(LLVMTypeRef type, int64_t value)
{
    if (!weft_is_vector(type)) {
        unsigned bits = LLVMGetIntTypeWidth(type);
        if (bits >= 64)
            return LLVMConstInt(type, value, true);
        return LLVMConstInt(type, value & ((UINT64_C(1) << bits) - 1), false);
    }
    unsigned count = LLVMGetVectorSize(type);
    LLVMValueRef lanes[count], lane = weft_integer(LLVMGetElementType(type), value);
    for (unsigned i = 0; i < count; i++)
        lanes[i] = lane;
    return LLVMConstVector(lanes, count);
}

LLVMTypeRef weft_integer_type(const struct weft_builder *b, unsigned bits)
{
    return LLVMIntTypeInContext(b->context, bits);
}

uint64_t weft_size_of(const struct weft_builder *b, LLVMTypeRef type)
{
    return LLVMABISizeOfType(b->layout, type);
}

LLVMValueRef weft_binary(const struct weft_builder *b, LLVMOpcode opcode, LLVMValueRef left,
                         LLVMValueRef right)
{
    return LLVMBuildBinOp(b->ir, opcode, left, right, "");
}

LLVMValueRef weft_binary_constant(const struct weft_builder *b, LLVMOpcode opcode,
                                  LLVMValueRef left, int64_t right)
{
    if (opcode == LLVMMul ? right == 1 : right == 0 && opcode != LLVMAnd)
        return left;
    return weft_binary(b, opcode, left, weft_integer(LLVMTypeOf(left), right));
}

LLVMValueRef weft_compare(const struct weft_builder *b, LLVMIntPredicate predicate,
                          LLVMValueRef left, LLVMValueRef right)
{
    return LLVMBuildICmp(b->ir, predicate, left, right, "");
}

LLVMValueRef weft_compare_constant(const struct weft_builder *b, LLVMIntPredicate predicate,
                                   LLVMValueRef left, int64_t right)
{
    return weft_compare(b, predicate, left, weft_integer(LLVMTypeOf(left), right));
}

LLVMValueRef weft_select(const struct weft_builder *b, LLVMValueRef condition, LLVMValueRef yes,
                         LLVMValueRef no)
{
    return LLVMBuildSelect(b->ir, condition, yes, no, "");
}

LLVMValueRef weft_resize(const struct weft_builder *b, LLVMValueRef value, LLVMTypeRef type,
                         bool is_signed)
{
    return LLVMBuildIntCast2(b->ir, value, type, is_signed, "");
}

LLVMValueRef weft_advance(const struct weft_builder *b, LLVMValueRef pointer, LLVMValueRef bytes)
{
    return LLVMBuildGEP2(b->ir, b->i8, pointer, &bytes, 1, "");
}

LLVMValueRef weft_advance_by(const struct weft_builder *b, LLVMValueRef pointer, int64_t bytes)
{
    return bytes ? weft_advance(b, pointer, weft_integer(b->i64, bytes)) : pointer;
}

LLVMValueRef weft_load(const struct weft_builder *b, LLVMTypeRef type, LLVMValueRef address,
                       unsigned alignment)
{
    LLVMValueRef load = LLVMBuildLoad2(b->ir, type, address, "");
    LLVMSetAlignment(load, alignment);
    return load;
}

LLVMValueRef weft_store(const struct weft_builder *b, LLVMValueRef value, LLVMValueRef address,
                        unsigned alignment)
{
    LLVMValueRef store = LLVMBuildStore(b->ir, value, address);
    LLVMSetAlignment(store, alignment);
    return store;
}

LLVMValueRef weft_part(const struct weft_builder *b, LLVMValueRef whole, unsigned part)
{
    if (weft_is_vector(LLVMTypeOf(whole)))
        return LLVMBuildExtractElement(b->ir, whole, weft_integer(b->i64, part), "");
    /* Looking through what built an aggregate leaves most aggregates unused. */
    while (LLVMIsAInsertValueInst(whole) && LLVMGetNumIndices(whole) == 1) {
        if (LLVMGetIndices(whole)[0] == part)
            return LLVMGetOperand(whole, 1);
        whole = LLVMGetOperand(whole, 0);
    }
    return LLVMBuildExtractValue(b->ir, whole, part, "");
}

LLVMValueRef weft_with_part(const struct weft_builder *b, LLVMValueRef whole, unsigned part,
                            LLVMValueRef value)
{
    if (weft_is_vector(LLVMTypeOf(whole)))
        return LLVMBuildInsertElement(b->ir, whole, value, weft_integer(b->i64, part), "");
    return LLVMBuildInsertValue(b->ir, whole, value, part, "");
}

uint64_t weft_part_offset(const struct weft_builder *b, LLVMTypeRef type, unsigned part)
{
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind)
        return LLVMOffsetOfElement(b->layout, type, part);
    return part * weft_size_of(b, LLVMGetElementType(type));
}

LLVMValueRef weft_call(const struct weft_builder *b, LLVMValueRef function, LLVMValueRef *arguments,
                       unsigned count)
{
    return LLVMBuildCall2(b->ir, LLVMGlobalGetValueType(function), function, arguments, count, "");
}

LLVMValueRef weft_call_intrinsic(const struct weft_builder *b, const char *name,
                                 LLVMTypeRef *overloads, LLVMValueRef *arguments, unsigned count)
{
    size_t overload_count = 0;
    while (overloads && overloads[overload_count])
        overload_count++;
    unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
    return weft_call(b, LLVMGetIntrinsicDeclaration(b->module, id, overloads, overload_count),
                     arguments, count);
}

LLVMValueRef weft_unary_intrinsic(const struct weft_builder *b, const char *name,
                                  LLVMValueRef operand)
{
    return weft_call_intrinsic(b, name, (LLVMTypeRef[]){LLVMTypeOf(operand), NULL}, &operand, 1);
}

LLVMValueRef weft_binary_intrinsic(const struct weft_builder *b, const char *name,
                                   LLVMValueRef left, LLVMValueRef right)
{
    return weft_call_intrinsic(b, name, (LLVMTypeRef[]){LLVMTypeOf(left), NULL},
                               (LLVMValueRef[]){left, right}, 2);
}

LLVMBasicBlockRef weft_begin_if(const struct weft_builder *b, LLVMValueRef condition)
{
    LLVMBasicBlockRef then = weft_new_block(b, ""), after = weft_new_block(b, "");
    LLVMBuildCondBr(b->ir, condition, then, after);
    weft_build_in(b, then);
    return after;
}

void weft_end_if(const struct weft_builder *b, LLVMBasicBlockRef after)
{
    LLVMBuildBr(b->ir, after);
    weft_build_in(b, after);
}

void weft_replace(LLVMValueRef instruction, LLVMValueRef value)
{
    LLVMReplaceAllUsesWith(instruction, value);
    LLVMInstructionEraseFromParent(instruction);
}

void weft_erase_calls(LLVMValueRef function, const char *prefix)
{
    struct weft_list all = weft_instructions(function);
    for (size_t i = 0; i < all.count; i++)
        if (weft_calls(all.items[i], prefix))
            LLVMInstructionEraseFromParent(all.items[i]);
}

struct weft_counted_loop weft_begin_loop(const struct weft_builder *b, LLVMValueRef first,
                                         const char *name)
{
    LLVMBasicBlockRef before = LLVMGetInsertBlock(b->ir), header = weft_new_block(b, name);
    LLVMBuildBr(b->ir, header);
    LLVMPositionBuilderAtEnd(b->ir, header);
    LLVMValueRef index = LLVMBuildPhi(b->ir, LLVMTypeOf(first), name);
    LLVMAddIncoming(index, &first, &before, 1);
    return (struct weft_counted_loop){index, header};
}

LLVMValueRef weft_end_loop(const struct weft_builder *b, struct weft_counted_loop loop,
                           int64_t step, LLVMValueRef limit)
{
    LLVMValueRef next =
        LLVMBuildNSWAdd(b->ir, loop.index, weft_integer(LLVMTypeOf(limit), step), "");
    LLVMBasicBlockRef latch = LLVMGetInsertBlock(b->ir), after = weft_new_block(b, "");
    LLVMAddIncoming(loop.index, &next, &latch, 1);
    LLVMValueRef branch =
        LLVMBuildCondBr(b->ir, weft_compare(b, LLVMIntSLT, next, limit), loop.header, after);
    LLVMPositionBuilderAtEnd(b->ir, after);
    return branch;
}

static void set_loop_property(LLVMValueRef branch, const char *name, LLVMValueRef value)
{
    LLVMContextRef context = LLVMGetValueContext(branch);
    LLVMMetadataRef property[] = {LLVMMDStringInContext2(context, name, strlen(name)),
                                  value ? LLVMValueAsMetadata(value) : NULL};
    /* A loop's node must name itself first. */
    LLVMMetadataRef self = LLVMTemporaryMDNode(context, NULL, 0);
    LLVMMetadataRef node = LLVMMDNodeInContext2(
        context, (LLVMMetadataRef[]){self, LLVMMDNodeInContext2(context, property, value ? 2 : 1)},
        2);
    LLVMMetadataReplaceAllUsesWith(self, node);
    LLVMSetMetadata(branch, weft_metadata_kind(branch, "llvm.loop"),
                    LLVMMetadataAsValue(context, node));
}

void weft_set_loop_property(LLVMValueRef branch, const char *name)
{
    set_loop_property(branch, name, NULL);
}

void weft_forbid_unrolling(LLVMValueRef branch)
{
    set_loop_property(branch, "llvm.loop.unroll.disable", NULL);
}

void weft_set_unroll_count(LLVMValueRef branch, unsigned count)
{
    set_loop_property(branch, "llvm.loop.unroll.count",
                      weft_integer(LLVMInt32TypeInContext(LLVMGetValueContext(branch)), count));
}

static void expect(const struct weft_builder *b, LLVMValueRef branch, bool taken)
{
    static const char name[] = "branch_weights";
    LLVMMetadataRef weights[] = {LLVMMDStringInContext2(b->context, name, sizeof name - 1),
                                 LLVMValueAsMetadata(weft_integer(b->i32, taken ? 200 : 1)),
                                 LLVMValueAsMetadata(weft_integer(b->i32, taken ? 1 : 200))};
    LLVMSetMetadata(branch, weft_metadata_kind(branch, "prof"),
                    LLVMMetadataAsValue(b->context, LLVMMDNodeInContext2(b->context, weights, 3)));
}

void weft_expect_taken(const struct weft_builder *b, LLVMValueRef branch)
{
    expect(b, branch, true);
}

void weft_expect_not_taken(const struct weft_builder *b, LLVMValueRef branch)
{
    expect(b, branch, false);
}
