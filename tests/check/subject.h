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
/* Takes the program over. Each argument is a memory object, or with `is_shared` a pointer. */
void run_program(cl_program program, void *first, void *second, bool is_shared);

struct scenario {
    const char *name;
    void (*run)(void);
    struct scenario *next;
};

void add_scenario(struct scenario *scenario);

#define SCENARIO(title)                                             \
    static void title(void);                                        \
    __attribute__((constructor)) static void add_##title(void)      \
    {                                                               \
        static struct scenario scenario = {#title, .run = (title)}; \
        add_scenario(&scenario);                                    \
    }                                                               \
    static void title(void)

#endif
