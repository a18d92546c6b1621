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
