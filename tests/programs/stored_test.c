/* Applications keep program binaries for years. */
#include "tests/programs/helpers.h"

#include <unistd.h>

static cl_program load_stored(const char *name)
{
    size_t size;
    const char *path = test_source_path(test_format("tests/programs/stored/%s", name));
    const unsigned char *binary = (unsigned char *)test_read_file(path, &size);
    cl_int status;
    cl_program program = clCreateProgramWithBinary(
        test_context(), 1, (cl_device_id[]){test_device()}, &size, &binary, NULL, &status);
    EXPECT_CL(status);
    return program;
}

static void check_arguments_and_barriers(cl_program program)
{
    struct settings {
        cl_char step;
        cl_long base;
    };
    cl_int data[6] = {1, 2, 3, 4, 5, 6};
    TEST_RUN(test_kernel_named(program, "reverse"), RANGE_1D(6, 3), ARG_ARRAY(data), ARG_LOCAL(12),
             ARG_VALUE(struct settings, {10, 100}));
    EXPECT_ARRAY(data, ((cl_int[]){131, 121, 111, 164, 154, 144}), 6);
}

static void check_variables_and_printf(cl_program program)
{
    cl_kernel kernel = test_kernel_named(program, "count");
    cl_int out[2] = {0, 1};
    capture(STDOUT_FILENO);
    for (int round = 0; round < 2; round++)
        TEST_RUN(kernel, RANGE_1D(1, 0), ARG_ARRAY(out));
    EXPECT_STRING(captured(STDOUT_FILENO), "stored 10,2\nstored 11,3\n");
}

static void check_images(cl_program program)
{
    cl_float pixels[8] = {1, 2, 3, 4, 3, 6, 9, 12}, out[4] = {0};
    cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, .image_width = 2, .image_height = 1};
    cl_mem image = clCreateImage(test_context(), CL_MEM_COPY_HOST_PTR,
                                 &(cl_image_format){CL_RGBA, CL_FLOAT}, &shape, pixels, NULL);
    TEST_RUN(test_kernel_named(program, "sample"), RANGE_1D(1, 0), ARG_ARRAY(out),
             ARG_VALUE(cl_mem, image));
    EXPECT_ARRAY(out, ((cl_float[]){2, 4, 6, 8}), 4);
}

static void check_blocks(cl_program program)
{
    const cl_queue_properties on_device[] = {
        CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
    cl_command_queue queue =
        clCreateCommandQueueWithProperties(test_context(), test_device(), on_device, NULL);
    cl_int out[4] = {0};
    TEST_RUN(test_kernel_named(program, "delegate"), RANGE_1D(1, 0), ARG_ARRAY(out),
             ARG_VALUE(cl_command_queue, queue));
    EXPECT_ARRAY(out, ((cl_int[]){0, 7, 14, 21}), 4);
}

static void check_kernels(cl_program program)
{
    check_arguments_and_barriers(program);
    check_images(program);
    check_blocks(program);
    check_variables_and_printf(program);
}

static void check_executable(const char *name)
{
    cl_program program = load_stored(name);
    EXPECT_CL(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    check_kernels(program);
}

static void check_object(const char *name)
{
    cl_program object = load_stored(name);
    cl_int status;
    cl_program program =
        clLinkProgram(test_context(), 0, NULL, NULL, 1, &object, NULL, NULL, &status);
    EXPECT_CL(status);
    check_kernels(program);
}

TEST(executable_of_the_first_release_runs)
{
    check_executable("first.bin");
}

TEST(object_of_the_first_release_links_and_runs)
{
    check_object("first-object.bin");
}

TEST(executable_of_release_1_0_0_runs)
{
    check_executable("1.0.0.bin");
}

TEST(object_of_release_1_0_0_links_and_runs)
{
    check_object("1.0.0-object.bin");
}

TEST(executable_that_release_1_0_0_made_of_spirv_runs)
{
    check_executable("1.0.0-spirv.bin");
}

TEST(object_that_release_1_0_0_made_of_spirv_links_and_runs)
{
    check_object("1.0.0-spirv-object.bin");
}

TEST(executable_of_release_2_0_0_runs)
{
    check_executable("2.0.0.bin");
}

TEST(object_of_release_2_0_0_links_and_runs)
{
    check_object("2.0.0-object.bin");
}

TEST(executable_that_release_2_0_0_made_of_spirv_runs)
{
    check_executable("2.0.0-spirv.bin");
}

TEST(object_that_release_2_0_0_made_of_spirv_links_and_runs)
{
    check_object("2.0.0-spirv-object.bin");
}
