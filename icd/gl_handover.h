/* Acquiring and releasing, in order with the OpenGL commands of the calling thread. */
#ifndef WEFT_ICD_GL_HANDOVER_H
#define WEFT_ICD_GL_HANDOVER_H

#include "runtime/queue/command.h"

/* The objects, of OpenGL or of EGL, have passed weft_check_handover. */
cl_int weft_acquire_from_gl(const struct weft_enqueue *enqueue, cl_command_type type,
                            const cl_mem *objects, cl_uint count);
cl_int weft_release_to_gl(const struct weft_enqueue *enqueue, cl_command_type type,
                          const cl_mem *objects, cl_uint count);

#endif
