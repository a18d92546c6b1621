/* Tests that cannot run here. The runner names each with its reason, and counts it apart. */
#ifndef WEFT_TESTS_HARNESS_SKIP_H
#define WEFT_TESTS_HARNESS_SKIP_H

/* Ends the test. Only for what no change to Weft could mend. */
__attribute__((noreturn)) void test_skip(const char *reason);

/* Skips the test for something that is not installed, or fails it if TEST_NEEDS_ALL is set. */
void test_lacks(const char *name);
/* That, if a program is not on the PATH. test_command() does this for the program that it starts.
 */
void test_needs_program(const char *name);

/* The runner's folder for this test. Whatever the test starts can skip it too, by leaving a file
 * there with the reason. */
const char *test_folder(void);
#define TEST_FOLDER_VARIABLE "TEST_FOLDER"
#define TEST_REASON_FILE "skipped"

#endif
