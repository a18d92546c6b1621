#ifndef WEFT_TESTS_CHECK_SUBJECT_H
#define WEFT_TESTS_CHECK_SUBJECT_H

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdbool.h>

enum { ITEMS = 64, GROUP = 16, EXIT_SUBJECT_FAILED = 9 };

extern cl_context context;
extern cl_command_queue queue;
extern cl_device_id device;
extern bool is_faulty;

#define MUST(call) must(call, #call)
void must(cl_int status, const char *what);

/* With FAULT, KERNEL, ID and LID defined in four lines before `source`. */
cl_program build(const char *source, const char *options);
/* Of ITEMS integers; uninitialised if `contents` is null. */
cl_mem new_buffer(cl_mem_flags flags, const void *contents);
void launch(cl_kernel kernel);

/* False if there is none of that name. */
bool run_scenario(const char *name);

#endif
