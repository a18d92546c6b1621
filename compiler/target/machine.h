/* The target CPU: what the other stages need to know of it, and LLVM set up for it. */
#ifndef WEFT_COMPILER_TARGET_MACHINE_H
#define WEFT_COMPILER_TARGET_MACHINE_H

#include "abi/target.h"
#include "compiler/support/text.h"
#include "compiler/target/family.h"

#include <llvm-c/TargetMachine.h>
#include <stdbool.h>

struct weft_machine {
    struct weft_target target;
    LLVMTargetMachineRef llvm;
    LLVMTargetDataRef layout;
    unsigned vector_bytes, vector_registers;
    bool x86, fma;
    bool masked_access;   /* of contiguous 32- and 64-bit elements */
    bool gather;          /* likewise */
    bool mask_registers;  /* every access can be masked at no cost */
    uint64_t clock_ticks; /* of llvm.readcyclecounter in a second, very roughly */
    const struct weft_family *family;
};

/* Kept until another target is asked for. Null, with a reason in `log`, for an unknown triple. */
const struct weft_machine *weft_machine_for(const struct weft_target *target, bool optimise,
                                            struct weft_text *log);

/* Gives a function the attributes that tune it for the CPU. */
void weft_tune_function(const struct weft_machine *machine, LLVMValueRef function);

/* Runs LLVM's passes, named as for `opt -passes`, on a module or on one function. */
void weft_run_module_passes(const struct weft_machine *machine, LLVMModuleRef module,
                            const char *passes);
void weft_run_passes(const struct weft_machine *machine, LLVMValueRef function, const char *passes);

/* Without its check that a second run would change nothing, which aborts. */
#define WEFT_INSTCOMBINE "instcombine<no-verify-fixpoint>"

#endif
