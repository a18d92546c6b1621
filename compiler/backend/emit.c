/* Writes the object file, with the two symbols of abi/launch.h.
 * Needs: code fitted to the machine. Guarantees: job->object. */
#include "abi/launch.h"
#include "abi/sanitize.h"
#include "compiler/backend/assembly.h"
#include "compiler/backend/backend.h"
#include "compiler/bridge/utilities.h"
#include "compiler/ir/build.h"
#include "compiler/ir/flow.h"
#include "compiler/target/tuning.h"

enum { FRAME_BYTES = 256 };

/* An upper bound: as if all functions were active at once and spilled every value. */
static uint64_t stack_bytes(const struct weft_builder *b)
{
    uint64_t bytes = 0;
    WEFT_EACH_FUNCTION (function, b->module) {
        bytes += FRAME_BYTES;
        WEFT_EACH_BLOCK (block, function) {
            WEFT_EACH_INSTRUCTION (value, block) {
                if (LLVMIsAAllocaInst(value) && LLVMIsAConstantInt(LLVMGetOperand(value, 0)))
                    bytes += LLVMGetAlignment(value) +
                             2 * weft_size_of(b, LLVMGetAllocatedType(value)) *
                                 LLVMConstIntGetZExtValue(LLVMGetOperand(value, 0));
                if (LLVMTypeIsSized(LLVMTypeOf(value)))
                    bytes += 8 + weft_size_of(b, LLVMTypeOf(value));
            }
        }
    }
    return bytes;
}

static void define_needs(const struct weft_job *job, struct weft_variant_needs needs)
{
    struct weft_builder b;
    weft_builder_open(&b, job->module);
    needs.stack_bytes = stack_bytes(&b);
    LLVMValueRef bytes =
        LLVMConstStringInContext2(b.context, (const char *)&needs, sizeof needs, true);
    LLVMValueRef variable = LLVMAddGlobal(job->module, LLVMTypeOf(bytes), WEFT_NEEDS_SYMBOL);
    LLVMSetInitializer(variable, bytes);
    LLVMSetGlobalConstant(variable, true);
    LLVMSetAlignment(variable, _Alignof(struct weft_variant_needs));
    weft_builder_close(&b);
}

/* The loader has no table of addresses, so everything is reached directly. */
static void hide_constants(LLVMModuleRef module)
{
    WEFT_EACH_GLOBAL (v, module)
        if (!LLVMIsDeclaration(v) && !weft_name_starts(v, "llvm.") &&
            !weft_name_starts(v, WEFT_SANITIZE_TABLE_SYMBOL))
            LLVMSetLinkage(v, LLVMInternalLinkage);
}

/* Loop strength reduction takes a quarter of the time on a small kernel, and grows with the square
 * of the loops. */
static bool reduces_strength(const struct weft_plan *plan, LLVMValueRef entry)
{
    return plan->kernel.of[WEFT_CODE] &&
           weft_find_flow(entry, false)->loops.count <= 2UL * WEFT_MOST_OPTIMISED_LOOPS;
}

/* Scheduling takes time with the square of a block's accesses, and x86 CPUs reorder anyway. */
static void choose_machine_passes(const struct weft_job *job, const struct weft_plan *plan,
                                  LLVMValueRef entry)
{
    weft_llvm_set_switch("disable-lsr", !reduces_strength(plan, entry));
    bool schedules = plan->kernel.of[WEFT_CODE] || !job->machine->x86;
    weft_llvm_set_switch("enable-misched", schedules);
    /* To spare registers, the scheduler would undo the interleaving of chains. */
    bool interleaves = false;
    for (size_t i = 0; i < plan->region_count; i++)
        interleaves |= plan->regions[i].of[WEFT_CHAINS];
    weft_llvm_set_switch("misched-regpressure", !interleaves);
    weft_llvm_set_switch("post-RA-scheduler", schedules);
}

/* From a copy, since making code changes the module. */
static void print_assembly(const struct weft_job *job, struct weft_text *assembly)
{
    LLVMModuleRef copy = LLVMCloneModule(job->module);
    hide_constants(copy);
    char *error;
    LLVMMemoryBufferRef text;
    LLVMSetTargetMachineAsmVerbosity(job->machine->llvm, true);
    if (LLVMTargetMachineEmitToMemoryBuffer(job->machine->llvm, copy, LLVMAssemblyFile, &error,
                                            &text)) {
        LLVMDisposeMessage(error); /* making the object then fails too, and reports it */
    } else {
        weft_text_append(assembly, LLVMGetBufferStart(text), LLVMGetBufferSize(text));
        LLVMDisposeMemoryBuffer(text);
    }
    LLVMSetTargetMachineAsmVerbosity(job->machine->llvm, false);
    LLVMDisposeModule(copy);
}

bool weft_write_object(struct weft_job *job, const struct weft_plan *plan,
                       struct weft_emitted entry)
{
    hide_constants(job->module);
    weft_run_module_passes(job->machine, job->module, "globaldce");
    define_needs(job, entry.needs);
    choose_machine_passes(job, plan, entry.function);
    if (job->line_table && !job->dump_stages)
        print_assembly(job, &job->assembly);
    char *error;
    LLVMMemoryBufferRef object;
    if (LLVMTargetMachineEmitToMemoryBuffer(job->machine->llvm, job->module, LLVMObjectFile, &error,
                                            &object)) {
        weft_text_print(&job->log, "error: %s\n", error);
        LLVMDisposeMessage(error);
        return false;
    }
    weft_text_append(&job->object, LLVMGetBufferStart(object), LLVMGetBufferSize(object));
    LLVMDisposeMemoryBuffer(object);
    return true;
}

void weft_dump_assembly(struct weft_job *job, const struct weft_plan *plan, LLVMValueRef entry)
{
    struct weft_text assembly = {0};
    choose_machine_passes(job, plan, entry);
    print_assembly(job, &assembly);
    weft_tidy_assembly(assembly.bytes ? assembly.bytes : "", &job->dump);
    weft_text_free(&assembly);
}
