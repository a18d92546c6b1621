/* The object that is compiled from fixture.c. */
#ifndef WEFT_TESTS_PROGRAMS_FIXTURE_CODE_H
#define WEFT_TESTS_PROGRAMS_FIXTURE_CODE_H

#include "runtime/loader/code.h"
#include "tests/harness/support.h"
#include "tests/harness/test.h"

char *read_fixture(size_t *size);
struct weft_code load_fixture(void);

#endif
