/* Which functions and variables each one refers to, found on first need. */
#ifndef WEFT_COMPILER_PROGRAM_REACH_H
#define WEFT_COMPILER_PROGRAM_REACH_H

#include "compiler/program/pool.h"

#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stdint.h>

struct weft_reference {
    struct weft_symbol *target;
    LLVMValueRef place; /* the instruction, or null in an initialiser */
    bool is_call;
};

struct weft_symbol {
    LLVMValueRef value;
    bool reached; /* by any walk so far; the rest is known only then */
    struct weft_reference *references;
    size_t reference_count;
    uint64_t stack_bytes;
    size_t last_walk;
    unsigned char visit; /* for the caller's own searches */
};

struct weft_reach {
    LLVMModuleRef module;
    struct weft_pool *pool;
    struct weft_symbol *symbols; /* by rising address of their values */
    size_t symbol_count;
    size_t walk_count;
    struct weft_symbol **found; /* by the latest walk, its root first */
    size_t found_count;
};

/* The module must gain and lose no function or variable while `reach` is in use. */
void weft_reach_start(struct weft_reach *reach, LLVMModuleRef module, struct weft_pool *pool);

/* Fills `found` with all that `root` reaches, and reads their bodies if the module is lazy. */
void weft_reach_walk(struct weft_reach *reach, LLVMValueRef root);

/* Erases all that no walk reached, and ends lazy reading. */
void weft_erase_unreached(struct weft_reach *reach);

#endif
