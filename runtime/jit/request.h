/* Answers to requests for the compiler, from the cache where it has them. */
#ifndef WEFT_RUNTIME_JIT_REQUEST_H
#define WEFT_RUNTIME_JIT_REQUEST_H

#include "runtime/jit/compiler.h"

/* `checksums` are those of the request's inputs, and stand for them in the cache key.
 * Always gives an answer, which the caller frees. */
void weft_request_answer(const struct weft_request *request, const struct weft_hash *checksums,
                         enum weft_priority priority, struct weft_answer *answer);

/* The same, if the cache has the answer. */
bool weft_request_recall(const struct weft_request *request, const struct weft_hash *checksums,
                         struct weft_answer *answer);
/* Makes the cache give this reply from now on. */
void weft_request_remember(const struct weft_request *request, const struct weft_hash *checksums,
                           const struct weft_reply *reply);

#endif
