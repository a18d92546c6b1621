/* What OpenGL holds for a shared object. These functions run in a job. */
#ifndef WEFT_RUNTIME_INTEROP_GL_STORE_H
#define WEFT_RUNTIME_INTEROP_GL_STORE_H

#include "runtime/interop/gl_format.h"
#include "runtime/memory/image.h"

/* Where weft_gl_bind binds a buffer. */
#define WEFT_GL_BUFFER_TARGET GL_ARRAY_BUFFER

struct weft_gl_store {
    const struct weft_gl_object *object;
    size_t size;
    GLintptr offset; /* of a buffer texture in its buffer */
    /* The rest is for images. */
    const struct weft_gl_format *format;
    struct weft_image_layout layout;
    GLint first_level;
};

/* Binds store->object, and the buffer of a buffer texture, and fills in the rest of the store.
 * weft_gl_unbind must follow, even after a failure. */
struct weft_gl_outcome weft_gl_bind(const struct weft_gl_calls *gl, struct weft_gl_store *store);
void weft_gl_unbind(const struct weft_gl_calls *gl, const struct weft_gl_object *object);

/* Copies between a bound object and `memory`, which has its shape. */
struct weft_gl_outcome weft_gl_copy(const struct weft_gl_calls *gl,
                                    const struct weft_gl_store *store, cl_mem memory,
                                    enum weft_direction direction);

#endif
