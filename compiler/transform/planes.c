/* Lays out __local arrays of records as planes (analysis/planes.h), and leaves out the stores to a
 * plane that nothing reads, such as a float3's padding. Needs: the variables not yet placed. */
#include "compiler/analysis/planes.h"
#include "compiler/analysis/arrays.h"
#include "compiler/bridge/utilities.h"
#include "compiler/ir/anchor.h"
#include "compiler/target/machine.h"
#include "compiler/transform/transform.h"

struct layout {
    const struct weft_builder *b;
    LLVMValueRef variable;
    int64_t stride, unit, plane_bytes;
    struct weft_map built;
    uint32_t read; /* a bit for each plane */
};

/* Returns the offset within a plane, and leaves what is constant in `*bytes`. */
static LLVMValueRef find_record(struct layout *l, LLVMValueRef access, int64_t *bytes)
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
                weft_binary_constant(b, LLVMMul, index, added.scales[i] / l->stride * l->unit),
                offset);
        }
    }
    weft_build_before(b, access);
    return offset;
}

static bool uses_part(LLVMValueRef load, unsigned part)
{
    WEFT_EACH_USE (use, load) {
        LLVMValueRef user = LLVMGetUser(use);
        int64_t index;
        if (!LLVMIsAExtractElementInst(user) ||
            !weft_constant_integer(LLVMGetOperand(user, 1), &index) || index == part)
            return true;
    }
    return false;
}

static void rewrite(struct layout *l, LLVMValueRef access)
{
    const struct weft_builder *b = l->b;
    LLVMTypeRef type = weft_accessed_type(access);
    bool loads = LLVMIsALoadInst(access), is_vector = weft_is_vector(type);
    int64_t bytes;
    LLVMValueRef offset = find_record(l, access, &bytes);
    LLVMValueRef record = LLVMBuildGEP2(b->ir, b->i8, l->variable, &offset, 1, "");
    LLVMValueRef value = loads ? LLVMConstNull(type) : LLVMGetOperand(access, 0);
    for (unsigned i = 0; i < (is_vector ? LLVMGetVectorSize(type) : 1); i++, bytes += l->unit) {
        int64_t within = (bytes % l->stride + l->stride) % l->stride, plane = within / l->unit;
        if (loads ? !uses_part(access, i) : !(l->read >> plane & 1))
            continue;
        LLVMValueRef address = weft_advance_by(
            b, record, plane * l->plane_bytes + (bytes - within) / l->stride * l->unit);
        LLVMValueRef part =
            loads ? weft_load(b, weft_element_type(type), address, l->unit)
                  : weft_store(b, is_vector ? weft_part(b, value, i) : value, address, l->unit);
        unsigned tbaa = weft_metadata_kind(access, "tbaa");
        LLVMSetMetadata(part, tbaa, LLVMGetMetadata(access, tbaa));
        if (loads)
            value = is_vector ? weft_with_part(b, value, i, part) : part;
        l->read |= (uint32_t)loads << plane;
    }
    if (loads)
        LLVMReplaceAllUsesWith(access, value);
}

static void lay_out(const struct weft_builder *b, LLVMValueRef body, LLVMValueRef variable,
                    int64_t stride)
{
    struct weft_array array = weft_describe_array(body, variable);
    int64_t unit = (int64_t)array.unit,
            size = (int64_t)weft_size_of(b, LLVMGlobalGetValueType(variable));
    struct layout l = {b, variable, stride, unit, .plane_bytes = size / stride * unit};
    for (int loads = true; loads >= 0; loads--)
        for (size_t i = 0; i < array.accesses.count; i++)
            if ((LLVMIsALoadInst(array.accesses.items[i]) != NULL) == loads)
                rewrite(&l, array.accesses.items[i]);
    for (size_t i = 0; i < array.accesses.count; i++)
        LLVMInstructionEraseFromParent(array.accesses.items[i]);
}

void weft_make_planes(const struct weft_machine *machine, const struct weft_shapes *along)
{
    LLVMValueRef body = along->request.subject.flow->function;
    struct weft_builder b;
    weft_builder_open(&b, LLVMGetGlobalParent(body));
    /* The shapes know nothing of rewritten code, so all are asked about first. */
    for (int rewrites = 0; rewrites < 2; rewrites++) {
        for (LLVMValueRef v = LLVMGetFirstGlobal(b.module); v; v = LLVMGetNextGlobal(v)) {
            int64_t stride = weft_plane_stride(along, v);
            if (stride && rewrites)
                lay_out(&b, body, v, stride);
        }
    }
    weft_builder_close(&b);
    weft_run_passes(machine, body, "instsimplify,early-cse,adce,lcssa");
}
