/* Makes a variable of each plane of a __local array of records (analysis/planes.h). Planes that no
 * result depends on then go, such as the channels that a grey image lacks.
 * Needs: the variables not yet placed. */
#include "compiler/analysis/planes.h"
#include "compiler/analysis/arrays.h"
#include "compiler/bridge/module.h"
#include "compiler/bridge/utilities.h"
#include "compiler/ir/anchor.h"
#include "compiler/lower/lower.h"
#include "compiler/transform/transform.h"

struct layout {
    const struct weft_builder *b;
    LLVMValueRef variable;
    int64_t stride, records;
    LLVMValueRef *planes; /* by a field's offset */
    struct weft_map built;
};

/* Returns the offset within a plane, and leaves what is constant in `*bytes`. */
static LLVMValueRef find_record(struct layout *l, LLVMValueRef access, int64_t unit, int64_t *bytes)
{
    const struct weft_builder *b = l->b;
    LLVMValueRef offset = weft_integer(b->i32, 0);
    *bytes = 0;
    for (LLVMValueRef p = weft_address_of(access); p != l->variable; p = LLVMGetOperand(p, 0)) {
        struct weft_llvm_offset added = {0};
        if (LLVMIsAGetElementPtrInst(p))
            weft_llvm_gep_offset(p, &added);
        *bytes += added.constant;
        for (unsigned i = 0; i < added.count; i++) {
            weft_build_before(b, access);
            LLVMValueRef index = weft_narrow_index(b, &l->built, added.indices[i]);
            weft_build_before(b, access);
            offset = weft_binary(
                b, LLVMAdd,
                weft_binary_constant(b, LLVMMul, index, added.scales[i] / l->stride * unit),
                offset);
        }
    }
    weft_build_before(b, access);
    return offset;
}

static void rewrite(struct layout *l, LLVMValueRef access)
{
    const struct weft_builder *b = l->b;
    LLVMTypeRef type = weft_accessed_type(access);
    bool loads = LLVMIsALoadInst(access), is_vector = weft_is_vector(type);
    int64_t bytes, unit = (int64_t)weft_size_of(b, weft_element_type(type));
    LLVMValueRef offset = find_record(l, access, unit, &bytes);
    LLVMValueRef value = loads ? LLVMConstNull(type) : LLVMGetOperand(access, 0);
    for (unsigned i = 0; i < (is_vector ? LLVMGetVectorSize(type) : 1); i++, bytes += unit) {
        int64_t within = weft_within_record(bytes, l->stride);
        if (!l->planes[within])
            l->planes[within] = weft_new_local_variable(b, l->records * unit);
        LLVMValueRef address =
            weft_advance_by(b, LLVMBuildGEP2(b->ir, b->i8, l->planes[within], &offset, 1, ""),
                            (bytes - within) / l->stride * unit);
        LLVMValueRef part =
            loads ? weft_load(b, weft_element_type(type), address, unit)
                  : weft_store(b, is_vector ? weft_part(b, value, i) : value, address, unit);
        weft_tag_local_access(b, part);
        if (loads)
            value = is_vector ? weft_with_part(b, value, i, part) : part;
    }
    if (!loads)
        return;
    LLVMReplaceAllUsesWith(access, value);
    /* It may be another access's index. */
    l->built = (struct weft_map){0};
}

static void lay_out(const struct weft_builder *b, LLVMValueRef body, LLVMValueRef variable,
                    int64_t stride)
{
    struct weft_array array = weft_describe_array(body, variable);
    int64_t size = (int64_t)weft_size_of(b, LLVMGlobalGetValueType(variable));
    struct layout l = {b, variable, stride, size / stride,
                       .planes = WEFT_NEW(LLVMValueRef, stride)};
    for (size_t i = 0; i < array.accesses.count; i++)
        rewrite(&l, array.accesses.items[i]);
    for (size_t i = 0; i < array.accesses.count; i++)
        LLVMInstructionEraseFromParent(array.accesses.items[i]);
}

/* LLVM takes every store for live. Here a variable's stores are so only once a load of it is. */
static void drop_unread_variables(LLVMValueRef body)
{
    struct weft_map arrays = {0}, live = {0}; /* the first by access */
    LLVMModuleRef module = LLVMGetGlobalParent(body);
    WEFT_EACH_GLOBAL (v, module) {
        struct weft_array *array = WEFT_NEW(struct weft_array, 1);
        if (!weft_is_local_variable(v))
            continue;
        weft_expand_constant_users(v);
        *array = weft_describe_array(body, v);
        for (size_t i = 0; i < array->accesses.count; i++)
            weft_map_put(&arrays, array->accesses.items[i], array);
    }
    struct weft_list all = weft_instructions(body), work = {0};
    for (size_t i = 0; i < all.count; i++)
        if (LLVMIsATerminatorInst(all.items[i]) ||
            (weft_llvm_may_write(all.items[i]) && !weft_map_get(&arrays, all.items[i])))
            weft_list_add(&work, all.items[i]);
    while (work.count) {
        LLVMValueRef value = work.items[--work.count];
        if (!LLVMIsAInstruction(value) || !weft_map_mark(&live, value))
            continue;
        for (unsigned i = 0; i < weft_operand_count(value); i++)
            weft_list_add(&work, LLVMGetOperand(value, i));
        struct weft_array *array = weft_map_get(&arrays, value);
        if (array && weft_map_mark(&live, array))
            for (size_t i = 0; i < array->accesses.count; i++)
                if (LLVMIsAStoreInst(array->accesses.items[i]))
                    weft_list_add(&work, array->accesses.items[i]);
    }
    for (size_t i = 0; i < all.count; i++)
        if (LLVMIsAStoreInst(all.items[i]) && !weft_map_get(&live, all.items[i]))
            LLVMInstructionEraseFromParent(all.items[i]);
}

void weft_make_planes(const struct weft_machine *machine, const struct weft_shapes *along)
{
    LLVMValueRef body = along->request.subject.flow->function;
    struct weft_builder b;
    weft_builder_open(&b, LLVMGetGlobalParent(body));
    /* The shapes know nothing of rewritten code, so all are asked about first. */
    struct weft_list variables = {0};
    WEFT_EACH_GLOBAL (v, b.module)
        if (weft_plane_stride(along, v))
            weft_list_add(&variables, v);
    for (size_t i = 0; i < variables.count; i++)
        lay_out(&b, body, variables.items[i], weft_plane_stride(along, variables.items[i]));
    weft_builder_close(&b);
    weft_run_passes(machine, body, "instsimplify");
    drop_unread_variables(body);
    weft_run_passes(machine, body, "early-cse,adce");
    weft_canonicalise(machine, body);
}
