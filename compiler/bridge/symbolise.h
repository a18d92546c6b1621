/* LLVM's symboliser, for the application's own code. */
#ifndef WEFT_COMPILER_BRIDGE_SYMBOLISE_H
#define WEFT_COMPILER_BRIDGE_SYMBOLISE_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What is not known is empty, or 0. */
typedef void weft_llvm_frame_reader(const char *function, const char *file, uint32_t line,
                                    uint32_t column);

/* Gives each function that is inlined at an address of an ELF file, the innermost first. */
void weft_llvm_symbolise(const char *path, uint64_t address, weft_llvm_frame_reader *read);

#ifdef __cplusplus
}
#endif
#endif
