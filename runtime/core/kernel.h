#ifndef WEFT_RUNTIME_CORE_KERNEL_H
#define WEFT_RUNTIME_CORE_KERNEL_H

#include "runtime/core/program.h"

enum weft_binding {
    WEFT_UNBOUND,
    WEFT_BOUND_BYTES,   /* its bytes are final: a value, a sampler, a queue or a null buffer */
    WEFT_BOUND_MEMORY,  /* the kernel holds no reference to it; each launch does */
    WEFT_BOUND_POINTER, /* an address, in its bytes */
    WEFT_BOUND_LOCAL,
};

struct weft_argument {
    enum weft_binding binding;
    cl_mem memory;
    uint64_t memory_serial; /* for weft_memory_is_live */
    size_t local_bytes;
};

struct _cl_kernel {
    struct weft_object object;
    cl_program program;
    const struct weft_kernel_description *description;
    /* The application has said that it reaches memory other than its arguments. */
    bool has_indirect_access;
    struct weft_argument *arguments;
    char *bytes; /* laid out as weft_launch.arguments */
    /* For each of the program's devices; null where it has no executable. */
    struct weft_jit_kernel *jit_kernels[];
};

/* Leaves errors for the caller to explain. */
cl_int weft_kernel_new(cl_program program, const char *name, cl_kernel *kernel);
cl_int weft_kernel_clone(cl_kernel source, cl_kernel *kernel);

/* A partition may use its parent's executable. Null if there is none. */
struct weft_jit_kernel *weft_kernel_jit(cl_kernel kernel, cl_device_id device);

/* With its __local arguments; UINT64_MAX if that overflows. */
uint64_t weft_kernel_local_bytes(cl_kernel kernel, const struct weft_kernel_description *built);

#endif
