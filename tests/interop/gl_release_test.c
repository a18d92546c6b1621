/* With cl_khr_gl_event, OpenGL sees what a release gives back, and the application need not wait.
 */
#include "tests/api/semaphores.h"
#include "tests/interop/doubling.h"

#include <pthread.h>
#include <unistd.h>

/* If each frame waited for the driver's 10 s, a test would exceed its time limit. */
enum { FRAMES = 8, PATIENCE_MS = 10000, DELAY_MS = 600 };

static cl_event new_event(void)
{
    return CREATE(clCreateUserEvent, sharing.context);
}

static cl_command_queue another_queue(cl_command_queue_properties modes)
{
    return CREATE(clCreateCommandQueue, sharing.context, test_device(), modes);
}

static void enqueue_frame_after(cl_uint count, const cl_event *events)
{
    cl_mem memory = share_buffer(new_gl_buffer(sizeof before, before));
    EXPECT_CL(clEnqueueAcquireGLObjects(sharing.queue, 1, &memory, count, events, NULL));
    EXPECT_CL(clEnqueueBarrierWithWaitList(sharing.queue, NO_EVENTS));
    enqueue_doubling(memory);
    EXPECT_CL(clEnqueueBarrierWithWaitList(sharing.queue, NO_EVENTS));
    release(memory);
}

static void complete(cl_event event)
{
    EXPECT_CL(clSetUserEventStatus(event, CL_COMPLETE));
}

static void sleep_for(void *milliseconds)
{
    for (intptr_t i = 0; i < (intptr_t)milliseconds; i += 100)
        usleep(100000);
}

static void *complete_late(void *event)
{
    sleep_for((void *)DELAY_MS);
    complete(event);
    return NULL;
}

static void *tick(void *unused)
{
    for (;;)
        usleep(20000);
    return unused;
}

static pthread_t start_thread(void *(*main)(void *), void *argument)
{
    pthread_t thread;
    EXPECT_EQ(pthread_create(&thread, NULL, main, argument), 0);
    return thread;
}

static void join(pthread_t thread)
{
    EXPECT_EQ(pthread_join(thread, NULL), 0);
}

static void need_states_of_threads(void)
{
    if (access("/proc/thread-self/syscall", R_OK) != 0)
        test_skip("the system does not show what threads wait for");
}

static void check_frame_behind_own_events(void)
{
    cl_event events[] = {new_event(), new_event(), new_event()};
    enqueue_frame_after(COUNT_OF(events), events);
    complete(events[1]);
    complete(events[0]);
    complete(events[2]);
    expect_bound_buffer(after);
}

static void check_frame_behind_another_thread(void)
{
    cl_event event = new_event();
    pthread_t thread = start_thread(complete_late, event);
    enqueue_frame_after(1, &event);
    expect_bound_buffer(after);
    join(thread);
}

TEST(a_release_waits_for_another_threads_user_event)
{
    start_sharing(EGL_CORE);
    check_frame_behind_another_thread();
    sharing.queue = another_queue(OUT_OF_ORDER);
    check_frame_behind_another_thread();
}

static void *check_frames_behind_own_events(void *unused)
{
    start_sharing(EGL_CORE);
    for (int i = 0; i < FRAMES; i++) {
        sharing.queue = another_queue(i % 2 ? OUT_OF_ORDER : 0);
        check_frame_behind_own_events();
    }
    check_frame_behind_another_thread();
    return unused;
}

TEST(a_release_behind_the_callers_user_events_ends_as_they_are_set)
{
    need_states_of_threads();
    join(start_thread(check_frames_behind_own_events, NULL));
}

static void *complete_at_once(void *event)
{
    complete(event);
    return NULL;
}

TEST(a_release_ends_as_a_thread_that_starts_later_sets_its_event)
{
    need_states_of_threads();
    start_sharing(EGL_CORE);
    cl_event event = new_event();
    enqueue_frame_after(1, &event);
    join(start_thread(complete_at_once, event));
    expect_bound_buffer(after);
}

static void *complete_second_after_first(void *events)
{
    EXPECT_CL(clWaitForEvents(1, events));
    complete(((cl_event *)events)[1]);
    return NULL;
}

TEST(a_release_waits_for_a_thread_that_the_callers_event_wakes)
{
    need_states_of_threads();
    start_sharing(EGL_CORE);
    cl_event events[] = {new_event(), new_event()};
    pthread_t thread = start_thread(complete_second_after_first, (void *)events);
    enqueue_frame_after(1, &events[1]);
    complete(events[0]);
    expect_bound_buffer(after);
    join(thread);
}

TEST(a_thread_on_a_timer_holds_up_only_the_first_release)
{
    start_sharing(EGL_CORE);
    start_thread(tick, NULL);
    for (int i = 0; i < FRAMES; i++)
        check_frame_behind_own_events();
}

static void CL_CALLBACK pass_on(cl_event source, cl_int status, void *event)
{
    (void)source;
    EXPECT_CL(clSetUserEventStatus(event, status));
}

TEST(a_release_outwaits_a_long_command_of_another_context)
{
    start_sharing(EGL_CORE);
    cl_event event = new_event();
    cl_event command =
        enqueue_call(test_queue(), sleep_for, (void *)(PATIENCE_MS + 2 * DELAY_MS), 0, NULL);
    EXPECT_CL(clSetEventCallback(command, CL_COMPLETE, pass_on, event));
    enqueue_frame_after(1, &event);
    expect_bound_buffer(after);
}

TEST(a_release_follows_a_semaphore_to_its_later_signal)
{
    need_states_of_threads();
    start_sharing(EGL_CORE);
    cl_semaphore_khr semaphore = CREATE(FUNCTION(clCreateSemaphoreWithPropertiesKHR),
                                        sharing.context, (const cl_properties[]){BINARY, 0});
    EXPECT_CL(FUNCTION(clEnqueueWaitSemaphoresKHR)(sharing.queue, 1, &semaphore, NULL, NO_EVENTS));
    enqueue_frame_after(0, NULL);
    cl_command_queue other = another_queue(0);
    enqueue_call(other, sleep_for, (void *)DELAY_MS, 0, NULL);
    EXPECT_CL(FUNCTION(clEnqueueSignalSemaphoresKHR)(other, 1, &semaphore, NULL, NO_EVENTS));
    expect_bound_buffer(after);
}
