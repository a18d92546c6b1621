#include "compiler/analysis/planes.h"

#include "compiler/analysis/arrays.h"
#include "compiler/bridge/utilities.h"

#include <llvm-c/Target.h>

enum { MOST_PLANES = 16 };

static bool steps_by_records(LLVMValueRef address, LLVMValueRef variable, int64_t stride)
{
    for (struct weft_llvm_offset added; address != variable; address = LLVMGetOperand(address, 0)) {
        if (LLVMIsAAddrSpaceCastInst(address))
            continue;
        if (!LLVMIsAGetElementPtrInst(address) || !weft_llvm_gep_offset(address, &added))
            return false;
        for (unsigned i = 0; i < added.count; i++)
            if (added.scales[i] % stride)
                return false;
    }
    return true;
}

static int64_t find_stride(const struct weft_shapes *along, LLVMValueRef variable)
{
    struct weft_array array = weft_describe_array(along->request.subject.flow->function, variable);
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(variable));
    LLVMTypeRef type = LLVMGlobalGetValueType(variable), record = type;
    while (LLVMGetTypeKind(record) == LLVMArrayTypeKind)
        record = LLVMGetElementType(record);
    int64_t stride = (int64_t)LLVMABISizeOfType(layout, record), unit = (int64_t)array.unit,
            gain = 0;
    if (!unit || stride % unit || stride <= unit || stride > MOST_PLANES * unit)
        return 0;
    for (size_t i = 0; i < array.accesses.count; i++) {
        LLVMValueRef access = array.accesses.items[i];
        struct weft_shape shape = weft_shape_of(along, weft_address_of(access));
        if (LLVMABISizeOfType(layout, weft_element_type(weft_accessed_type(access))) !=
                array.unit ||
            !steps_by_records(weft_address_of(access), variable, stride))
            return 0;
        /* A scattered record is one access as it is, but one for each plane otherwise. */
        gain += shape.kind == WEFT_UNIFORM ? 0 : shape.stride == stride ? 1 : -4;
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
