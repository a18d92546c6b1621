#include "runtime/core/kernel.h"

#include "runtime/base/locks.h"
#include "runtime/jit/variants.h"

#include <stdlib.h>
#include <string.h>

/* A program with kernels cannot be built again, so their modules last as long as they do. */
static void destroy(void *object)
{
    cl_kernel kernel = object;
    cl_program program = kernel->program;
    weft_lock(WEFT_LOCK_OF(PROGRAMS));
    program->kernel_count--;
    weft_unlock(WEFT_LOCK_OF(PROGRAMS));
    weft_unref(program);
    weft_object_free(kernel);
}

static bool same_parameters(const struct weft_kernel_description *a,
                            const struct weft_kernel_description *b)
{
    if (a->argument_count != b->argument_count || a->argument_bytes != b->argument_bytes)
        return false;
    for (size_t i = 0; i < a->argument_count && a != b; i++) {
        const struct weft_argument_description *x = &a->arguments[i];
        const struct weft_argument_description *y = &b->arguments[i];
        if (x->kind != y->kind || x->offset != y->offset || x->size != y->size ||
            x->image_type != y->image_type || strcmp(x->type_name, y->type_name) != 0)
            return false;
    }
    return true;
}

static cl_int find_jit_kernels(cl_kernel kernel, cl_program program)
{
    for (cl_uint i = 0; i < program->device_count; i++) {
        struct weft_module *module = weft_device_executable(&program->devices[i]);
        if (!module)
            continue;
        const struct weft_kernel_description *its =
            weft_module_kernel(module, kernel->description->name);
        if (!its || !same_parameters(its, kernel->description))
            return CL_INVALID_KERNEL_DEFINITION;
        kernel->jit_kernels[i] = weft_module_jit_kernel(module, its);
        if (!kernel->jit_kernels[i])
            return CL_OUT_OF_HOST_MEMORY;
    }
    return CL_SUCCESS;
}

static cl_int make(cl_program program, const char *name, cl_kernel *made)
{
    const struct weft_module *module = weft_program_executable(program);
    if (!module || program->is_building)
        return CL_INVALID_PROGRAM_EXECUTABLE;
    const struct weft_kernel_description *description = weft_module_kernel(module, name);
    if (!description)
        return CL_INVALID_KERNEL_NAME;

    size_t jit_kernel_bytes = program->device_count * sizeof(struct weft_jit_kernel *);
    size_t binding_bytes = description->argument_count * sizeof(struct weft_argument);
    cl_kernel kernel =
        calloc(1, sizeof *kernel + jit_kernel_bytes + binding_bytes + description->argument_bytes);
    if (!kernel)
        return CL_OUT_OF_HOST_MEMORY;
    kernel->description = description;
    kernel->arguments = (struct weft_argument *)(kernel->jit_kernels + program->device_count);
    kernel->bytes = (char *)kernel->arguments + binding_bytes;
    cl_int status = find_jit_kernels(kernel, program);
    if (status != CL_SUCCESS) {
        free(kernel);
        return status;
    }
    weft_object_init(&kernel->object, WEFT_KERNEL, destroy);
    kernel->program = weft_ref(program);
    program->kernel_count++;
    *made = kernel;
    return CL_SUCCESS;
}

cl_int weft_kernel_new(cl_program program, const char *name, cl_kernel *kernel)
{
    *kernel = NULL;
    weft_lock(WEFT_LOCK_OF(PROGRAMS));
    cl_int status = make(program, name, kernel);
    weft_unlock(WEFT_LOCK_OF(PROGRAMS));
    return status;
}

cl_int weft_kernel_clone(cl_kernel source, cl_kernel *kernel)
{
    const struct weft_kernel_description *description = source->description;
    cl_int status = weft_kernel_new(source->program, description->name, kernel);
    if (status != CL_SUCCESS)
        return status;
    (*kernel)->has_indirect_access = source->has_indirect_access;
    memcpy((*kernel)->arguments, source->arguments,
           description->argument_count * sizeof *source->arguments);
    memcpy((*kernel)->bytes, source->bytes, description->argument_bytes);
    return CL_SUCCESS;
}

struct weft_jit_kernel *weft_kernel_jit(cl_kernel kernel, cl_device_id device)
{
    cl_program program = kernel->program;
    for (; device; device = device->parent)
        for (cl_uint i = 0; i < program->device_count; i++)
            if (program->devices[i].device == device && kernel->jit_kernels[i])
                return kernel->jit_kernels[i];
    return NULL;
}

static uint64_t saturating_add(uint64_t a, uint64_t b)
{
    return a > UINT64_MAX - b ? UINT64_MAX : a + b;
}

uint64_t weft_kernel_local_bytes(cl_kernel kernel, const struct weft_kernel_description *built)
{
    uint64_t end = 0;
    for (size_t i = 0; i < built->argument_count; i++)
        if (kernel->arguments[i].binding == WEFT_BOUND_LOCAL)
            end = saturating_add(end, kernel->arguments[i].local_bytes);
    return saturating_add(end, built->local_bytes);
}
