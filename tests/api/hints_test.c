/* The priority and the throttle of a queue. */
#include "tests/api/common.h"

static cl_command_queue hinted_queue(cl_properties name, cl_properties value)
{
    return CREATE(clCreateCommandQueueWithProperties, test_context(), test_device(),
                  (const cl_properties[]){name, value, 0});
}

static atomic_int low_started, low_before_high, high_has_run;

static void run_low(void *unused)
{
    (void)unused;
    low_started++;
    block_until_set(&high_has_run);
}

static void run_high(void *unused)
{
    (void)unused;
    low_before_high = low_started;
    high_has_run = 1;
}

TEST(a_queue_of_high_priority_overtakes_those_that_wait_for_a_thread, .settings = "WEFT_THREADS=1")
{
    enum { LOW_COUNT = 100 };
    cl_event go = new_user_event(), events[LOW_COUNT];
    for (int i = 0; i < LOW_COUNT; i++)
        events[i] =
            enqueue_call(hinted_queue(CL_QUEUE_PRIORITY_KHR, i % 2 ? CL_QUEUE_PRIORITY_LOW_KHR
                                                                   : CL_QUEUE_PRIORITY_MED_KHR),
                         run_low, NULL, 1, &go);
    enqueue_call(hinted_queue(CL_QUEUE_PRIORITY_KHR, CL_QUEUE_PRIORITY_HIGH_KHR), run_high, NULL, 1,
                 &go);
    EXPECT_CL(clSetUserEventStatus(go, CL_COMPLETE));
    block_until_set(&high_has_run);
    EXPECT_CL(clWaitForEvents(LOW_COUNT, events));
    EXPECT_LT(low_before_high, LOW_COUNT / 2);
}

TEST(a_low_throttle_halves_the_threads, .settings = "WEFT_THREADS=2")
{
    use_all_threads(hinted_queue(CL_QUEUE_THROTTLE_KHR, CL_QUEUE_THROTTLE_LOW_KHR));
    EXPECT_EQ(test_count_threads("weft-worker"), 0);
    use_all_threads(hinted_queue(CL_QUEUE_THROTTLE_KHR, CL_QUEUE_THROTTLE_HIGH_KHR));
    EXPECT_EQ(test_count_threads("weft-worker"), 1);
}

TEST(wrong_hints_are_refused)
{
    const cl_properties on_device[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | OUT_OF_ORDER,
                                       CL_QUEUE_PRIORITY_KHR, CL_QUEUE_PRIORITY_LOW_KHR, 0};
    const cl_properties unknown[] = {CL_QUEUE_THROTTLE_KHR, 3, 0};
    EXPECT_REFUSAL(CL_INVALID_QUEUE_PROPERTIES, clCreateCommandQueueWithProperties, test_context(),
                   test_device(), on_device);
    EXPECT_REFUSAL(CL_INVALID_VALUE, clCreateCommandQueueWithProperties, test_context(),
                   test_device(), unknown);
}
