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

/* Does nothing natively. Under emulation it ends the test, which the runner then names, with the
 * reason, and counts apart from those that pass. Only for what no change to Weft could mend. */
void test_beyond_emulator(const char *reason);
#define TEST_THREADS_AFTER_FORK \
    "qemu 7.2 aborts when a thread starts in the fork of a threaded process"

/* Likewise skips the test for something that is not installed, or fails it if TEST_NEEDS_ALL is
 * set. */
void test_lacks(const char *name);
/* That, if a program is not on the PATH. test_command() does this for the program that it starts.
 */
void test_needs_program(const char *name);
bool test_has_program(const char *name);

/* A path that starts `program`, emulated if this process is. */
char *test_emulated_program(char *program);

/* The compiler that the library uses, which is never a script. */
char *test_compiler_path(void);

/* For the runner: the test's own folder, and the name of the reason's file in it. */
void test_set_folder(const char *folder);
#define TEST_REASON_FILE "skipped"

#endif
