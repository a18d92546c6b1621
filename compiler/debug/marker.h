/* How a -g kernel's variables reach a debugger. LLVM's own debug records would not survive being
 * cut into regions, nor tell one work-item's value from the last one's. So each change to a
 * variable becomes a call to a marker, which later stages carry like any other call, and at the end
 * each marker becomes a store to a stack slot that the debugger is told is the variable. */
#ifndef WEFT_COMPILER_DEBUG_MARKER_H
#define WEFT_COMPILER_DEBUG_MARKER_H

/* A variable's marker is a function whose name starts so, and takes its value or its address. */
#define WEFT_ANY_MARKER "weft.debug."
#define WEFT_VALUE_MARKER "weft.debug.value"
#define WEFT_ADDRESS_MARKER "weft.debug.address"
/* The marker's metadata of this kind is the DILocalVariable. */
#define WEFT_MARKED_VARIABLE "weft.variable"

#endif
