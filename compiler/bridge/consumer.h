/* What stands between Clang's parser and its IR generator. For C++ files only. */
#ifndef WEFT_COMPILER_BRIDGE_CONSUMER_H
#define WEFT_COMPILER_BRIDGE_CONSUMER_H

#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/CompilerInstance.h>

/* It declares built-ins beside a program's own overloads, and rewrites what would crash the
 * generator. With `prune` it also holds back the functions that no kernel reaches. */
std::unique_ptr<clang::ASTConsumer>
weft_make_consumer(clang::CompilerInstance &clang, std::unique_ptr<clang::ASTConsumer> generator,
                   bool prune);

#endif
