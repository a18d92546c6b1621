/* Buffers, images and pipes. The device works on the host's memory, so there is one copy. */
#ifndef WEFT_RUNTIME_MEMORY_MEMORY_H
#define WEFT_RUNTIME_MEMORY_MEMORY_H

#include "abi/image.h"
#include "runtime/base/long_lock.h"
#include "runtime/base/pointer_map.h"
#include "runtime/core/context.h"

struct weft_image {
    struct weft_image_descriptor descriptor; /* a kernel's argument is its address */
    cl_image_format format;
    size_t pixel_bytes;
    cl_uint mip_levels;                    /* as the application gave it */
    struct weft_image_descriptor *mipmaps; /* null with one level */
};

struct weft_pipe_shape {
    cl_uint packet_bytes;
    cl_uint packet_count;
};

/* Where a box of bytes lies. A region is its size: bytes in a row, rows, and slices. */
struct weft_box {
    char *start;
    size_t row_pitch, slice_pitch;
    cl_mem owner; /* which a command keeps alive; null for the application's memory */
};

/* A map for writing, which its unmap must copy back. */
struct weft_mirrored_map {
    struct weft_mirrored_map *next;
    struct weft_box device, host;
    size_t region[3];
};

/* The pointers that maps have given out and unmaps have not yet taken back, under the lock
 * of mappings. */
struct weft_mappings {
    size_t count;
    struct weft_pointer_map pointers; /* each to how often it is mapped */
    struct weft_pointer_map mirrored; /* each to its latest weft_mirrored_map */
    void *written; /* for a stand-in: a tsearch tree of the ranges that are mapped for writing */
};

struct _cl_mem {
    struct weft_object object;
    cl_context context;
    uint64_t serial; /* tells it from others that have had its address */
    cl_mem_object_type type;
    cl_mem_flags flags; /* with those inherited from `parent` */
    /* A kernel's argument, for a buffer or pipe. Under CL_MEM_USE_HOST_PTR it is the application's
     * pointer, with whatever alignment that has; otherwise it has WEFT_ALIGNMENT. */
    char *data;
    char *host_pointer; /* under CL_MEM_USE_HOST_PTR; the same as `data`, but see mirror.h */
    size_t size;
    cl_mem parent; /* the buffer or image whose bytes this shares, or null */
    size_t offset; /* of a sub-buffer in its parent */
    struct weft_image image;
    struct weft_pipe_shape pipe;
    struct weft_shared *shared; /* if another API's object was shared as this one */

    struct weft_storage storage;
    /* The storage still holds an earlier object's bytes: see zeroing.h. */
    atomic_bool is_stale;
    struct weft_long_lock zeroing;
    struct weft_mappings mappings;
    weft_destructor_callbacks destructor_callbacks;
    bool has_device_address;
    size_t property_count;
    cl_mem_properties *properties;
};

static inline bool weft_memory_is_image(cl_mem memory)
{
    return memory->type != CL_MEM_OBJECT_BUFFER && memory->type != CL_MEM_OBJECT_PIPE;
}

/* For the handle of an object that was in a context which still exists. */
static inline bool weft_memory_is_live(cl_mem memory, uint64_t serial)
{
    return weft_object_is(memory, WEFT_MEMORY) && memory->serial == serial;
}

/* Uses the bytes at `data`, or new ones if that is null. The caller fills those if `flags` name a
 * host pointer; otherwise they read as zero after weft_memory_prepare. Null if memory runs out. */
cl_mem weft_memory_new(cl_context context, cl_mem_object_type type, cl_mem_flags flags, size_t size,
                       void *data);

/* The object whose bytes these are. Null for null. */
static inline cl_mem weft_memory_root(cl_mem memory)
{
    while (memory && memory->parent)
        memory = memory->parent;
    return memory;
}

/* The object that the application made this one from, or null. */
static inline cl_mem weft_memory_associated(cl_mem memory)
{
    return memory->shared ? NULL : memory->parent;
}

/* Shares the bytes of `parent` from `offset` on. Null if memory runs out. */
cl_mem weft_memory_view(cl_mem parent, cl_mem_object_type type, cl_mem_flags flags, size_t offset,
                        size_t size);

/* Fails if memory runs out. */
bool weft_memory_note_map(cl_mem memory, void *pointer);
/* Fails if `pointer` is not mapped. */
bool weft_memory_note_unmap(cl_mem memory, const void *pointer);
cl_uint weft_memory_map_count(cl_mem memory);
void weft_mappings_free(struct weft_mappings *mappings);

#endif
