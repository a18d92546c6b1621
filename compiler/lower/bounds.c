/* Keeps accesses within private variables and constant arrays. An offset that may be too large is
 * clamped: for a store, to spare bytes that are added behind the variable; for a load, to those if
 * there are any, and else to the last element. LLVM drops the clamp where it can prove the range.
 * A null private pointer counts as a variable of no bytes.
 * Needs: calls inlined, SSA form, and no poison. */
#include "compiler/bridge/module.h"
#include "compiler/bridge/utilities.h"
#include "compiler/lower/defined.h"

#include <string.h>

struct object {
    LLVMValueRef value; /* an alloca, a constant, an argument passed by value, or null */
    LLVMValueRef function;
    uint64_t size, needed;
    bool has_spare;
};

/* The objects that a pointer may lead to; none if any of them has no known size. */
struct targets {
    struct weft_list objects;
    uint64_t least_size, most_size;
    bool has_offsets; /* a phi or select chooses among pointers that have been moved */
};

/* An access at `root`, plus the sum of the terms, plus a constant. */
struct access {
    LLVMValueRef instruction, root;
    unsigned operand, alignment;
    uint64_t size;
    const struct targets *targets;
    struct weft_llvm_offset offset;
};

struct clamping {
    const struct weft_builder *b;
    struct weft_list objects;
    struct weft_map object_of;
    /* Of the function in hand, by root. */
    LLVMValueRef function;
    struct weft_map targets, bases, distances;
    struct object *null;
};

static LLVMValueRef root_of(LLVMValueRef pointer, bool *moved)
{
    while (LLVMIsAGetElementPtrInst(pointer) || LLVMIsAAddrSpaceCastInst(pointer)) {
        *moved |= !LLVMIsAAddrSpaceCastInst(pointer);
        pointer = LLVMGetOperand(pointer, 0);
    }
    return pointer;
}

static bool is_constant_array(LLVMValueRef value)
{
    return LLVMIsAGlobalVariable(value) && LLVMIsGlobalConstant(value) && !LLVMIsDeclaration(value);
}

/* Null if the root is no object of known size. */
static LLVMTypeRef type_of_object(const struct weft_builder *b, LLVMValueRef root)
{
    int64_t count;
    if (LLVMIsAAllocaInst(root) && weft_constant_integer(LLVMGetOperand(root, 0), &count))
        return count == 1 ? LLVMGetAllocatedType(root)
                          : LLVMArrayType2(LLVMGetAllocatedType(root), count);
    if (is_constant_array(root))
        return LLVMGlobalGetValueType(root);
    if (LLVMIsAArgument(root))
        return weft_by_value_type(LLVMGetParamParent(root), weft_parameter_index(root));
    return root == LLVMConstNull(b->pointer) ? LLVMArrayType2(b->i8, 0) : NULL;
}

static struct object *object_at(struct clamping *c, LLVMValueRef root)
{
    bool is_null = LLVMIsAConstantPointerNull(root);
    struct object *object = is_null ? c->null : weft_map_get(&c->object_of, root);
    LLVMTypeRef type = type_of_object(c->b, root);
    if (!type || object)
        return type ? object : NULL;
    object = WEFT_NEW(struct object, 1);
    *object =
        (struct object){.value = root, .function = c->function, .size = weft_size_of(c->b, type)};
    weft_list_add(&c->objects, object);
    if (is_null)
        c->null = object;
    else
        weft_map_put(&c->object_of, root, object);
    return object;
}

static const struct targets *targets_of(struct clamping *c, LLVMValueRef root)
{
    struct targets *targets = weft_map_get(&c->targets, root);
    if (targets)
        return targets;
    weft_map_put(&c->targets, root, targets = WEFT_NEW(struct targets, 1));
    targets->least_size = UINT64_MAX;
    struct weft_map seen = {0};
    struct weft_list work = {0};
    weft_list_add(&work, root);
    while (work.count) {
        LLVMValueRef value = root_of(work.items[--work.count], &targets->has_offsets);
        if (!weft_map_mark(&seen, value))
            continue;
        if (weft_is_choice(value)) {
            for (unsigned i = weft_first_option(value); i < weft_operand_count(value); i++)
                weft_list_add(&work, LLVMGetOperand(value, i));
            continue;
        }
        struct object *object = object_at(c, value);
        if (!object) {
            targets->objects.count = 0;
            break;
        }
        weft_list_add(&targets->objects, object);
        targets->least_size =
            object->size < targets->least_size ? object->size : targets->least_size;
        targets->most_size = object->size > targets->most_size ? object->size : targets->most_size;
    }
    return targets;
}

/* False if there are too many terms. */
static bool find_offset(LLVMValueRef pointer, struct weft_llvm_offset *sum)
{
    *sum = (struct weft_llvm_offset){0};
    for (; LLVMIsAGetElementPtrInst(pointer) || LLVMIsAAddrSpaceCastInst(pointer);
         pointer = LLVMGetOperand(pointer, 0)) {
        struct weft_llvm_offset added = {0};
        if (LLVMIsAGetElementPtrInst(pointer) &&
            (!weft_llvm_gep_offset(pointer, &added) ||
             sum->count + added.count >= WEFT_MAX_OFFSET_TERMS))
            return false;
        sum->constant = (int64_t)((uint64_t)sum->constant + (uint64_t)added.constant);
        for (unsigned i = 0; i < added.count; i++) {
            sum->indices[sum->count] = added.indices[i];
            sum->scales[sum->count++] = added.scales[i];
        }
    }
    return true;
}

/* What one getelementptr adds, in bytes. */
static LLVMValueRef bytes_added(const struct weft_builder *b, LLVMValueRef gep)
{
    struct weft_llvm_offset added;
    if (!weft_llvm_gep_offset(gep, &added))
        return weft_binary(b, LLVMSub, LLVMBuildPtrToInt(b->ir, gep, b->i64, ""),
                           LLVMBuildPtrToInt(b->ir, LLVMGetOperand(gep, 0), b->i64, ""));
    LLVMValueRef sum = weft_integer(b->i64, added.constant);
    for (unsigned i = 0; i < added.count; i++)
        sum = weft_binary(b, LLVMAdd, sum,
                          weft_binary_constant(b, LLVMMul,
                                               weft_resize(b, added.indices[i], b->i64, true),
                                               added.scales[i]));
    return sum;
}

/* An alloca of no bytes stands for null until it is known how many it needs. */
static LLVMValueRef start_of(struct clamping *c, LLVMValueRef root)
{
    struct object *object = object_at(c, root);
    if (LLVMIsAConstantPointerNull(object->value))
        object->value = weft_new_variable(c->b, LLVMArrayType2(c->b->i8, 0));
    return object->value;
}

/* Follows a pointer's phis and selects with others, which give the start of its object or else its
 * distance from there. */
static LLVMValueRef mirror(struct clamping *c, LLVMValueRef pointer, bool distance)
{
    const struct weft_builder *b = c->b;
    struct weft_map *known = distance ? &c->distances : &c->bases;
    LLVMValueRef value = weft_map_get(known, pointer);
    if (value)
        return value;
    if (LLVMIsAPHINode(pointer)) {
        weft_build_before(b, pointer);
        value = LLVMBuildPhi(b->ir, distance ? b->i64 : LLVMTypeOf(pointer), "");
        weft_map_put(known, pointer, value);
        for (unsigned i = 0; i < LLVMCountIncoming(pointer); i++)
            LLVMAddIncoming(value,
                            (LLVMValueRef[]){mirror(c, LLVMGetIncomingValue(pointer, i), distance)},
                            (LLVMBasicBlockRef[]){LLVMGetIncomingBlock(pointer, i)}, 1);
        return value;
    }
    if (LLVMIsASelectInst(pointer)) {
        LLVMValueRef yes = mirror(c, LLVMGetOperand(pointer, 1), distance);
        LLVMValueRef no = mirror(c, LLVMGetOperand(pointer, 2), distance);
        weft_build_after(b, pointer);
        value = weft_select(b, LLVMGetOperand(pointer, 0), yes, no);
    } else if (LLVMIsAGetElementPtrInst(pointer) || LLVMIsAAddrSpaceCastInst(pointer)) {
        value = mirror(c, LLVMGetOperand(pointer, 0), distance);
        weft_build_after(b, pointer);
        if (!distance)
            value = LLVMBuildPointerCast(b->ir, value, LLVMTypeOf(pointer), "");
        else if (LLVMIsAGetElementPtrInst(pointer))
            value = weft_binary(b, LLVMAdd, value, bytes_added(b, pointer));
    } else {
        value = distance ? weft_integer(b->i64, 0) : start_of(c, pointer);
    }
    weft_map_put(known, pointer, value);
    return value;
}

static uint64_t common_divisor(uint64_t a, uint64_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

static bool writes(const struct access *access)
{
    return !LLVMIsALoadInst(access->instruction) &&
           !(LLVMIsAMemIntrinsic(access->instruction) && access->operand == 1);
}

static bool needs_clamp(const struct clamping *c, const struct access *access)
{
    const struct weft_llvm_offset *offset = &access->offset;
    if (access->targets->has_offsets || offset->constant < 0)
        return true;
    unsigned __int128 end = (unsigned __int128)offset->constant + access->size;
    for (unsigned i = 0; i < offset->count; i++) {
        unsigned bits = LLVMGetIntTypeWidth(LLVMTypeOf(offset->indices[i]));
        uint64_t most =
            bits > 64 ? UINT64_MAX : weft_llvm_greatest_value(c->b->module, offset->indices[i]);
        if (bits > 64 || most >> (bits - 1) || most > UINT32_MAX || offset->scales[i] < 0)
            return true;
        end += (unsigned __int128)most * (uint64_t)offset->scales[i];
    }
    return end > access->targets->least_size;
}

/* The greatest offset allowed, of those that are `first` plus a multiple of `step`. An access that
 * starts within its object stays where it is, however far it reaches. */
static uint64_t last_offset(const struct access *access, uint64_t first, uint64_t step)
{
    const struct targets *targets = access->targets;
    bool to_spare = false;
    for (size_t i = 0; i < targets->objects.count; i++)
        to_spare |= ((const struct object *)targets->objects.items[i])->has_spare;
    if (targets->most_size <= first)
        return first;
    uint64_t last = first + (targets->most_size - 1 - first) / step * step;
    return to_spare ? last + step : last;
}

/* The offsets that a clamped access can have: `first` plus multiples of `unit`, up to `last`. The
 * clamp counts in such units, so that a 32-bit index stays one. */
struct range {
    uint64_t unit, first, last;
};

static struct range find_range(const struct access *access)
{
    const struct weft_llvm_offset *offset = &access->offset;
    uint64_t unit = offset->count ? 0 : access->size;
    for (unsigned i = 0; i < offset->count; i++)
        unit = common_divisor(offset->scales[i] < 0 ? -(uint64_t)offset->scales[i]
                                                    : (uint64_t)offset->scales[i],
                              unit);
    /* The last offset must be as aligned as the access. */
    uint64_t step = unit;
    if (!unit || unit % access->alignment || unit > access->targets->most_size) {
        step = access->alignment;
        unit = common_divisor(common_divisor(unit, step), (uint64_t)offset->constant % step);
    }
    int64_t remainder = offset->constant % (int64_t)unit;
    uint64_t first = remainder < 0 ? remainder + unit : (uint64_t)remainder;
    return (struct range){unit, first, last_offset(access, first, step)};
}

/* In units from the first offset. */
static LLVMValueRef clamped_index(const struct weft_builder *b,
                                  const struct weft_llvm_offset *offset, struct range range)
{
    int64_t unit = (int64_t)range.unit;
    int64_t constant = offset->constant / unit - (offset->constant % unit < 0);
    LLVMValueRef index = NULL;
    for (unsigned i = 0; i < offset->count; i++) {
        LLVMValueRef term = weft_binary_constant(
            b, LLVMMul, weft_resize(b, offset->indices[i], b->i64, true), offset->scales[i] / unit);
        index = index ? weft_binary(b, LLVMAdd, index, term) : term;
    }
    index =
        index ? weft_binary_constant(b, LLVMAdd, index, constant) : weft_integer(b->i64, constant);
    LLVMValueRef limit = weft_integer(b->i64, (int64_t)((range.last - range.first) / range.unit));
    return LLVMIsConstant(index)
               ? weft_select(b, weft_compare(b, LLVMIntULT, index, limit), index, limit)
               : weft_binary_intrinsic(b, "llvm.umin", index, limit);
}

static void clamp(struct clamping *c, struct access *access)
{
    const struct weft_builder *b = c->b;
    const struct weft_list *objects = &access->targets->objects;
    struct weft_llvm_offset *offset = &access->offset;
    if (access->targets->has_offsets) {
        offset->indices[offset->count] = mirror(c, access->root, true);
        offset->scales[offset->count++] = 1;
    }
    struct range range = find_range(access);
    uint64_t end = range.last + access->size;
    for (size_t i = 0; i < objects->count; i++) {
        struct object *object = objects->items[i];
        object->needed = end > object->needed ? end : object->needed;
    }

    weft_build_before(b, access->instruction);
    LLVMValueRef base = objects->count > 1
                            ? mirror(c, access->root, false)
                            : start_of(c, ((struct object *)objects->items[0])->value);
    weft_build_before(b, access->instruction);
    LLVMValueRef index = clamped_index(b, offset, range);
    LLVMValueRef address =
        LLVMBuildInBoundsGEP2(b->ir, LLVMArrayType2(b->i8, range.unit), base, &index, 1, "");
    LLVMValueRef first = weft_integer(b->i64, (int64_t)range.first);
    if (range.first)
        address = LLVMBuildInBoundsGEP2(b->ir, b->i8, address, &first, 1, "");
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(access->instruction, access->operand));
    LLVMSetOperand(access->instruction, access->operand,
                   LLVMBuildPointerCast(b->ir, address, type, ""));
}

static void consider(struct clamping *c, struct weft_list *accesses, struct access access)
{
    LLVMValueRef pointer = LLVMGetOperand(access.instruction, access.operand);
    bool moved = false;
    access.root = root_of(pointer, &moved);
    access.targets = targets_of(c, access.root);
    if (!access.targets->objects.count || !access.size || !find_offset(pointer, &access.offset) ||
        !needs_clamp(c, &access))
        return;
    for (size_t i = 0; writes(&access) && i < access.targets->objects.count; i++)
        ((struct object *)access.targets->objects.items[i])->has_spare = true;
    struct access *kept = WEFT_NEW(struct access, 1);
    *kept = access;
    weft_list_add(accesses, kept);
}

static void consider_operands(struct clamping *c, struct weft_list *accesses,
                              LLVMValueRef instruction)
{
    int64_t bytes;
    if (weft_address_of(instruction)) {
        consider(c, accesses,
                 (struct access){
                     .instruction = instruction,
                     .operand = LLVMIsAStoreInst(instruction) != NULL,
                     .alignment = LLVMGetAlignment(instruction),
                     .size = LLVMStoreSizeOfType(c->b->layout, weft_accessed_type(instruction))});
    } else if (LLVMIsAMemIntrinsic(instruction) &&
               weft_constant_integer(LLVMGetOperand(instruction, 2), &bytes)) {
        for (unsigned i = 0; i < (LLVMIsAMemSetInst(instruction) ? 1 : 2); i++)
            consider(c, accesses,
                     (struct access){.instruction = instruction,
                                     .operand = i,
                                     .alignment = weft_argument_alignment(instruction, i),
                                     .size = bytes});
    }
}

static void clamp_in_function(struct clamping *c, LLVMValueRef function)
{
    *c = (struct clamping){
        .b = c->b, .objects = c->objects, .object_of = c->object_of, .function = function};
    struct weft_list accesses = {0}, old = {0};
    WEFT_EACH_BLOCK (block, function)
        WEFT_EACH_INSTRUCTION (instruction, block)
            consider_operands(c, &accesses, instruction);
    for (size_t i = 0; i < accesses.count; i++) {
        struct access *access = accesses.items[i];
        weft_list_add(&old, LLVMGetOperand(access->instruction, access->operand));
        clamp(c, access);
    }
    /* They may still be compared. */
    for (size_t i = 0; i < old.count; i++)
        for (LLVMValueRef p = old.items[i]; LLVMIsAGetElementPtrInst(p); p = LLVMGetOperand(p, 0))
            LLVMGEPSetNoWrapFlags(p, 0);
}

static void lengthen_constant(const struct weft_builder *b, LLVMValueRef old, LLVMTypeRef padding)
{
    LLVMValueRef parts[] = {LLVMGetInitializer(old), LLVMConstNull(padding)};
    LLVMValueRef contents = LLVMConstStructInContext(b->context, parts, 2, true);
    LLVMValueRef longer =
        LLVMAddGlobalInAddressSpace(b->module, LLVMTypeOf(contents), weft_name(old),
                                    LLVMGetPointerAddressSpace(LLVMTypeOf(old)));
    LLVMSetInitializer(longer, contents);
    LLVMSetGlobalConstant(longer, true);
    LLVMSetLinkage(longer, LLVMInternalLinkage);
    LLVMSetAlignment(longer, LLVMPreferredAlignmentOfGlobal(b->layout, old));
    LLVMReplaceAllUsesWith(old, longer);
    LLVMDeleteGlobal(old);
}

static void lengthen(const struct weft_builder *b, const struct object *object)
{
    LLVMValueRef old = object->value;
    uint64_t added = object->needed - object->size;
    LLVMTypeRef parts[] = {type_of_object(b, old), LLVMArrayType2(b->i8, added)};
    if (LLVMIsAGlobalVariable(old)) {
        lengthen_constant(b, old, parts[1]);
        return;
    }
    unsigned alignment = LLVMIsAArgument(old)
                             ? weft_argument_alignment(object->function, weft_parameter_index(old))
                             : LLVMGetAlignment(old);
    LLVMValueRef start = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(object->function));
    while (LLVMIsAAllocaInst(start))
        start = LLVMGetNextInstruction(start);
    weft_build_before(b, start);
    LLVMValueRef longer = weft_new_variable(b, LLVMStructTypeInContext(b->context, parts, 2, true));
    LLVMSetAlignment(longer, object->size ? alignment : 64);
    LLVMReplaceAllUsesWith(old, longer);
    if (LLVMIsAArgument(old))
        LLVMBuildMemCpy(b->ir, longer, alignment, old, alignment,
                        weft_integer(b->i64, (int64_t)object->size));
    else
        LLVMInstructionEraseFromParent(old);
    LLVMValueRef end = weft_integer(b->i64, (int64_t)object->size);
    LLVMBuildMemSet(b->ir, LLVMBuildInBoundsGEP2(b->ir, b->i8, longer, &end, 1, ""),
                    weft_integer(b->i8, 0), weft_integer(b->i64, (int64_t)added),
                    common_divisor(alignment, object->size));
}

void weft_clamp_accesses(const struct weft_builder *b)
{
    WEFT_EACH_GLOBAL (v, b->module)
        if (is_constant_array(v))
            weft_expand_constant_users(v);
    struct clamping c = {.b = b};
    WEFT_EACH_FUNCTION (function, b->module)
        clamp_in_function(&c, function);
    for (size_t i = 0; i < c.objects.count; i++) {
        const struct object *object = c.objects.items[i];
        if (object->needed > object->size)
            lengthen(b, object);
    }
}
