/* Memory that kernels know by its address: SVM, unified shared memory and device addresses. */
#include "tests/api/common.h"

#include <string.h>

enum { DEVICE_PRIVATE_ADDRESS = 0x5000, DEVICE_ADDRESS = 0x5001 };

#define CALL(name, ...) EXTENSION(name##_fn, #name)(__VA_ARGS__)

struct link {
    struct link *next;
    cl_long value;
};

static cl_kernel sum_kernel(void)
{
    return test_kernel(SOURCE(
                           struct link {
                               global struct link *next;
                               long value;
                           };
                           kernel void sum(global struct link * first) {
                               for (global struct link *link = first->next; link; link = link->next)
                                   first->value += link->value;
                           }),
                       "");
}

static void run_once(cl_kernel kernel)
{
    EXPECT_CL(clEnqueueTask(test_queue(), kernel, NO_EVENTS));
    EXPECT_CL(clFinish(test_queue()));
}

static void *svm(cl_svm_mem_flags flags, size_t size)
{
    void *pointer = clSVMAlloc(test_context(), flags, size, 0);
    EXPECT(pointer != NULL);
    return pointer;
}

TEST(kernels_follow_pointers_through_every_kind_of_memory)
{
    struct link on_stack = {NULL, 1};
    struct link *fine = svm(CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS, sizeof *fine);
    struct link *unified = CREATE(EXTENSION(clSharedMemAllocINTEL_fn, "clSharedMemAllocINTEL"),
                                  test_context(), NULL, NULL, sizeof *unified, 0);
    struct link *coarse = (struct link *)svm(0, 2 * sizeof *coarse) + 1;
    *fine = (struct link){&on_stack, 20};
    *unified = (struct link){fine, 300};
    EXPECT_CL(
        clEnqueueSVMMap(test_queue(), CL_TRUE, CL_MAP_WRITE, coarse, sizeof *coarse, NO_EVENTS));
    *coarse = (struct link){unified, 4000};
    EXPECT_CL(clEnqueueSVMUnmap(test_queue(), coarse, NO_EVENTS));

    cl_kernel kernel = sum_kernel();
    EXPECT_CL(clSetKernelArgSVMPointer(kernel, 0, coarse));
    run_once(kernel);
    struct link result;
    EXPECT_CL(clEnqueueSVMMemcpy(test_queue(), CL_TRUE, &result, coarse, sizeof result, NO_EVENTS));
    EXPECT_EQ(result.value, 4321);

    EXPECT_CL(CALL(clSetKernelArgMemPointerINTEL, kernel, 0, unified));
    run_once(kernel);
    EXPECT_EQ(unified->value, 321);
}

TEST(kernels_follow_a_buffers_device_address)
{
    const cl_mem_properties list[] = {DEVICE_PRIVATE_ADDRESS, CL_TRUE, 0};
    cl_mem buffer = CREATE(clCreateBufferWithProperties, test_context(), list, 0, 256, NULL);
    cl_buffer_region region = {128, 128};
    cl_mem half = CREATE(clCreateSubBuffer, buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region);
    cl_ulong address = QUERY(cl_ulong, clGetMemObjectInfo, buffer, DEVICE_ADDRESS);
    EXPECT_EQ(QUERY(cl_ulong, clGetMemObjectInfo, half, DEVICE_ADDRESS), address + 128);
    EXPECT_CL_ERROR(clGetMemObjectInfo(test_buffer(8, NULL), DEVICE_ADDRESS, 0, NULL, NULL),
                    CL_INVALID_OPERATION);

    struct link links[] = {{(struct link *)address + 1, 5}, {NULL, 60}};
    EXPECT_CL(
        clEnqueueWriteBuffer(test_queue(), buffer, CL_TRUE, 0, sizeof links, links, NO_EVENTS));
    cl_kernel kernel = sum_kernel();
    typedef cl_int (*setter)(cl_kernel, cl_uint, cl_ulong);
    EXPECT_CL(EXTENSION(setter, "clSetKernelArgDevicePointerEXT")(kernel, 0, address));
    run_once(kernel);
    test_read(buffer, links, sizeof links);
    EXPECT_EQ(links[0].value, 65);
}

TEST(svm_commands_keep_within_an_allocation)
{
    cl_command_queue queue = test_queue();
    char *text = svm(CL_MEM_SVM_FINE_GRAIN_BUFFER, 8), host[16];
    EXPECT_CL(clEnqueueSVMMemFill(queue, text, "ab", 2, 8, NO_EVENTS));
    EXPECT_CL(clEnqueueSVMMigrateMem(queue, 1, (const void **)&text, NULL, 0, NO_EVENTS));
    EXPECT_CL(clEnqueueSVMMemcpy(queue, CL_TRUE, text + 5, text, 3, NO_EVENTS));
    EXPECT_BYTES(text, "ababaaba", 8);
    EXPECT_CL_ERROR(clEnqueueSVMMemcpy(queue, CL_TRUE, text + 2, text, 3, NO_EVENTS),
                    CL_MEM_COPY_OVERLAP);
    EXPECT_CL_ERROR(clEnqueueSVMMemcpy(queue, CL_TRUE, host, text + 1, 8, NO_EVENTS),
                    CL_INVALID_VALUE);
    EXPECT_CL_ERROR(clEnqueueSVMMemFill(queue, text + 1, "ab", 2, 2, NO_EVENTS), CL_INVALID_VALUE);

    EXPECT_REFUSAL(CL_INVALID_BUFFER_SIZE, clCreateBuffer, test_context(), CL_MEM_USE_HOST_PTR, 9,
                   text);
    cl_mem buffer = CREATE(clCreateBuffer, test_context(), CL_MEM_USE_HOST_PTR, 8, text);
    EXPECT_EQ(QUERY(cl_bool, clGetMemObjectInfo, buffer, CL_MEM_USES_SVM_POINTER), CL_TRUE);
}

TEST(svm_allocations_are_aligned_and_checked)
{
    for (cl_uint alignment = 1; alignment <= 1 << 21; alignment *= 8) {
        void *pointer = clSVMAlloc(test_context(), 0, 40000, alignment);
        EXPECT(pointer && (uintptr_t)pointer % alignment == 0);
        clSVMFree(test_context(), pointer);
    }
    EXPECT_POINTER(clSVMAlloc(test_context(), 0, 8, 3), NULL);
    EXPECT_POINTER(clSVMAlloc(test_context(), 0, 0, 0), NULL);
    EXPECT_POINTER(clSVMAlloc(test_context(), CL_MEM_SVM_ATOMICS, 8, 0), NULL);
    EXPECT_POINTER(clSVMAlloc(test_context(), CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 8, 0), NULL);
}

static void CL_CALLBACK note_freed(cl_command_queue queue, cl_uint count, void *pointers[],
                                   void *freed)
{
    EXPECT_POINTER(queue, test_queue());
    memcpy(freed, (void *)pointers, count * sizeof *pointers);
}

TEST(an_enqueued_free_keeps_its_list)
{
    void *pointer = svm(0, 8), *list[] = {pointer}, *freed = NULL;
    cl_event gate = new_user_event();
    EXPECT_CL(clEnqueueSVMFree(test_queue(), 1, list, note_freed, (void *)&freed, 1, &gate, NULL));
    list[0] = NULL;
    EXPECT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_CL(clFinish(test_queue()));
    EXPECT_POINTER(freed, pointer);
}

#define ASK(type, pointer, name)                                                                \
    QUERY(type, EXTENSION(clGetMemAllocInfoINTEL_fn, "clGetMemAllocInfoINTEL"), test_context(), \
          pointer, name)

TEST(unified_memory_answers_for_any_address)
{
    clHostMemAllocINTEL_fn on_host = find_function("clHostMemAllocINTEL");
    clDeviceMemAllocINTEL_fn on_device = find_function("clDeviceMemAllocINTEL");
    cl_mem_properties_intel list[] = {CL_MEM_ALLOC_FLAGS_INTEL, CL_MEM_ALLOC_WRITE_COMBINED_INTEL,
                                      0};
    char *host = CREATE(on_host, test_context(), list, 100, 0);
    char *device = CREATE(on_device, test_context(), test_device(), NULL, 50, 0);
    EXPECT_EQ(ASK(cl_uint, host + 99, CL_MEM_ALLOC_TYPE_INTEL), CL_MEM_TYPE_HOST_INTEL);
    EXPECT_EQ(ASK(cl_uint, host + 100, CL_MEM_ALLOC_TYPE_INTEL), CL_MEM_TYPE_UNKNOWN_INTEL);
    EXPECT_EQ(ASK(cl_uint, svm(0, 8), CL_MEM_ALLOC_TYPE_INTEL), CL_MEM_TYPE_UNKNOWN_INTEL);
    EXPECT_EQ(ASK(cl_bitfield, host, CL_MEM_ALLOC_FLAGS_INTEL), list[1]);
    EXPECT_EQ(ASK(size_t, device + 7, CL_MEM_ALLOC_SIZE_INTEL), 50);
    EXPECT_POINTER(ASK(void *, device + 7, CL_MEM_ALLOC_BASE_PTR_INTEL), device);
    EXPECT_POINTER(ASK(cl_device_id, device, CL_MEM_ALLOC_DEVICE_INTEL), test_device());

    list[1] = CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL;
    EXPECT_REFUSAL(CL_INVALID_PROPERTY, on_host, test_context(), list, 100, 0);
    EXPECT_REFUSAL(CL_INVALID_DEVICE, on_device, test_context(), NULL, NULL, 50, 0);
    EXPECT_CL_ERROR(CALL(clMemFreeINTEL, test_context(), host + 1), CL_INVALID_VALUE);
    EXPECT_CL(CALL(clMemFreeINTEL, test_context(), host));
    EXPECT_EQ(ASK(cl_uint, host, CL_MEM_ALLOC_TYPE_INTEL), CL_MEM_TYPE_UNKNOWN_INTEL);
}

TEST(a_blocking_free_waits_for_the_commands)
{
    enum { SIZE = 4 << 20 };
    cl_command_queue queue = new_queue(0);
    clHostMemAllocINTEL_fn on_host = find_function("clHostMemAllocINTEL");
    char *memory = CREATE(on_host, test_context(), NULL, SIZE, 0), text[5] = "";
    cl_event copied;
    EXPECT_CL(CALL(clEnqueueMemFillINTEL, queue, memory, "ab", 2, SIZE, NO_EVENTS));
    EXPECT_CL(CALL(clEnqueueMemsetINTEL, queue, memory + 1, 'z', 2, NO_EVENTS));
    EXPECT_CL(CALL(clEnqueueMigrateMemINTEL, queue, memory, SIZE, 0, NO_EVENTS));
    EXPECT_CL(CALL(clEnqueueMemAdviseINTEL, queue, memory, SIZE, 0, NO_EVENTS));
    EXPECT_CL(CALL(clEnqueueMemcpyINTEL, queue, CL_FALSE, text, memory, 4, 0, NULL, &copied));
    EXPECT_CL(CALL(clMemBlockingFreeINTEL, test_context(), memory));
    EXPECT_STRING(text, "azzb");
    EXPECT_EQ(QUERY(cl_uint, clGetEventInfo, copied, CL_EVENT_COMMAND_TYPE),
              CL_COMMAND_MEMCPY_INTEL);
}

TEST(execution_settings_are_checked)
{
    cl_kernel kernel = sum_kernel();
    struct link *other = svm(CL_MEM_SVM_FINE_GRAIN_BUFFER, sizeof *other), first = {other, 1};
    *other = (struct link){NULL, 20};
    const cl_bool yes = CL_TRUE;
    EXPECT_CL(
        clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof(void *), (void *)&other));
    EXPECT_CL(
        clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, sizeof yes, &yes));
    EXPECT_CL(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL,
                                  sizeof yes, &yes));
    EXPECT_CL(clSetKernelArgSVMPointer(kernel, 0, &first));
    run_once(kernel);
    EXPECT_EQ(first.value, 21);
    EXPECT_CL_ERROR(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, 3, (void *)&other),
                    CL_INVALID_VALUE);
    EXPECT_CL_ERROR(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, 1, &yes),
                    CL_INVALID_VALUE);
    EXPECT_CL_ERROR(clSetKernelExecInfo(kernel, 1, sizeof yes, &yes), CL_INVALID_VALUE);
}
