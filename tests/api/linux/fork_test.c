/* Children of the application. */
#include "tests/api/common.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static int exit_status_of(pid_t child)
{
    int status;
    EXPECT_EQ(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

TEST(a_forked_child_has_threads_of_its_own, .settings = "WEFT_THREADS=3")
{
    atomic_int release = 0;
    use_all_threads(test_queue());
    cl_command_queue busy = new_queue(0);
    cl_event running = enqueue_call(busy, block_until_set, &release, 0, NULL);
    while (status_of(running) != CL_RUNNING)
        usleep(100);

    test_beyond_emulator(TEST_THREADS_AFTER_FORK);
    pid_t child = fork();
    if (child == 0) {
        EXPECT_CL_ERROR(clFinish(busy), CL_OUT_OF_RESOURCES);
        EXPECT_LT(status_of(running), 0);
        use_all_threads(busy);
        _exit(42);
    }
    EXPECT_EQ(exit_status_of(child), 42);
    release = 1;
    EXPECT_CL(clFinish(busy));
    EXPECT_EQ(status_of(running), CL_COMPLETE);
}

TEST(exit_does_not_wait_for_commands)
{
    pid_t child = fork();
    if (child == 0) {
        static atomic_int never;
        cl_event running = enqueue_call(test_queue(), block_until_set, &never, 0, NULL);
        while (status_of(running) != CL_RUNNING)
            usleep(100);
        exit(42);
    }
    EXPECT_EQ(exit_status_of(child), 42);
}

static struct {
    cl_mem buffer;
    cl_program program;
    atomic_int stop;
} shared;

/* Takes the locks of a program, a buffer, a context and a queue. */
static void use_objects(void)
{
    cl_build_status status;
    EXPECT_CL(clGetProgramBuildInfo(shared.program, test_device(), CL_PROGRAM_BUILD_STATUS,
                                    sizeof status, &status, NULL));
    QUERY(cl_uint, clGetMemObjectInfo, shared.buffer, CL_MEM_MAP_COUNT);
    clSVMFree(test_context(), clSVMAlloc(test_context(), 0, 64, 0));
    EXPECT_CL(clFlush(test_queue()));
}

static void *keep_using_objects(void *unused)
{
    while (!shared.stop)
        use_objects();
    return unused;
}

TEST(a_child_can_use_objects_that_another_thread_was_using, .seconds = 30)
{
    shared.buffer = test_buffer(64, NULL);
    shared.program = test_program("");
    test_queue();
    pthread_t thread;
    EXPECT_EQ(pthread_create(&thread, NULL, keep_using_objects, NULL), 0);
    for (int round = 0; round < 100; round++) {
        pid_t child = fork();
        if (child == 0) {
            alarm(10);
            use_objects();
            _exit(42);
        }
        EXPECT_EQ(exit_status_of(child), 42);
    }
    shared.stop = 1;
    EXPECT_EQ(pthread_join(thread, NULL), 0);
}
