/* Tells LLVM which accesses cannot overlap: those to different address spaces, __local variables,
 * and buffers that are `restrict` or known to be disjoint. Type-based tags say it, because unlike
 * `noalias` they hold between work-items and let nothing move over a barrier.
 * Needs: a body. Guarantees: atomics on memory that one thread owns are marked single-thread. */
#include "compiler/lower/lower.h"

#include <stdio.h>
#include <string.h>

static LLVMMetadataRef text(const struct weft_builder *b, const char *name)
{
    return LLVMMDStringInContext2(b->context, name, strlen(name));
}

static LLVMMetadataRef node(const struct weft_builder *b, LLVMMetadataRef first,
                            LLVMMetadataRef second)
{
    LLVMMetadataRef operands[] = {first, second, LLVMValueAsMetadata(weft_integer(b->i64, 0))};
    return LLVMMDNodeInContext2(b->context, operands, 3);
}

static bool is_separate(const struct weft_job *job, struct weft_origin origin)
{
    if (!origin.object || !LLVMIsAArgument(origin.object))
        return origin.space == WEFT_LOCAL && origin.object && LLVMIsAGlobalVariable(origin.object);
    unsigned input = weft_parameter_index(origin.object);
    return input >= WEFT_IN_ARGUMENTS &&
           (origin.space == WEFT_LOCAL || weft_knows(job, WEFT_FACT_DISJOINT_BUFFERS) ||
            weft_is_declared(origin.object, WEFT_ORIGIN_RESTRICT));
}

/* `origin` has an object only if that is separate from all others. */
static void tag(const struct weft_builder *b, LLVMValueRef access, struct weft_origin origin)
{
    static const char *const spaces[] = {"private", "global", "constant", "local"};
    LLVMMetadataRef root = text(b, "memory");
    LLVMMetadataRef type =
        node(b, text(b, spaces[origin.space]), LLVMMDNodeInContext2(b->context, &root, 1));
    if (origin.object) {
        char name[128];
        if (LLVMIsAArgument(origin.object))
            snprintf(name, sizeof name, "input %u", weft_parameter_index(origin.object));
        else
            snprintf(name, sizeof name, "%s", weft_name(origin.object));
        type = node(b, text(b, name), type);
    }
    LLVMSetMetadata(access, weft_metadata_kind(access, "tbaa"),
                    LLVMMetadataAsValue(b->context, node(b, type, type)));
}

void weft_tag_private_access(const struct weft_builder *b, LLVMValueRef access)
{
    tag(b, access, (struct weft_origin){.space = WEFT_PRIVATE});
}

void weft_tag_local_access(const struct weft_builder *b, LLVMValueRef access)
{
    tag(b, access, weft_origin_of(weft_address_of(access)));
}

/* LLVM would load from a variable that surely exists even for items that do not ask. Such a load
 * races, so it would look the same for the whole group and yet differ from tile to tile. */
static void forbid_speculative_loads(LLVMModuleRef module)
{
    WEFT_EACH_GLOBAL (v, module) {
        if (!weft_is_local_variable(v))
            continue;
        LLVMSetInitializer(v, NULL);
        LLVMSetLinkage(v, LLVMExternalWeakLinkage);
    }
}

void weft_separate_memory(const struct weft_job *job, LLVMValueRef body)
{
    forbid_speculative_loads(job->module);
    struct weft_builder b;
    weft_builder_open(&b, job->module);
    WEFT_EACH_BLOCK (block, body) {
        WEFT_EACH_INSTRUCTION (access, block) {
            if (!weft_address_of(access))
                continue;
            struct weft_origin origin = weft_origin_of(weft_address_of(access));
            if (origin.space >= WEFT_GENERIC)
                continue;
            if (origin.object && weft_is_declared(origin.object, WEFT_ORIGIN_PIXELS))
                origin.object = weft_origin_of(weft_address_of(origin.object)).object;
            if (!is_separate(job, origin))
                origin.object = NULL;
            tag(&b, access, origin);
            if (origin.owned && LLVMIsAtomic(access))
                LLVMSetAtomicSingleThread(access, true);
        }
    }
    weft_builder_close(&b);
}
