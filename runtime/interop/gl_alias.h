/* An OpenGL object may be shared more than once, as to read it and to write it. The later memory
 * objects are views of the first, so that they have the same bytes, as on a GPU. */
#ifndef WEFT_RUNTIME_INTEROP_GL_ALIAS_H
#define WEFT_RUNTIME_INTEROP_GL_ALIAS_H

#include "runtime/interop/gl.h"

/* The memory object that holds the bytes of this name, target and level, with a reference. Null if
 * there is none. */
cl_mem weft_gl_find_original(cl_context context, const struct weft_gl_object *object);
/* Makes it that one, until it is destroyed. Fails if memory runs out. */
bool weft_gl_note_original(cl_mem memory);

#endif
