/* OpenCL for tests, through the system's ICD loader. Whatever goes wrong fails the test.
 *
 *     cl_kernel add = test_kernel(SOURCE(kernel void add(global int *a, int b) { ... }), "");
 *     TEST_RUN(add, RANGE_1D(100, 0), ARG_ARRAY(values), ARG_VALUE(cl_int, 3));
 */
#ifndef WEFT_TESTS_HARNESS_OPENCL_H
#define WEFT_TESTS_HARNESS_OPENCL_H

#include "tests/harness/support.h"
#include "tests/harness/test.h"

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_0_APIS
#define CL_USE_DEPRECATED_OPENCL_2_1_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#include <CL/cl.h>
#include <CL/cl_ext.h>

/* OpenCL C without quotes. It becomes one line, so it cannot hold preprocessor directives. */
#define SOURCE(...) #__VA_ARGS__

#define EXPECT_CL(call) EXPECT_CL_ERROR(call, CL_SUCCESS)
#define EXPECT_CL_ERROR(call, code) test_expect_status(TEST_SITE(call), call, code, #code)
void test_expect_status(struct test_site site, cl_int actual, cl_int expected, const char *name);

/* Each is made on first use, by one thread, and kept. The queue is in order. The context prints
 * its error messages, so a failing test shows them. */
cl_platform_id test_platform(void);
cl_device_id test_device(void);
cl_context test_context(void);
cl_command_queue test_queue(void);

/* A program that is not built yet. */
cl_program test_program(const char *source);
cl_program test_build(const char *source, const char *options);
char *test_build_log(cl_program program);
/* Expects CL_BUILD_PROGRAM_FAILURE, and returns the log. */
char *test_build_failure(const char *source, const char *options);
cl_kernel test_kernel_named(cl_program program, const char *name);
/* Builds a source that has one kernel. */
cl_kernel test_kernel(const char *source, const char *options);

/* A read-write buffer holding a copy of `contents`, or zeros if that is null. */
cl_mem test_buffer(size_t size, const void *contents);
void test_read(cl_mem buffer, void *destination, size_t size);

struct test_range {
    cl_uint dimensions;
    size_t global[3];
    size_t local[3]; /* all 0 lets the driver choose */
    size_t offset[3];
};

#define RANGE_1D(x, local_x) ((struct test_range){1, {x}, {local_x}, {0}})
#define RANGE_2D(x, y, local_x, local_y) ((struct test_range){2, {x, y}, {local_x, local_y}, {0}})
#define RANGE_3D(x, y, z, local_x, local_y, local_z) \
    ((struct test_range){3, {x, y, z}, {local_x, local_y, local_z}, {0}})

struct test_argument {
    size_t size;
    const void *value;  /* passed as it is, if there is no `source` */
    const void *source; /* copied to a new buffer before the run */
    void *destination;  /* where that buffer is copied after the run */
};

/* A buffer that holds these bytes, and is copied back to them. */
#define ARG_INOUT(pointer, bytes) {.size = (bytes), .source = (pointer), .destination = (pointer)}
#define ARG_ARRAY(array) ARG_INOUT(array, sizeof(array))
/* A buffer that holds these bytes. */
#define ARG_IN(pointer, bytes) {.size = (bytes), .source = (pointer)}
/* Also for handles: ARG_VALUE(cl_mem, image). */
#define ARG_VALUE(type, ...)                    \
    {                                           \
        .size = sizeof(type), .value = (type[]) \
        {                                       \
            __VA_ARGS__                         \
        }                                       \
    }
#define ARG_LOCAL(bytes) {.size = (bytes)}

/* Sets the arguments in order, runs the kernel, and waits for it. */
#define TEST_RUN(kernel, range, ...)                                       \
    do {                                                                   \
        const struct test_argument test_arguments[] = {__VA_ARGS__};       \
        test_run(kernel, range, test_arguments, COUNT_OF(test_arguments)); \
    } while (0)
void test_run(cl_kernel kernel, struct test_range range, const struct test_argument *arguments,
              size_t count);

#endif
