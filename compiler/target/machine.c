#include "compiler/target/machine.h"

#include "compiler/ir/inspect.h"

#include <llvm-c/Core.h>
#include <llvm-c/ErrorHandling.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/Config/Targets.h>
#include <stdlib.h>
#include <string.h>

static void start_back_end(bool x86)
{
    if (x86) {
        LLVMInitializeX86TargetInfo();
        LLVMInitializeX86Target();
        LLVMInitializeX86TargetMC();
        LLVMInitializeX86AsmPrinter();
    } else {
#if LLVM_HAS_AARCH64_TARGET
        LLVMInitializeAArch64TargetInfo();
        LLVMInitializeAArch64Target();
        LLVMInitializeAArch64TargetMC();
        LLVMInitializeAArch64AsmPrinter();
#endif
    }
}

static bool has_feature(const struct weft_target *target, const char *feature)
{
    size_t length = strlen(feature);
    for (const char *at = target->features; (at = strstr(at, feature)); at += length)
        if (at[length] == ',' || at[length] == '\0')
            return true;
    return false;
}

static void describe(struct weft_machine *machine)
{
    const struct weft_target *target = &machine->target;
    machine->mask_registers = has_feature(target, "+avx512bw") && has_feature(target, "+avx512vl");
    machine->gather = has_feature(target, "+avx2") || machine->mask_registers;
    machine->masked_access = has_feature(target, "+avx") || machine->gather;
    machine->fma = !machine->x86 || has_feature(target, "+fma") || machine->mask_registers;
    machine->vector_bytes = machine->mask_registers ? 64 : machine->masked_access ? 32 : 16;
    machine->vector_registers = machine->mask_registers || !machine->x86 ? 32 : 16;
    machine->clock_ticks = machine->x86 ? 2000000000 : 200000000;
    machine->family = weft_family_of(target->tuning);
}

const struct weft_machine *weft_machine_for(const struct weft_target *target, bool optimise,
                                            struct weft_text *log)
{
    static struct weft_machine machine;
    static bool optimises;
    if (machine.llvm && optimises == optimise && !memcmp(&machine.target, target, sizeof *target))
        return &machine;
    if (machine.llvm) {
        LLVMDisposeTargetData(machine.layout);
        LLVMDisposeTargetMachine(machine.llvm);
    }
    machine = (struct weft_machine){.target = *target, .x86 = !strncmp(target->triple, "x86", 3)};
    optimises = optimise;
    describe(&machine);
    start_back_end(machine.x86);

    LLVMTargetRef back_end;
    char *error;
    if (LLVMGetTargetFromTriple(target->triple, &back_end, &error)) {
        weft_text_print(log, "error: cannot compile for %s: %s\n", target->triple, error);
        LLVMDisposeMessage(error);
        return NULL;
    }
    /* The vectoriser decides where to gather; without this LLVM would undo some of them. */
    struct weft_text features = {0};
    weft_text_print(&features, "%s%s", target->features, machine.gather ? ",+fast-gather" : "");
    machine.llvm = LLVMCreateTargetMachine(
        back_end, target->triple, machine.x86 ? "x86-64" : "generic", features.bytes,
        optimise ? LLVMCodeGenLevelDefault : LLVMCodeGenLevelNone, LLVMRelocPIC,
        LLVMCodeModelSmall);
    weft_text_free(&features);
    machine.layout = LLVMCreateTargetDataLayout(machine.llvm);
    return &machine;
}

static void set_attribute(LLVMValueRef function, const char *name, const char *value)
{
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                            LLVMCreateStringAttribute(LLVMGetValueContext(function), name,
                                                      strlen(name), value, strlen(value)));
}

void weft_tune_function(const struct weft_machine *machine, LLVMValueRef function)
{
    set_attribute(function, "tune-cpu",
                  machine->target.tuning[0] ? machine->target.tuning : "generic");
    /* The loader knows few of the C library's functions. */
    set_attribute(function, "no-builtins", "");
    /* Without FMA, a refined estimate can miss a quotient by more than relaxed maths allows. */
    if (!machine->fma)
        set_attribute(function, "reciprocal-estimates", "!divf,!vec-divf");
    if (machine->mask_registers) {
        set_attribute(function, "prefer-vector-width", "512");
        set_attribute(function, "min-legal-vector-width", "512");
    }
    weft_add_attribute(function, LLVMAttributeFunctionIndex, "nounwind", 0);
    /* Windows handles a fault just below the stack pointer, and may then resume. */
    weft_add_attribute(function, LLVMAttributeFunctionIndex, "noredzone", 0);
}

static void run(const struct weft_machine *machine, LLVMModuleRef module, LLVMValueRef function,
                const char *passes)
{
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef error = function
                             ? LLVMRunPassesOnFunction(function, passes, machine->llvm, options)
                             : LLVMRunPasses(module, passes, machine->llvm, options);
    LLVMDisposePassBuilderOptions(options);
    LLVMCantFail(error);
}

void weft_run_module_passes(const struct weft_machine *machine, LLVMModuleRef module,
                            const char *passes)
{
    run(machine, module, NULL, passes);
}

void weft_run_passes(const struct weft_machine *machine, LLVMValueRef function, const char *passes)
{
    run(machine, NULL, function, passes);
}
