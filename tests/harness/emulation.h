/* Running the tests under qemu-user, as tests/emulate does. TEST_EMULATOR is then its command.
 *
 * What an emulated process starts runs natively. So test_build_path() gives, for each program of
 * the build, a script that emulates it. Only the library's own compiler is left native, for speed.
 */
#ifndef WEFT_TESTS_HARNESS_EMULATION_H
#define WEFT_TESTS_HARNESS_EMULATION_H

#include <stdbool.h>

bool test_is_emulated(void);
/* Emulated, and built for another architecture than this machine's programs and libraries. */
bool test_is_foreign(void);

/* Skips the test under emulation, and does nothing natively. */
void test_beyond_emulator(const char *reason);
#define TEST_THREADS_AFTER_FORK \
    "qemu 7.2 aborts when a thread starts in the fork of a threaded process"

/* A path that starts `program`, emulated if this process is. For Linux only. */
char *test_emulated_program(char *program);

#endif
