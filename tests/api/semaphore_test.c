#include "tests/api/semaphores.h"

TEST(a_wait_follows_its_signal_whichever_is_enqueued_first)
{
    expect_waits_to_follow_signals(NEW_SEMAPHORE(0));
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
    EXPECT_CL(clSetUserEventStatus(go, -1));
    EXPECT_LT(outcome_of(early), 0);
    EXPECT_LT(outcome_of(late), 0);
    EXPECT_EQ(payload_of(semaphore), 0);
}

TEST(a_failed_wait_takes_its_signal)
{
    cl_semaphore_khr semaphore = NEW_SEMAPHORE(0);
    EXPECT_EQ(outcome_of(signal_in(test_queue(), semaphore, NULL)), CL_COMPLETE);
    cl_event go = new_user_event(), wait = wait_in(new_queue(0), semaphore, go);
    EXPECT_CL(clSetUserEventStatus(go, -1));
    EXPECT_LT(outcome_of(wait), 0);
    EXPECT_EQ(payload_of(semaphore), 0);
}

TEST(wrong_semaphores_are_refused)
{
    cl_properties device = (uintptr_t)test_device();
    const struct wrong_semaphore cases[] = {
        {CL_INVALID_VALUE, {0}},
        {CL_INVALID_PROPERTY, {CL_SEMAPHORE_TYPE_KHR, 2}},
        {CL_INVALID_PROPERTY, {BINARY, BINARY}},
        {CL_INVALID_DEVICE, {BINARY, DEVICE_LIST, 0}},
        {CL_INVALID_DEVICE, {BINARY, DEVICE_LIST, device, device}},
    };
    expect_refusals(cases, COUNT_OF(cases));
    const cl_properties longest[] = {BINARY, DEVICE_LIST, device, 0, 0};
    expect_properties_to_be_kept(longest, COUNT_OF(longest));
}
