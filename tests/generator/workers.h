/* Processes that try trials, one for each choice of settings. Each lasts until it crashes or
 * hangs, since a driver reads its settings once and takes a while to start. */
#ifndef WEFT_TESTS_GENERATOR_WORKERS_H
#define WEFT_TESTS_GENERATOR_WORKERS_H

#include "tests/generator/attempt.h"

/* Where to put the trial. */
struct trial *workers_open(unsigned time_limit_seconds);
/* `settings` must outlive the workers. The verdict lasts until the next call. */
const struct verdict *workers_try(const char *settings);
/* Ends the worker for settings that will not be used again. */
void workers_forget(const char *settings);
void workers_close(void);

#endif
