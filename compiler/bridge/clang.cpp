#include "compiler/bridge/clang.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclGroup.h>
#include <clang/AST/Expr.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Lookup.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/VirtualFileSystem.h>

using namespace clang;
namespace vfs = llvm::vfs;
namespace fs = llvm::sys::fs;

namespace
{

class LogStream : public llvm::raw_ostream
{
  public:
    explicit LogStream(weft_clang_run &run) : raw_ostream(true), run(run)
    {
    }

  private:
    void write_impl(const char *text, size_t size) override
    {
        run.log(run.state, text, size);
        written += size;
    }
    uint64_t current_pos() const override
    {
        return written;
    }

    weft_clang_run &run;
    uint64_t written = 0;
};

vfs::Status make_status(const Twine &path, fs::UniqueID identity, size_t size, fs::file_type type)
{
    return {path, identity, {}, 0, 0, size, type, fs::all_read};
}

class OpenFile : public vfs::File
{
  public:
    OpenFile(std::string path, weft_clang_file file) : path(std::move(path)), file(file)
    {
    }
    llvm::ErrorOr<vfs::Status> status() override
    {
        return make_status(path, {file.identity[0], file.identity[1]}, file.size,
                           fs::file_type::regular_file);
    }
    llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const Twine &, int64_t, bool,
                                                                 bool) override
    {
        return llvm::MemoryBuffer::getMemBuffer({file.bytes, file.size}, path);
    }
    std::error_code close() override
    {
        return {};
    }

  private:
    std::string path;
    weft_clang_file file;
};

class CallbackFiles : public vfs::FileSystem
{
  public:
    explicit CallbackFiles(weft_clang_run &run) : run(run)
    {
    }
    /* Clang opens files and only asks the status of directories. Saying that each one exists
     * makes it ask for the whole path, so the callback sees every lookup that fails. */
    llvm::ErrorOr<vfs::Status> status(const Twine &path) override
    {
        return make_status(path, {UINT64_MAX, llvm::hash_value(path.str())}, 0,
                           fs::file_type::directory_file);
    }
    llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const Twine &path) override
    {
        std::string name = path.str();
        weft_clang_file file;
        if (int error = run.open_file(run.state, name.c_str(), &file))
            return std::error_code(error, std::generic_category());
        return std::make_unique<OpenFile>(std::move(name), file);
    }
    vfs::directory_iterator dir_begin(const Twine &, std::error_code &) override
    {
        return {};
    }
    std::error_code setCurrentWorkingDirectory(const Twine &) override
    {
        return {};
    }
    llvm::ErrorOr<std::string> getCurrentWorkingDirectory() const override
    {
        return std::string(".");
    }

  private:
    weft_clang_run &run;
};

class Watcher : public PPCallbacks
{
  public:
    Watcher(weft_clang_run &run, DiagnosticsEngine &diagnostics)
        : run(run), diagnostics(diagnostics)
    {
    }
    void MacroExpands(const Token &token, const MacroDefinition &macro, SourceRange,
                      const MacroArgs *) override
    {
        if (!macro.getMacroInfo()->isBuiltinMacro())
            return;
        StringRef name = token.getIdentifierInfo()->getName();
        run.read_clock |= name == "__DATE__" || name == "__TIME__" || name == "__TIMESTAMP__";
    }
    /* Clang warns of an extension that it does not know, or knows only in later versions. */
    void PragmaOpenCLExtension(SourceLocation start, const IdentifierInfo *name, SourceLocation end,
                               unsigned) override
    {
        if (!llvm::is_contained(ArrayRef(run.pragma_extensions, run.pragma_extension_count),
                                name->getName()))
            return;
        diagnostics.pushMappings(start);
        diagnostics.setSeverityForGroup(diag::Flavor::WarningOrError, "ignored-pragmas",
                                        diag::Severity::Ignored, start);
        diagnostics.popMappings(end);
    }

  private:
    weft_clang_run &run;
    DiagnosticsEngine &diagnostics;
};

class ReachedFunctions
{
  public:
    void add(const Decl *declaration)
    {
        if (const auto *variable = dyn_cast<VarDecl>(declaration))
            waiting.push_back(variable->getInit());
        else if (reached.insert(declaration->getCanonicalDecl()).second)
            waiting.push_back(declaration->getBody());
    }
    void close()
    {
        while (!waiting.empty())
            if (const Stmt *statement = waiting.pop_back_val())
                visit(statement);
    }
    bool has(const Decl *declaration) const
    {
        return reached.contains(declaration->getCanonicalDecl());
    }

  private:
    void visit(const Stmt *statement)
    {
        llvm::append_range(waiting, statement->children());
        if (const auto *reference = dyn_cast<DeclRefExpr>(statement)) {
            if (isa<FunctionDecl>(reference->getDecl()))
                add(reference->getDecl());
        } else if (const auto *block = dyn_cast<BlockExpr>(statement)) {
            waiting.push_back(block->getBody());
        } else if (const auto *opaque = dyn_cast<OpaqueValueExpr>(statement)) {
            waiting.push_back(opaque->getSourceExpr());
        } else if (const auto *declarations = dyn_cast<DeclStmt>(statement)) {
            for (const Decl *declaration : declarations->decls())
                if (const auto *cleanup = declaration->getAttr<CleanupAttr>())
                    add(cleanup->getFunctionDecl());
        }
    }

    llvm::DenseSet<const Decl *> reached;
    SmallVector<const Stmt *> waiting;
};

/* Clang looks for a built-in only when a name is not declared, so a program's own overload would
 * hide all the built-in ones. This declares them beside it. */
class BuiltInOverloads
{
  public:
    void declare_beside(Sema &sema, FunctionDecl *own)
    {
        bool overloads = own->hasAttr<OverloadableAttr>() || sema.getLangOpts().CPlusPlus;
        if (!overloads || !own->getIdentifier() || !own->getDeclContext()->isTranslationUnit() ||
            !declared.insert(own->getIdentifier()).second)
            return;
        LookupResult found(sema, own->getDeclName(), own->getLocation(), Sema::LookupOrdinaryName);
        found.suppressDiagnostics();
        sema.LookupBuiltin(found);
        for (NamedDecl *built_in : found) {
            auto *function = dyn_cast<FunctionDecl>(built_in);
            if (function && sema.IsOverload(own, function, false) &&
                sema.IdResolver.tryAddTopLevelDecl(function, own->getDeclName()))
                sema.TUScope->AddDecl(function);
        }
    }

  private:
    llvm::DenseSet<const IdentifierInfo *> declared;
};

/* Clang 22 crashes merging a swizzle into a vector literal whose parts before it are constant.
 * It does not try if the swizzle is in parentheses. */
void bracket_swizzles_in_literals(const FunctionDecl *function)
{
    SmallVector<Stmt *> waiting = {function->getBody()};
    while (!waiting.empty()) {
        Stmt *statement = waiting.pop_back_val();
        if (!statement)
            continue;
        llvm::append_range(waiting, statement->children());
        if (auto *block = dyn_cast<BlockExpr>(statement))
            waiting.push_back(block->getBody());
        auto *list = dyn_cast<InitListExpr>(statement);
        for (unsigned i = 0; list && i < list->getNumInits(); i++)
            if (auto *part = dyn_cast_or_null<ExtVectorElementExpr>(list->getInit(i)))
                list->setInit(i, new (function->getASTContext())
                                     ParenExpr(part->getBeginLoc(), part->getEndLoc(), part));
    }
}

/* Stands before the IR generator, to hold back the functions that no kernel reaches. */
class Consumer : public MultiplexConsumer
{
  public:
    Consumer(CompilerInstance &clang, std::unique_ptr<ASTConsumer> generator, bool prune)
        : MultiplexConsumer(std::move(generator)), clang(clang), prune(prune)
    {
    }
    /* The only notice of a function that comes before its body is parsed. */
    bool shouldSkipFunctionBody(Decl *declaration) override
    {
        if (FunctionDecl *function = declaration->getAsFunction())
            overloads.declare_beside(clang.getSema(), function);
        return false;
    }
    bool HandleTopLevelDecl(DeclGroupRef group) override
    {
        for (Decl *declaration : group) {
            auto *function = dyn_cast<FunctionDecl>(declaration);
            if (function)
                overloads.declare_beside(clang.getSema(), function);
            if (function && function->doesThisDeclarationHaveABody())
                bracket_swizzles_in_literals(function);
            if (prune && function && function->doesThisDeclarationHaveABody())
                held.push_back(function);
            else
                MultiplexConsumer::HandleTopLevelDecl(DeclGroupRef(declaration));
            if (prune && (isa<VarDecl>(declaration) || declaration->hasAttr<DeviceKernelAttr>()))
                roots.push_back(declaration);
        }
        return true;
    }
    void HandleTranslationUnit(ASTContext &context) override
    {
        ReachedFunctions reached;
        for (const Decl *root : roots)
            reached.add(root);
        reached.close();
        for (FunctionDecl *function : held)
            if (reached.has(function))
                MultiplexConsumer::HandleTopLevelDecl(DeclGroupRef(function));
        MultiplexConsumer::HandleTranslationUnit(context);
    }

  private:
    CompilerInstance &clang;
    BuiltInOverloads overloads;
    bool prune;
    std::vector<FunctionDecl *> held;
    std::vector<const Decl *> roots;
};

class GenerateIR : public ASTFrontendAction
{
  public:
    GenerateIR(weft_clang_run &run, llvm::LLVMContext &context) : run(run), context(context)
    {
    }
    std::unique_ptr<llvm::Module> module;

  private:
    std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &clang, StringRef name) override
    {
        Preprocessor &preprocessor = clang.getPreprocessor();
        preprocessor.addPPCallbacks(std::make_unique<Watcher>(run, clang.getDiagnostics()));
        preprocessor.setTokenWatcher([this, tokens = uint64_t(0)](const Token &) mutable {
            if (++tokens > run.token_limit)
                llvm::report_fatal_error("the source is past the limit of " +
                                         Twine(run.token_limit) + " tokens after preprocessing");
        });
        auto owned = CreateLLVMCodeGen(clang, name, context);
        generator = owned.get();
        /* C++ calls functions in ways that ReachedFunctions does not follow. */
        bool prune = run.only_what_kernels_reach && !clang.getLangOpts().CPlusPlus;
        return std::make_unique<Consumer>(clang, std::move(owned), prune);
    }
    void EndSourceFileAction() override
    {
        if (generator)
            module = generator->ReleaseModule();
    }

    weft_clang_run &run;
    llvm::LLVMContext &context;
    CodeGenerator *generator = nullptr;
};

bool parse_arguments(weft_clang_run &run, CompilerInvocation &invocation, llvm::raw_ostream &log)
{
    DiagnosticOptions options;
    TextDiagnosticPrinter printer(log, options);
    DiagnosticsEngine diagnostics(DiagnosticIDs::create(), options, &printer, false);
    if (!CompilerInvocation::CreateFromArgs(invocation, {run.arguments, run.argument_count},
                                            diagnostics))
        return false;
    invocation.getFrontendOpts().SkipFunctionBodies = true; /* so that Consumer is asked */
    auto &inputs = invocation.getFrontendOpts().Inputs;
    llvm::MemoryBufferRef source({run.source, run.source_size}, run.source_name);
    inputs = {FrontendInputFile(source, inputs.front().getKind())};
    return true;
}

} // namespace

LLVMModuleRef weft_clang_compile(weft_clang_run *run, LLVMContextRef context)
{
    LogStream log(*run);
    CompilerInstance clang;
    if (!parse_arguments(*run, clang.getInvocation(), log))
        return nullptr;
    clang.setVirtualFileSystem(llvm::makeIntrusiveRefCnt<CallbackFiles>(*run));
    clang.createDiagnostics(new TextDiagnosticPrinter(log, clang.getDiagnosticOpts()));
    clang.setVerboseOutputStream(log);
    GenerateIR action(*run, *llvm::unwrap(context));
    if (!clang.ExecuteAction(action))
        return nullptr;
    return llvm::wrap(action.module.release());
}
