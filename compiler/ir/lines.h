#ifndef WEFT_COMPILER_IR_LINES_H
#define WEFT_COMPILER_IR_LINES_H

#include <llvm-c/Types.h>

/* On the branch into a fallback tile; and the column that the tile's code is given. */
#define WEFT_FALLBACK_TAG "weft.fallback"
enum { WEFT_FALLBACK_COLUMN = 1 };

/* Strips the debug information, and then gives each instruction its file and line again, in the
 * scope of the function that it is now in. So later passes make the same code as with none.
 * Code that came from no line counts as the heading of `kernel`, a DISubprogram. */
void weft_keep_only_lines(LLVMModuleRef module, LLVMMetadataRef kernel);
/* Strips all but a compile unit, which makes LLVM describe each frame as it does with lines.
 * Outside x86 those directives limit the scheduler, so the code would differ without them. */
void weft_keep_empty_unit(LLVMModuleRef module, LLVMMetadataRef kernel);

#endif
