/* The compiler process, as the application must not notice it. */
#include "tests/programs/helpers.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* qemu-user has none. */
static bool has_silent_children(void)
{
    long child = syscall(SYS_clone, 0, NULL, NULL, NULL, NULL);
    if (child == 0)
        _exit(0);
    return child > 0 && waitpid((pid_t)child, NULL, __WALL) == child;
}

TEST(compiler_is_no_child)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    build_another();
    pid_t compiler = only_compiler();
    EXPECT_EQ(getpgid(compiler), getpgrp());
    EXPECT(waitpid(-1, NULL, WNOHANG | __WALL) == -1 && errno == ECHILD);
    EXPECT_CL(clUnloadPlatformCompiler(test_platform()));
    await_exit(compiler);
    sigpending(&signals);
    EXPECT_EQ(sigismember(&signals, SIGCHLD), !has_silent_children());
}

TEST(compiler_inherits_no_pipe_and_no_preload)
{
    int ends[2];
    EXPECT_EQ(pipe2(ends, O_NONBLOCK), 0);
    setenv("LD_PRELOAD", "/no/such/library.so", 1);
    setenv("KEPT_FOR_TEST", "1", 1);
    build_another();
    unsetenv("LD_PRELOAD");
    close(ends[1]);
    char byte;
    EXPECT_EQ(read(ends[0], &byte, 1), 0);
    char *environment =
        TEST_COMMAND("cat", "-v", test_format("/proc/%d/environ", only_compiler())).out;
    EXPECT_CONTAINS(environment, "KEPT_FOR_TEST=1");
    EXPECT_LACKS(environment, "LD_PRELOAD");
}

TEST(compiler_survives_an_interrupt)
{
    build_another();
    pid_t compiler = only_compiler();
    kill(compiler, SIGINT);
    build_another();
    EXPECT_EQ(only_compiler(), compiler);
}

static void *kill_soon(void *compiler)
{
    usleep(100000);
    kill(*(pid_t *)compiler, SIGKILL);
    return NULL;
}

TEST(build_outlives_a_compiler_killed_in_the_middle_of_it)
{
    build_another();
    pid_t compiler = only_compiler();
    kill(compiler, SIGSTOP); /* so that the request stays unanswered */
    pthread_t killer;
    EXPECT_EQ(pthread_create(&killer, NULL, kill_soon, &compiler), 0);
    EXPECT_EQ(result_of_source(STORES("9"), ""), 9);
    pthread_join(killer, NULL);
}

TEST(closed_socket_is_not_written_to)
{
    build_another();
    int file = open("bystander", O_RDWR | O_CREAT, 0600);
    struct stat status;
    for (int number = 3; number < 64; number++)
        if (fstat(number, &status) == 0 && S_ISSOCK(status.st_mode))
            dup2(file, number);
    build_another();
    EXPECT_STRING(test_read_file("bystander", NULL), "");
}

TEST(socket_avoids_closed_standard_streams)
{
    test_context();
    close(STDIN_FILENO);
    build_another();
    EXPECT_EQ(fcntl(STDIN_FILENO, F_GETFD), -1);
}

static pid_t parents_compiler;

static void use_own_compiler(void)
{
    build_another();
    pid_t compiler = only_compiler();
    EXPECT_NE(compiler, parents_compiler);
    test_write_text("compiler", test_format("%d", compiler));
}

TEST(forked_child_has_a_compiler_that_ends_with_it)
{
    build_another();
    parents_compiler = only_compiler();
    test_in_child(use_own_compiler);
    await_exit((pid_t)strtol(test_read_file("compiler", NULL), NULL, 10));
    build_another();
    EXPECT_EQ(only_compiler(), parents_compiler);
}

static cl_kernel stirrer;

static void stir(cl_int rounds)
{
    cl_uint results[256], expected = 1;
    TEST_RUN(stirrer, RANGE_1D(256, 64), ARG_ARRAY(results), ARG_VALUE(cl_int, rounds));
    for (int i = 0; i < rounds; i++)
        expected = (expected ^ expected >> 7) * 69069U;
    EXPECT_EQ(results[255], expected);
}

static void stir_until_specialised(void)
{
    while (!strstr(captured(STDERR_FILENO), "argument-1=3000"))
        stir(3000);
}

/* GCC 12's AddressSanitizer lets a child inherit its allocator locked, so no thread may be in it.
 */
static void wait_until_fork_is_safe(void)
{
#ifdef __SANITIZE_ADDRESS__
    for (size_t awake = SIZE_MAX; awake > 1;) {
        glob_t threads;
        EXPECT_EQ(glob("/proc/self/task/*/stat", 0, NULL, &threads), 0);
        awake = 0;
        for (size_t i = 0; i < threads.gl_pathc; i++) {
            char state = 'S';
            FILE *file = fopen(threads.gl_pathv[i], "re");
            awake += file && fscanf(file, "%*d (%*[^)]) %c", &state) == 1 && state != 'S';
            if (file)
                fclose(file);
        }
        globfree(&threads);
    }
#endif
}

TEST(child_forked_during_a_compilation_still_specialises, .settings = "WEFT_LOG=variants")
{
    static const char source[] = SOURCE(kernel void k(global uint * out, int rounds) {
        uint x = get_global_id(0) / 255;
        for (int i = 0; i < rounds; i++)
            x = (x ^ x >> 7) * 69069u;
        out[get_global_id(0)] = x;
    });
    capture(STDERR_FILENO);
    stirrer = test_kernel(source, "");
    while (!test_count_threads("weft-compile") && !strstr(captured(STDERR_FILENO), "specialised"))
        stir(2000);
    test_beyond_emulator(TEST_THREADS_AFTER_FORK);
    wait_until_fork_is_safe();
    test_in_child(stir_until_specialised);
    EXPECT_CONTAINS(captured(STDERR_FILENO), "argument-1=3000");
}

static void install_compiler(const char *script, mode_t mode)
{
    test_write_text("compiler", script);
    chmod("compiler", mode);
}

TEST(unusable_compiler_is_explained, .settings = "WEFT_COMPILER=compiler")
{
    EXPECT_CONTAINS(test_build_failure(STORES("1"), ""), "cannot find the compiler");
    install_compiler("#!/bin/sh\n", 0600);
    EXPECT_CONTAINS(test_build_failure(STORES("1"), ""), "Permission denied");
    install_compiler("#!/bin/sh\n", 0700);
    EXPECT_CONTAINS(test_build_failure(STORES("1"), ""), "the compiler process died");
    install_compiler("#!/bin/sh\necho something else entirely >&0\nexec cat\n", 0700);
    EXPECT_CONTAINS(test_build_failure(STORES("1"), ""), "is not the compiler of Weft");
    unlink("compiler");
    EXPECT_EQ(symlink(test_compiler_path(), "compiler"), 0);
    test_build(STORES("1"), "");
}

TEST(launch_without_a_compiler_fails_its_event, .settings = "WEFT_COMPILER=compiler")
{
    char *real = test_compiler_path();
    EXPECT_EQ(symlink(real, "compiler"), 0);
    cl_kernel kernel = test_kernel(STORES("7"), "");
    SET_ARGUMENT(kernel, 0, cl_mem, test_buffer(4, NULL));
    unlink("compiler");
    cl_event event;
    EXPECT_CL(clEnqueueTask(test_queue(), kernel, 0, NULL, &event));
    EXPECT_CL_ERROR(clWaitForEvents(1, &event), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    EXPECT_EQ(symlink(real, "compiler"), 0);
    EXPECT_EQ(result_of(kernel), 7);
}
