/* The headers may have an earlier draft of these extensions, so the types are spelt out here. */
#define CL_ENABLE_BETA_EXTENSIONS
#include "tests/api/common.h"

typedef cl_command_buffer_khr recording;
#define RECORD_HEAD recording, cl_command_queue, const cl_properties *
#define RECORD_TAIL \
    cl_uint, const cl_sync_point_khr *, cl_sync_point_khr *, cl_mutable_command_khr *
#define NO_POINTS 0, NULL, NULL, NULL

typedef cl_int (*barrier_recorder)(RECORD_HEAD, RECORD_TAIL);
typedef cl_int (*fill_recorder)(RECORD_HEAD, cl_mem, const void *, size_t, size_t, size_t,
                                RECORD_TAIL);
typedef cl_int (*copy_recorder)(RECORD_HEAD, cl_mem, cl_mem, size_t, size_t, size_t, RECORD_TAIL);
typedef cl_int (*launch_recorder)(RECORD_HEAD, cl_kernel, cl_uint, const size_t *, const size_t *,
                                  const size_t *, RECORD_TAIL);
typedef cl_int (*updater)(recording, cl_uint, const cl_uint *, const void **);

struct config {
    cl_mutable_command_khr command;
    cl_uint argument_count, svm_count, info_count, dimensions;
    const cl_mutable_dispatch_arg_khr *arguments, *svm_arguments;
    const void *infos;
    const size_t *offset, *global, *local;
};

enum { STATE_FINALIZED = 2 };

static recording start_recording(cl_bitfield flags)
{
    cl_command_queue queue = test_queue();
    const cl_properties list[] = {CL_COMMAND_BUFFER_FLAGS_KHR, flags, 0};
    return CREATE(EXTENSION(clCreateCommandBufferKHR_fn, "clCreateCommandBufferKHR"), 1, &queue,
                  list);
}

static cl_int finalize(recording commands)
{
    return EXTENSION(clFinalizeCommandBufferKHR_fn, "clFinalizeCommandBufferKHR")(commands);
}

static cl_int replay(recording commands, cl_event gate)
{
    return EXTENSION(clEnqueueCommandBufferKHR_fn, "clEnqueueCommandBufferKHR")(
        0, NULL, commands, gate != NULL, gate ? &gate : NULL, NULL);
}

static cl_uint state_of(recording commands)
{
    return QUERY(cl_uint, EXTENSION(clGetCommandBufferInfoKHR_fn, "clGetCommandBufferInfoKHR"),
                 commands, CL_COMMAND_BUFFER_STATE_KHR);
}

static cl_int update(recording commands, const struct config *first, const struct config *second)
{
    const void *configs[] = {first, second};
    return EXTENSION(updater, "clUpdateMutableCommandsKHR")(commands, second ? 2 : 1,
                                                            (cl_uint[]){0, 0}, configs);
}

static cl_kernel add_kernel(cl_mem buffer)
{
    cl_kernel kernel = test_kernel(
        SOURCE(kernel void add(global int *a, int b) { a[get_global_id(0)] += b; }), "");
    EXPECT_CL(clSetKernelArg(kernel, 0, sizeof buffer, (void *)&buffer));
    return kernel;
}

static cl_int record_launch(recording commands, cl_kernel kernel, size_t size,
                            cl_mutable_command_khr *handle)
{
    return EXTENSION(launch_recorder, "clCommandNDRangeKernelKHR")(
        commands, NULL, NULL, kernel, 1, NULL, &size, NULL, 0, NULL, NULL, handle);
}

static void expect_four(cl_mem buffer, const cl_int expected[4])
{
    cl_int actual[4];
    test_read(buffer, actual, sizeof actual);
    EXPECT_ARRAY(actual, expected, 4);
}

TEST(a_recording_replays_after_its_parts_are_released)
{
    cl_mem buffer = test_buffer(16, NULL), scratch = test_buffer(4, NULL);
    cl_kernel kernel = add_kernel(buffer);
    recording commands = start_recording(0);
    EXPECT_CL(clSetKernelArg(kernel, 1, sizeof(cl_int), &(cl_int){5}));
    EXPECT_CL(EXTENSION(fill_recorder, "clCommandFillBufferKHR")(
        commands, NULL, NULL, scratch, &(cl_int){100}, 4, 0, 4, NO_POINTS));
    EXPECT_CL(EXTENSION(copy_recorder, "clCommandCopyBufferKHR")(commands, NULL, NULL, scratch,
                                                                 buffer, 0, 4, 4, NO_POINTS));
    EXPECT_CL(record_launch(commands, kernel, 3, NULL));
    EXPECT_CL(clSetKernelArg(kernel, 1, sizeof(cl_int), &(cl_int){-1}));
    EXPECT_CL(clReleaseKernel(kernel));
    EXPECT_CL(clReleaseMemObject(scratch));
    EXPECT_CL(finalize(commands));
    expect_four(buffer, (cl_int[]){0, 0, 0, 0});

    cl_event gate = new_user_event();
    EXPECT_CL(replay(commands, gate));
    EXPECT_CL(replay(commands, NULL));
    EXPECT_CL(EXTENSION(clReleaseCommandBufferKHR_fn, "clReleaseCommandBufferKHR")(commands));
    EXPECT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    expect_four(buffer, (cl_int[]){10, 105, 10, 0});
}

TEST(recording_is_checked)
{
    barrier_recorder barrier = find_function("clCommandBarrierWithWaitListKHR");
    recording commands = start_recording(0);
    cl_sync_point_khr point;
    EXPECT_CL(barrier(commands, NULL, NULL, 0, NULL, &point, NULL));
    EXPECT_CL(barrier(commands, NULL, NULL, 1, &point, NULL, NULL));
    point += 2;
    EXPECT_CL_ERROR(barrier(commands, NULL, NULL, 1, &point, NULL, NULL),
                    CL_INVALID_SYNC_POINT_WAIT_LIST_KHR);
    EXPECT_CL_ERROR(barrier(commands, test_queue(), NULL, NO_POINTS), CL_INVALID_COMMAND_QUEUE);
    EXPECT_CL_ERROR(replay(commands, NULL), CL_INVALID_OPERATION);
    EXPECT_CL(finalize(commands));
    EXPECT_CL_ERROR(finalize(commands), CL_INVALID_OPERATION);
    EXPECT_CL_ERROR(barrier(commands, NULL, NULL, NO_POINTS), CL_INVALID_OPERATION);
    EXPECT_CL_ERROR(update(commands, &(struct config){0}, NULL), CL_INVALID_OPERATION);
}

TEST(an_update_is_whole_or_nothing_and_spares_earlier_replays)
{
    cl_mem buffer = test_buffer(16, NULL);
    recording commands = start_recording(CL_COMMAND_BUFFER_MUTABLE_KHR);
    cl_mutable_command_khr launch;
    EXPECT_CL(record_launch(commands, add_kernel(buffer), 2, &launch));
    EXPECT_CL(finalize(commands));
    EXPECT_EQ(state_of(commands), STATE_FINALIZED);
    EXPECT_CL_ERROR(replay(commands, NULL), CL_INVALID_OPERATION);

    cl_int addend = 1;
    struct config add = {launch, 1,
                         .arguments = &(cl_mutable_dispatch_arg_khr){1, sizeof addend, &addend}};
    struct config move = {launch, .offset = (size_t[]){1}, .global = (size_t[]){3}};
    struct config wrong = {launch, 1,
                           .arguments = &(cl_mutable_dispatch_arg_khr){2, sizeof addend, &addend}};
    EXPECT_CL(update(commands, &add, NULL));
    EXPECT_EQ(state_of(commands), CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR);
    cl_event gate = new_user_event();
    EXPECT_CL(replay(commands, gate));

    addend = 10;
    EXPECT_CL(update(commands, &add, &move));
    addend = 1000;
    EXPECT_CL_ERROR(update(commands, &add, &wrong), CL_INVALID_ARG_INDEX);
    EXPECT_CL(replay(commands, NULL));
    EXPECT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    expect_four(buffer, (cl_int[]){1, 11, 10, 10});
    clGetMutableCommandInfoKHR_fn ask = find_function("clGetMutableCommandInfoKHR");
    EXPECT_EQ(QUERY(size_t, ask, launch, CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR), 3);
}

static void CL_CALLBACK count_destruction(cl_mem memory, void *counter)
{
    (void)memory;
    increment(counter);
}

TEST(a_launch_that_lacks_arguments_keeps_those_that_it_has)
{
    atomic_int destroyed = 0;
    cl_mem whole = test_buffer(16, NULL);
    cl_mem part = CREATE(clCreateSubBuffer, whole, 0, CL_BUFFER_CREATE_TYPE_REGION,
                         &(cl_buffer_region){0, 8});
    EXPECT_CL(clSetMemObjectDestructorCallback(part, count_destruction, &destroyed));
    recording commands = start_recording(CL_COMMAND_BUFFER_MUTABLE_KHR);
    cl_mutable_command_khr launch;
    EXPECT_CL(record_launch(commands, add_kernel(part), 2, &launch));
    EXPECT_CL(finalize(commands));
    EXPECT_CL(clReleaseMemObject(part));
    EXPECT_EQ(destroyed, 0);

    struct config add = {
        launch, 1, .arguments = &(cl_mutable_dispatch_arg_khr){1, sizeof(cl_int), &(cl_int){7}}};
    EXPECT_CL(update(commands, &add, NULL));
    EXPECT_CL(replay(commands, NULL));
    expect_four(whole, (cl_int[]){7, 7, 0, 0});
    EXPECT_CL(EXTENSION(clRetainCommandBufferKHR_fn, "clRetainCommandBufferKHR")(commands));
    for (int references = 2; references > 0; references--) {
        EXPECT_EQ(destroyed, 0);
        EXPECT_CL(EXTENSION(clReleaseCommandBufferKHR_fn, "clReleaseCommandBufferKHR")(commands));
    }
    EXPECT_EQ(destroyed, 1);
}

/* Calls the recorder `name`, whose own parameters have the types in `types`. */
#define RECORD(commands, name, types, ...)                                  \
    EXPECT_CL(EXTENSION(cl_int (*)(RECORD_HEAD, UNWRAP types, RECORD_TAIL), \
                        name)(commands, NULL, NULL, __VA_ARGS__, NO_POINTS))
#define UNWRAP(...) __VA_ARGS__
typedef const size_t *triple;
#define AT(x, y) ((size_t[]){x, y, 0})
#define SIZE(x, y) ((size_t[]){x, y, 1})

TEST(image_and_rectangle_commands_are_recorded)
{
    const cl_image_format format = {CL_R, CL_SIGNED_INT32};
    cl_mem first = CREATE(clCreateImage2D, test_context(), 0, &format, 2, 2, 0, NULL);
    cl_mem second = CREATE(clCreateImage2D, test_context(), 0, &format, 2, 2, 0, NULL);
    cl_mem in = test_buffer(20, (cl_int[]){0, 1, 2, 3, 4}), out = test_buffer(16, NULL);
    recording commands = start_recording(0);
    RECORD(commands, "clCommandCopyBufferToImageKHR", (cl_mem, cl_mem, size_t, triple, triple), in,
           first, 4, AT(0, 0), SIZE(2, 2));
    RECORD(commands, "clCommandFillImageKHR", (cl_mem, const void *, triple, triple), second,
           ((cl_int[4]){9}), AT(0, 0), SIZE(2, 2));
    RECORD(commands, "clCommandCopyImageKHR", (cl_mem, cl_mem, triple, triple, triple), first,
           second, AT(1, 0), AT(0, 0), SIZE(1, 2));
    RECORD(commands, "clCommandCopyImageToBufferKHR", (cl_mem, cl_mem, triple, triple, size_t),
           second, in, AT(0, 0), SIZE(2, 2), 4);
    /* From {0, 2, 9, 4, 9}, every other element to the middle. */
    RECORD(commands, "clCommandCopyBufferRectKHR",
           (cl_mem, cl_mem, triple, triple, triple, size_t, size_t, size_t, size_t), in, out,
           AT(4, 0), AT(0, 1), SIZE(4, 2), 8, 0, 4, 0);
    EXPECT_CL(finalize(commands));
    EXPECT_CL(replay(commands, NULL));
    expect_four(in, (cl_int[]){0, 2, 9, 4});
    expect_four(out, (cl_int[]){0, 2, 4, 0});
}

TEST(commands_on_shared_memory_are_recorded)
{
    const cl_int middle[] = {6, 7};
    cl_int *values = clSVMAlloc(test_context(), CL_MEM_SVM_FINE_GRAIN_BUFFER, 16, 0);
    recording commands = start_recording(0);
    RECORD(commands, "clCommandSVMMemFillKHR", (void *, const void *, size_t, size_t), values,
           &(cl_int){5}, 4, 16);
    RECORD(commands, "clCommandSVMMemcpyKHR", (void *, const void *, size_t), values + 1, middle,
           sizeof middle);
    EXPECT_CL(finalize(commands));
    EXPECT_CL(replay(commands, NULL));
    EXPECT_CL(clFinish(test_queue()));
    EXPECT_ARRAY(values, ((cl_int[]){5, 6, 7, 5}), 4);
}
