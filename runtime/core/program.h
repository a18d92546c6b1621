#ifndef WEFT_RUNTIME_CORE_PROGRAM_H
#define WEFT_RUNTIME_CORE_PROGRAM_H

#include "abi/message.h"
#include "runtime/base/locks.h"
#include "runtime/core/context.h"
#include "runtime/jit/module.h"

enum weft_origin { WEFT_FROM_SOURCE, WEFT_FROM_IL, WEFT_FROM_BINARY, WEFT_FROM_LINKING };

/* The program as one of its devices has it. */
struct weft_device_program {
    cl_device_id device;
    struct weft_module *given; /* to clCreateProgramWithBinary */
    cl_build_status status;
    bool has_own_build;         /* otherwise a sub-device follows its parent */
    char *options, *log;        /* null if empty */
    struct weft_module *module; /* may be null */
};

struct _cl_program {
    struct weft_object object;
    cl_context context;
    enum weft_origin origin;
    char *text; /* the source or IL, with a NUL after it */
    size_t text_size;

    /* The lock of programs guards the rest, but for each device and what it was given. */
    bool is_building;
    cl_uint kernel_count; /* of the kernel objects that exist */
    struct weft_specialisation *specialisations;
    size_t specialisation_count;
    cl_uint device_count;
    struct weft_device_program devices[];
};

/* Null if memory runs out. */
cl_program weft_program_new(cl_context context, enum weft_origin origin,
                            const cl_device_id *devices, cl_uint device_count);

/* `device` may be any pointer. Null if it is not one of the program's. */
struct weft_device_program *weft_program_for(cl_program program, cl_device_id device);

/* These two need the lock of programs. They give null where there is no executable. */
struct weft_module *weft_device_executable(const struct weft_device_program *built);
struct weft_module *weft_program_executable(cl_program program);

/* Fails if memory runs out. */
bool weft_program_specialise(cl_program program, struct weft_specialisation value);

/* Marks the program as building, for these devices or for all. Fails if it already is, or has
 * kernels. */
bool weft_program_begin_build(cl_program program, const cl_device_id *devices, cl_uint count);

/* Builds for the devices that were marked, and ends the build. `request` has its kind, its options
 * and any headers. To link, `inputs` has `request->input_count` modules for each of the program's
 * devices in turn, or as many nulls. */
enum weft_reply_status weft_program_build(cl_program program, const struct weft_request *request,
                                          struct weft_module *const *inputs);

#endif
