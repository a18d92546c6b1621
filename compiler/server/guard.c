#include "compiler/server/guard.h"

#include "compiler/bridge/module.h"
#include "compiler/os/crashes.h"

#include <errno.h>
#include <llvm-c/ErrorHandling.h>
#include <string.h>
#include <unistd.h>

#define MEMORY_BYTES (UINT64_C(4) << 30)

static weft_last_words *last_words;

__attribute__((noreturn)) static void give_up(enum weft_reply_status status, const char *what,
                                              const char *detail)
{
    static char log[WEFT_MAX_LAST_WORDS];
    char *end = stpcpy(stpcpy(log, "error: "), what);
    end = mempcpy(end, detail, strnlen(detail, (size_t)(log + sizeof log - end) - 2));
    stpcpy(end, "\n");
    last_words(status, log);
    _exit(1);
}

static void on_out_of_memory(void)
{
    give_up(WEFT_REPLY_NO_MEMORY, "the compiler ran out of memory; it uses 4 GiB at most", "");
}

static void on_fatal_error(const char *reason)
{
    give_up(WEFT_REPLY_FAILED, "", reason);
}

static void on_crash(enum weft_crash crash)
{
    if (crash == WEFT_STACK_OVERFLOW)
        give_up(WEFT_REPLY_FAILED, "the program is nested too deeply for the compiler's stack", "");
    /* Our own code aborts when malloc fails. */
    if (crash == WEFT_ABORTED && errno == ENOMEM)
        on_out_of_memory();
    give_up(WEFT_REPLY_FAILED, "the compiler crashed, which is a fault in Weft: ",
            crash == WEFT_BAD_ACCESS ? "bad memory access"
            : crash == WEFT_ABORTED  ? "aborted"
                                     : "bad instruction");
}

void weft_guard_process(weft_last_words *report)
{
    last_words = report;
    weft_catch_crashes(on_crash, MEMORY_BYTES);
    LLVMInstallFatalErrorHandler(on_fatal_error);
    weft_on_out_of_memory(on_out_of_memory);
}
