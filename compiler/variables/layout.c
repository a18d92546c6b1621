#include "abi/binary.h"
#include "abi/limits.h"
#include "compiler/bridge/module.h"
#include "compiler/program/build.h"
#include "compiler/program/values.h"
#include "compiler/variables/variables.h"

#include <inttypes.h>
#include <llvm-c/Target.h>

#define MAX_BLOCK_BYTES (UINT64_C(1) << 32)
/* A larger table would be written out in every variant's object, however much of it is zero. */
#define MAX_OBJECT_TABLE_BYTES (UINT64_C(16) << 20)

struct layout {
    LLVMModuleRef module;
    LLVMContextRef context;
    LLVMTargetDataRef data;
    uint64_t size;
    LLVMBuilderRef builder; /* at the end of the initialiser, once there is one */
};

bool weft_is_program_variable(LLVMValueRef global)
{
    return LLVMIsAGlobalVariable(global) && weft_global_metadata(global, WEFT_VARIABLE_OFFSET);
}

/* Whether the address is only read through, and so cannot be told from that of a copy. */
static bool is_only_read(LLVMValueRef address)
{
    WEFT_EACH_USE (use, address) {
        LLVMValueRef user = LLVMGetUser(use);
        LLVMOpcode opcode =
            LLVMIsAConstantExpr(user) ? LLVMGetConstOpcode(user) : LLVMGetInstructionOpcode(user);
        bool derives = opcode == LLVMGetElementPtr || opcode == LLVMAddrSpaceCast;
        if (derives ? !is_only_read(user) : opcode != LLVMLoad && !LLVMIsAMemCpyInst(user))
            return false;
    }
    return true;
}

/* A constant table stays in the object, where loads from it fold, if no kernel can notice. */
static bool belongs_in_block(const struct layout *layout, LLVMValueRef variable)
{
    if (weft_address_space_of(variable) == WEFT_LOCAL || LLVMIsDeclaration(variable) ||
        LLVMGetLinkage(variable) == LLVMAppendingLinkage)
        return false;
    if (LLVMABISizeOfType(layout->data, LLVMGlobalGetValueType(variable)) > MAX_OBJECT_TABLE_BYTES)
        return true;
    if (weft_address_space_of(variable) != WEFT_GLOBAL)
        return false;
    if (!LLVMIsGlobalConstant(variable))
        return true;
    bool is_block_literal = strstr(weft_name(variable), "__block_literal_global");
    return !is_block_literal && LLVMGetUnnamedAddress(variable) != LLVMGlobalUnnamedAddr &&
           !is_only_read(variable);
}

static void give_offset(struct layout *layout, LLVMValueRef variable);

/* A variable that starts with an address in the block is not known until launch either. */
static void give_offsets_to_holders(struct layout *layout, LLVMValueRef constant)
{
    WEFT_EACH_USE (use, constant) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAGlobalVariable(user)) {
            if (LLVMGetLinkage(user) != LLVMAppendingLinkage)
                give_offset(layout, user);
        } else if (LLVMIsAConstant(user)) {
            give_offsets_to_holders(layout, user);
        }
    }
}

static void give_offset(struct layout *layout, LLVMValueRef variable)
{
    if (weft_is_program_variable(variable))
        return;
    LLVMTypeRef type = LLVMGlobalGetValueType(variable);
    uint64_t alignment = LLVMGetAlignment(variable);
    if (!alignment)
        alignment = LLVMABIAlignmentOfType(layout->data, type);
    uint64_t offset = (layout->size + alignment - 1) / alignment * alignment;
    uint64_t size = LLVMABISizeOfType(layout->data, type);
    if (layout->size <= MAX_BLOCK_BYTES)
        layout->size = offset + (size ? size : 1);
    LLVMMetadataRef number =
        LLVMValueAsMetadata(LLVMConstInt(LLVMInt64TypeInContext(layout->context), offset, false));
    unsigned kind = LLVMGetMDKindIDInContext(layout->context, WEFT_VARIABLE_OFFSET,
                                             strlen(WEFT_VARIABLE_OFFSET));
    LLVMGlobalSetMetadata(variable, kind, LLVMMDNodeInContext2(layout->context, &number, 1));
    give_offsets_to_holders(layout, variable);
}

static LLVMBuilderRef initialiser(struct layout *layout)
{
    if (!layout->builder) {
        LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(layout->context), NULL, 0, false);
        LLVMValueRef kernel = LLVMAddFunction(layout->module, WEFT_INITIALISER_KERNEL, type);
        LLVMSetFunctionCallConv(kernel, LLVMSPIRKERNELCallConv);
        layout->builder = LLVMCreateBuilderInContext(layout->context);
        LLVMPositionBuilderAtEnd(layout->builder,
                                 LLVMAppendBasicBlockInContext(layout->context, kernel, ""));
    }
    return layout->builder;
}

static bool holds_block_address(LLVMValueRef constant)
{
    if (LLVMIsAGlobalValue(constant))
        return weft_is_program_variable(constant);
    for (int i = 0, count = LLVMGetNumOperands(constant); i < count; i++)
        if (holds_block_address(LLVMGetOperand(constant, i)))
            return true;
    return false;
}

/* Clang writes a table's long run of zeros as a part of its own, which need not be copied. */
static bool has_long_gap(const struct layout *layout, LLVMValueRef constant)
{
    enum { LONG_GAP_BYTES = 1 << 16 };
    if (LLVMIsAGlobalValue(constant) ||
        LLVMABISizeOfType(layout->data, LLVMTypeOf(constant)) < LONG_GAP_BYTES)
        return false;
    for (int i = 0, count = LLVMGetNumOperands(constant); i < count; i++)
        if (has_long_gap(layout, LLVMGetOperand(constant, i)))
            return true;
    return LLVMIsNull(constant) || LLVMIsUndef(constant);
}

static void copy_constant(struct layout *layout, LLVMValueRef address, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMValueRef original =
        LLVMAddGlobalInAddressSpace(layout->module, type, "initial", WEFT_CONSTANT);
    LLVMSetInitializer(original, value);
    LLVMSetGlobalConstant(original, true);
    LLVMSetLinkage(original, LLVMPrivateLinkage);
    LLVMValueRef size = LLVMConstInt(LLVMInt64TypeInContext(layout->context),
                                     LLVMABISizeOfType(layout->data, type), false);
    LLVMBuildMemCpy(initialiser(layout), address, 1, original, 1, size);
}

static void initialise(struct layout *layout, LLVMValueRef variable, uint64_t offset,
                       LLVMValueRef value)
{
    if (LLVMIsNull(value) || LLVMIsUndef(value))
        return;
    LLVMTypeRef type = LLVMTypeOf(value);
    bool is_struct = LLVMGetTypeKind(type) == LLVMStructTypeKind;
    bool is_aggregate = is_struct || LLVMGetTypeKind(type) == LLVMArrayTypeKind;
    if (is_aggregate && (holds_block_address(value) || has_long_gap(layout, value))) {
        for (int i = 0, count = LLVMGetNumOperands(value); i < count; i++) {
            LLVMValueRef part = LLVMGetOperand(value, i);
            uint64_t inside = is_struct ? LLVMOffsetOfElement(layout->data, type, i)
                                        : i * LLVMABISizeOfType(layout->data, LLVMTypeOf(part));
            initialise(layout, variable, offset + inside, part);
        }
        return;
    }
    LLVMValueRef index = LLVMConstInt(LLVMInt64TypeInContext(layout->context), offset, false);
    LLVMValueRef address =
        LLVMConstInBoundsGEP2(LLVMInt8TypeInContext(layout->context), variable, &index, 1);
    if (is_aggregate)
        copy_constant(layout, address, value);
    else
        LLVMSetAlignment(LLVMBuildStore(initialiser(layout), value, address), 1);
}

static void move_initial_value(struct layout *layout, LLVMValueRef variable)
{
    initialise(layout, variable, 0, LLVMGetInitializer(variable));
    LLVMSetInitializer(variable, LLVMConstNull(LLVMGlobalGetValueType(variable)));
    LLVMSetGlobalConstant(variable, false);
}

static void call_constructors(struct layout *layout)
{
    LLVMValueRef list = LLVMGetNamedGlobal(layout->module, "llvm.global_ctors");
    LLVMValueRef entries = list ? LLVMGetInitializer(list) : NULL;
    for (int i = 0; entries && i < LLVMGetNumOperands(entries); i++) {
        LLVMValueRef constructor = LLVMGetAggregateElement(LLVMGetOperand(entries, i), 1);
        if (!constructor || !LLVMIsAFunction(constructor))
            continue;
        LLVMSetFunctionCallConv(constructor, LLVMSPIRFUNCCallConv);
        LLVMValueRef call = LLVMBuildCall2(initialiser(layout), LLVMGlobalGetValueType(constructor),
                                           constructor, NULL, 0, "");
        LLVMSetInstructionCallConv(call, LLVMSPIRFUNCCallConv);
    }
    if (list)
        weft_erase_global(list);
}

static bool check_limits(const struct layout *layout, struct weft_text *log)
{
    if (layout->size > MAX_BLOCK_BYTES) {
        weft_text_print(log,
                        "error: the program's variables are past the limit of %" PRIu64 " GiB\n",
                        MAX_BLOCK_BYTES >> 30);
        return false;
    }
    WEFT_EACH_GLOBAL (variable, layout->module) {
        if (LLVMGetAlignment(variable) > WEFT_VARIABLE_ALIGNMENT &&
            weft_is_program_variable(variable)) {
            weft_text_print(log,
                            "error: variable '%s' asks for an alignment past the limit of %d\n",
                            weft_name(variable), WEFT_VARIABLE_ALIGNMENT);
            return false;
        }
    }
    return true;
}

bool weft_lay_out_variables(LLVMModuleRef module, uint64_t *block_bytes, struct weft_text *log)
{
    struct layout layout = {
        .module = module,
        .context = LLVMGetModuleContext(module),
        .data = LLVMGetModuleDataLayout(module),
    };
    WEFT_EACH_GLOBAL (variable, module)
        if (belongs_in_block(&layout, variable))
            give_offset(&layout, variable);
    if (!check_limits(&layout, log))
        return false;
    WEFT_EACH_GLOBAL (variable, module)
        if (weft_is_program_variable(variable))
            move_initial_value(&layout, variable);
    call_constructors(&layout);
    if (layout.builder) {
        LLVMBuildRetVoid(layout.builder);
        LLVMDisposeBuilder(layout.builder);
    }
    *block_bytes = layout.size;
    return true;
}

/* Null if it has none. */
static const char *host_name(struct weft_pool *pool, LLVMValueRef variable)
{
    LLVMValueRef node = weft_global_metadata(variable, WEFT_VARIABLE_HOST_NAME), string;
    if (node) {
        unsigned length;
        LLVMGetMDNodeOperands(node, &string);
        const char *text = LLVMGetMDString(string, &length);
        return weft_pool_copy(pool, text, length);
    }
    bool is_exported = LLVMGetLinkage(variable) == LLVMExternalLinkage &&
                       weft_address_space_of(variable) == WEFT_GLOBAL;
    return is_exported ? weft_pool_print(pool, "%s", weft_name(variable)) : NULL;
}

void weft_describe_variables(struct weft_build *build)
{
    LLVMTargetDataRef data = LLVMGetModuleDataLayout(build->module);
    struct weft_variable_description *all = NULL;
    WEFT_EACH_GLOBAL (variable, build->module) {
        const char *name =
            weft_is_program_variable(variable) ? host_name(&build->pool, variable) : NULL;
        if (!name)
            continue;
        LLVMValueRef offset;
        LLVMGetMDNodeOperands(weft_global_metadata(variable, WEFT_VARIABLE_OFFSET), &offset);
        WEFT_PUSH(&build->pool, all, build->binary.variable_count,
                  (struct weft_variable_description){
                      name, LLVMConstIntGetZExtValue(offset),
                      LLVMABISizeOfType(data, LLVMGlobalGetValueType(variable))});
    }
    build->binary.variables = all;
}
