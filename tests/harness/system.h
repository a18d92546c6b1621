/* What tests and their runner need of the system. The code is in linux/ and windows/.
 * Paths and variables are UTF-8. Whatever goes wrong fails the test. */
#ifndef WEFT_TESTS_HARNESS_SYSTEM_H
#define WEFT_TESTS_HARNESS_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* Zeroed, and followed at once by a page that faults. */
__attribute__((returns_nonnull)) void *test_allocate_guarded(size_t size);

/* With the `mode` "r" or "w", bytes pass unchanged; with "rt", lines end in \n alone.
 * Null on failure. */
FILE *test_open_file(const char *path, const char *mode);
bool test_exists(const char *path);
void test_make_folder(const char *path);
void test_enter_folder(const char *path);
/* A file, or a folder with all that it holds. What cannot be removed stays. */
void test_remove(const char *path);

/* Null stands for a variable that is not set. */
const char *test_variable(const char *name);
void test_set_variable(const char *name, const char *value);

/* The built libweft.so or weft.dll. */
char *test_library_path(void);
/* As dlopen, dlsym and dlclose. */
void *test_open_library(const char *path);
void *test_find_symbol(void *library, const char *name);
void test_close_library(void *library);

/* Of this process's threads, those whose name starts so. */
size_t test_count_threads(const char *prefix);
/* The most memory that this process has had in use. */
size_t test_peak_bytes(void);
/* Has a floating-point division by zero in this thread end the process. */
void test_trap_division_by_zero(void);

/* Whether a program is on the PATH. */
bool test_has_program(const char *name);

struct test_outcome {
    int status;      /* the exit status; 128 plus the signal, or the code of Windows' exception */
    char *out, *err; /* lines end in \n alone */
};

/* Runs a program to its end, with no shell and no input: TEST_COMMAND("ls", "-l"). */
#define TEST_COMMAND(...) test_command((const char *const[]){__VA_ARGS__, NULL})
struct test_outcome test_command(const char *const arguments[]);

/* Runs `body` in another process, where it must pass. That has this one's folder, variables and
 * streams, but only on Linux a copy of its memory. */
void test_in_child(void (*body)(void));
/* The exit status that it has then. */
enum { TEST_CHILD_PASSED = 42 };

/* The rest serves the harness. */

/* The first thing that main does. */
void test_prepare_process(void);

void *test_allocate_aligned(size_t alignment, size_t size);
char *test_make_temporary_folder(void);
/* For the ICD loader: `driver`, or the built Weft if that is null, and no other. */
void test_choose_driver(const char *driver);
/* Where the user's programs keep their caches. */
void test_choose_cache_folder(const char *path);
/* What starts the build's program of this name. Any other path comes back as it is. */
char *test_as_program(char *path);

/* A process, and whatever it starts. */
struct test_process {
    intptr_t id, group;
};

/* Calls body(number) in a new process, whose output goes to a new file. */
struct test_process test_start_process(void (*body)(size_t), size_t number, const char *output);
/* Returns when one of those may have ended, and after a quarter of a second at most. */
void test_await_processes(void);
/* If so, `fault` is null for an exit status of 0, and otherwise says what happened. */
bool test_process_has_ended(struct test_process process, const char **fault);
void test_kill_process(struct test_process process);
/* For one that has ended. Ends whatever it started. */
void test_release_process(struct test_process process);

#endif
