/* What LLVM's readers of object files and DWARF know. */
#ifndef WEFT_COMPILER_BRIDGE_DWARF_H
#define WEFT_COMPILER_BRIDGE_DWARF_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The bytes, within `object`, of the section that holds a symbol. Null if there is none. */
const void *weft_llvm_section_of(const void *object, size_t size, const char *symbol,
                                 size_t *section_size);

struct weft_llvm_line_reader {
    void *state;
    /* Each file in turn, which rows count from 0. `source` is empty unless it is embedded. */
    void (*file)(void *state, const char *name, const char *source);
    /* Each row in turn, without those that end a sequence. */
    void (*row)(void *state, int64_t offset, uint32_t file, uint32_t line, uint32_t column);
};

/* Reads the line tables for the section that holds `symbol`, from which offsets count. */
void weft_llvm_read_lines(const void *object, size_t size, const char *symbol,
                          const struct weft_llvm_line_reader *reader);

#ifdef __cplusplus
}
#endif
#endif
