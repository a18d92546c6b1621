/* A program binary in memory, with all that running its kernels has added. Kernel objects and
 * launches hold the module rather than the program, which may be built again under them. */
#ifndef WEFT_RUNTIME_JIT_MODULE_H
#define WEFT_RUNTIME_JIT_MODULE_H

#include "abi/binary.h"
#include "runtime/base/long_lock.h"
#include "runtime/base/storage.h"

struct weft_module {
    _Atomic uint32_t refs;
    void *bytes;
    size_t size;
    struct weft_binary binary;
    const struct weft_kernel_description **by_name; /* the kernels that are not hidden, sorted */

    struct weft_long_lock variables_lock;
    _Atomic(void *) variables; /* null until they have been initialised */
    struct weft_storage variable_storage;

    /* For each kernel and then each hidden kernel; null until first wanted. */
    _Atomic(struct weft_jit_kernel *) jit_kernels[];
};

/* Copies the bytes, which may be any. */
enum weft_io weft_module_new(const void *bytes, size_t size, struct weft_module **module);

static inline struct weft_module *weft_module_ref(struct weft_module *module)
{
    if (module)
        atomic_fetch_add_explicit(&module->refs, 1, memory_order_relaxed);
    return module;
}

void weft_module_unref(struct weft_module *module);

/* Null if it has none of that name. */
const struct weft_kernel_description *weft_module_kernel(const struct weft_module *module,
                                                         const char *name);

/* For one of the module's own descriptions. Null if memory runs out. */
struct weft_jit_kernel *weft_module_jit_kernel(struct weft_module *module,
                                               const struct weft_kernel_description *kernel);

#endif
