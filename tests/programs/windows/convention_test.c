/* Kernels follow the System V convention on stacks of their own, and applications Microsoft's. */
#include "tests/programs/helpers.h"

#include <stdatomic.h>
#include <windows.h>

/* Runs `body` on a fibre with a small stack. */
static void *main_fibre;

static void CALLBACK call_and_return(void *body)
{
    ((void (*)(void))body)();
    SwitchToFiber(main_fibre);
}

static void run_in_fibre(void (*body)(void))
{
    if (!main_fibre)
        main_fibre = ConvertThreadToFiber(NULL);
    void *fibre = CreateFiberEx(0, 256 << 10, 0, call_and_return, (void *)body);
    EXPECT(main_fibre && fibre);
    SwitchToFiber(fibre);
    DeleteFiber(fibre);
}

static struct {
    cl_event event;
    cl_mem buffer;
    atomic_int count;
} called;

static void CL_CALLBACK double_the_number(void *block)
{
    **(cl_int **)block *= 2;
}

static void CL_CALLBACK note_event(cl_event event, cl_int status, void *data)
{
    EXPECT_POINTER(event, called.event);
    EXPECT_EQ(status, CL_COMPLETE);
    EXPECT_POINTER(data, &called);
    called.count++;
}

static void CL_CALLBACK note_buffer(cl_mem buffer, void *data)
{
    EXPECT_POINTER(buffer, called.buffer);
    EXPECT_POINTER(data, &called);
    called.count++;
}

static void use_callbacks(void)
{
    called.count = 0;
    called.buffer = test_buffer(sizeof(cl_int), &(cl_int){21});
    cl_mem block = called.buffer;
    EXPECT_CL(clSetMemObjectDestructorCallback(called.buffer, note_buffer, &called));
    EXPECT_CL(clEnqueueNativeKernel(test_queue(), double_the_number, &block, sizeof block, 1,
                                    &called.buffer, (const void *[]){&block}, 0, NULL,
                                    &called.event));
    EXPECT_CL(clSetEventCallback(called.event, CL_COMPLETE, note_event, &called));
    cl_int number;
    test_read(called.buffer, &number, sizeof number);
    EXPECT_EQ(number, 42);
    EXPECT_CL(clReleaseEvent(called.event));
    EXPECT_CL(clReleaseMemObject(called.buffer));
    while (called.count < 2)
        pause_briefly();
}

TEST(callbacks_and_native_kernels_get_their_arguments_on_a_thread_and_a_fibre)
{
    use_callbacks();
    run_in_fibre(use_callbacks);
}

static void use_a_large_array(void)
{
    static const char source[] = SOURCE(kernel void k(global int *out) {
        int large[1 << 20];
        for (int i = 0; i < 1 << 20; i++)
            large[i] = 3 * i;
        *out = large[*out + 700001];
    });
    const NT_TIB *thread = (const NT_TIB *)NtCurrentTeb();
    void *base = thread->StackBase;
    cl_kernel kernel = test_kernel(source, "");
    for (int round = 0; round < 4; round++)
        EXPECT_EQ(result_of(kernel), 2100000);
    EXPECT_POINTER(thread->StackBase, base);
    EXPECT(thread->StackLimit && thread->StackLimit < __builtin_frame_address(0));
}

TEST(fibres_launch_kernels_and_end)
{
    run_in_fibre(use_a_large_array);
    run_in_fibre(use_a_large_array);
    use_a_large_array();
}

static DWORD WINAPI start_with_a_large_array(void *unused)
{
    (void)unused;
    use_a_large_array();
    return 1;
}

TEST(large_private_array_runs_from_the_usual_stack_of_a_megabyte)
{
    HANDLE thread = CreateThread(NULL, 1 << 20, start_with_a_large_array, NULL,
                                 STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    DWORD result;
    EXPECT_EQ(WaitForSingleObject(thread, INFINITE), WAIT_OBJECT_0);
    EXPECT(GetExitCodeThread(thread, &result));
    EXPECT_EQ(result, 1);
}

/* What a function must keep under Microsoft's convention, and need not under System V's. */
struct registers {
    uint64_t xmm6_to_15[10][2], rsi, rdi;
};

/* Loads them, calls the function, and stores them again. */
static __attribute__((naked)) void call_between(struct registers *values, void (*function)(void))
{
    __asm__("push %rbx\n push %rsi\n push %rdi\n sub $192, %rsp\n mov %rcx, %rbx\n"
            ".irp n, 6,7,8,9,10,11,12,13,14,15\n"
            "movups %xmm\\n, 16 * \\n - 64(%rsp)\n movups 16 * \\n - 96(%rbx), %xmm\\n\n"
            ".endr\n"
            "mov 160(%rbx), %rsi\n mov 168(%rbx), %rdi\n"
            "call *%rdx\n"
            "mov %rsi, 160(%rbx)\n mov %rdi, 168(%rbx)\n"
            ".irp n, 6,7,8,9,10,11,12,13,14,15\n"
            "movups %xmm\\n, 16 * \\n - 96(%rbx)\n movups 16 * \\n - 64(%rsp), %xmm\\n\n"
            ".endr\n"
            "add $192, %rsp\n pop %rdi\n pop %rsi\n pop %rbx\n ret\n");
}

static cl_kernel spoiler;

static void launch_spoiler(void)
{
    EXPECT_CL(try_enqueue(spoiler, RANGE_1D(1, 1)));
    EXPECT_CL(clFinish(test_queue()));
}

/* Sixteen vectors are live at once. A launch so small runs in the thread that waits for it. */
TEST(a_launch_keeps_the_callers_registers, .settings = "WEFT_THREADS=1 WEFT_CPU=sse2")
{
    spoiler = test_kernel(SOURCE(kernel void k(global uint16 * v, int rounds) {
                              uint16 a = v[0], b = v[1], c = v[2], d = v[3];
                              for (int i = 0; i < rounds; i++)
                                  a += b, b ^= c, c -= d, d += a;
                              v[0] = a, v[1] = b, v[2] = c, v[3] = d;
                          }),
                          "");
    SET_ARGUMENT(spoiler, 0, cl_mem, test_buffer(4 * sizeof(cl_uint16), NULL));
    SET_ARGUMENT(spoiler, 1, cl_int, 50);
    for (int round = 0; round < 100; round++) {
        struct registers before, after;
        test_fill_random(&before, sizeof before, round);
        after = before;
        call_between(&after, launch_spoiler);
        EXPECT_BYTES(&after, &before, sizeof before);
    }
}
