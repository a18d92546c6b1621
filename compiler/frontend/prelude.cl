/* Read before every source: Clang's types and macros, and the declarations that Clang lacks.
 * Every build pays for each line here. */
#pragma clang system_header

#include "opencl-c-base.h"

#ifdef __opencl_c_pipes
/* Clang's own definition makes invalid IR. */
__attribute__((const)) reserve_id_t __weft_null_reserve_id(void) __asm__("__weft_null_reserve_id");
#undef CLK_NULL_RESERVE_ID
#define CLK_NULL_RESERVE_ID __weft_null_reserve_id()
#endif
