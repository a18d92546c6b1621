/* Shared objects under `weft check`. The test runs itself as the program that is checked. */
#include "tests/interop/opengl.h"

#include <stdlib.h>

static void use_buffer(bool forgets)
{
    start_sharing(EGL_CORE);
    cl_mem buffer = CREATE(clCreateFromGLBuffer, sharing.context, CL_MEM_READ_WRITE,
                           new_gl_buffer(sizeof(cl_int), &(cl_int){41}));
    cl_kernel kernel = shared_kernel("kernel void k(global int *data) { ++*data; }");
    EXPECT_EQ(clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&buffer), CL_SUCCESS);
    acquire(buffer);
    if (forgets)
        release(buffer);
    EXPECT_EQ(
        clEnqueueNDRangeKernel(sharing.queue, kernel, 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL),
        CL_SUCCESS);
    release(buffer);
}

static const char *check_self(const char *form)
{
    setenv("FORM", form, true);
    return TEST_COMMAND(test_build_path("tools/weft"), "check", "--disable=leak",
                        test_build_path("tests/interop/test-interop"), "--here",
                        test_current()->name)
        .err;
}

TEST(the_checker_finds_an_object_that_is_not_acquired)
{
    if (getenv("FORM")) {
        use_buffer(*getenv("FORM") == 'f');
        return;
    }
    need_egl();
    EXPECT_STRING(check_self("right"), "weft check: 0 errors, 0 warnings\n");
    const char *report = check_self("faulty");
    EXPECT_CONTAINS(report, "kernel 'k' reads global argument 'data' at offset 0 (size 4), which "
                            "clEnqueueAcquireGLObjects has not acquired [not-acquired]");
    EXPECT_CONTAINS(report, "1 error, 0 warnings");
}

static void use_aliases(void)
{
    start_sharing(EGL_CORE);
    GLuint buffer = new_gl_buffer(2 * sizeof(cl_int), (cl_int[]){41, 0});
    cl_mem aliases[] = {CREATE(clCreateFromGLBuffer, sharing.context, CL_MEM_READ_ONLY, buffer),
                        CREATE(clCreateFromGLBuffer, sharing.context, CL_MEM_WRITE_ONLY, buffer)};
    cl_kernel kernel =
        shared_kernel("kernel void k(global int *in, global int *out) { out[1] = in[0]; }");
    for (cl_uint i = 0; i < COUNT_OF(aliases); i++) {
        EXPECT_CL(clSetKernelArg(kernel, i, sizeof(cl_mem), (void *)&aliases[i]));
        acquire(aliases[i]);
    }
    EXPECT_CL(
        clEnqueueNDRangeKernel(sharing.queue, kernel, 1, NULL, &(size_t){1}, NULL, NO_EVENTS));
    release(aliases[0]);
    release(aliases[1]);
}

TEST(the_checker_gives_each_alias_its_own_flags)
{
    if (getenv("FORM")) {
        use_aliases();
        return;
    }
    need_egl();
    EXPECT_STRING(check_self("right"), "weft check: 0 errors, 0 warnings\n");
}
