/* Makes Clang take source that its old releases, and so NVIDIA's compiler, take. For C++ files
 * only. */
#ifndef WEFT_COMPILER_BRIDGE_LENIENCE_H
#define WEFT_COMPILER_BRIDGE_LENIENCE_H

#include "compiler/bridge/clang.h"

#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/ExternalSemaSource.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/IR/Module.h>

/* Adds to run.repairs, if a few tokens put before the error would cure it. */
void weft_note_repair(weft_clang_run &run, const clang::Diagnostic &error);

/* Makes the repairs that earlier runs noted, and declares functions that are called with no
 * declaration, as C89 does. */
class WeftLenience : public clang::ExternalSemaSource
{
  public:
    WeftLenience(const weft_clang_run &run, clang::Preprocessor &preprocessor);
    /* Sees each token on its way to the parser, and may put others first. */
    void watch(clang::Token &token);
    bool LookupUnqualified(clang::LookupResult &result, clang::Scope *) override;
    /* Whether such a call is left, and not only in code that was dropped as dead. */
    bool calls_undeclared(const llvm::Module &module) const;

  private:
    clang::Preprocessor &preprocessor;
    llvm::DenseMap<uint64_t, const char *> repairs;
    clang::SourceLocation previous, callee;
    llvm::StringSet<> undeclared;
};

#endif
