#include "tests/harness/emulation.h"

#include "tests/harness/skip.h"

#include <stdlib.h>

bool test_is_emulated(void)
{
    const char *emulator = getenv("TEST_EMULATOR");
    return emulator && *emulator;
}

bool test_is_foreign(void)
{
    return TEST_IS_CROSS_BUILT && test_is_emulated();
}

void test_beyond_emulator(const char *reason)
{
    if (test_is_emulated())
        test_skip(reason);
}
