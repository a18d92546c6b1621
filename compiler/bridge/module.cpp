#include "compiler/bridge/module.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Support/Error.h>

using namespace llvm;

void weft_materialise(LLVMValueRef function)
{
    if (Error error = unwrap<Function>(function)->materialize())
        report_fatal_error(std::move(error));
}

void weft_materialise_rest(LLVMModuleRef module)
{
    if (Error error = unwrap(module)->materializeAll())
        report_fatal_error(std::move(error));
}

void weft_delete_definition(LLVMValueRef global)
{
    if (auto *function = dyn_cast<Function>(unwrap(global))) {
        function->deleteBody();
        function->setComdat(nullptr);
    } else if (auto *variable = dyn_cast<GlobalVariable>(unwrap(global))) {
        variable->setInitializer(nullptr);
        variable->setLinkage(GlobalValue::ExternalLinkage);
        variable->setComdat(nullptr);
    } else {
        unwrap<GlobalAlias>(global)->dropAllReferences();
    }
}

void weft_erase_global(LLVMValueRef global)
{
    unwrap<GlobalValue>(global)->removeDeadConstantUsers();
    unwrap<GlobalValue>(global)->eraseFromParent();
}

void weft_expand_constant_users(LLVMValueRef constant)
{
    convertUsersOfConstantsToInstructions(unwrap<Constant>(constant));
    unwrap<Constant>(constant)->removeDeadConstantUsers();
}

char *weft_demangle(const char *name)
{
    return strdup(demangle(name).c_str());
}

void weft_on_out_of_memory(void (*handler)(void))
{
    install_bad_alloc_error_handler(
        [](void *state, const char *, bool) { reinterpret_cast<void (*)(void)>(state)(); },
        reinterpret_cast<void *>(handler));
    std::set_new_handler(handler);
}
