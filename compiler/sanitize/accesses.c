/* Sends each access to memory through the runtime, unless it plainly stays inside a private
 * variable or a constant. Loads and atomic operations remain, at the address that the runtime
 * gives, so that later stages still see which loops wait for other work-items. */
#include "compiler/bridge/utilities.h"
#include "compiler/sanitize/sanitizer.h"

#include <string.h>

/* A part of a private variable or a constant. */
struct fixed_part {
    LLVMValueRef labels; /* their array; null for a constant */
    int64_t offset;
};

static bool is_fixed(struct weft_sanitizer *s, LLVMValueRef pointer, uint64_t size,
                     unsigned alignment, struct fixed_part *part)
{
    part->offset = 0;
    for (; weft_opcode(pointer) == LLVMGetElementPtr || weft_opcode(pointer) == LLVMAddrSpaceCast;
         pointer = LLVMGetOperand(pointer, 0)) {
        struct weft_llvm_offset added = {0};
        if (weft_opcode(pointer) == LLVMGetElementPtr &&
            (!weft_llvm_gep_offset(pointer, &added) || added.count))
            return false;
        if (__builtin_add_overflow(part->offset, added.constant, &part->offset))
            return false;
    }
    uint64_t room = weft_own_size(s, pointer), offset = part->offset;
    if (offset >= room || size > room - offset || offset % alignment)
        return false;
    part->labels = weft_label_array(s, pointer);
    return true;
}

static LLVMValueRef label_address(const struct weft_sanitizer *s, struct fixed_part part)
{
    return weft_advance_by(&s->b, part.labels, part.offset);
}

static uint64_t accessed_bytes(const struct weft_sanitizer *s, LLVMValueRef access)
{
    return LLVMStoreSizeOfType(s->b.layout, weft_accessed_type(access));
}

static bool is_fixed_access(struct weft_sanitizer *s, LLVMValueRef access, struct fixed_part *part)
{
    if (LLVMIsAtomic(access) || !is_fixed(s, weft_address_of(access), accessed_bytes(s, access),
                                          LLVMGetAlignment(access), part))
        return false;
    /* The variable itself may be less aligned than the type that it is used as. */
    LLVMSetAlignment(access, 1);
    return true;
}

static uint8_t flags_for(LLVMValueRef access, LLVMValueRef address)
{
    bool is_global = LLVMGetPointerAddressSpace(LLVMTypeOf(address)) == WEFT_GLOBAL;
    return (is_global ? WEFT_SITE_IS_GLOBAL : 0) |
           (weft_is_tagged(access, WEFT_GROUP_COPY_TAG) ? WEFT_SITE_IN_ASYNC_COPY : 0);
}

/* The size of the array element that the address is in. */
static uint32_t element_bytes(const struct weft_sanitizer *s, LLVMValueRef address, uint64_t least)
{
    uint64_t most = least;
    for (; weft_opcode(address) == LLVMGetElementPtr || weft_opcode(address) == LLVMAddrSpaceCast;
         address = LLVMGetOperand(address, 0)) {
        uint64_t size = weft_opcode(address) == LLVMGetElementPtr
                            ? weft_size_of(&s->b, LLVMGetGEPSourceElementType(address))
                            : 0;
        most = size > most && size <= UINT32_MAX ? size : most;
    }
    return most;
}

static uint16_t site_alignment(uint64_t bytes)
{
    return bytes <= UINT16_MAX ? bytes : 1;
}

static LLVMValueRef access_site(struct weft_sanitizer *s, LLVMValueRef access,
                                enum weft_site_kind kind)
{
    const struct weft_components *components = weft_map_get(&s->components, access);
    struct weft_site site = {
        .size = accessed_bytes(s, access),
        .alignment = site_alignment(LLVMGetAlignment(access)),
        .kind = kind,
        .flags = weft_ordering_flags(s, access) | flags_for(access, weft_address_of(access)),
        .element_bytes = element_bytes(s, weft_address_of(access), accessed_bytes(s, access)),
        .components = components ? *components : (struct weft_components){0},
    };
    return weft_new_site(s, access, site);
}

static LLVMValueRef as_pointer(const struct weft_builder *b, LLVMValueRef address)
{
    return LLVMBuildIntToPtr(b->ir, address, b->pointer, "");
}

static void instrument_load(struct weft_sanitizer *s, LLVMValueRef load)
{
    const struct weft_builder *b = &s->b;
    LLVMValueRef address = weft_address_of(load), labels;
    struct fixed_part part;
    if (is_fixed_access(s, load, &part)) {
        if (!part.labels)
            return;
        weft_build_before(b, load);
        labels = label_address(s, part);
    } else {
        enum weft_site_kind kind = LLVMIsAtomic(load)                        ? WEFT_SITE_ATOMIC_READ
                                   : weft_is_only_stored_back(load, address) ? WEFT_SITE_PART_READ
                                                                             : WEFT_SITE_READ;
        LLVMValueRef handle = weft_handle_of(s, address), site = access_site(s, load, kind);
        LLVMTypeRef pair =
            LLVMStructTypeInContext(b->context, (LLVMTypeRef[]){b->i64, b->i64}, 2, false);
        weft_build_before(b, load);
        LLVMValueRef source = WEFT_CALL_RUNTIME(b, pair, load, site, s->item, handle, address);
        LLVMSetOperand(load, 0, as_pointer(b, weft_part(b, source, 0)));
        if (!LLVMIsAtomic(load))
            LLVMSetAlignment(load, 1);
        labels = as_pointer(b, weft_part(b, source, 1));
    }
    weft_map_put(&s->labels, load, weft_load(b, weft_label_type(s, LLVMTypeOf(load)), labels, 1));
}

void weft_remember_pointer(struct weft_sanitizer *s, LLVMValueRef user, LLVMValueRef pointer)
{
    if (!weft_is_pointer(LLVMTypeOf(pointer)) || LLVMIsUndef(weft_root_of(pointer)))
        return;
    LLVMValueRef handle = weft_handle_of(s, pointer);
    weft_build_before(&s->b, user);
    WEFT_CALL_RUNTIME(&s->b, NULL, remember, s->item, pointer, handle);
}

static LLVMValueRef written_handle(struct weft_sanitizer *s, LLVMValueRef address, uint64_t bytes,
                                   uint64_t alignment)
{
    LLVMValueRef handle = weft_handle_of(s, address);
    weft_note_written(s, handle, bytes | alignment);
    return handle;
}

static LLVMValueRef stage(struct weft_sanitizer *s, LLVMValueRef value, uint64_t size)
{
    const struct weft_builder *b = &s->b;
    LLVMTypeRef type = LLVMArrayType2(b->i8, 2 * size);
    LLVMValueRef room = weft_map_get(&s->staging, type);
    if (!room)
        weft_map_put(&s->staging, type, room = weft_new_variable(b, type));
    if (!weft_is_vector(LLVMTypeOf(value)) && weft_part_count(LLVMTypeOf(value))) /* its padding */
        LLVMBuildMemSet(b->ir, room, weft_integer(b->i8, 0), weft_integer(b->i64, 2 * size), 1);
    weft_store(b, value, room, 1);
    weft_store(b, weft_labels_of(s, value), weft_advance_by(b, room, (int64_t)size), 1);
    return room;
}

static void instrument_store(struct weft_sanitizer *s, LLVMValueRef store)
{
    const struct weft_builder *b = &s->b;
    LLVMValueRef value = LLVMGetOperand(store, 0), address = weft_address_of(store);
    weft_remember_pointer(s, store, value);
    struct fixed_part part;
    if (is_fixed_access(s, store, &part) && part.labels) {
        weft_build_before(b, store);
        weft_store(b, weft_labels_of(s, value), label_address(s, part), 1);
        return;
    }
    const struct weft_components *components = weft_map_get(&s->components, store);
    LLVMValueRef handle =
        written_handle(s, address, components ? components->bytes : accessed_bytes(s, store),
                       LLVMGetAlignment(store));
    LLVMValueRef site = access_site(s, store, WEFT_SITE_WRITE);
    weft_build_before(b, store);
    LLVMValueRef staged = stage(s, value, accessed_bytes(s, store));
    WEFT_CALL_RUNTIME(b, NULL, store, site, s->item, handle, address, staged);
    LLVMInstructionEraseFromParent(store);
}

static enum weft_site_kind atomic_kind(LLVMValueRef access)
{
    if (LLVMIsAAtomicCmpXchgInst(access))
        return WEFT_SITE_ATOMIC_UPDATE;
    return LLVMIsAStoreInst(access) || LLVMGetAtomicRMWBinOp(access) == LLVMAtomicRMWBinOpXchg
               ? WEFT_SITE_ATOMIC_WRITE
               : WEFT_SITE_ATOMIC_UPDATE;
}

static void instrument_atomic(struct weft_sanitizer *s, LLVMValueRef access)
{
    const struct weft_builder *b = &s->b;
    unsigned address_index = LLVMIsAStoreInst(access) ? 1 : 0;
    enum weft_site_kind kind = atomic_kind(access);
    for (unsigned i = 0; i < weft_operand_count(access); i++)
        if (i != address_index && kind != WEFT_SITE_ATOMIC_WRITE)
            weft_instrument_use(s, access, LLVMGetOperand(access, i), kind);
    LLVMValueRef address = weft_address_of(access);
    LLVMValueRef handle =
        written_handle(s, address, accessed_bytes(s, access), LLVMGetAlignment(access));
    LLVMValueRef site = access_site(s, access, kind);
    weft_build_before(b, access);
    LLVMValueRef allowed = WEFT_CALL_RUNTIME(b, b->i64, atomic, site, s->item, handle, address);
    LLVMSetOperand(access, address_index, as_pointer(b, allowed));
}

static uint16_t block_alignment(LLVMValueRef call, unsigned operand)
{
    return site_alignment(weft_argument_alignment(call, operand));
}

static LLVMValueRef block_site(struct weft_sanitizer *s, LLVMValueRef call, unsigned operand)
{
    int64_t bytes;
    if (!weft_constant_integer(LLVMGetOperand(call, 2), &bytes) || bytes > UINT32_MAX)
        bytes = 1;
    struct weft_site site = {
        .alignment = block_alignment(call, operand),
        .kind = operand ? WEFT_SITE_READ : WEFT_SITE_WRITE,
        .flags = flags_for(call, LLVMGetOperand(call, operand)),
        .element_bytes = element_bytes(s, LLVMGetOperand(call, operand), bytes),
    };
    return weft_new_site(s, call, site);
}

static bool is_fixed_block(struct weft_sanitizer *s, LLVMValueRef call, unsigned operand,
                           struct fixed_part *part)
{
    int64_t size;
    return weft_constant_integer(LLVMGetOperand(call, 2), &size) &&
           is_fixed(s, LLVMGetOperand(call, operand), size, 1, part);
}

/* memcpy, memmove or memset. */
static void instrument_block(struct weft_sanitizer *s, LLVMValueRef call)
{
    const struct weft_builder *b = &s->b;
    LLVMValueRef to = LLVMGetOperand(call, 0), from = LLVMGetOperand(call, 1);
    LLVMValueRef size = LLVMGetOperand(call, 2);
    bool copies = weft_is_pointer(LLVMTypeOf(from));
    weft_instrument_use(s, call, to, WEFT_SITE_ADDRESS);
    if (copies)
        weft_instrument_use(s, call, from, WEFT_SITE_ADDRESS);
    struct fixed_part target, source = {0};
    if (is_fixed_block(s, call, 0, &target) && target.labels &&
        (!copies || is_fixed_block(s, call, 1, &source))) {
        weft_build_before(b, call);
        LLVMValueRef labels = label_address(s, target);
        if (source.labels)
            LLVMBuildMemMove(b->ir, labels, 1, label_address(s, source), 1, size);
        else
            LLVMBuildMemSet(b->ir, labels, weft_integer(b->i8, 0), size, 1);
        return;
    }
    int64_t bytes;
    LLVMValueRef handle = written_handle(s, to, weft_constant_integer(size, &bytes) ? bytes : 1,
                                         block_alignment(call, 0));
    LLVMValueRef from_handle = copies ? weft_handle_of(s, from) : NULL;
    LLVMValueRef site = block_site(s, call, 0);
    weft_build_before(b, call);
    if (copies) {
        block_site(s, call, 1);
        WEFT_CALL_RUNTIME(b, NULL, copy, site, s->item, handle, to, from_handle, from, size);
    } else {
        WEFT_CALL_RUNTIME(b, NULL, fill, site, s->item, handle, to, from, size);
    }
    LLVMInstructionEraseFromParent(call);
}

bool weft_instrument_access(struct weft_sanitizer *s, LLVMValueRef instruction)
{
    if (LLVMIsAMemIntrinsic(instruction)) {
        instrument_block(s, instruction);
        return true;
    }
    if (!weft_address_of(instruction))
        return false;
    weft_instrument_use(s, instruction, weft_address_of(instruction), WEFT_SITE_ADDRESS);
    if (LLVMIsALoadInst(instruction))
        instrument_load(s, instruction);
    else if (LLVMIsAtomic(instruction))
        instrument_atomic(s, instruction);
    else
        instrument_store(s, instruction);
    return true;
}
