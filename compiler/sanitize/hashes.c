/* Tells signed arithmetic that probably wraps on purpose from the rest. An operation counts as part
 * of a hash or a random number generator if
 * - its result is masked or XORed, perhaps after more arithmetic, or an operand comes from an XOR;
 * - or it is near a product with 31, 33 or a large odd constant, as in `seed * 1103515245 + 12345`;
 * - or it is near a product with a constant that feeds itself, as in `h = h * 101 + c`. */
#include "compiler/sanitize/sanitizer.h"

enum { MOST_VISITED = 48, LARGE_FACTOR = 1 << 20 };

static bool carries_value(LLVMValueRef value)
{
    switch (weft_opcode(value)) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr:
    case LLVMTrunc:
    case LLVMPHI:
    case LLVMSelect: return true;
    default: return false;
    }
}

/* The values that `start` flows to, or comes from, through arithmetic alone. It is not among them
 * unless it feeds itself. */
static struct weft_list nearby(LLVMValueRef start, bool forwards)
{
    struct weft_list found = {0};
    for (size_t i = 0; i <= found.count && found.count < MOST_VISITED; i++) {
        LLVMValueRef value = i ? found.items[i - 1] : start;
        if (i && !carries_value(value))
            continue;
        if (forwards) {
            for (LLVMUseRef use = LLVMGetFirstUse(value); use && found.count < MOST_VISITED;
                 use = LLVMGetNextUse(use))
                if (!LLVMIsACallInst(LLVMGetUser(use)) || weft_calls(LLVMGetUser(use), "_Z6rotate"))
                    if (!weft_list_has(&found, LLVMGetUser(use)))
                        weft_list_add(&found, LLVMGetUser(use));
        } else {
            for (unsigned k = 0; k < weft_operand_count(value) && found.count < MOST_VISITED; k++)
                if (LLVMIsAInstruction(LLVMGetOperand(value, k)) &&
                    !weft_list_has(&found, LLVMGetOperand(value, k)))
                    weft_list_add(&found, LLVMGetOperand(value, k));
        }
    }
    return found;
}

static bool is_mixing_product(LLVMValueRef value)
{
    int64_t factor;
    if (weft_opcode(value) == LLVMShl)
        factor = 3; /* as in (h << 5) + h */
    else if (weft_opcode(value) != LLVMMul ||
             (!weft_constant_integer(LLVMGetOperand(value, 0), &factor) &&
              !weft_constant_integer(LLVMGetOperand(value, 1), &factor)))
        return false;
    if (!(factor & 1))
        return false;
    if (factor == 31 || factor == 33 || factor >= LARGE_FACTOR || factor <= -LARGE_FACTOR)
        return true;
    struct weft_list later = nearby(value, true);
    return weft_list_has(&later, value);
}

static bool mixes_bits(LLVMValueRef value)
{
    return weft_opcode(value) == LLVMXor || weft_calls(value, "_Z6rotate") ||
           is_mixing_product(value);
}

/* Clang masks the count of every shift. */
static bool is_mask(LLVMValueRef value)
{
    LLVMUseRef use = LLVMGetFirstUse(value);
    LLVMOpcode next = use ? weft_opcode(LLVMGetUser(use)) : LLVMAnd;
    bool counts_shift = (next == LLVMShl || next == LLVMLShr || next == LLVMAShr) &&
                        LLVMGetOperand(LLVMGetUser(use), 1) == value;
    return weft_opcode(value) == LLVMAnd && !counts_shift;
}

static bool is_in_hash(LLVMValueRef result)
{
    if (!LLVMIsAInstruction(result))
        return false;
    struct weft_list later = nearby(result, true), earlier = nearby(result, false);
    bool found = mixes_bits(result);
    for (size_t i = 0; i < later.count && !found; i++)
        found = mixes_bits(later.items[i]) || is_mask(later.items[i]);
    for (size_t i = 0; i < earlier.count && !found; i++)
        found = mixes_bits(earlier.items[i]);
    return found;
}

void weft_survey_hashes(struct weft_sanitizer *s, const struct weft_list *all)
{
    for (size_t i = 0; i < all->count; i++) {
        LLVMValueRef mark = all->items[i];
        int64_t kind;
        if (weft_calls(mark, WEFT_MARK_FAULT) &&
            weft_constant_integer(LLVMGetOperand(mark, 0), &kind) && kind >= WEFT_SITE_ADD &&
            kind <= WEFT_SITE_MULTIPLY && is_in_hash(LLVMGetOperand(mark, 4)))
            weft_map_mark(&s->hashes, mark);
    }
}
