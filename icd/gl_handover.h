/* Acquiring and releasing, in order with the OpenGL commands of the calling thread. */
#ifndef WEFT_ICD_GL_HANDOVER_H
#define WEFT_ICD_GL_HANDOVER_H

#include "runtime/queue/command.h"

/* Checks the arguments too. `type` is the command that acquires or releases OpenGL or EGL objects.
 */
cl_int weft_enqueue_gl_handover(cl_command_type type, const cl_mem *objects, cl_uint count,
                                const struct weft_enqueue *enqueue);

#endif
