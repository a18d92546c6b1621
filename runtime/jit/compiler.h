/* The weft-compiler processes that serve this one. */
#ifndef WEFT_RUNTIME_JIT_COMPILER_H
#define WEFT_RUNTIME_JIT_COMPILER_H

#include "abi/message.h"

#include <limits.h>

struct weft_compiler {
    char path[PATH_MAX];
    struct weft_hash identity;
};

/* A reply, or one made up here whose log says why there was none. */
struct weft_answer {
    struct weft_reply reply;
    void *storage;
    char failure[512];
};

enum weft_priority {
    WEFT_AWAITED,    /* the application cannot go on without it */
    WEFT_BACKGROUND, /* it leaves compilers free for what is awaited */
};

/* How many compilers may be busy before a request of this priority waits. */
unsigned weft_compiler_limit(enum weft_priority priority);

/* False, with a failure for an answer, if there is no compiler. */
bool weft_compiler_find(struct weft_compiler *compiler, struct weft_answer *answer);

/* Starts a process if none is idle. Any number of threads may ask at once. */
void weft_compiler_ask(const struct weft_compiler *compiler, const struct weft_request *request,
                       enum weft_priority priority, struct weft_answer *answer);

void weft_answer_free(struct weft_answer *answer);

/* Starts a process now, once, if there is no cache to spare the first build the wait. */
void weft_compiler_anticipate(void);

/* Ends the processes that are idle. */
void weft_compiler_dismiss(void);

#endif
