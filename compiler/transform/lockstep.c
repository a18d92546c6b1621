/* Finds loops that a group had better run together, an iteration at a time, so that it reads and
 * writes long runs of memory (Kim et al., CGO 2015). */

#include "compiler/analysis/steps.h"
#include "compiler/ir/origin.h"
#include "compiler/transform/loops.h"

/* Shorter steps are followed by the CPU's prefetcher. Each carried value costs a load and a store
 * in every iteration, and a long body hides the misses. */
enum { FAR_BYTES = 2048, MOST_CARRIED = 4, MOST_INSTRUCTIONS = 200, FEWEST_TRIPS = 8 };

bool weft_loop_strides(const struct weft_builder *b, const struct weft_shapes *along,
                       const struct weft_loop *loop)
{
    if (loop->depth != 1 || !loop->innermost || (loop->trips && loop->trips < FEWEST_TRIPS))
        return false;

    size_t carried = 0, size = 0, far = 0;
    WEFT_EACH_PHI (phi, loop->header->ref)
        carried += weft_shape_of(along, phi).kind > WEFT_MODULAR;
    for (size_t i = 0; i < loop->blocks.count; i++) {
        WEFT_EACH_INSTRUCTION (instruction, ((struct weft_block *)loop->blocks.items[i])->ref) {
            size++;
            if (weft_calls(instruction, "weft."))
                return false;
            LLVMValueRef address = weft_address_of(instruction);
            if (!address || weft_is_uniform(along, address) ||
                weft_origin_of(address).space != WEFT_GLOBAL)
                continue;
            struct weft_shape shape = weft_shape_of(along, address);
            far += shape.kind < WEFT_VARYING && shape.stride > 0 &&
                   (uint64_t)shape.stride <= 4 * weft_size_of(b, weft_accessed_type(instruction)) &&
                   weft_step_in_loop(along->request.flow, loop, address) >= FAR_BYTES;
        }
    }
    return far && carried <= MOST_CARRIED && size <= MOST_INSTRUCTIONS;
}
