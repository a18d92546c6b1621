#include "compiler/bridge/consumer.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclFriend.h>
#include <clang/AST/DeclGroup.h>
#include <clang/AST/Expr.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Sema/Lookup.h>

using namespace clang;

namespace
{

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
void bracket_swizzles(ASTContext &context, InitListExpr *list)
{
    for (unsigned i = 0; i < list->getNumInits(); i++)
        if (auto *part = dyn_cast_or_null<ExtVectorElementExpr>(list->getInit(i)))
            list->setInit(i, new (context) ParenExpr(part->getBeginLoc(), part->getEndLoc(), part));
}

/* It also crashes on `queue == 0`, where it takes the queue for a pointer. */
void retype_null_handle(CastExpr *cast)
{
    if (cast->getCastKind() == CK_NullToPointer && cast->getType()->isOpenCLSpecificType())
        cast->setCastKind(CK_ZeroToOCLOpaqueType);
}

/* Its arithmetic would need the C library, so the command line makes it a double. */
void warn_of_long_double(ASTContext &context, QualType type, SourceLocation place)
{
    DiagnosticsEngine &diagnostics = context.getDiagnostics();
    if (type->isSpecificBuiltinType(BuiltinType::LongDouble) && !diagnostics.getIgnoreAllWarnings())
        diagnostics.Report(
            place, diagnostics.getCustomDiagID(DiagnosticsEngine::Warning,
                                               "not portable: long double is taken as double"));
}

void add_code_of(Decl *declaration, SmallVector<Stmt *> &code)
{
    if (auto *constructor = dyn_cast<CXXConstructorDecl>(declaration))
        for (const CXXCtorInitializer *initialiser : constructor->inits())
            code.push_back(initialiser->getInit());
    if (auto *function = dyn_cast<FunctionDecl>(declaration)) {
        if (function->doesThisDeclarationHaveABody())
            code.push_back(function->getBody());
    } else if (auto *variable = dyn_cast<VarDecl>(declaration)) {
        code.push_back(variable->getInit());
    } else if (auto *field = dyn_cast<FieldDecl>(declaration)) {
        code.push_back(field->getInClassInitializer());
    } else if (auto *befriended = dyn_cast<FriendDecl>(declaration)) {
        if (befriended->getFriendDecl())
            add_code_of(befriended->getFriendDecl(), code);
    } else if (auto *scope = dyn_cast<DeclContext>(declaration)) {
        for (Decl *member : scope->decls())
            add_code_of(member, code);
    }
}

void review(Decl *declaration)
{
    ASTContext &context = declaration->getASTContext();
    SmallVector<Stmt *> waiting;
    add_code_of(declaration, waiting);
    while (!waiting.empty()) {
        Stmt *statement = waiting.pop_back_val();
        if (!statement)
            continue;
        llvm::append_range(waiting, statement->children());
        if (auto *block = dyn_cast<BlockExpr>(statement)) {
            waiting.push_back(block->getBody());
        } else if (auto *list = dyn_cast<InitListExpr>(statement)) {
            bracket_swizzles(context, list);
        } else if (auto *cast = dyn_cast<CastExpr>(statement)) {
            retype_null_handle(cast);
        } else if (auto *literal = dyn_cast<FloatingLiteral>(statement)) {
            warn_of_long_double(context, literal->getType(), literal->getLocation());
        } else if (auto *declarations = dyn_cast<DeclStmt>(statement)) {
            for (Decl *local : declarations->decls()) {
                if (isa<RecordDecl>(local))
                    add_code_of(local, waiting);
                else if (auto *variable = dyn_cast<VarDecl>(local))
                    warn_of_long_double(context, variable->getType(), variable->getLocation());
            }
        }
    }
}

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
            review(declaration);
            has_alias |= declaration->hasAttr<AliasAttr>();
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
            if (has_alias || reached.has(function))
                MultiplexConsumer::HandleTopLevelDecl(DeclGroupRef(function));
        MultiplexConsumer::HandleTranslationUnit(context);
    }

  private:
    CompilerInstance &clang;
    BuiltInOverloads overloads;
    bool prune;
    bool has_alias = false; /* it names its target in a string */
    std::vector<FunctionDecl *> held;
    std::vector<const Decl *> roots;
};

} // namespace

std::unique_ptr<ASTConsumer> weft_make_consumer(CompilerInstance &clang,
                                                std::unique_ptr<ASTConsumer> generator, bool prune)
{
    /* C++ calls functions in ways that ReachedFunctions does not follow. */
    return std::make_unique<Consumer>(clang, std::move(generator),
                                      prune && !clang.getLangOpts().CPlusPlus);
}
