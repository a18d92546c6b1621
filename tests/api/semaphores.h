/* What the tests of semaphores share. */
#ifndef WEFT_TESTS_API_SEMAPHORES_H
#define WEFT_TESTS_API_SEMAPHORES_H

#include "tests/api/common.h"

enum { DEVICE_LIST = 0x2053 };
#define BINARY CL_SEMAPHORE_TYPE_KHR, CL_SEMAPHORE_TYPE_BINARY_KHR
#define FUNCTION(name) EXTENSION(name##_fn, #name)
#define NEW_SEMAPHORE(...)                                               \
    CREATE(FUNCTION(clCreateSemaphoreWithPropertiesKHR), test_context(), \
           (const cl_properties[]){BINARY, __VA_ARGS__})

/* `after` may be null. */
cl_event signal_in(cl_command_queue queue, cl_semaphore_khr semaphore, cl_event after);
cl_event wait_in(cl_command_queue queue, cl_semaphore_khr semaphore, cl_event after);
cl_int outcome_of(cl_event event);
cl_ulong payload_of(cl_semaphore_khr semaphore);

/* Whichever is enqueued first. Releases the semaphore. */
void expect_waits_to_follow_signals(cl_semaphore_khr semaphore);

struct wrong_semaphore {
    cl_int code;
    cl_properties list[10];
};

void expect_refusals(const struct wrong_semaphore *cases, size_t count);
void expect_properties_to_be_kept(const cl_properties *list, size_t count);

#endif
