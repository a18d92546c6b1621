/* Moves private variables to scratch memory, and interleaves those that can be.
 * Needs: block copies expanded; every sync point in place. Guarantees: no alloca. */
#include "compiler/lower/lower.h"
#include "compiler/transform/storage.h"
#include "compiler/transform/transform.h"

/* Keeps every offset in a block of 64 lanes within 32 bits. */
enum { MOST_INTERLEAVED_BYTES = 1 << 20, LEAST_ALIGNMENT = 8 };

static void place(const struct weft_builder *b, struct weft_private_memory *memory,
                  LLVMValueRef variable, enum weft_input block, bool interleaves)
{
    uint64_t alignment = weft_round_up(LLVMGetAlignment(variable), LEAST_ALIGNMENT);
    uint64_t size = weft_round_up(weft_size_of(b, LLVMGetAllocatedType(variable)) *
                                      LLVMConstIntGetZExtValue(LLVMGetOperand(variable, 0)),
                                  alignment);
    uint64_t offset = weft_reserve(
        block == WEFT_IN_ITEM_BLOCK ? &memory->item_bytes : &memory->tile_bytes, size, alignment);
    memory->alignment = alignment > memory->alignment ? alignment : memory->alignment;

    struct weft_array array = {0};
    if (interleaves && size <= MOST_INTERLEAVED_BYTES)
        array = weft_describe_array(weft_function_of(variable), variable);
    weft_build_before(b, variable);
    LLVMValueRef start = weft_lane_share(b, block, offset, size);
    if (array.unit)
        weft_interleave(b, array, block, offset);
    weft_replace(variable, start);
}

struct weft_private_memory weft_place_privates(const struct weft_job *job, LLVMValueRef body,
                                               bool interleaves)
{
    struct weft_private_memory memory = {.alignment = LEAST_ALIGNMENT};
    enum weft_input block = weft_has_any_sync(body) ? WEFT_IN_ITEM_BLOCK : WEFT_IN_TILE_BLOCK;
    struct weft_list all = weft_instructions(body), variables = {0};
    for (size_t i = 0; i < all.count; i++)
        if (LLVMIsAAllocaInst(all.items[i]))
            weft_list_add(&variables, all.items[i]);
    struct weft_builder b;
    weft_builder_open(&b, job->module);
    for (size_t i = 0; i < variables.count; i++)
        place(&b, &memory, variables.items[i], block, interleaves);
    weft_builder_close(&b);
    if (variables.count && job->optimise) {
        weft_run_passes(job->machine, body, "early-cse,adce");
        weft_canonicalise(job->machine, body);
    }
    return memory;
}
