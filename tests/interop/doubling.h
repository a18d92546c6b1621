/* A small OpenGL buffer, and a kernel that doubles what it holds. */
#ifndef WEFT_TESTS_INTEROP_DOUBLING_H
#define WEFT_TESTS_INTEROP_DOUBLING_H

#include "tests/interop/opengl.h"

extern const cl_int before[4], after[4];

cl_mem share_buffer(GLuint buffer);
void enqueue_doubling(cl_mem memory);
/* As OpenGL sees it. */
void expect_bound_buffer(const cl_int *expected);

#endif
