/* Semaphores that are exported and imported as file descriptors. */
#include "tests/api/semaphores.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#define OPAQUE CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR
#define EXPORTABLE CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR, OPAQUE, 0

static int export_file(cl_semaphore_khr semaphore)
{
    return QUERY(int, FUNCTION(clGetSemaphoreHandleForTypeKHR), semaphore, test_device(), OPAQUE);
}

TEST(a_wait_for_an_exportable_semaphore_follows_its_signal)
{
    expect_waits_to_follow_signals(NEW_SEMAPHORE(EXPORTABLE, 0));
}

TEST(a_wait_for_an_exportable_semaphore_fails_with_its_event)
{
    cl_event go = new_user_event(), wait = wait_in(new_queue(0), NEW_SEMAPHORE(EXPORTABLE, 0), go);
    EXPECT_CL(clSetUserEventStatus(go, -1));
    EXPECT_LT(outcome_of(wait), 0);
}

TEST(a_failed_signal_fails_one_wait_of_an_importer)
{
    cl_semaphore_khr semaphore = NEW_SEMAPHORE(EXPORTABLE, 0);
    cl_semaphore_khr imported = NEW_SEMAPHORE(OPAQUE, export_file(semaphore), 0);
    cl_event go = new_user_event(), wait = wait_in(new_queue(0), imported, NULL);
    signal_in(test_queue(), semaphore, go);
    EXPECT_CL(clSetUserEventStatus(go, -1));
    EXPECT_LT(outcome_of(wait), 0);
    EXPECT_EQ(payload_of(imported), 0);
    signal_in(test_queue(), semaphore, NULL);
    EXPECT_EQ(outcome_of(wait_in(new_queue(0), imported, NULL)), CL_COMPLETE);
}

TEST(a_wait_that_cannot_run_yet_leaves_the_signal_to_an_importer)
{
    cl_semaphore_khr semaphore = NEW_SEMAPHORE(EXPORTABLE, 0);
    int file = export_file(semaphore);
    cl_semaphore_khr imported = NEW_SEMAPHORE(OPAQUE, file, 0);
    cl_event go = new_user_event(), later = wait_in(new_queue(0), semaphore, go);
    signal_in(test_queue(), semaphore, NULL);
    EXPECT_EQ(outcome_of(wait_in(test_queue(), imported, NULL)), CL_COMPLETE);
    EXPECT_CL(clSetUserEventStatus(go, CL_COMPLETE));
    EXPECT_EQ(outcome_of(signal_in(test_queue(), imported, NULL)), CL_COMPLETE);
    EXPECT_EQ(outcome_of(later), CL_COMPLETE);
    EXPECT_CL(FUNCTION(clReleaseSemaphoreKHR)(imported));
    EXPECT_EQ(fcntl(file, F_GETFD), -1);
}

TEST(two_processes_take_turns_by_semaphores)
{
    enum { TURNS = 50 };
    cl_semaphore_khr ping = NEW_SEMAPHORE(EXPORTABLE, 0), pong = NEW_SEMAPHORE(EXPORTABLE, 0);
    int ping_file = export_file(ping), pong_file = export_file(pong);
    test_beyond_emulator(TEST_THREADS_AFTER_FORK);
    pid_t child = fork();
    if (child == 0) {
        ping = NEW_SEMAPHORE(OPAQUE, ping_file, 0);
        pong = NEW_SEMAPHORE(OPAQUE, pong_file, 0);
    }
    for (int i = 0; i < TURNS; i++) {
        if (child)
            signal_in(test_queue(), ping, NULL);
        wait_in(test_queue(), child ? pong : ping, NULL);
        if (!child)
            signal_in(test_queue(), pong, NULL);
    }
    EXPECT_CL(clFinish(test_queue()));
    if (child == 0)
        _exit(42);
    int status;
    EXPECT_EQ(waitpid(child, &status, 0), child);
    EXPECT_EQ(WEXITSTATUS(status), 42);
    EXPECT_EQ(payload_of(ping) + payload_of(pong), 0);
}

TEST(wrong_files_of_semaphores_are_refused)
{
    cl_properties device = (uintptr_t)test_device(), plain = open("/dev/null", O_RDONLY);
    const struct wrong_semaphore cases[] = {
        {CL_INVALID_PROPERTY, {BINARY, OPAQUE, plain}},
        {CL_INVALID_PROPERTY, {BINARY, OPAQUE, -1}},
        {CL_INVALID_PROPERTY, {BINARY, CL_SEMAPHORE_HANDLE_SYNC_FD_KHR, -1}},
        {CL_INVALID_OPERATION, {BINARY, EXPORTABLE, OPAQUE, plain}},
        {CL_INVALID_VALUE, {BINARY, CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR, OPAQUE, OPAQUE}},
    };
    expect_refusals(cases, COUNT_OF(cases));
    EXPECT_NE(fcntl((int)plain, F_GETFD), -1);

    const cl_properties longest[] = {BINARY, DEVICE_LIST, device, 0, EXPORTABLE, 0};
    expect_properties_to_be_kept(longest, COUNT_OF(longest));
    EXPECT_CL_ERROR(FUNCTION(clGetSemaphoreHandleForTypeKHR)(NEW_SEMAPHORE(0), test_device(),
                                                             OPAQUE, 0, NULL, NULL),
                    CL_INVALID_VALUE);
}
