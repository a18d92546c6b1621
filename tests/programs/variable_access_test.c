/* cl_intel_global_variable_access. */
#include "tests/programs/helpers.h"

typedef cl_int copy_function(cl_command_queue queue, cl_program program, const char *name,
                             cl_bool blocking, size_t size, size_t offset, void *host,
                             cl_uint wait_count, const cl_event *wait_list, cl_event *event);

static const char source[] =
    SOURCE(global char before = 1; global int table[3] = {10, 20, 30}; static global int own = 5;
           global int unused; kernel void k(global int *out) {
               *out = table[0] + table[1] + table[2] + own++ + before;
               table[0]++;
           });

static copy_function *function(const char *verb)
{
    void *address = clGetExtensionFunctionAddressForPlatform(
        test_platform(), test_format("clEnqueue%sGlobalVariableINTEL", verb));
    EXPECT(address);
    return (copy_function *)address;
}

static cl_int copy(const char *verb, cl_program program, const char *name, size_t size,
                   size_t offset, void *host)
{
    return function(verb)(test_queue(), program, name, CL_TRUE, size, offset, host, 0, NULL, NULL);
}

TEST(the_host_reads_and_writes_a_programs_variables)
{
    cl_program program = test_build(source, "-cl-std=CL2.0");
    cl_int table[3];
    EXPECT_CL(copy("Write", program, "table", 4, 4, &(cl_int){200}));
    EXPECT_EQ(result_of_program(program), 10 + 200 + 30 + 5 + 1);
    EXPECT_CL(copy("Read", program, "table", sizeof table, 0, table));
    EXPECT_ARRAY(table, ((cl_int[]){11, 200, 30}), 3);
    EXPECT_CL(copy("Write", program, "unused", 4, 0, &(cl_int){7}));
    EXPECT_CL(copy("Read", program, "unused", 4, 0, table));
    EXPECT_EQ(table[0], 7);
}

TEST(a_copy_of_a_variable_waits_its_turn_and_outlives_the_program)
{
    cl_program program = test_build(source, "-cl-std=CL2.0");
    cl_event gate = clCreateUserEvent(test_context(), NULL), done;
    cl_int last = 0;
    EXPECT_CL(
        function("Read")(test_queue(), program, "table", CL_FALSE, 4, 8, &last, 1, &gate, &done));
    EXPECT_CL(clReleaseProgram(program));
    EXPECT_EQ(last, 0);
    EXPECT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_CL(clWaitForEvents(1, &done));
    EXPECT_EQ(last, 30);
}

TEST(bad_copies_of_variables_are_refused)
{
    cl_program program = test_build(source, "-cl-std=CL2.0");
    cl_int room[4];
    EXPECT_CL_ERROR(copy("Read", program, "table", 13, 0, room), CL_INVALID_VALUE);
    EXPECT_CL_ERROR(copy("Write", program, "table", 2, SIZE_MAX, room), CL_INVALID_VALUE);
    EXPECT_CL_ERROR(copy("Read", program, "table", 4, 0, NULL), CL_INVALID_VALUE);
    EXPECT_CL_ERROR(copy("Read", program, NULL, 4, 0, room), CL_INVALID_VALUE);
    EXPECT_CL_ERROR(copy("Read", program, "own", 4, 0, room), CL_INVALID_ARG_VALUE);
    EXPECT_CL_ERROR(copy("Read", NULL, "table", 4, 0, room), CL_INVALID_PROGRAM);
    EXPECT_CL_ERROR(copy("Read", test_program(source), "table", 4, 0, room),
                    CL_INVALID_PROGRAM_EXECUTABLE);
}
