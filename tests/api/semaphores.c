#include "tests/api/semaphores.h"

cl_event signal_in(cl_command_queue queue, cl_semaphore_khr semaphore, cl_event after)
{
    cl_event event;
    EXPECT_CL(FUNCTION(clEnqueueSignalSemaphoresKHR)(queue, 1, &semaphore, NULL, after != NULL,
                                                     after ? &after : NULL, &event));
    return event;
}

cl_event wait_in(cl_command_queue queue, cl_semaphore_khr semaphore, cl_event after)
{
    cl_event event;
    EXPECT_CL(FUNCTION(clEnqueueWaitSemaphoresKHR)(queue, 1, &semaphore, NULL, after != NULL,
                                                   after ? &after : NULL, &event));
    return event;
}

cl_int outcome_of(cl_event event)
{
    clWaitForEvents(1, &event);
    return status_of(event);
}

cl_ulong payload_of(cl_semaphore_khr semaphore)
{
    return QUERY(cl_ulong, FUNCTION(clGetSemaphoreInfoKHR), semaphore, CL_SEMAPHORE_PAYLOAD_KHR);
}

void expect_waits_to_follow_signals(cl_semaphore_khr semaphore)
{
    cl_command_queue producer = new_queue(0), consumer = new_queue(0);
    for (int round = 0; round < 4; round++) {
        test_note("round %d", round);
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
    EXPECT_EQ(outcome_of(signal_in(producer, semaphore, NULL)), CL_COMPLETE);
    EXPECT_EQ(payload_of(semaphore), 1);
    EXPECT_CL(FUNCTION(clReleaseSemaphoreKHR)(semaphore));
}

void expect_refusals(const struct wrong_semaphore *cases, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        test_note("case %zu", i);
        EXPECT_REFUSAL(cases[i].code, FUNCTION(clCreateSemaphoreWithPropertiesKHR), test_context(),
                       cases[i].list);
    }
}

void expect_properties_to_be_kept(const cl_properties *list, size_t count)
{
    cl_properties *copy = test_allocate(count * sizeof *copy);
    cl_semaphore_khr semaphore =
        CREATE(FUNCTION(clCreateSemaphoreWithPropertiesKHR), test_context(), list);
    EXPECT_CL(FUNCTION(clGetSemaphoreInfoKHR)(semaphore, CL_SEMAPHORE_PROPERTIES_KHR,
                                              count * sizeof *copy, copy, NULL));
    EXPECT_ARRAY(copy, list, count);
}
