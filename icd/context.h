/* What clGetGLContextInfoKHR needs of making a context. */
#ifndef WEFT_ICD_CONTEXT_H
#define WEFT_ICD_CONTEXT_H

#include "runtime/base/opencl.h"

/* Whether a context with these properties would share with OpenGL. Returns CL_SUCCESS or an
 * explained error. */
cl_int weft_check_gl_properties(const cl_context_properties *properties);

#endif
