/* Answers to requests for the compiler, from the cache where it has them. */
#ifndef WEFT_RUNTIME_JIT_REQUEST_H
#define WEFT_RUNTIME_JIT_REQUEST_H

#include "runtime/jit/compiler.h"

/* `checksums` are those of the request's inputs, and stand for them in the cache key.
 * Always gives an answer, which the caller frees. */
void weft_request_answer(const struct weft_request *request, const struct weft_hash *checksums,
                         enum weft_priority priority, struct weft_answer *answer);

#endif
