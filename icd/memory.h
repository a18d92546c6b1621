/* Checks that buffers, images and pipes share. Each returns CL_SUCCESS or an explained error. */
#ifndef WEFT_ICD_MEMORY_H
#define WEFT_ICD_MEMORY_H

#include "icd/check.h"
#include "runtime/exec/transfer.h"
#include "runtime/interop/shared.h"
#include "runtime/memory/memory.h"

#define WEFT_KERNEL_ACCESS (CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)
#define WEFT_HOST_ACCESS (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS)
#define WEFT_HOST_POINTER_FLAGS (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR)

cl_int weft_check_memory_flags(cl_context context, cl_mem_flags flags);
cl_int weft_check_host_pointer(cl_context context, cl_mem_flags flags, const void *host_ptr);
/* For an object that shares the bytes of `parent`: checks its flags, and adds what it inherits. */
cl_int weft_inherit_flags(cl_mem parent, cl_mem_flags *flags);
/* For buffers and shared memory. An alignment of 0 asks for the default. */
cl_int weft_check_allocation_size(cl_context context, size_t size);
cl_int weft_check_alignment(cl_context context, cl_uint alignment);
/* The error for an object of `size` bytes that could not be made. */
cl_int weft_allocation_failure(cl_context context, size_t size);

/* That a command's argument, called `name`, is such an object in the queue's context. */
cl_int weft_check_memory(cl_command_queue queue, cl_mem memory, const char *name);
cl_int weft_check_buffer(cl_command_queue queue, cl_mem buffer, const char *name);
cl_int weft_check_image(cl_command_queue queue, cl_mem image, const char *name);
/* A buffer, and bytes within it. */
cl_int weft_check_span(cl_command_queue queue, cl_mem buffer, const char *name, size_t offset,
                       size_t size);

/* That a command may write to `memory`, which may be null. */
cl_int weft_check_mutable(cl_mem memory);
/* `access` is CL_MAP_READ, CL_MAP_WRITE or both. */
cl_int weft_check_host_access(cl_mem memory, cl_map_flags access);
cl_int weft_check_map_flags(cl_context context, cl_map_flags flags);
cl_int weft_check_migration_flags(cl_context context, cl_mem_migration_flags flags);
cl_int weft_check_pattern(cl_context context, const void *pattern, size_t pattern_size,
                          uintptr_t offset, size_t size);

/* The rest of a map command, once its region and the host's access are checked. */
void *weft_enqueue_map(const struct weft_box *box, const size_t region[3], cl_command_type type,
                       cl_map_flags flags, const struct weft_enqueue *enqueue, cl_int *errcode_ret);

/* The arguments of a command that acquires or releases objects of this kind. `foreign` is the code
 * for an object of another kind. */
cl_int weft_check_handover(const struct weft_enqueue *enqueue, const cl_mem *objects, cl_uint count,
                           const struct weft_shared_kind *kind, cl_int foreign);

/* A copy, unless its two sides overlap. */
cl_int weft_make_copy(cl_command_queue queue, cl_command_type type, const struct weft_box *to,
                      const struct weft_box *from, const size_t region[3],
                      struct weft_command **made);

#endif
