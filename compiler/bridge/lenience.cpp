#include "compiler/bridge/lenience.h"

#include <clang/Basic/DiagnosticSema.h>
#include <clang/Sema/Lookup.h>

using namespace clang;

namespace
{

/* No option turns these errors into warnings. The tokens hold no literal, because making one
 * would shift the source locations that later repairs are found by. */
const struct {
    unsigned error;
    bool before_expression; /* and not where the error points */
    const char *tokens;
} cures[] = {
    /* GNU C folds a conditional on __builtin_constant_p, whatever arithmetic it holds. */
    {diag::err_opencl_vla, true,
     "__builtin_constant_p ( __builtin_readcyclecounter ( ) ) ? true :"},
    /* The conditional has type void *, which converts to any pointer. */
    {diag::err_typecheck_incompatible_nested_address_space, true,
     "false ? ( void * ) ( long ) true :"},
    {diag::err_opencl_nonconst_global_sampler, false, "const"},
};

Token make_token(Preprocessor &preprocessor, StringRef spelling, SourceLocation place)
{
    Token token;
    token.startToken();
    token.setLocation(place);
    token.setLength(spelling.size());
    for (unsigned kind = 0; kind < tok::NUM_TOKENS; kind++) {
        const char *punctuator = tok::getPunctuatorSpelling(tok::TokenKind(kind));
        if (punctuator && spelling == punctuator) {
            token.setKind(tok::TokenKind(kind));
            return token;
        }
    }
    IdentifierInfo *word = preprocessor.getIdentifierInfo(spelling);
    token.setKind(word->getTokenID());
    token.setIdentifierInfo(word);
    return token;
}

} // namespace

void weft_note_repair(weft_clang_run &run, const Diagnostic &error)
{
    for (const auto &cure : cures) {
        if (cure.error != error.getID() || (cure.before_expression && !error.getNumRanges()))
            continue;
        SourceLocation place =
            cure.before_expression ? error.getRange(0).getBegin() : error.getLocation();
        auto is_here = [&](const weft_clang_repair &repair) {
            return repair.location == place.getRawEncoding();
        };
        if (run.repair_count < std::size(run.repairs) &&
            llvm::none_of(ArrayRef(run.repairs, run.repair_count), is_here))
            run.repairs[run.repair_count++] = {place.getRawEncoding(), cure.tokens};
    }
}

WeftLenience::WeftLenience(const weft_clang_run &run, Preprocessor &preprocessor)
    : preprocessor(preprocessor)
{
    for (const weft_clang_repair &repair : ArrayRef(run.repairs, run.repair_count))
        repairs[repair.location] = repair.tokens;
}

void WeftLenience::watch(Token &token)
{
    callee = token.is(tok::l_paren) ? previous : SourceLocation();
    previous = token.getLocation();
    const char *repair = repairs.lookup(token.getLocation().getRawEncoding());
    if (!repair)
        return;
    SmallVector<Token, 16> tokens;
    for (StringRef spelling : llvm::split(repair, ' '))
        tokens.push_back(make_token(preprocessor, spelling, token.getLocation()));
    tokens.push_back(token);
    token = tokens.front();
    preprocessor.EnterTokenStream(
        ArrayRef(tokens).drop_front().copy(preprocessor.getPreprocessorAllocator()),
        /*DisableMacroExpansion=*/true, /*IsReinject=*/true);
}

bool WeftLenience::LookupUnqualified(LookupResult &result, Scope *)
{
    ASTContext &context = result.getSema().getASTContext();
    if (callee.isInvalid() || result.getNameLoc() != callee || result.isForRedeclaration() ||
        result.getLookupKind() != Sema::LookupOrdinaryName || context.getLangOpts().CPlusPlus)
        return false;
    FunctionType::ExtInfo convention(CC_SpirFunction);
    result.addDecl(FunctionDecl::Create(
        context, context.getTranslationUnitDecl(), callee, callee, result.getLookupName(),
        context.getFunctionNoProtoType(context.IntTy, convention), nullptr, SC_Extern,
        /*UsesFPIntrin=*/false, /*isInlineSpecified=*/false, /*hasWrittenPrototype=*/false));
    undeclared.insert(result.getLookupName().getAsString());
    return true;
}

bool WeftLenience::calls_undeclared(const llvm::Module &module) const
{
    return llvm::any_of(undeclared.keys(), [&](StringRef name) {
        const llvm::Function *function = module.getFunction(name);
        return function && !function->use_empty();
    });
}
