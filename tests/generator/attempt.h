/* Tries a trial on the first OpenCL device, in this process. */
#ifndef WEFT_TESTS_GENERATOR_ATTEMPT_H
#define WEFT_TESTS_GENERATOR_ATTEMPT_H

#include "tests/generator/trial.h"

enum outcome { AGREED, WRONG_RESULT, BUILD_FAILED, CALL_FAILED, CRASHED, TIMED_OUT };

struct verdict {
    enum outcome outcome;
    char message[4096];
};

/* If set, a shell command that prints the SPIR-V for $SOURCE and $OPTIONS. */
extern const char *spirv_command;

/* `settings` is NAME=VALUE words. The driver reads them once, so this must come first. */
void apply_settings(const char *settings);
/* Settles the buffers that agree. */
void attempt(struct trial *trial, struct verdict *verdict);

#endif
