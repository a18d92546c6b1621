/* Runs Clang in this process, with its files and its log going through callbacks. */
#include "compiler/bridge/clang.h"

#include "compiler/bridge/consumer.h"

#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/Preprocessor.h>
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
        return weft_make_consumer(clang, std::move(owned), run.only_what_kernels_reach);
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
    invocation.getFrontendOpts().SkipFunctionBodies = true; /* so that the consumer is asked */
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
