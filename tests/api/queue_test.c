/* Queues, events and callbacks: what runs, in what order, and on which thread. */
#include "tests/api/common.h"

#include <pthread.h>
#include <unistd.h>

static void note_thread(void *thread)
{
    *(pthread_t *)thread = pthread_self();
}

TEST(a_waiter_runs_its_own_commands)
{
    /* A runner may rightly take one if this thread is held up, but not one after another. */
    int on_this_thread = 0;
    for (int i = 0; i < 200; i++) {
        pthread_t thread;
        EXPECT_CL(clReleaseEvent(enqueue_call(test_queue(), note_thread, &thread, 0, NULL)));
        EXPECT_CL(clFinish(test_queue()));
        on_this_thread += pthread_equal(thread, pthread_self()) != 0;
    }
    EXPECT_GT(on_this_thread, 100);
}

TEST(a_waiter_runs_nothing_that_it_does_not_need)
{
    cl_command_queue queue = new_queue(OUT_OF_ORDER);
    atomic_int release = 0, count = 0;
    enqueue_call(queue, block_until_set, &release, 0, NULL);
    cl_event wanted = enqueue_call(queue, increment, &count, 0, NULL);
    EXPECT_CL(clWaitForEvents(1, &wanted));
    EXPECT_EQ(count, 1);
    release = 1;
    EXPECT_CL(clFinish(queue));
}

TEST(work_starts_without_a_flush_even_on_one_cpu, .settings = "WEFT_THREADS=1")
{
    atomic_int count = 0;
    for (int round = 1; round <= 5; round++) {
        enqueue_call(test_queue(), increment, &count, 0, NULL);
        await_count(&count, round);
        usleep(3000); /* long enough for the runner to go to sleep */
    }
    EXPECT_EQ(count, 5);
}

TEST(one_queue_does_not_hold_up_another)
{
    atomic_int flag = 0;
    cl_command_queue blocked = new_queue(0);
    cl_event event = enqueue_call(blocked, block_until_set, &flag, 0, NULL);
    while (status_of(event) != CL_RUNNING)
        usleep(100);
    enqueue_call(test_queue(), increment, &flag, 0, NULL);
    EXPECT_CL(clFinish(blocked));
    EXPECT_EQ(status_of(event), CL_COMPLETE);
}

static void meet_another(void *arrivals)
{
    increment(arrivals);
    await_count(arrivals, 2);
}

TEST(one_event_starts_commands_in_several_queues_at_once, .settings = "WEFT_THREADS=2",
     .seconds = 10)
{
    atomic_int release = 0, count = 0, arrivals = 0;
    cl_event source = enqueue_call(test_queue(), block_until_set, &release, 0, NULL);
    while (status_of(source) != CL_RUNNING)
        usleep(100);
    cl_command_queue queues[] = {new_queue(0), new_queue(0)};
    enqueue_call(queues[0], increment, &count, 0, NULL); /* starts a second runner */
    await_count(&count, 1);
    for (int i = 0; i < 2; i++)
        enqueue_call(queues[i], meet_another, &arrivals, 1, &source);
    usleep(50000); /* long enough for that runner to go to sleep */
    release = 1;
    await_count(&arrivals, 2);
    for (int i = 0; i < 2; i++)
        EXPECT_CL(clFinish(queues[i]));
    EXPECT_EQ(arrivals, 2);
}

TEST(thousands_of_queues_each_get_their_turn, .settings = "WEFT_THREADS=3")
{
    enum { QUEUES = 20000 };
    atomic_int count = 0;
    cl_event gate = new_user_event();
    for (int i = 0; i < QUEUES; i++) {
        cl_command_queue queue = new_queue(0);
        EXPECT_CL(clReleaseEvent(enqueue_call(queue, increment, &count, i % 2, &gate)));
        EXPECT_CL(clReleaseCommandQueue(queue));
    }
    await_count(&count, QUEUES / 2);
    EXPECT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    await_count(&count, QUEUES);
}

TEST(a_released_queue_still_runs_its_commands)
{
    atomic_int count = 0;
    cl_command_queue queue = new_queue(0);
    cl_event gate = new_user_event();
    EXPECT_CL(clReleaseEvent(enqueue_call(queue, increment, &count, 1, &gate)));
    EXPECT_CL(clReleaseCommandQueue(queue));
    EXPECT_EQ(count, 0);
    EXPECT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    await_count(&count, 1);
}

TEST(a_marker_lets_later_commands_pass_and_a_barrier_does_not)
{
    cl_command_queue queue = new_queue(OUT_OF_ORDER);
    atomic_int count = 0;
    cl_event gate = new_user_event(), marker;
    enqueue_call(queue, increment, &count, 1, &gate);
    EXPECT_CL(clEnqueueMarkerWithWaitList(queue, 0, NULL, &marker));
    cl_event passes = enqueue_call(queue, increment, &count, 0, NULL);
    EXPECT_CL(clEnqueueBarrier(queue));
    cl_event held = enqueue_call(queue, increment, &count, 0, NULL);
    EXPECT_CL(clWaitForEvents(1, &passes));
    EXPECT_EQ(status_of(marker), CL_SUBMITTED);
    EXPECT_EQ(status_of(held), CL_SUBMITTED);
    EXPECT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_CL(clWaitForEvents(1, &held));
    EXPECT_EQ(count, 3);
    EXPECT_EQ(status_of(marker), CL_COMPLETE);
}

enum { NODES = 1500, QUEUES = 4, MAX_NEEDS = 5 };

struct node {
    atomic_int runs;
    struct node *needs[MAX_NEEDS + 1];
    cl_event event;
};

static void run_node(void *argument)
{
    struct node *node = argument;
    for (int i = 0; i <= MAX_NEEDS; i++)
        EXPECT(!node->needs[i] || node->needs[i]->runs == 1);
    node->runs++;
}

/* Even queues are in order. All threads use the same ones. */
static cl_command_queue shared_queues[QUEUES];

static void *run_random_graph(void *seed)
{
    uint64_t state = (uintptr_t)seed;
    struct node *nodes = test_allocate(NODES * sizeof *nodes), *latest[QUEUES] = {0};
    for (size_t i = 0; i < NODES; i++) {
        cl_event waits[MAX_NEEDS];
        cl_uint wait_count = i ? test_random(&state) % (MAX_NEEDS + 1) : 0;
        for (cl_uint k = 0; k < wait_count; k++) {
            nodes[i].needs[k] = &nodes[i - 1 - test_random(&state) % (i < 20 ? i : 20)];
            waits[k] = nodes[i].needs[k]->event;
        }
        size_t which = test_random(&state) % QUEUES;
        cl_command_queue queue = shared_queues[which];
        bool has_barrier = test_random(&state) % 16 == 0;
        if (has_barrier)
            EXPECT_CL(clEnqueueBarrier(queue));
        nodes[i].needs[MAX_NEEDS] = which % 2 == 0 || has_barrier ? latest[which] : NULL;
        nodes[i].event = enqueue_call(queue, run_node, &nodes[i], wait_count, waits);
        latest[which] = &nodes[i];

        uint64_t action = test_random(&state) % 64;
        if (action == 0)
            EXPECT_CL(clFlush(queue));
        if (action == 1)
            EXPECT_CL(clFinish(queue));
        if (action == 2)
            EXPECT_CL(clWaitForEvents(1, &nodes[i].event));
        if (action == 1 || action == 2)
            EXPECT_EQ(nodes[i].runs, 1);
    }
    for (size_t i = NODES; i-- > 0;) {
        EXPECT_CL(clWaitForEvents(1, &nodes[i].event));
        EXPECT_EQ(nodes[i].runs, 1);
        EXPECT_CL(clReleaseEvent(nodes[i].event));
    }
    return NULL;
}

TEST(random_graphs_from_many_threads_keep_their_order, .settings = "WEFT_THREADS=4")
{
    for (size_t i = 0; i < QUEUES; i++)
        shared_queues[i] = new_queue(i % 2 ? OUT_OF_ORDER : 0);
    for (uintptr_t round = 0; round < 8; round++) {
        pthread_t threads[3];
        for (uintptr_t i = 0; i < COUNT_OF(threads); i++)
            EXPECT_EQ(pthread_create(&threads[i], NULL, run_random_graph, (void *)(round * 8 + i)),
                      0);
        for (size_t i = 0; i < COUNT_OF(threads); i++)
            EXPECT_EQ(pthread_join(threads[i], NULL), 0);
    }
}

static void run_long_chain(cl_int outcome)
{
    enum { LENGTH = 100000 };
    cl_command_queue queues[] = {new_queue(OUT_OF_ORDER), new_queue(OUT_OF_ORDER)};
    atomic_int count = 0;
    cl_event gate = new_user_event(), last = gate;
    EXPECT_CL(clRetainEvent(gate));
    for (int i = 0; i < LENGTH; i++) {
        cl_event next = enqueue_call(queues[i % 2], increment, &count, 1, &last);
        EXPECT_CL(clReleaseEvent(last));
        last = next;
    }
    EXPECT_CL(clSetUserEventStatus(gate, outcome));
    EXPECT_CL_ERROR(clWaitForEvents(1, &last),
                    outcome ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : CL_SUCCESS);
    EXPECT_EQ(count, outcome ? 0 : LENGTH);
}

TEST(a_long_chain_completes)
{
    run_long_chain(CL_COMPLETE);
}

TEST(a_failure_passes_down_a_long_chain)
{
    run_long_chain(-7);
}

TEST(a_queue_outlives_a_failed_wait)
{
    cl_event failed = new_user_event(), event = NULL;
    EXPECT_CL(clSetUserEventStatus(failed, -1));
    cl_mem buffer = test_buffer(4, "abc");
    char text[4] = "";
    EXPECT_CL_ERROR(
        clEnqueueReadBuffer(test_queue(), buffer, CL_TRUE, 0, 4, text, 1, &failed, &event),
        CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    EXPECT_POINTER(event, NULL);
    EXPECT_STRING(text, "");
    test_read(buffer, text, 4);
    EXPECT_STRING(text, "abc");
}

TEST(user_events_are_set_once)
{
    cl_event event = new_user_event(), marker;
    EXPECT_EQ(status_of(event), CL_SUBMITTED);
    EXPECT_POINTER(QUERY(cl_command_queue, clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE), NULL);
    EXPECT_CL_ERROR(clSetUserEventStatus(event, CL_RUNNING), CL_INVALID_VALUE);
    EXPECT_CL(clSetUserEventStatus(event, -3));
    EXPECT_CL_ERROR(clSetUserEventStatus(event, CL_COMPLETE), CL_INVALID_OPERATION);
    EXPECT_EQ(status_of(event), -3);
    EXPECT_CL(clEnqueueMarker(test_queue(), &marker));
    EXPECT_CL_ERROR(clSetUserEventStatus(marker, CL_COMPLETE), CL_INVALID_EVENT);
}

TEST(wait_lists_are_checked)
{
    cl_device_id device = test_device();
    cl_context other = CREATE(clCreateContext, NULL, 1, &device, NULL, NULL);
    cl_event events[] = {new_user_event(), CREATE(clCreateUserEvent, other), NULL};
    EXPECT_CL_ERROR(clEnqueueMarkerWithWaitList(test_queue(), 1, NULL, NULL),
                    CL_INVALID_EVENT_WAIT_LIST);
    EXPECT_CL_ERROR(clEnqueueMarkerWithWaitList(test_queue(), 0, events, NULL),
                    CL_INVALID_EVENT_WAIT_LIST);
    EXPECT_CL_ERROR(clEnqueueMarkerWithWaitList(test_queue(), 1, events + 2, NULL),
                    CL_INVALID_EVENT_WAIT_LIST);
    EXPECT_CL_ERROR(clEnqueueMarkerWithWaitList(test_queue(), 2, events, NULL), CL_INVALID_CONTEXT);
    EXPECT_CL_ERROR(clWaitForEvents(2, events), CL_INVALID_CONTEXT);
    EXPECT_CL_ERROR(clEnqueueWaitForEvents(test_queue(), 1, events + 2), CL_INVALID_EVENT);
}

static void read_clock(void *time)
{
    EXPECT_CL(clGetHostTimer(test_device(), time));
}

TEST(profiling_uses_the_devices_clock)
{
    cl_ulong before, during, after;
    cl_event gate = new_user_event();
    read_clock(&before);
    cl_event event =
        enqueue_call(new_queue(CL_QUEUE_PROFILING_ENABLE), read_clock, &during, 1, &gate);
    EXPECT_CL_ERROR(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, 0, NULL, NULL),
                    CL_PROFILING_INFO_NOT_AVAILABLE);
    EXPECT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_CL(clWaitForEvents(1, &event));
    read_clock(&after);

    cl_ulong times[5];
    for (cl_uint i = 0; i < COUNT_OF(times); i++)
        times[i] = QUERY(cl_ulong, clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_QUEUED + i);
    const cl_ulong order[] = {before, times[0], times[1], times[2],
                              during, times[3], times[4], after};
    for (size_t i = 1; i < COUNT_OF(order); i++)
        EXPECT_LE(order[i - 1], order[i]);

    EXPECT_CL(clEnqueueMarker(test_queue(), &event));
    EXPECT_CL_ERROR(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, 0, NULL, NULL),
                    CL_PROFILING_INFO_NOT_AVAILABLE);
}

TEST(queues_keep_and_check_their_properties)
{
    cl_queue_properties list[] = {CL_QUEUE_PROPERTIES, OUT_OF_ORDER, 0}, kept[3];
    cl_command_queue queue =
        CREATE(clCreateCommandQueueWithProperties, test_context(), test_device(), list);
    EXPECT_CL(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES_ARRAY, sizeof kept, kept, NULL));
    EXPECT_ARRAY(kept, list, 3);
    cl_command_queue_properties old;
    EXPECT_CL(clSetCommandQueueProperty(queue, CL_QUEUE_PROFILING_ENABLE, CL_TRUE, &old));
    EXPECT_EQ(old, OUT_OF_ORDER);
    EXPECT_EQ(QUERY(cl_bitfield, clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES),
              OUT_OF_ORDER | CL_QUEUE_PROFILING_ENABLE);
    list[1] = CL_QUEUE_ON_DEVICE;
    EXPECT_REFUSAL(CL_INVALID_VALUE, clCreateCommandQueueWithProperties, test_context(),
                   test_device(), list);
    EXPECT_REFUSAL(CL_INVALID_VALUE, clCreateCommandQueue, test_context(), test_device(), 1 << 20);
}

struct native_arguments {
    int addend;
    int *values;
};

static void CL_CALLBACK add_to_first(void *copy)
{
    const struct native_arguments *arguments = copy;
    arguments->values[0] += arguments->addend;
}

TEST(a_native_kernel_gets_its_buffers)
{
    int value = 40;
    cl_mem buffer = test_buffer(sizeof value, &value);
    struct native_arguments arguments = {2, NULL};
    const void *place = (const void *)&arguments.values;
    EXPECT_CL(clEnqueueNativeKernel(test_queue(), add_to_first, &arguments, sizeof arguments, 1,
                                    &buffer, &place, NO_EVENTS));
    arguments.addend = 0;
    test_read(buffer, &value, sizeof value);
    EXPECT_EQ(value, 42);
    place = &arguments + 1;
    EXPECT_CL_ERROR(clEnqueueNativeKernel(test_queue(), add_to_first, &arguments, sizeof arguments,
                                          1, &buffer, &place, NO_EVENTS),
                    CL_INVALID_VALUE);
}

static void CL_CALLBACK count_if_null(void *copy)
{
    void *const *pointers = (void *const *)copy;
    if (!pointers[0])
        increment(pointers[1]);
}

TEST(a_native_kernel_may_get_a_null_buffer)
{
    atomic_int nulls = 0;
    void *pointers[] = {&nulls, &nulls};
    const void *place = (const void *)pointers;
    EXPECT_CL(clEnqueueNativeKernel(test_queue(), count_if_null, (void *)pointers, sizeof pointers,
                                    1, &(cl_mem){NULL}, &place, NO_EVENTS));
    EXPECT_CL(clFinish(test_queue()));
    EXPECT_EQ(nulls, 1);
}

TEST(a_barrier_with_a_wait_list_holds_back_what_follows)
{
    const cl_queue_properties_khr list[] = {CL_QUEUE_PROPERTIES, OUT_OF_ORDER, 0};
    cl_command_queue queue = CREATE(EXTENSION(clCreateCommandQueueWithPropertiesKHR_fn,
                                              "clCreateCommandQueueWithPropertiesKHR"),
                                    test_context(), test_device(), list);
    EXPECT_CL(clRetainCommandQueue(queue));
    EXPECT_EQ(QUERY(cl_uint, clGetCommandQueueInfo, queue, CL_QUEUE_REFERENCE_COUNT), 2);
    atomic_int count = 0;
    cl_event gate = new_user_event(), never = new_user_event();
    enqueue_call(queue, increment, &count, 1, &never);
    EXPECT_CL(clEnqueueBarrierWithWaitList(queue, 1, &gate, NULL));
    cl_event after = enqueue_call(queue, increment, &count, 0, NULL);
    EXPECT_CL(clFlush(queue));
    EXPECT_EQ(status_of(after), CL_SUBMITTED);
    EXPECT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_CL(clWaitForEvents(1, &after));
    EXPECT_EQ(count, 1);
}

TEST(small_transfers_start_no_thread)
{
    char bytes[4096];
    cl_mem buffer = test_buffer(sizeof bytes, NULL);
    EXPECT_CL(
        clEnqueueReadBuffer(test_queue(), buffer, CL_FALSE, 0, sizeof bytes, bytes, NO_EVENTS));
    EXPECT_CL(clFinish(test_queue()));
    EXPECT_EQ(test_count_threads("weft-"), 0);
}
