#include "compiler/backend/logic.h"

#include "compiler/ir/lanes.h"

enum { INPUTS = 3, FEWEST_OPERATIONS = 3, DEEPEST = 4, WIDEST_BYTES = 64, NO_TABLE = -1 };

struct tree {
    LLVMValueRef root, inputs[INPUTS];
    unsigned input_count, operations;
    LLVMValueRef inner[1 << DEEPEST];
};

static bool is_logic(LLVMValueRef value)
{
    LLVMOpcode opcode = weft_opcode(value);
    return opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor;
}

/* Narrower elements would share a word, and an undefined one must not spoil its neighbours. */
static bool is_vector_of_words(const struct weft_builder *b, LLVMTypeRef type)
{
    if (!weft_is_vector(type) || LLVMGetIntTypeWidth(LLVMGetElementType(type)) % 32)
        return false;
    uint64_t bits = LLVMSizeOfTypeInBits(b->layout, type);
    return bits >= 128 && bits <= UINT64_C(32) * WEFT_MOST_LANES && !(bits & (bits - 1));
}

static int table_of_input(struct tree *tree, LLVMValueRef value)
{
    /* The columns of a truth table with eight rows. */
    static const int tables[INPUTS] = {0xf0, 0xcc, 0xaa};
    if (value == LLVMConstAllOnes(LLVMTypeOf(value)))
        return 0xff;
    for (unsigned i = 0; i < tree->input_count; i++)
        if (tree->inputs[i] == value)
            return tables[i];
    if (tree->input_count == INPUTS)
        return NO_TABLE;
    tree->inputs[tree->input_count] = value;
    return tables[tree->input_count++];
}

/* The truth table of a value in the tree's inputs. A value with other users must stay, so it is an
 * input. */
static int table_of(struct tree *tree, LLVMValueRef value, unsigned depth)
{
    if (!depth || !is_logic(value) ||
        LLVMGetInstructionParent(value) != LLVMGetInstructionParent(tree->root) ||
        (value != tree->root && LLVMGetNextUse(LLVMGetFirstUse(value))))
        return table_of_input(tree, value);
    tree->inner[tree->operations++] = value;
    int left = table_of(tree, LLVMGetOperand(value, 0), depth - 1);
    int right = table_of(tree, LLVMGetOperand(value, 1), depth - 1);
    if (left == NO_TABLE || right == NO_TABLE)
        return NO_TABLE;
    LLVMOpcode opcode = weft_opcode(value);
    return opcode == LLVMAnd ? left & right : opcode == LLVMOr ? left | right : left ^ right;
}

static LLVMValueRef apply_table(const struct weft_builder *b, const struct tree *tree, int table)
{
    LLVMTypeRef type = LLVMTypeOf(tree->root);
    unsigned words = weft_size_of(b, type) / 4;
    unsigned length = words < WIDEST_BYTES / 4 ? words : WIDEST_BYTES / 4;
    const char *name = length == 4   ? "llvm.x86.avx512.pternlog.d.128"
                       : length == 8 ? "llvm.x86.avx512.pternlog.d.256"
                                     : "llvm.x86.avx512.pternlog.d.512";
    LLVMValueRef pieces[WEFT_MOST_LANES / 4];
    for (unsigned piece = 0; piece < words / length; piece++) {
        LLVMValueRef operands[INPUTS + 1] = {[INPUTS] = weft_integer(b->i32, table)};
        for (unsigned i = 0; i < INPUTS; i++) {
            LLVMValueRef input =
                LLVMBuildBitCast(b->ir, tree->inputs[i < tree->input_count ? i : 0],
                                 LLVMVectorType(b->i32, words), "");
            operands[i] = weft_slice(b, input, (int)(piece * length), 1, length);
        }
        pieces[piece] = weft_call_intrinsic(b, name, NULL, operands, INPUTS + 1);
    }
    return LLVMBuildBitCast(b->ir, weft_concatenate(b, pieces, words / length), type, "");
}

static void fuse_at(const struct weft_builder *b, LLVMValueRef root, struct weft_map *fused)
{
    for (unsigned depth = DEEPEST; depth > 1; depth--) {
        struct tree tree = {.root = root};
        int table = table_of(&tree, root, depth);
        if (table == NO_TABLE || tree.operations < FEWEST_OPERATIONS || !tree.input_count)
            continue;
        weft_build_before(b, root);
        LLVMReplaceAllUsesWith(root, apply_table(b, &tree, table));
        for (unsigned i = 0; i < tree.operations; i++)
            weft_map_mark(fused, tree.inner[i]);
        return;
    }
}

void weft_fuse_logic(const struct weft_builder *b, LLVMValueRef function)
{
    struct weft_list all = weft_instructions(function);
    struct weft_map fused = {0};
    for (size_t i = all.count; i-- > 0;) {
        LLVMValueRef root = all.items[i];
        if (is_logic(root) && is_vector_of_words(b, LLVMTypeOf(root)) &&
            !weft_map_get(&fused, root))
            fuse_at(b, root, &fused);
    }
}
