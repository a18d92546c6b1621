/* Stands in for Khronos's OpenCL.dll, which Debian 12 lacks, so that the tests, the examples and
 * the benchmark link and run. Every call goes to the one driver that OCL_ICD_FILENAMES names. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>

#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

static cl_icd_dispatch table;

static cl_int get_no_platform(cl_uint count, cl_platform_id *platforms, cl_uint *found)
{
    (void)count, (void)platforms;
    if (found)
        *found = 0;
    return CL_PLATFORM_NOT_FOUND_KHR;
}

static cl_int unload_no_compiler(void)
{
    return CL_SUCCESS;
}

static BOOL CALLBACK load_driver(INIT_ONCE *once, void *argument, void **result)
{
    (void)once, (void)argument, (void)result;
    table.clGetPlatformIDs = get_no_platform;
    wchar_t path[PATH_MAX] = L"";
    GetEnvironmentVariableW(L"OCL_ICD_FILENAMES", path, PATH_MAX);
    HMODULE driver = path[0] ? LoadLibraryW(path) : NULL;
    void *(*find)(const char *) =
        driver ? (void *)GetProcAddress(driver, "clGetExtensionFunctionAddress") : NULL;
    clIcdGetPlatformIDsKHR_fn list = find ? find("clIcdGetPlatformIDsKHR") : NULL;
    cl_platform_id platform;
    if (list && list(1, &platform, NULL) == CL_SUCCESS) {
        table = **(cl_icd_dispatch **)platform;
        /* These two take no object, so a loader answers them, and a driver may tag their slots. */
        table.clGetPlatformIDs = list;
        table.clUnloadCompiler = unload_no_compiler;
    }
    return TRUE;
}

/* Four arguments come in registers, and none is a float. A tail call leaves the rest in place. */
typedef uintptr_t entry(uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d);

static entry *find_entry(const void *slot, const char *name)
{
    static INIT_ONCE once;
    InitOnceExecuteOnce(&once, load_driver, NULL, NULL);
    entry *function = *(entry *const *)slot;
    if (!function) {
        fprintf(stderr, "OpenCL.dll: OCL_ICD_FILENAMES names no driver that has %s\n", name);
        abort();
    }
    return function;
}

#define FUNCTION(name)                                                               \
    __declspec(dllexport) entry forward_##name __asm__(#name);                       \
    uintptr_t forward_##name(uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d)     \
    {                                                                                \
        __attribute__((musttail)) return find_entry(&table.name, #name)(a, b, c, d); \
    }
#include "functions.h"
