/* A count of outcomes, good or bad, that processes share by passing its file. */
#ifndef WEFT_RUNTIME_OS_COUNTER_H
#define WEFT_RUNTIME_OS_COUNTER_H

#include "runtime/os/files.h"

/* It starts at 0. These two return WEFT_NO_FILE if the process may open no more files. */
weft_file weft_counter_new(void);
weft_file weft_counter_duplicate(weft_file counter);
/* Whether `file`, which may be any number, came from one of those in some process. */
bool weft_is_counter(weft_file file);

bool weft_counter_is_positive(weft_file counter);
/* These fail if the application has closed the file. weft_counter_take waits for a positive count,
 * and takes one from it. */
bool weft_counter_add(weft_file counter, bool is_good);
bool weft_counter_take(weft_file counter, bool *is_good);

#endif
