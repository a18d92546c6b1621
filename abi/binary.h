/* Program binaries: program IR, and what the API may ask about it. Every later release reads them,
 * so no tag or value here ever changes its meaning.
 * See docs/internals/binary-format.md. */
#ifndef WEFT_ABI_BINARY_H
#define WEFT_ABI_BINARY_H

#include "abi/hash.h"
#include "abi/record.h"

/* The values of cl_program_binary_type. */
enum weft_binary_type {
    WEFT_BINARY_OBJECT = 1,
    WEFT_BINARY_LIBRARY = 2,
    WEFT_BINARY_EXECUTABLE = 4,
};

enum weft_binary_flags {
    WEFT_BINARY_DEBUG_INFO = 1 << 0,    /* -g */
    WEFT_BINARY_NO_OPTIMISING = 1 << 1, /* -cl-opt-disable */
    WEFT_BINARY_ARGUMENT_INFO = 1 << 2, /* -cl-kernel-arg-info; the names are kept regardless */
    WEFT_BINARY_FROM_IL = 1 << 3,
    WEFT_BINARY_LINK_OPTIONS = 1 << 4, /* a library made with -enable-link-options */
};

enum weft_argument_kind {
    WEFT_ARGUMENT_VALUE,
    WEFT_ARGUMENT_BUFFER, /* a __global or __constant pointer */
    WEFT_ARGUMENT_LOCAL,
    WEFT_ARGUMENT_IMAGE,
    WEFT_ARGUMENT_SAMPLER,
    WEFT_ARGUMENT_PIPE,
    WEFT_ARGUMENT_QUEUE,
};

/* An integer in a structure that is passed by value. */
struct weft_field_description {
    uint16_t offset, size;
};

struct weft_argument_description {
    uint32_t kind;
    /* Its place in weft_launch.arguments. All but values take 8 bytes. */
    uint32_t offset, size;
    /* The API's values, as clGetKernelArgInfo gives them. */
    uint32_t address_qualifier, access_qualifier, type_qualifier;
    uint32_t image_type; /* a cl_mem_object_type, or 0 */
    uint32_t is_integer; /* a scalar one, passed by value */
    const char *name;
    const char *type_name;
    const struct weft_field_description *fields; /* those that may be worth specialising on */
    size_t field_count;
};

enum weft_kernel_flags {
    WEFT_KERNEL_UNIFORM_GROUPS = 1 << 0, /* the local size must divide the global size */
    WEFT_KERNEL_USES_PRINTF = 1 << 1,
    WEFT_KERNEL_FLUSH_DENORMALS = 1 << 2,
    WEFT_KERNEL_RELAXED_MATH = 1 << 3,
    WEFT_KERNEL_USES_BARRIER = 1 << 4, /* or a work-group function, or an asynchronous copy */
    WEFT_KERNEL_USES_SUB_GROUPS = 1 << 5,
    WEFT_KERNEL_USES_VARIABLES = 1 << 6, /* reaches weft_launch.program_variables */
    WEFT_KERNEL_ENQUEUES = 1 << 7,
};

struct weft_kernel_description {
    const char *name;
    const char *label;      /* empty unless the name is mangled */
    const char *attributes; /* CL_KERNEL_ATTRIBUTES */
    uint32_t flags;
    uint32_t required_local_size[3]; /* all 0 if none */
    uint32_t sub_group_size;
    uint32_t required_sub_group_size; /* 0 if none */
    uint32_t argument_bytes;          /* of weft_launch.arguments */
    uint64_t local_bytes;             /* without __local arguments */
    uint64_t private_bytes;
    uint64_t constant_bytes; /* of its largest __constant variable */
    const struct weft_argument_description *arguments;
    size_t argument_count;
};

/* What messages and reports call the kernel. */
static inline const char *weft_kernel_label(const struct weft_kernel_description *kernel)
{
    return kernel->label && *kernel->label ? kernel->label : kernel->name;
}

/* A program-scope variable that the host may read and write. */
struct weft_variable_description {
    const char *name;
    uint64_t offset, size; /* in weft_launch.program_variables */
};

/* The hidden kernel that fills a zeroed block of program variables, as one work-item. */
#define WEFT_INITIALISER_KERNEL "weft.initialise"

struct weft_binary {
    uint32_t type;
    uint32_t flags;
    const char *options;
    struct weft_bytes source; /* empty if linked or from IL */
    struct weft_bytes ir;
    uint64_t variable_bytes; /* of weft_launch.program_variables */
    /* Only executables describe their variables and kernels. */
    const struct weft_variable_description *variables;
    size_t variable_count;
    const struct weft_kernel_description *kernels;
    size_t kernel_count;
    /* Those that the application cannot name. */
    const struct weft_kernel_description *hidden_kernels;
    size_t hidden_kernel_count;
    struct weft_hash checksum; /* set by reading: names the whole binary, as in a cache key */
};

/* Allocates `*bytes`, which the caller frees. */
enum weft_io weft_binary_write(const struct weft_binary *binary, void **bytes, size_t *size);

/* Safe on any bytes, which must outlive `binary`. After it, every argument lies inside its
 * kernel's argument_bytes, and every variable inside variable_bytes. On failure there is nothing to
 * free. */
enum weft_io weft_binary_read(const void *bytes, size_t size, struct weft_binary *binary);
void weft_binary_free(struct weft_binary *binary);

/* Null if there is none. */
const struct weft_kernel_description *weft_binary_kernel(const struct weft_binary *binary,
                                                         const char *name);
const struct weft_kernel_description *weft_binary_hidden_kernel(const struct weft_binary *binary,
                                                                const char *name);

#endif
