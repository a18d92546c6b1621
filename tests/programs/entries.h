/* Entries of the cache, each made from a number. */
#ifndef WEFT_TESTS_PROGRAMS_ENTRIES_H
#define WEFT_TESTS_PROGRAMS_ENTRIES_H

#include "runtime/jit/cache.h"
#include "tests/harness/support.h"
#include "tests/harness/test.h"

#define IN_STORE "WEFT_CACHE_DIR=nested/store"

void store(int number, size_t size);
bool holds(int number);
/* Under IN_STORE. */
char *path_of(int number);

#endif
