#ifndef WEFT_RUNTIME_JIT_TRANSLATOR_H
#define WEFT_RUNTIME_JIT_TRANSLATOR_H

/* The path of Khronos's SPIR-V translator, or null if none is installed. Looks once. */
const char *weft_spirv_translator(void);

#endif
