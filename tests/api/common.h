/* What the tests of the host API share. */
#ifndef WEFT_TESTS_API_COMMON_H
#define WEFT_TESTS_API_COMMON_H

#include "tests/harness/opencl.h"

#include <stdatomic.h>

/* The answer to a query of fixed size: QUERY(cl_uint, clGetMemObjectInfo, buffer, CL_MEM_TYPE). */
#define QUERY(type, function, ...)                                                       \
    ({                                                                                   \
        type query_value;                                                                \
        size_t query_size;                                                               \
        EXPECT_CL(function(__VA_ARGS__, sizeof query_value, &query_value, &query_size)); \
        EXPECT_EQ(query_size, sizeof query_value);                                       \
        query_value;                                                                     \
    })

/* For functions whose last argument is errcode_ret. */
#define CREATE(function, ...)                                  \
    ({                                                         \
        cl_int create_status;                                  \
        void *created = function(__VA_ARGS__, &create_status); \
        EXPECT_CL(create_status);                              \
        EXPECT(created != NULL);                               \
        created;                                               \
    })
#define EXPECT_REFUSAL(code, function, ...)                           \
    do {                                                              \
        cl_int refusal_status;                                        \
        EXPECT_POINTER(function(__VA_ARGS__, &refusal_status), NULL); \
        EXPECT_CL_ERROR(refusal_status, code);                        \
    } while (0)

/* An extension's function, as a pointer of the given type. */
#define EXTENSION(type, name) ((type)find_function(name))
void *find_function(const char *name);

#define NO_EVENTS 0, NULL, NULL
#define OUT_OF_ORDER CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE

cl_command_queue new_queue(cl_command_queue_properties modes);
cl_event new_user_event(void);
cl_int status_of(cl_event event);

/* Enqueues a call of function(argument) as a native kernel. */
cl_event enqueue_call(cl_command_queue queue, void (*function)(void *), void *argument,
                      cl_uint wait_count, const cl_event *wait_list);

/* Starts the workers and a dispatcher. */
void use_all_threads(cl_command_queue queue);

/* Functions to enqueue, on an atomic_int. block_until_set returns once that is not 0. */
void increment(void *counter);
void block_until_set(void *flag);
/* Sleeps, without calling the driver, until the counter is at least `value`. */
void await_count(atomic_int *counter, int value);

#endif
