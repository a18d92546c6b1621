#include "tests/programs/helpers.h"

#include <string.h>

#define BUILD_INFO(type, program, device, name)                                                \
    ({                                                                                         \
        type value_;                                                                           \
        EXPECT_CL(clGetProgramBuildInfo(program, device, name, sizeof value_, &value_, NULL)); \
        value_;                                                                                \
    })

static char *program_text(cl_program program, cl_program_info name)
{
    size_t size;
    EXPECT_CL(clGetProgramInfo(program, name, 0, NULL, &size));
    char *text = test_allocate(size);
    EXPECT_CL(clGetProgramInfo(program, name, size, text, NULL));
    EXPECT_EQ(strlen(text) + 1, size);
    return text;
}

static cl_program_binary_type type_of(cl_program program)
{
    return BUILD_INFO(cl_program_binary_type, program, test_device(), CL_PROGRAM_BINARY_TYPE);
}

static cl_build_status status_of(cl_program program)
{
    return BUILD_INFO(cl_build_status, program, test_device(), CL_PROGRAM_BUILD_STATUS);
}

static cl_int build(cl_program program, const char *options)
{
    return clBuildProgram(program, 0, NULL, options, NULL, NULL);
}

static cl_program compile(const char *source)
{
    cl_program program = test_program(source);
    EXPECT_CL(clCompileProgram(program, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));
    return program;
}

static cl_program link_two(cl_program a, cl_program b, const char *options, cl_int expected)
{
    cl_int status;
    cl_program linked = clLinkProgram(test_context(), 0, NULL, options, b ? 2 : 1,
                                      (cl_program[]){a, b}, NULL, NULL, &status);
    EXPECT_EQ(status, expected);
    return linked;
}

static unsigned char *binary_of(cl_program program, size_t *size)
{
    EXPECT_CL(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof *size, size, NULL));
    unsigned char *binary = test_allocate_guarded(*size);
    EXPECT_CL(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, (void *)&binary, NULL));
    return binary;
}

static cl_program load(const unsigned char *binary, size_t size, cl_int expected)
{
    cl_device_id device = test_device();
    cl_int status;
    cl_int binary_status;
    cl_program program = clCreateProgramWithBinary(test_context(), 1, &device, &size, &binary,
                                                   &binary_status, &status);
    EXPECT_EQ(status, expected);
    EXPECT_EQ(binary_status, expected);
    return program;
}

static cl_program reload(cl_program program)
{
    size_t size;
    unsigned char *binary = binary_of(program, &size);
    return load(binary, size, CL_SUCCESS);
}

TEST(source_pieces_are_joined_without_nuls)
{
    const char *pieces[] = {"one\0", "two and junk", "three"};
    const size_t lengths[] = {4, 3, 0};
    cl_int status;
    cl_program program = clCreateProgramWithSource(test_context(), 3, pieces, lengths, &status);
    EXPECT_CL(status);
    EXPECT_STRING(program_text(program, CL_PROGRAM_SOURCE), "onetwothree");
    pieces[1] = NULL;
    EXPECT(!clCreateProgramWithSource(test_context(), 3, pieces, NULL, &status));
    EXPECT_CL_ERROR(status, CL_INVALID_VALUE);
    EXPECT(!clCreateProgramWithSource(test_context(), 0, pieces, NULL, &status));
    EXPECT_CL_ERROR(status, CL_INVALID_VALUE);
}

TEST(queries_follow_the_build)
{
    cl_program program = test_program("kernel void a() {}\nkernel void b() { VALUE; }");
    size_t count;
    EXPECT_EQ(status_of(program), CL_BUILD_NONE);
    EXPECT_EQ(type_of(program), CL_PROGRAM_BINARY_TYPE_NONE);
    EXPECT_CL_ERROR(clGetProgramInfo(program, CL_PROGRAM_NUM_KERNELS, sizeof count, &count, NULL),
                    CL_INVALID_PROGRAM_EXECUTABLE);
    EXPECT_CL_ERROR(build(program, NULL), CL_BUILD_PROGRAM_FAILURE);
    EXPECT_EQ(status_of(program), CL_BUILD_ERROR);
    EXPECT_CONTAINS(test_build_log(program), "2:19");
    EXPECT_CL_ERROR(build(program, "-no-such-option"), CL_INVALID_BUILD_OPTIONS);

    EXPECT_CL(build(program, "-DVALUE=return"));
    EXPECT_EQ(status_of(program), CL_BUILD_SUCCESS);
    EXPECT_EQ(type_of(program), CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
    EXPECT_STRING(test_build_log(program), "");
    EXPECT_STRING(program_text(program, CL_PROGRAM_KERNEL_NAMES), "a;b");
    char options[32];
    EXPECT_CL(clGetProgramBuildInfo(program, test_device(), CL_PROGRAM_BUILD_OPTIONS,
                                    sizeof options, options, NULL));
    EXPECT_STRING(options, "-DVALUE=return");
}

static void CL_CALLBACK note_status(cl_program program, void *status)
{
    *(cl_build_status *)status = status_of(program);
}

TEST(build_callback_sees_the_outcome)
{
    cl_build_status seen = CL_BUILD_NONE;
    cl_program program = test_program(STORES("VALUE"));
    EXPECT_CL_ERROR(clBuildProgram(program, 0, NULL, "", NULL, &seen), CL_INVALID_VALUE);
    EXPECT_CL_ERROR(clBuildProgram(program, 1, NULL, "", NULL, NULL), CL_INVALID_VALUE);
    clBuildProgram(program, 0, NULL, "", note_status, &seen);
    EXPECT_EQ(seen, CL_BUILD_ERROR);
    EXPECT_CL(clBuildProgram(program, 0, NULL, "-DVALUE=1", note_status, &seen));
    EXPECT_EQ(seen, CL_BUILD_SUCCESS);
}

TEST(program_is_rebuilt_under_a_waiting_launch)
{
    cl_program program = test_build(STORES("VALUE"), "-DVALUE=1");
    cl_kernel kernel = test_kernel_named(program, "k");
    cl_mem out = test_buffer(4, NULL);
    SET_ARGUMENT(kernel, 0, cl_mem, out);
    cl_event gate = clCreateUserEvent(test_context(), NULL);
    EXPECT_CL(clEnqueueTask(test_queue(), kernel, 1, &gate, NULL));
    EXPECT_CL_ERROR(build(program, "-DVALUE=2"), CL_INVALID_OPERATION);
    EXPECT_CL(clReleaseKernel(kernel));
    EXPECT_CL(build(program, "-DVALUE=2"));
    EXPECT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    cl_int result;
    test_read(out, &result, sizeof result);
    EXPECT_EQ(result, 1);
    EXPECT_EQ(result_of_program(program), 2);
}

TEST(binaries_load_and_damaged_ones_do_not)
{
    size_t size;
    unsigned char *binary = binary_of(test_build(STORES("9"), "-cl-mad-enable"), &size);
    cl_program program = load(binary, size, CL_SUCCESS);
    EXPECT_EQ(type_of(program), CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
    cl_int status;
    EXPECT(!clCreateKernel(program, "k", &status));
    EXPECT_CL_ERROR(status, CL_INVALID_PROGRAM_EXECUTABLE);
    static const char *const options[] = {NULL, "-cl-mad-enable", "-cl-opt-disable"};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        EXPECT_CL(build(program, options[i]));
        EXPECT_EQ(result_of_program(program), 9);
    }
    load(binary, size - 1, CL_INVALID_BINARY);
    load(binary, 0, CL_INVALID_VALUE);
    binary[size / 2] ^= 1;
    load(binary, size, CL_INVALID_BINARY);
}

TEST(objects_and_libraries_link_through_binaries)
{
    cl_program user = test_program("#include \"lib/api.h\"\n" STORES("twice(21)"));
    cl_program header = test_program("int twice(int);");
    EXPECT_CL(clCompileProgram(user, 0, NULL, NULL, 1, &header, (const char *[]){"lib/api.h"}, NULL,
                               NULL));
    EXPECT_EQ(type_of(user), CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
    cl_program library = link_two(compile("int twice(int x) { return 2 * x; }"), NULL,
                                  "-create-library", CL_SUCCESS);
    EXPECT_EQ(type_of(library), CL_PROGRAM_BINARY_TYPE_LIBRARY);
    EXPECT_EQ(result_of_program(link_two(reload(user), reload(library), NULL, CL_SUCCESS)), 42);
    cl_program other = compile("int twice(int x) { return 3 * x; }");
    EXPECT_EQ(result_of_program(link_two(user, other, NULL, CL_SUCCESS)), 63);
}

TEST(bad_links_are_refused)
{
    cl_program user = compile("int missing(void);" STORES("missing()"));
    cl_program failed = link_two(user, NULL, NULL, CL_LINK_PROGRAM_FAILURE);
    EXPECT_CONTAINS(test_build_log(failed), "missing");
    EXPECT_CL_ERROR(build(failed, NULL), CL_INVALID_OPERATION);
    EXPECT(!link_two(user, NULL, "-no-such-option", CL_INVALID_LINKER_OPTIONS));
    EXPECT(!link_two(user, test_program("int missing(void);"), NULL, CL_INVALID_OPERATION));
    EXPECT(!link_two(test_build(STORES("1"), ""), NULL, NULL, CL_INVALID_OPERATION));
    EXPECT(!link_two(user, (cl_program)test_queue(), NULL, CL_INVALID_PROGRAM));
    EXPECT_CL_ERROR(clCompileProgram(reload(user), 0, NULL, NULL, 0, NULL, NULL, NULL, NULL),
                    CL_INVALID_OPERATION);
}

static cl_int run_on(cl_context context, cl_device_id device, cl_kernel kernel, cl_int *result)
{
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    SET_ARGUMENT(kernel, 0, cl_mem, clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 4, result, NULL));
    cl_int status = clEnqueueTask(queue, kernel, 0, NULL, NULL);
    EXPECT_CL(clFinish(queue));
    return status;
}

TEST(each_device_has_its_own_build, .settings = "WEFT_THREADS=3")
{
    cl_device_id parts[3];
    const cl_device_partition_property equally[] = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};
    EXPECT_CL(clCreateSubDevices(test_device(), equally, 3, parts, NULL));
    cl_context context = clCreateContext(NULL, 3, parts, NULL, NULL, NULL);
    const char *source = STORES("VALUE") "kernel void odd(global TYPE *p) {}";
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    EXPECT_CL(clBuildProgram(program, 1, &parts[0], "-DVALUE=10 -DTYPE=int", NULL, NULL));
    EXPECT_CL(clBuildProgram(program, 1, &parts[1], "-DVALUE=11 -DTYPE=float", NULL, NULL));
    EXPECT_EQ(BUILD_INFO(cl_build_status, program, parts[2], CL_PROGRAM_BUILD_STATUS),
              CL_BUILD_NONE);
    cl_int status;
    EXPECT(!clCreateKernel(program, "odd", &status));
    EXPECT_CL_ERROR(status, CL_INVALID_KERNEL_DEFINITION);
    cl_kernel kernel = test_kernel_named(program, "k");
    cl_int result;
    for (int i = 0; i < 2; i++) {
        EXPECT_CL(run_on(context, parts[i], kernel, &result));
        EXPECT_EQ(result, 10 + i);
    }
    EXPECT_CL_ERROR(run_on(context, parts[2], kernel, &result), CL_INVALID_PROGRAM_EXECUTABLE);
}

static void CL_CALLBACK never_called(cl_program program, void *user_data)
{
    FAIL("the callback of %p was called with %p", (void *)program, user_data);
}

TEST(there_are_no_built_in_kernels_and_no_release_callbacks)
{
    cl_device_id device = test_device();
    cl_int status;
    EXPECT_POINTER(clCreateProgramWithBuiltInKernels(test_context(), 1, &device, "k", &status),
                   NULL);
    EXPECT_CL_ERROR(status, CL_INVALID_VALUE);
    cl_program program = test_program("");
    EXPECT_CL_ERROR(clSetProgramReleaseCallback(program, never_called, NULL), CL_INVALID_OPERATION);
    EXPECT_CL(clReleaseProgram(program));
}
