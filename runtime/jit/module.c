#include "runtime/jit/module.h"

#include "runtime/base/hooks.h"
#include "runtime/jit/variants.h"

#include <stdlib.h>
#include <string.h>

static size_t jit_kernel_count(const struct weft_binary *binary)
{
    return binary->kernel_count + binary->hidden_kernel_count;
}

static int compare_names(const void *a, const void *b)
{
    const struct weft_kernel_description *const *first = a, *const *second = b;
    return strcmp((*first)->name, (*second)->name);
}

/* The index lies after the module's last JIT kernel. */
static void sort_kernels(struct weft_module *module)
{
    const struct weft_binary *binary = &module->binary;
    module->by_name =
        (const struct weft_kernel_description **)&module->jit_kernels[jit_kernel_count(binary)];
    for (size_t i = 0; i < binary->kernel_count; i++)
        module->by_name[i] = &binary->kernels[i];
    qsort((void *)module->by_name, binary->kernel_count, sizeof *module->by_name, compare_names);
}

const struct weft_kernel_description *weft_module_kernel(const struct weft_module *module,
                                                         const char *name)
{
    const struct weft_kernel_description *wanted = &(struct weft_kernel_description){.name = name};
    const struct weft_kernel_description **found = (const struct weft_kernel_description **)bsearch(
        (void *)&wanted, (void *)module->by_name, module->binary.kernel_count, sizeof wanted,
        compare_names);
    return found ? *found : NULL;
}

enum weft_io weft_module_new(const void *bytes, size_t size, struct weft_module **module)
{
    *module = NULL;
    void *copy = malloc(size + 1);
    if (!copy)
        return WEFT_IO_NO_MEMORY;
    memcpy(copy, bytes, size);
    struct weft_binary binary;
    enum weft_io result = weft_binary_read(copy, size, &binary);
    if (result != WEFT_IO_OK) {
        free(copy);
        return result;
    }
    struct weft_module *made =
        calloc(1, sizeof *made + jit_kernel_count(&binary) * sizeof *made->jit_kernels +
                      binary.kernel_count * sizeof *made->by_name);
    if (!made) {
        weft_binary_free(&binary);
        free(copy);
        return WEFT_IO_NO_MEMORY;
    }
    atomic_init(&made->refs, 1);
    made->bytes = copy;
    made->size = size;
    made->binary = binary;
    sort_kernels(made);
    *module = made;
    if (weft_hooks)
        weft_hooks->module_loaded(*module);
    return WEFT_IO_OK;
}

void weft_module_unref(struct weft_module *module)
{
    if (!module || atomic_fetch_sub_explicit(&module->refs, 1, memory_order_acq_rel) != 1)
        return;
    for (size_t i = 0; i < jit_kernel_count(&module->binary); i++)
        weft_jit_kernel_free(module->jit_kernels[i]);
    weft_storage_put(&module->variable_storage);
    weft_binary_free(&module->binary);
    free(module->bytes);
    free(module);
}

static size_t jit_kernel_index(const struct weft_binary *binary,
                               const struct weft_kernel_description *kernel)
{
    size_t index = ((uintptr_t)kernel - (uintptr_t)binary->kernels) / sizeof *kernel;
    if (index < binary->kernel_count)
        return index;
    return binary->kernel_count + (kernel - binary->hidden_kernels);
}

struct weft_jit_kernel *weft_module_jit_kernel(struct weft_module *module,
                                               const struct weft_kernel_description *kernel)
{
    _Atomic(struct weft_jit_kernel *) *place =
        &module->jit_kernels[jit_kernel_index(&module->binary, kernel)];
    struct weft_jit_kernel *jit = atomic_load(place);
    if (jit)
        return jit;
    struct weft_jit_kernel *made = weft_jit_kernel_new(module, kernel);
    if (atomic_compare_exchange_strong(place, &jit, made))
        return made;
    weft_jit_kernel_free(made);
    return jit;
}
