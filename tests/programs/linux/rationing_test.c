/* Fails each of the driver's allocations in turn. Every call must then succeed or say that memory
 * is short, results must be right, and nothing may leak. */
#include "tests/programs/linux/rationing.h"

#include "tests/programs/helpers.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>

static struct ration *ration;

/* What an attempt has made, for it to release. */
static struct made {
    cl_context context;
    cl_command_queue queues[2];
    cl_program programs[3];
    cl_kernel kernels[2];
    cl_mem memories[4];
    cl_sampler sampler;
    cl_event events[3];
    void *shared;
} made;

static bool is_granted(cl_int status, const char *call)
{
    bool is_shortage = status == CL_OUT_OF_HOST_MEMORY || status == CL_OUT_OF_RESOURCES ||
                       status == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
                       status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    EXPECT_THAT(status == CL_SUCCESS || (is_shortage && ration->has_failed), "%s gave %d", call,
                status);
    return status == CL_SUCCESS;
}

#define TRY(call)                     \
    do {                              \
        if (!is_granted(call, #call)) \
            return;                   \
    } while (0)

#define MAKE(place, function, ...)                    \
    do {                                              \
        cl_int status_;                               \
        made.place = function(__VA_ARGS__, &status_); \
        if (!is_granted(status_, #function))          \
            return;                                   \
        EXPECT(made.place != NULL);                   \
    } while (0)

#define RELEASE_ALL(handles, release)                   \
    for (size_t i = 0; i < COUNT_OF(made.handles); i++) \
    EXPECT(!made.handles[i] || release(made.handles[i]) == CL_SUCCESS)

static void release_all(void)
{
    if (made.events[0])
        clSetUserEventStatus(made.events[0], CL_COMPLETE);
    if (made.queues[0])
        is_granted(clFinish(made.queues[0]), "clFinish");
    RELEASE_ALL(events, clReleaseEvent);
    RELEASE_ALL(kernels, clReleaseKernel);
    RELEASE_ALL(programs, clReleaseProgram);
    RELEASE_ALL(memories, clReleaseMemObject);
    RELEASE_ALL(queues, clReleaseCommandQueue);
    if (made.sampler)
        EXPECT_CL(clReleaseSampler(made.sampler));
    if (made.shared)
        clSVMFree(made.context, made.shared);
    if (made.context)
        EXPECT_CL(clReleaseContext(made.context));
    made = (struct made){0};
}

static void (*scenario)(void);

/* On a thread of its own, which takes its workspace with it when it ends. */
static void *attempt(void *unused)
{
    cl_device_id device = test_device();
    cl_int status;
    made.context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    if (is_granted(status, "clCreateContext"))
        made.queues[0] = clCreateCommandQueue(made.context, device, 0, &status);
    if (is_granted(status, "clCreateCommandQueue"))
        scenario();
    release_all();
    return unused;
}

static bool attempt_with(long left, bool stays_dry)
{
    test_note("allocation %ld fails%s", left, stays_dry ? ", and all after it" : "");
    *ration = (struct ration){.left = left, .stays_dry = stays_dry};
    pthread_t thread;
    EXPECT_EQ(pthread_create(&thread, NULL, attempt, NULL), 0);
    pthread_join(thread, NULL);
    return ration->has_failed;
}

static void fail_each_allocation(void (*steps)(void))
{
    const char *driver = test_build_path("tests/programs/linux/libweft-rationed.so");
    setenv("OCL_ICD_VENDORS", driver, 1);
    setenv("WEFT_COMPILER", test_compiler_path(), 1);
    test_device();
    ration = dlsym(dlopen(driver, RTLD_NOW | RTLD_NOLOAD), RATION_SYMBOL);
    EXPECT(ration != NULL);
    scenario = steps;
    attempt_with(-1, false);
    for (int stays_dry = 0; stays_dry < 2; stays_dry++) {
        long left = 0;
        for (bool has_failed = true; has_failed; left++) {
            has_failed = attempt_with(left, stays_dry);
            EXPECT_EQ(ration->held_blocks, 0);
            EXPECT_EQ(ration->mapped_bytes, 0);
        }
        EXPECT_GT(left, 10);
    }
}

static void CL_CALLBACK ignore_event(cl_event event, cl_int status, void *data)
{
    (void)event, (void)status, (void)data;
}

static void CL_CALLBACK ignore_memory(cl_mem memory, void *data)
{
    (void)memory, (void)data;
}

static void move_memory(void)
{
    cl_context context = made.context;
    cl_command_queue queue = made.queues[0];
    cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, .image_width = 4, .image_height = 1};
    MAKE(memories[0], clCreateBuffer, context, 0, 4 << 20, NULL);
    TRY(clSetMemObjectDestructorCallback(made.memories[0], ignore_memory, NULL));
    MAKE(memories[1], clCreateSubBuffer, made.memories[0], 0, CL_BUFFER_CREATE_TYPE_REGION,
         &(cl_buffer_region){128, 128});
    MAKE(memories[2], clCreateImage, context, 0, &(cl_image_format){CL_R, CL_SIGNED_INT32}, &shape,
         NULL);
    MAKE(memories[3], clCreatePipe, context, 0, 4, 4, NULL);
    MAKE(sampler, clCreateSampler, context, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST);
    made.shared = clSVMAlloc(context, CL_MEM_READ_WRITE, 16, 0);
    TRY(made.shared ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY);

    MAKE(events[0], clCreateUserEvent, context);
    TRY(clSetEventCallback(made.events[0], CL_COMPLETE, ignore_event, NULL));
    TRY(clEnqueueFillBuffer(queue, made.memories[0], &(cl_int){7}, 4, 0, 256, 1, made.events,
                            &made.events[1]));
    const size_t origin[3] = {0}, region[3] = {4, 1, 1};
    TRY(clEnqueueCopyBufferToImage(queue, made.memories[1], made.memories[2], 0, origin, region, 2,
                                   made.events, &made.events[2]));
    TRY(clEnqueueMarkerWithWaitList(queue, 3, made.events, NULL));
    TRY(clSetUserEventStatus(made.events[0], CL_COMPLETE));
    TRY(clEnqueueReadImage(queue, made.memories[2], CL_TRUE, origin, region, 0, 0, made.shared, 0,
                           NULL, NULL));
    EXPECT_ARRAY((cl_int *)made.shared, ((cl_int[]){7, 7, 7, 7}), 4);
    cl_int status;
    void *mapped = clEnqueueMapBuffer(queue, made.memories[1], CL_TRUE, CL_MAP_READ, 0, 4, 0, NULL,
                                      NULL, &status);
    TRY(status);
    TRY(clEnqueueUnmapMemObject(queue, made.memories[1], mapped, 0, NULL, NULL));
}

TEST(memory_and_events_survive_each_failed_allocation)
{
    fail_each_allocation(move_memory);
}

/* The kernel stores 42, or -1 if it is itself refused memory. */
static void run_kernel(cl_program program)
{
    MAKE(kernels[0], clCreateKernel, program, "k");
    MAKE(memories[0], clCreateBuffer, made.context, 0, 4, NULL);
    TRY(clSetKernelArg(made.kernels[0], 0, sizeof(cl_mem), (void *)&made.memories[0]));
    MAKE(kernels[1], clCloneKernel, made.kernels[0]);
    TRY(clEnqueueTask(made.queues[0], made.kernels[1], 0, NULL, NULL));
    cl_int result = 0;
    TRY(clEnqueueReadBuffer(made.queues[0], made.memories[0], CL_TRUE, 0, 4, &result, 0, NULL,
                            NULL));
    EXPECT_THAT(result == 42 || (result == -1 && ration->has_failed), "the result is %d", result);
}

static void build_and_run(void)
{
    const char *source = STORES("42");
    MAKE(programs[0], clCreateProgramWithSource, made.context, 1, &source, NULL);
    TRY(clBuildProgram(made.programs[0], 0, NULL, "-DUNUSED", NULL, NULL));
    run_kernel(made.programs[0]);
}

TEST(a_cold_build_survives_each_failed_allocation, .settings = "WEFT_CACHE_MB=0")
{
    fail_each_allocation(build_and_run);
}

static void link_and_run(void)
{
    const char *sources[] = {"#include \"own.h\"\n#include \"disk.h\"\n" STORES("FORTY + two"),
                             "#define FORTY 40\n"};
    MAKE(programs[0], clCreateProgramWithSource, made.context, 1, &sources[0], NULL);
    MAKE(programs[1], clCreateProgramWithSource, made.context, 1, &sources[1], NULL);
    TRY(clCompileProgram(made.programs[0], 0, NULL, "-cl-std=CL2.0", 1, &made.programs[1],
                         (const char *[]){"own.h"}, NULL, NULL));
    MAKE(programs[2], clLinkProgram, made.context, 0, NULL, NULL, 1, made.programs, NULL, NULL);
    run_kernel(made.programs[2]);
}

TEST(a_cached_link_survives_each_failed_allocation)
{
    test_write_text("disk.h", "global int two = 2;\n");
    fail_each_allocation(link_and_run);
}

static void run_with_children(void)
{
    const char *source = SOURCE(kernel void k(global int *out) {
        clk_event_t gate = create_user_event();
        *out = -1;
        enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), 1, &gate, NULL, ^{
          *out = 42;
        });
        set_user_event_status(gate, CL_COMPLETE);
    });
    const cl_queue_properties on_device[] = {CL_QUEUE_PROPERTIES,
                                             CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT |
                                                 CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
                                             0};
    MAKE(queues[1], clCreateCommandQueueWithProperties, made.context, test_device(), on_device);
    MAKE(programs[0], clCreateProgramWithSource, made.context, 1, &source, NULL);
    TRY(clBuildProgram(made.programs[0], 0, NULL, "-cl-std=CL2.0", NULL, NULL));
    run_kernel(made.programs[0]);
}

TEST(enqueueing_from_a_kernel_survives_each_failed_allocation)
{
    fail_each_allocation(run_with_children);
}
