/* The driver does the application no harm. */
#include "tests/api/common.h"

#include <windows.h>

TEST(the_affinity_mask_sets_the_compute_units)
{
    EXPECT(
        SetProcessAffinityMask(GetCurrentProcess(), (DWORD_PTR)1 << GetCurrentProcessorNumber()));
    EXPECT_EQ(QUERY(cl_uint, clGetDeviceInfo, test_device(), CL_DEVICE_MAX_COMPUTE_UNITS), 1);
    use_all_threads(test_queue());
}

static uint64_t cpu_time(void)
{
    FILETIME start, end, system, user;
    EXPECT(GetProcessTimes(GetCurrentProcess(), &start, &end, &system, &user));
    return (uint64_t)system.dwLowDateTime + user.dwLowDateTime;
}

TEST(idle_threads_come_to_rest, .settings = "WEFT_THREADS=3", .seconds = 20)
{
    use_all_threads(test_queue());
    uint64_t before;
    do {
        before = cpu_time();
        Sleep(200);
    } while (cpu_time() != before);
    EXPECT_GT(test_count_threads("weft-"), 0);
}

/* The runner calls exit when a test returns. */
TEST(exit_does_not_wait_for_commands, .seconds = 20)
{
    static atomic_int never;
    cl_event running = enqueue_call(test_queue(), block_until_set, &never, 0, NULL);
    while (status_of(running) != CL_RUNNING)
        Sleep(1);
}

TEST(what_windows_lacks_is_not_offered)
{
    static char device[1 << 14], platform[1 << 14];
    EXPECT_CL(clGetDeviceInfo(test_device(), CL_DEVICE_EXTENSIONS, sizeof device, device, NULL));
    EXPECT_CL(clGetPlatformInfo(test_platform(), CL_PLATFORM_EXTENSIONS, sizeof platform, platform,
                                NULL));
    const char *const absent[] = {"cl_khr_gl_", "cl_khr_egl_", "cl_khr_external_"};
    for (size_t i = 0; i < COUNT_OF(absent); i++) {
        EXPECT_LACKS(device, absent[i]);
        EXPECT_LACKS(platform, absent[i]);
    }
    EXPECT_POINTER(
        clGetExtensionFunctionAddressForPlatform(test_platform(), "clGetSemaphoreHandleForTypeKHR"),
        NULL);
}
