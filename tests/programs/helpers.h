#ifndef WEFT_TESTS_PROGRAMS_HELPERS_H
#define WEFT_TESTS_PROGRAMS_HELPERS_H

#include "tests/harness/opencl.h"
#include "tests/programs/compilers.h"

/* Stores a value for each work-item. */
#define STORES(value) "kernel void k(global int *out) { out[get_global_id(0)] = " value "; }"

/* Runs one work-item of a kernel whose first argument is its result. */
cl_int result_of(cl_kernel kernel);
cl_int result_of_program(cl_program program);
cl_int result_of_source(const char *source, const char *options);

#define SET_ARGUMENT(kernel, index, type, ...) \
    EXPECT_CL(clSetKernelArg(kernel, index, sizeof(type), (type[]){__VA_ARGS__}))

cl_int try_enqueue(cl_kernel kernel, struct test_range range);

/* Sends a standard stream to a file, whose text so far `captured` gives. */
void capture(int stream);
char *captured(int stream);

size_t occurrences(const char *text, const char *part);

/* Builds a program that no cache has. */
void build_another(void);
pid_t only_compiler(void);
void await_exit(pid_t process);

/* For what happens in the background. The test's time limit bounds the wait. */
void pause_briefly(void);

#endif
