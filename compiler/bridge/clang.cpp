/* Runs Clang in this process, with its files and its log going through callbacks. */
#include "compiler/bridge/clang.h"

#include "compiler/bridge/consumer.h"
#include "compiler/bridge/lenience.h"

#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/VirtualFileSystem.h>

using namespace clang;
namespace vfs = llvm::vfs;
namespace fs = llvm::sys::fs;

namespace
{

class Log : public DiagnosticConsumer
{
  public:
    Log(weft_clang_run &run, DiagnosticOptions &options) : run(run), printer(stream, options)
    {
    }
    void BeginSourceFile(const LangOptions &language, const Preprocessor *preprocessor) override
    {
        printer.BeginSourceFile(language, preprocessor);
    }
    void EndSourceFile() override
    {
        printer.EndSourceFile();
    }
    void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic &diagnostic) override
    {
        DiagnosticConsumer::HandleDiagnostic(level, diagnostic);
        printer.HandleDiagnostic(level, diagnostic);
        run.log(run.state, severity(level, diagnostic), text.c_str());
        text.clear();
        if (run.lenient)
            weft_note_repair(run, diagnostic);
    }

  private:
    static weft_clang_severity severity(DiagnosticsEngine::Level level,
                                        const Diagnostic &diagnostic)
    {
        if (level >= DiagnosticsEngine::Error)
            return level == DiagnosticsEngine::Fatal ? WEFT_CLANG_FATAL : WEFT_CLANG_ERROR;
        return level == DiagnosticsEngine::Warning &&
                       diagnostic.getDiags()->getDiagnosticIDs()->isDefaultMappingAsError(
                           diagnostic.getID())
                   ? WEFT_CLANG_TOLERATED
                   : WEFT_CLANG_REMARK;
    }

    weft_clang_run &run;
    std::string text;
    llvm::raw_string_ostream stream{text};
    TextDiagnosticPrinter printer;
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
        /* On Windows, Clang joins the parts of a path with backslashes. */
        if (int error =
                run.open_file(run.state, llvm::sys::path::convert_to_slash(name).c_str(), &file))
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
        if (run.lenient)
            lenience = llvm::makeIntrusiveRefCnt<WeftLenience>(run, preprocessor);
        preprocessor.setTokenWatcher([this, tokens = uint64_t(0)](const Token &token) mutable {
            if (lenience) /* the token is the parser's own variable */
                lenience->watch(const_cast<Token &>(token));
            if (++tokens > run.token_limit)
                llvm::report_fatal_error("the source is past the limit of " +
                                         Twine(run.token_limit) + " tokens after preprocessing");
        });
        auto owned = CreateLLVMCodeGen(clang, name, context);
        generator = owned.get();
        return weft_make_consumer(clang, std::move(owned), run.only_what_kernels_reach);
    }
    void ExecuteAction() override
    {
        if (lenience) {
            getCompilerInstance().createSema(getTranslationUnitKind(), nullptr);
            getCompilerInstance().getSema().addExternalSource(lenience);
        }
        ASTFrontendAction::ExecuteAction();
    }
    void EndSourceFileAction() override
    {
        if (generator)
            module = generator->ReleaseModule();
        if (module && lenience && lenience->calls_undeclared(*module))
            module.reset();
    }

    weft_clang_run &run;
    llvm::LLVMContext &context;
    CodeGenerator *generator = nullptr;
    llvm::IntrusiveRefCntPtr<WeftLenience> lenience;
};

bool parse_arguments(weft_clang_run &run, CompilerInvocation &invocation)
{
    DiagnosticOptions options;
    Log log(run, options);
    DiagnosticsEngine diagnostics(DiagnosticIDs::create(), options, &log, false);
    if (!CompilerInvocation::CreateFromArgs(invocation, {run.arguments, run.argument_count},
                                            diagnostics))
        return false;
    invocation.getFrontendOpts().SkipFunctionBodies = true; /* so that the consumer is asked */
    auto &inputs = invocation.getFrontendOpts().Inputs;
    llvm::MemoryBufferRef source({run.source, run.source_size}, run.source_name);
    inputs = {FrontendInputFile(source, inputs.front().getKind())};
    return true;
}

} // namespace

LLVMModuleRef weft_clang_compile(weft_clang_run *run, LLVMContextRef context)
{
    CompilerInstance clang;
    if (!parse_arguments(*run, clang.getInvocation()))
        return nullptr;
    clang.setVirtualFileSystem(llvm::makeIntrusiveRefCnt<CallbackFiles>(*run));
    clang.createDiagnostics(new Log(*run, clang.getDiagnosticOpts()));
    clang.setVerboseOutputStream(llvm::nulls());
    GenerateIR action(*run, *llvm::unwrap(context));
    if (!clang.ExecuteAction(action))
        return nullptr;
    return llvm::wrap(action.module.release());
}
