/* The compiler's limits, and what it does when it cannot go on. */
#ifndef WEFT_COMPILER_SERVER_GUARD_H
#define WEFT_COMPILER_SERVER_GUARD_H

#include "abi/message.h"

/* Called in a signal handler or with no memory left, so it must not allocate. The process exits
 * after it. */
typedef void weft_last_words(enum weft_reply_status status, const char *log);

#define WEFT_MAX_LAST_WORDS 1024 /* with the NUL */

/* Sets the limits on stack and memory, and catches crashes and LLVM's fatal errors. */
void weft_guard_process(weft_last_words *report);

#endif
