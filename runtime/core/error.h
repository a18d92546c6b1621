/* Every error code goes out with a sentence that explains it. */
#ifndef WEFT_RUNTIME_CORE_ERROR_H
#define WEFT_RUNTIME_CORE_ERROR_H

#include "runtime/base/opencl.h"

/* Gives the sentence to the callback of `context`, which may be null, and with WEFT_LOG=error to
 * stderr. Call it with no lock held. runtime/base/log.h says how to word it. */
__attribute__((cold, format(printf, 3, 4))) void weft_explain(cl_context context, cl_int code,
                                                              const char *format, ...);

/* Explains `code` and yields it. A macro, so that compilers and analysers see which it yields. */
#define weft_error(context, code, ...) (weft_explain(context, code, __VA_ARGS__), (cl_int)(code))

#define weft_out_of_memory(context) \
    weft_error(context, CL_OUT_OF_HOST_MEMORY, "the host is out of memory")

#endif
