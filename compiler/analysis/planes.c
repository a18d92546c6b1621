#include "compiler/analysis/planes.h"

#include "compiler/analysis/arrays.h"
#include "compiler/analysis/steps.h"
#include "compiler/bridge/utilities.h"

#include <llvm-c/Target.h>

enum { LONGEST_RECORD = 128 };

/* Adds up the constant part of the offset too. */
static bool steps_by_records(LLVMValueRef address, LLVMValueRef variable, int64_t stride,
                             uint64_t *bytes)
{
    for (struct weft_llvm_offset added; address != variable; address = LLVMGetOperand(address, 0)) {
        if (LLVMIsAAddrSpaceCastInst(address))
            continue;
        if (!LLVMIsAGetElementPtrInst(address) || !weft_llvm_gep_offset(address, &added))
            return false;
        *bytes += added.constant;
        for (unsigned i = 0; i < added.count; i++)
            if (added.scales[i] % stride)
                return false;
    }
    return true;
}

struct field {
    int64_t start, size;
};

/* False if the field overlaps another, or the next record. */
static bool claim(struct field *owners, int64_t stride, struct field field)
{
    if (field.start + field.size > stride)
        return false;
    for (struct field *owner = owners + field.start; owner < owners + field.start + field.size;
         owner++) {
        if (owner->size && (owner->start != field.start || owner->size != field.size))
            return false;
        *owner = field;
    }
    return true;
}

static double likely_runs(const struct weft_flow *flow, LLVMValueRef access)
{
    double runs = 1;
    for (const struct weft_loop *loop = weft_block_of(flow, access)->loop; loop->parent;
         loop = loop->parent)
        runs *= weft_likely_trips(loop);
    return runs;
}

static int64_t find_stride(const struct weft_shapes *along, LLVMValueRef variable)
{
    struct weft_array array = weft_describe_array(along->request.subject.flow->function, variable);
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(variable));
    LLVMTypeRef type = LLVMGlobalGetValueType(variable), record = type;
    while (LLVMGetTypeKind(record) == LLVMArrayTypeKind)
        record = LLVMGetElementType(record);
    int64_t stride = (int64_t)LLVMABISizeOfType(layout, record);
    double gain = 0;
    if (!array.unit || !weft_part_count(record) || !stride || stride > LONGEST_RECORD)
        return 0;
    struct field owners[LONGEST_RECORD] = {0};
    for (size_t i = 0; i < array.accesses.count; i++) {
        LLVMValueRef access = array.accesses.items[i];
        LLVMTypeRef accessed = weft_accessed_type(access);
        int64_t size = (int64_t)LLVMABISizeOfType(layout, weft_element_type(accessed));
        uint64_t bytes = 0;
        if (size == stride || !steps_by_records(weft_address_of(access), variable, stride, &bytes))
            return 0;
        for (unsigned k = 0; k == 0 || k < weft_part_count(accessed); k++, bytes += size)
            if (!claim(owners, stride, (struct field){weft_within_record(bytes, stride), size}))
                return 0;
        /* A scattered record is one access as it is, but one for each plane otherwise. */
        struct weft_shape shape = weft_shape_of(along, weft_address_of(access));
        if (shape.kind != WEFT_UNIFORM)
            gain += (shape.stride == stride ? 1 : -4) *
                    likely_runs(along->request.subject.flow, access);
    }
    return gain > 0 ? stride : 0;
}

int64_t weft_plane_stride(const struct weft_shapes *along, LLVMValueRef variable)
{
    if (!variable || !weft_is_local_variable(variable))
        return 0;
    int64_t *stride = weft_map_get(along->planes, variable);
    if (!stride) {
        *(stride = WEFT_NEW(int64_t, 1)) = find_stride(along, variable);
        weft_map_put(along->planes, variable, stride);
    }
    return *stride;
}
