/* Callbacks of events. */
#include "tests/api/common.h"

struct heard {
    atomic_int count;
    cl_int statuses[4];
};

static void CL_CALLBACK hear(cl_event event, cl_int status, void *user_data)
{
    (void)event;
    struct heard *heard = user_data;
    heard->statuses[heard->count] = status;
    heard->count++;
}

static void expect_callbacks(cl_int outcome, const cl_int expected[3])
{
    atomic_int runs = 0;
    struct heard heard = {0};
    cl_event gate = new_user_event(),
             event = enqueue_call(test_queue(), increment, &runs, 1, &gate);
    for (cl_int trigger = CL_COMPLETE; trigger <= CL_SUBMITTED; trigger++)
        EXPECT_CL(clSetEventCallback(event, trigger, hear, &heard));
    EXPECT_CL(clReleaseEvent(event));
    EXPECT_CL(clSetUserEventStatus(gate, outcome));
    await_count(&heard.count, 3);
    EXPECT_ARRAY(heard.statuses, expected, 3);
}

TEST(callbacks_hear_each_status)
{
    const cl_int failed = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    expect_callbacks(CL_COMPLETE, (cl_int[]){CL_SUBMITTED, CL_RUNNING, CL_COMPLETE});
    expect_callbacks(-5, (cl_int[]){CL_SUBMITTED, failed, failed});
    EXPECT_CL_ERROR(clSetEventCallback(new_user_event(), CL_QUEUED, hear, NULL), CL_INVALID_VALUE);
}

static void CL_CALLBACK finish_in_callback(cl_event event, cl_int status, void *count)
{
    EXPECT_EQ(status, CL_COMPLETE);
    enqueue_call(test_queue(), increment, count, 0, NULL);
    EXPECT_CL(clFinish(test_queue()));
    EXPECT_CL(clReleaseEvent(event));
    increment(count);
}

TEST(a_callback_may_wait_for_its_own_queue)
{
    atomic_int count = 0;
    cl_event gate = new_user_event(),
             event = enqueue_call(test_queue(), increment, &count, 1, &gate);
    enqueue_call(test_queue(), increment, &count, 0, NULL);
    EXPECT_CL(clSetEventCallback(event, CL_COMPLETE, finish_in_callback, &count));
    EXPECT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    await_count(&count, 4);
}

static atomic_int is_unlocked;

static void CL_CALLBACK count_under_lock(cl_event event, cl_int status, void *count)
{
    (void)event, (void)status;
    block_until_set(&is_unlocked);
    increment(count);
}

TEST(a_callback_may_take_a_lock_that_the_application_holds_in_any_call)
{
    atomic_int count = 0, runs = 0;
    cl_event ended, gate = new_user_event();
    EXPECT_CL(clEnqueueMarker(test_queue(), &ended));
    EXPECT_CL(clWaitForEvents(1, &ended));
    cl_event events[] = {ended, gate, enqueue_call(test_queue(), increment, &runs, 1, &gate)};
    for (size_t i = 0; i < COUNT_OF(events); i++)
        EXPECT_CL(clSetEventCallback(events[i], CL_COMPLETE, count_under_lock, &count));
    EXPECT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_CL(clFinish(test_queue()));
    EXPECT_EQ(runs, 1);
    EXPECT_EQ(count, 0);
    is_unlocked = 1;
    await_count(&count, COUNT_OF(events));
}

enum { WAITING_CALLBACKS = 4 };

static void CL_CALLBACK await_all_others(cl_event event, cl_int status, void *count)
{
    (void)event, (void)status;
    increment(count);
    await_count(count, WAITING_CALLBACKS);
    increment(count);
}

TEST(a_callback_may_wait_for_a_later_one)
{
    static atomic_int count;
    cl_event event = new_user_event();
    for (int i = 0; i < WAITING_CALLBACKS; i++)
        EXPECT_CL(clSetEventCallback(event, CL_COMPLETE, await_all_others, &count));
    EXPECT_CL(clSetUserEventStatus(event, CL_COMPLETE));
    await_count(&count, 2 * WAITING_CALLBACKS);
    EXPECT_EQ(count, 2 * WAITING_CALLBACKS);
}
