/* Carries a label for each byte of each value that may be unset, much as MemorySanitizer carries
 * bits (Stepanov and Serebryany, CGO 2015). Moving bytes moves their labels. Arithmetic labels its
 * whole result as computed, and keeps one operand's origin. */
#include "compiler/sanitize/sanitizer.h"

#include <string.h>

enum { MOST_WORDS = 16 };

static bool passes_labels_on(LLVMValueRef user)
{
    return LLVMTypeIsSized(LLVMTypeOf(user)) && !LLVMIsAAllocaInst(user) &&
           !weft_calls(user, WEFT_MARK_COPY) && !weft_address_of(user) &&
           (!weft_takes_from_others(user) || weft_can_exchange_labels(user));
}

void weft_find_maybe_unset(struct weft_sanitizer *s)
{
    struct weft_list work = {0};
    WEFT_EACH_BLOCK (block, s->kernel)
        WEFT_EACH_INSTRUCTION (instruction, block)
            if ((LLVMIsALoadInst(instruction) || weft_is_tagged(instruction, WEFT_UNSET_TAG)) &&
                LLVMGetFirstUse(instruction) && weft_map_mark(&s->maybe_unset, instruction))
                weft_list_add(&work, instruction);
    for (size_t i = 0; i < work.count; i++)
        WEFT_EACH_USE (use, work.items[i])
            if (passes_labels_on(LLVMGetUser(use)) &&
                weft_map_mark(&s->maybe_unset, LLVMGetUser(use)))
                weft_list_add(&work, LLVMGetUser(use));
}

static bool is_aggregate(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMStructTypeKind ||
           LLVMGetTypeKind(type) == LLVMArrayTypeKind;
}

static unsigned lanes_of(LLVMTypeRef type)
{
    return weft_is_vector(type) ? LLVMGetVectorSize(type) : 0;
}

LLVMTypeRef weft_label_type(const struct weft_sanitizer *s, LLVMTypeRef type)
{
    if (weft_is_vector(type))
        return LLVMVectorType(weft_label_type(s, LLVMGetElementType(type)), lanes_of(type));
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        return LLVMArrayType2(weft_label_type(s, LLVMGetElementType(type)), weft_part_count(type));
    if (LLVMGetTypeKind(type) != LLVMStructTypeKind)
        return weft_integer_type(&s->b, 8 * LLVMStoreSizeOfType(s->b.layout, type));
    unsigned count = weft_part_count(type);
    LLVMTypeRef *parts = WEFT_NEW(LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++)
        parts[i] = weft_label_type(s, weft_part_type(type, i));
    return LLVMStructTypeInContext(s->b.context, parts, count, LLVMIsPackedStruct(type));
}

LLVMValueRef weft_labels_of(const struct weft_sanitizer *s, LLVMValueRef value)
{
    LLVMValueRef labels = weft_map_get(&s->labels, value);
    return labels ? labels : LLVMConstNull(weft_label_type(s, LLVMTypeOf(value)));
}

static LLVMValueRef splat(const struct weft_builder *b, LLVMValueRef element, LLVMTypeRef type)
{
    if (!weft_is_vector(type) && !is_aggregate(type))
        return element;
    LLVMValueRef whole = LLVMConstNull(type);
    for (unsigned i = 0; i < weft_part_count(type); i++)
        whole = weft_with_part(b, whole, i, element);
    return whole;
}

static LLVMValueRef every_byte(const struct weft_builder *b, LLVMTypeRef type, uint8_t byte)
{
    uint64_t words[MOST_WORDS];
    memset(words, byte, sizeof words);
    return splat(b, LLVMConstIntOfArbitraryPrecision(weft_element_type(type), MOST_WORDS, words),
                 type);
}

static LLVMValueRef is_unset(const struct weft_builder *b, LLVMValueRef labels)
{
    return weft_compare_constant(b, LLVMIntNE, labels, 0);
}

/* Where an element has any label, all bytes of the result's element have one. */
static LLVMValueRef spread(const struct weft_builder *b, LLVMValueRef labels, LLVMTypeRef type)
{
    if (LLVMIsNull(labels))
        return LLVMConstNull(type);
    LLVMValueRef all = weft_binary(b, LLVMOr, weft_resize(b, labels, type, false),
                                   every_byte(b, type, WEFT_LABEL_UNSET | WEFT_LABEL_COMPUTED));
    return weft_select(b, is_unset(b, labels), all, LLVMConstNull(type));
}

static LLVMValueRef either(const struct weft_builder *b, LLVMValueRef first, LLVMValueRef second)
{
    if (LLVMIsNull(first) || LLVMIsNull(second))
        return LLVMIsNull(first) ? second : first;
    return weft_binary_intrinsic(b, "llvm.umax", first, second);
}

/* One label for a whole value. */
static LLVMValueRef summarise(const struct weft_builder *b, LLVMValueRef labels)
{
    LLVMTypeRef type = LLVMTypeOf(labels);
    if (weft_is_integer(type) || LLVMIsNull(labels))
        return type == b->i8 ? labels : spread(b, labels, b->i8);
    LLVMValueRef label = LLVMConstNull(b->i8);
    for (unsigned i = 0; i < weft_part_count(type); i++)
        label = either(b, label, summarise(b, weft_part(b, labels, i)));
    return label;
}

static LLVMValueRef spread_to_all(const struct weft_builder *b, LLVMValueRef label,
                                  LLVMTypeRef type)
{
    if (!is_aggregate(type))
        return splat(b, spread(b, label, weft_element_type(type)), type);
    LLVMValueRef whole = LLVMConstNull(type);
    for (unsigned i = 0; i < weft_part_count(type); i++)
        whole = weft_with_part(b, whole, i, spread_to_all(b, label, weft_part_type(type, i)));
    return whole;
}

/* Lane by lane for the operands that have the result's lanes; the others reach every lane. */
static LLVMValueRef computed(const struct weft_sanitizer *s, LLVMValueRef instruction)
{
    const struct weft_builder *b = &s->b;
    LLVMTypeRef type = weft_label_type(s, LLVMTypeOf(instruction));
    LLVMValueRef by_lane = LLVMConstNull(type), rest = LLVMConstNull(b->i8);
    for (unsigned i = 0; i < weft_operand_count(instruction); i++) {
        LLVMValueRef labels = weft_map_get(&s->labels, LLVMGetOperand(instruction, i));
        if (!labels)
            continue;
        LLVMTypeRef given = LLVMTypeOf(labels);
        if (is_aggregate(type) || is_aggregate(given) || lanes_of(given) != lanes_of(type))
            rest = either(b, rest, summarise(b, labels));
        else
            by_lane = either(b, by_lane, given == type ? labels : spread(b, labels, type));
    }
    return either(b, spread(b, by_lane, type), spread_to_all(b, rest, type));
}

/* 0xff in each byte that has a label. */
static LLVMValueRef labelled_bytes(const struct weft_builder *b, LLVMValueRef labels)
{
    LLVMValueRef bits = weft_binary(b, LLVMAnd, weft_binary_constant(b, LLVMLShr, labels, 6),
                                    every_byte(b, LLVMTypeOf(labels), 1));
    return weft_binary_constant(b, LLVMMul, bits, 0xff);
}

static LLVMValueRef without(const struct weft_builder *b, LLVMValueRef labels, LLVMValueRef bytes)
{
    return weft_binary(b, LLVMAnd, labels, LLVMBuildNot(b->ir, bytes, ""));
}

static LLVMValueRef merge_bytes(const struct weft_builder *b, LLVMValueRef first,
                                LLVMValueRef second)
{
    LLVMValueRef both =
        LLVMIsNull(first) || LLVMIsNull(second)
            ? either(b, first, second)
            : weft_binary(b, LLVMOr, first, without(b, second, labelled_bytes(b, first)));
    LLVMValueRef unset =
        weft_binary(b, LLVMAnd, both, every_byte(b, LLVMTypeOf(both), WEFT_LABEL_UNSET));
    return weft_binary(b, LLVMOr, both, weft_binary_constant(b, LLVMShl, unset, 1));
}

/* 0xff in each byte where `operand` alone settles an `and` or an `or`. */
static LLVMValueRef settling_bytes(const struct weft_sanitizer *s, LLVMOpcode opcode,
                                   LLVMValueRef operand)
{
    const struct weft_builder *b = &s->b;
    LLVMValueRef labels = weft_labels_of(s, operand);
    LLVMValueRef low = every_byte(b, LLVMTypeOf(labels), 0x7f);
    LLVMValueRef open = weft_resize(b, operand, LLVMTypeOf(labels), true);
    if (opcode == LLVMOr)
        open = LLVMBuildNot(b->ir, open, "");
    open = weft_binary(b, LLVMOr, open, labels);
    /* The top bit of each byte that is not 0, moved to where WEFT_LABEL_UNSET is. */
    open = weft_binary(b, LLVMOr, weft_binary(b, LLVMAdd, weft_binary(b, LLVMAnd, open, low), low),
                       open);
    return LLVMBuildNot(b->ir, labelled_bytes(b, weft_binary_constant(b, LLVMLShr, open, 1)), "");
}

static LLVMValueRef bitwise(const struct weft_sanitizer *s, LLVMValueRef instruction)
{
    const struct weft_builder *b = &s->b;
    LLVMOpcode opcode = weft_opcode(instruction);
    LLVMValueRef operands[] = {LLVMGetOperand(instruction, 0), LLVMGetOperand(instruction, 1)};
    LLVMValueRef labels =
        merge_bytes(b, weft_labels_of(s, operands[0]), weft_labels_of(s, operands[1]));
    for (int i = 0; i < 2 && opcode != LLVMXor; i++)
        if (weft_map_get(&s->labels, operands[1 - i]))
            labels = without(b, labels, settling_bytes(s, opcode, operands[i]));
    return labels;
}

/* A set integer 0 settles a product, as when a condition is used as a factor. */
static LLVMValueRef multiplied(const struct weft_sanitizer *s, LLVMValueRef instruction)
{
    const struct weft_builder *b = &s->b;
    LLVMValueRef labels = computed(s, instruction), none = LLVMConstNull(LLVMTypeOf(labels));
    for (int i = 0; i < 2 && LLVMTypeOf(labels) == LLVMTypeOf(instruction); i++) {
        LLVMValueRef factor = LLVMGetOperand(instruction, i);
        if (weft_map_get(&s->labels, LLVMGetOperand(instruction, 1 - i)))
            labels = weft_select(
                b, is_unset(b, weft_binary(b, LLVMOr, factor, weft_labels_of(s, factor))), labels,
                none);
    }
    return labels;
}

static LLVMValueRef exchanged(struct weft_sanitizer *s, LLVMValueRef call, LLVMValueRef own)
{
    const struct weft_builder *b = &s->b;
    LLVMTypeRef type = LLVMTypeOf(own);
    if (LLVMIsNull(own))
        return own;
    uint8_t label = WEFT_LABEL_UNSET | (weft_takes_from_others(call) ? 0 : WEFT_LABEL_COMPUTED);
    LLVMValueRef is_reached = weft_unset_reaches(s, call, is_unset(b, own));
    return weft_select(b, is_reached, weft_binary(b, LLVMOr, own, every_byte(b, type, label)),
                       LLVMConstNull(type));
}

static LLVMValueRef shifted(const struct weft_sanitizer *s, LLVMValueRef instruction)
{
    const struct weft_builder *b = &s->b;
    LLVMValueRef labels = weft_labels_of(s, LLVMGetOperand(instruction, 0));
    LLVMValueRef amount = LLVMGetOperand(instruction, 1);
    LLVMTypeRef type = LLVMTypeOf(labels);
    unsigned bits = LLVMGetIntTypeWidth(weft_element_type(type));
    if (type != LLVMTypeOf(instruction) || bits == 8 || bits & (bits - 1))
        return computed(s, instruction);
    LLVMOpcode opcode = weft_opcode(instruction) == LLVMShl ? LLVMShl : LLVMLShr;
    LLVMValueRef near =
        weft_binary(b, opcode, labels, weft_binary_constant(b, LLVMAnd, amount, bits - 8));
    LLVMValueRef far = weft_select(b, is_unset(b, weft_binary_constant(b, LLVMAnd, amount, 7)),
                                   weft_binary_constant(b, opcode, near, 8), LLVMConstNull(type));
    return either(b, merge_bytes(b, near, far), spread(b, weft_labels_of(s, amount), type));
}

static LLVMValueRef shuffled(const struct weft_sanitizer *s, LLVMValueRef shuffle)
{
    const struct weft_builder *b = &s->b;
    LLVMValueRef sources[] = {weft_labels_of(s, LLVMGetOperand(shuffle, 0)),
                              weft_labels_of(s, LLVMGetOperand(shuffle, 1))};
    int lanes = (int)lanes_of(LLVMTypeOf(sources[0]));
    LLVMValueRef labels = LLVMConstNull(weft_label_type(s, LLVMTypeOf(shuffle)));
    for (unsigned i = 0; i < LLVMGetNumMaskElements(shuffle); i++) {
        int from = LLVMGetMaskValue(shuffle, i);
        if (from != LLVMGetUndefMaskElem())
            labels =
                weft_with_part(b, labels, i, weft_part(b, sources[from / lanes], from % lanes));
    }
    return labels;
}

static LLVMValueRef inserted(const struct weft_builder *b, LLVMValueRef whole, LLVMValueRef part,
                             const unsigned *indices, unsigned count)
{
    if (count > 1)
        part = inserted(b, weft_part(b, whole, *indices), part, indices + 1, count - 1);
    return weft_with_part(b, whole, *indices, part);
}

/* What was picked by an unset index or condition is unset too. */
static LLVMValueRef picked(const struct weft_sanitizer *s, LLVMValueRef labels,
                           LLVMValueRef chooser)
{
    const struct weft_builder *b = &s->b;
    LLVMValueRef doubt = weft_labels_of(s, chooser);
    LLVMTypeRef type = LLVMTypeOf(labels);
    if (is_aggregate(type))
        return labels;
    return either(b, labels,
                  weft_is_vector(LLVMTypeOf(doubt)) ? spread(b, doubt, type)
                                                    : spread_to_all(b, doubt, type));
}

static LLVMValueRef label_cast(const struct weft_sanitizer *s, LLVMValueRef cast, LLVMTypeRef type)
{
    const struct weft_builder *b = &s->b;
    LLVMValueRef labels = weft_labels_of(s, LLVMGetOperand(cast, 0));
    if (weft_opcode(cast) != LLVMBitCast)
        return weft_resize(b, labels, type, false);
    if (LLVMSizeOfTypeInBits(b->layout, type) !=
        LLVMSizeOfTypeInBits(b->layout, LLVMTypeOf(labels)))
        return computed(s, cast);
    return LLVMBuildBitCast(b->ir, labels, type, "");
}

static LLVMValueRef labels_for(struct weft_sanitizer *s, LLVMValueRef instruction)
{
    const struct weft_builder *b = &s->b;
    LLVMTypeRef type = weft_label_type(s, LLVMTypeOf(instruction));
    LLVMValueRef operands[3] = {0}, labels[3] = {0};
    for (unsigned i = 0; i < 3 && i < weft_operand_count(instruction); i++)
        if (LLVMTypeIsSized(LLVMTypeOf(operands[i] = LLVMGetOperand(instruction, i))))
            labels[i] = weft_labels_of(s, operands[i]);
    switch (weft_opcode(instruction)) {
    case LLVMPHI: return LLVMBuildPhi(b->ir, type, "");
    case LLVMFreeze:
        if (!weft_is_tagged(instruction, WEFT_UNSET_TAG))
            return labels[0];
        /* So that a faulty kernel does the same on every run. */
        LLVMSetOperand(instruction, 0, LLVMConstNull(LLVMTypeOf(instruction)));
        return every_byte(b, type, weft_declaration_label(s->table, instruction));
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMSExt:
    case LLVMPtrToInt:
    case LLVMIntToPtr:
    case LLVMAddrSpaceCast:
    case LLVMBitCast: return label_cast(s, instruction, type);
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor: return bitwise(s, instruction);
    case LLVMMul: return multiplied(s, instruction);
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr: return shifted(s, instruction);
    case LLVMSelect:
        return picked(s, weft_select(b, operands[0], labels[1], labels[2]), operands[0]);
    case LLVMExtractElement:
        return picked(s, LLVMBuildExtractElement(b->ir, labels[0], operands[1], ""), operands[1]);
    case LLVMInsertElement:
        return picked(s, LLVMBuildInsertElement(b->ir, labels[0], labels[1], operands[2], ""),
                      operands[2]);
    case LLVMShuffleVector: return shuffled(s, instruction);
    case LLVMExtractValue:
        for (unsigned i = 0; i < LLVMGetNumIndices(instruction); i++)
            labels[0] = weft_part(b, labels[0], LLVMGetIndices(instruction)[i]);
        return labels[0];
    case LLVMInsertValue:
        return inserted(b, labels[0], labels[1], LLVMGetIndices(instruction),
                        LLVMGetNumIndices(instruction));
    default:
        return weft_can_exchange_labels(instruction) ? exchanged(s, instruction, labels[0])
                                                     : computed(s, instruction);
    }
}

void weft_label_result(struct weft_sanitizer *s, LLVMValueRef instruction)
{
    weft_build_before(&s->b, instruction);
    LLVMValueRef labels = labels_for(s, instruction);
    if (!LLVMIsNull(labels))
        weft_map_put(&s->labels, instruction, labels);
}

void weft_fill_label_phi(const struct weft_sanitizer *s, LLVMValueRef phi)
{
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef labels = weft_labels_of(s, LLVMGetIncomingValue(phi, i));
        LLVMAddIncoming(weft_labels_of(s, phi), &labels,
                        (LLVMBasicBlockRef[]){LLVMGetIncomingBlock(phi, i)}, 1);
    }
}

void weft_instrument_use(struct weft_sanitizer *s, LLVMValueRef user, LLVMValueRef value,
                         enum weft_site_kind kind)
{
    weft_instrument_labels(s, user, weft_map_get(&s->labels, value), kind);
}

void weft_instrument_labels(struct weft_sanitizer *s, LLVMValueRef user, LLVMValueRef labels,
                            enum weft_site_kind kind)
{
    const struct weft_builder *b = &s->b;
    if (!labels || (weft_is_tagged(user, WEFT_ARITHMETIC_TAG) && !LLVMIsAStoreInst(user)))
        return;
    weft_build_before(b, user);
    if (!weft_is_integer(LLVMTypeOf(labels)) || LLVMGetIntTypeWidth(LLVMTypeOf(labels)) > 64)
        labels = summarise(b, labels);
    LLVMValueRef condition = is_unset(b, labels);
    LLVMValueRef site = weft_new_site(s, user, (struct weft_site){.kind = kind});
    weft_guard(s, condition, WEFT_CALL_RUNTIME(b, NULL, unset, site, s->item, labels));
}
