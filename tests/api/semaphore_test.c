#include "tests/api/common.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { DEVICE_LIST = 0x2053 };
#define BINARY CL_SEMAPHORE_TYPE_KHR, CL_SEMAPHORE_TYPE_BINARY_KHR
#define OPAQUE CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR
#define EXPORTABLE CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR, OPAQUE, 0
#define FUNCTION(name) EXTENSION(name##_fn, #name)
#define NEW_SEMAPHORE(...)                                               \
    CREATE(FUNCTION(clCreateSemaphoreWithPropertiesKHR), test_context(), \
           (const cl_properties[]){BINARY, __VA_ARGS__})

static cl_event signal_in(cl_command_queue queue, cl_semaphore_khr semaphore, cl_event after)
{
    cl_event event;
    EXPECT_CL(FUNCTION(clEnqueueSignalSemaphoresKHR)(queue, 1, &semaphore, NULL, after != NULL,
                                                     after ? &after : NULL, &event));
    return event;
}

static cl_event wait_in(cl_command_queue queue, cl_semaphore_khr semaphore, cl_event after)
{
    cl_event event;
    EXPECT_CL(FUNCTION(clEnqueueWaitSemaphoresKHR)(queue, 1, &semaphore, NULL, after != NULL,
                                                   after ? &after : NULL, &event));
    return event;
}

static cl_int outcome_of(cl_event event)
{
    clWaitForEvents(1, &event);
    return status_of(event);
}

static cl_ulong payload_of(cl_semaphore_khr semaphore)
{
    return QUERY(cl_ulong, FUNCTION(clGetSemaphoreInfoKHR), semaphore, CL_SEMAPHORE_PAYLOAD_KHR);
}

static int export_file(cl_semaphore_khr semaphore)
{
    return QUERY(int, FUNCTION(clGetSemaphoreHandleForTypeKHR), semaphore, test_device(), OPAQUE);
}

TEST(a_wait_follows_its_signal_whichever_is_enqueued_first)
{
    const cl_semaphore_khr semaphores[] = {NEW_SEMAPHORE(0), NEW_SEMAPHORE(EXPORTABLE, 0)};
    cl_command_queue producer = new_queue(0), consumer = new_queue(0);
    for (int round = 0; round < 8; round++) {
        test_note("round %d", round);
        cl_semaphore_khr semaphore = semaphores[round / 4];
        atomic_int consumed = 0;
        cl_event go = new_user_event();
        if (round % 2)
            signal_in(producer, semaphore, go);
        cl_event wait = wait_in(consumer, semaphore, NULL);
        enqueue_call(consumer, increment, &consumed, 0, NULL);
        if (round % 2 == 0)
            signal_in(producer, semaphore, go);
        use_all_threads(test_queue());
        EXPECT_EQ(status_of(wait), CL_SUBMITTED);
        EXPECT_EQ(consumed, 0);
        EXPECT_CL(clSetUserEventStatus(go, CL_COMPLETE));
        EXPECT_CL(clFinish(consumer));
        EXPECT_CL(clFinish(producer));
        EXPECT_EQ(consumed, 1);
        EXPECT_EQ(payload_of(semaphore), 0);
    }
    for (size_t i = 0; i < COUNT_OF(semaphores); i++) {
        EXPECT_EQ(outcome_of(signal_in(producer, semaphores[i], NULL)), CL_COMPLETE);
        EXPECT_EQ(payload_of(semaphores[i]), 1);
        EXPECT_CL(FUNCTION(clReleaseSemaphoreKHR)(semaphores[i]));
    }
}

TEST(waits_for_semaphores_hold_up_no_other_command, .settings = "WEFT_THREADS=1")
{
    cl_semaphore_khr semaphores[300];
    cl_command_queue queue = new_queue(OUT_OF_ORDER);
    for (size_t i = 0; i < COUNT_OF(semaphores); i++)
        wait_in(queue, semaphores[i] = NEW_SEMAPHORE(0), NULL);
    atomic_int count = 0;
    cl_event call = enqueue_call(queue, increment, &count, 0, NULL);
    EXPECT_CL(FUNCTION(clEnqueueSignalSemaphoresKHR)(queue, COUNT_OF(semaphores), semaphores, NULL,
                                                     1, &call, NULL));
    for (size_t i = 0; i < COUNT_OF(semaphores); i++)
        EXPECT_CL(FUNCTION(clReleaseSemaphoreKHR)(semaphores[i]));
    EXPECT_CL(clFinish(queue));
    EXPECT_EQ(count, 1);
}

TEST(a_failed_signal_fails_its_wait)
{
    cl_semaphore_khr semaphore = NEW_SEMAPHORE(0);
    cl_event go = new_user_event(), early = wait_in(new_queue(0), semaphore, NULL);
    signal_in(test_queue(), semaphore, go);
    signal_in(test_queue(), semaphore, go);
    cl_event late = wait_in(new_queue(0), semaphore, NULL);
    cl_event external = wait_in(new_queue(0), NEW_SEMAPHORE(EXPORTABLE, 0), go);
    EXPECT_CL(clSetUserEventStatus(go, -1));
    EXPECT_LT(outcome_of(early), 0);
    EXPECT_LT(outcome_of(late), 0);
    EXPECT_LT(outcome_of(external), 0);
    EXPECT_EQ(payload_of(semaphore), 0);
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

TEST(wrong_semaphores_are_refused)
{
    cl_properties device = (uintptr_t)test_device(), plain = open("/dev/null", O_RDONLY);
    const struct {
        cl_int code;
        cl_properties list[10];
    } cases[] = {
        {CL_INVALID_VALUE, {0}},
        {CL_INVALID_PROPERTY, {CL_SEMAPHORE_TYPE_KHR, 2}},
        {CL_INVALID_PROPERTY, {BINARY, BINARY}},
        {CL_INVALID_DEVICE, {BINARY, DEVICE_LIST, 0}},
        {CL_INVALID_DEVICE, {BINARY, DEVICE_LIST, device, device}},
        {CL_INVALID_PROPERTY, {BINARY, OPAQUE, plain}},
        {CL_INVALID_PROPERTY, {BINARY, OPAQUE, -1}},
        {CL_INVALID_PROPERTY, {BINARY, CL_SEMAPHORE_HANDLE_SYNC_FD_KHR, -1}},
        {CL_INVALID_OPERATION, {BINARY, EXPORTABLE, OPAQUE, plain}},
        {CL_INVALID_VALUE, {BINARY, CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR, OPAQUE, OPAQUE}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_note("case %zu", i);
        EXPECT_REFUSAL(cases[i].code, FUNCTION(clCreateSemaphoreWithPropertiesKHR), test_context(),
                       cases[i].list);
    }
    EXPECT_NE(fcntl((int)plain, F_GETFD), -1);

    const cl_properties longest[] = {BINARY, DEVICE_LIST, device, 0, EXPORTABLE, 0};
    cl_properties copy[COUNT_OF(longest)];
    cl_semaphore_khr semaphore =
        CREATE(FUNCTION(clCreateSemaphoreWithPropertiesKHR), test_context(), longest);
    EXPECT_CL(FUNCTION(clGetSemaphoreInfoKHR)(semaphore, CL_SEMAPHORE_PROPERTIES_KHR, sizeof copy,
                                              copy, NULL));
    EXPECT_ARRAY(copy, longest, COUNT_OF(longest));
    EXPECT_CL_ERROR(FUNCTION(clGetSemaphoreHandleForTypeKHR)(NEW_SEMAPHORE(0), test_device(),
                                                             OPAQUE, 0, NULL, NULL),
                    CL_INVALID_VALUE);
}
