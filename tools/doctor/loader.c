/* The ICD loader, and OpenCL as an application sees it through that. */
#include "tools/common/command.h"
#include "tools/common/support.h"
#include "tools/doctor/doctor.h"
#include "tools/os/library.h"

#include <stdlib.h>
#include <string.h>

#define DEFAULT_PLATFORM "OCL_ICD_DEFAULT_PLATFORM"

enum { MAX_PLATFORMS = 64, MAX_DEVICES = 64 };

static int loader_traits; /* 0 if there is none */

static bool mentions(const char *bytes, size_t size, const char *word)
{
    return bytes && memmem(bytes, size, word, strlen(word));
}

static int examine_loader(const void *unused)
{
    (void)unused;
    void *loader = library_open(loader_name, true);
    void *function = loader ? library_find(loader, "clGetPlatformIDs") : NULL;
    const char *path = function ? library_path(function) : NULL;
    if (!path) {
        const char *reason = library_error();
        doctor_say(PROBLEM, "there is no working ICD loader: %s", reason);
        doctor_fix_loader(reason);
        return 0;
    }
    /* Asking a loader for its name would load every driver, so look at what it reads instead. */
    static const struct {
        const char *word;
        int trait;
    } signs[] = {
        {"OCL_ICD_PLATFORM_SORT", LOADER_IS_OCL_ICD},
        {"OCL_ICD_FILENAMES", LOADER_READS_FILENAMES},
        {"clIcdSetPlatformDispatchDataKHR", LOADER_KNOWS_ICD_2},
        {"OPENCL_LAYERS", LOADER_READS_LAYERS},
        {"OPENCL_LAYER_PATH", LOADER_READS_LAYER_FILES},
        {"clInitLayerWithProperties", LOADER_NEEDS_LAYER_PROPERTIES},
    };
    size_t size = 0;
    char *bytes = read_file(path, 16 << 20, &size);
    int traits = LOADER_WORKS;
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        traits |= mentions(bytes, size, signs[i].word) ? signs[i].trait : 0;
    free(bytes);
    doctor_say(FINE, "the ICD loader is %s", path);
    return traits;
}

void doctor_examine_loader(void)
{
    int traits = doctor_isolate("the ICD loader", examine_loader, NULL);
    if (traits == DID_NOT_RETURN)
        doctor_fix_loader(NULL);
    else
        loader_traits = traits;
}

bool doctor_loader_has(enum loader_trait trait)
{
    return (loader_traits ? loader_traits : doctor_usual_loader) & trait;
}

struct sighting {
    cl_icd_dispatch api;
    cl_platform_id platforms[MAX_DEVICES]; /* of each device */
    cl_device_id devices[MAX_DEVICES];
    cl_uint count, platform_count;
};

static void look_through_loader(struct sighting *seen)
{
    void *loader = library_open(loader_name, true);
#define FIND(name) seen->api.name = library_find(loader, #name)
    FIND(clGetPlatformIDs), FIND(clGetPlatformInfo), FIND(clGetDeviceIDs), FIND(clGetDeviceInfo);
    FIND(clCreateContext), FIND(clCreateCommandQueue), FIND(clCreateBuffer);
    FIND(clCreateProgramWithSource), FIND(clBuildProgram), FIND(clGetProgramBuildInfo);
    FIND(clCreateKernel), FIND(clSetKernelArg), FIND(clEnqueueNDRangeKernel);
    FIND(clEnqueueReadBuffer);
#undef FIND
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count = 0;
    if (seen->api.clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count) != CL_SUCCESS)
        return;
    seen->platform_count = platform_count;
    for (cl_uint i = 0; i < platform_count && i < MAX_PLATFORMS; i++) {
        cl_uint count = 0;
        if (seen->api.clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, MAX_DEVICES - seen->count,
                                     seen->devices + seen->count, &count) != CL_SUCCESS)
            continue;
        while (count-- && seen->count < MAX_DEVICES)
            seen->platforms[seen->count++] = platforms[i];
    }
}

static int count_devices(const void *unused)
{
    (void)unused;
    static struct sighting seen;
    look_through_loader(&seen);
    return (int)seen.count;
}

static int count_platforms(const void *unused)
{
    (void)unused;
    static struct sighting seen;
    look_through_loader(&seen);
    return (int)seen.platform_count;
}

/* With a bad number there, even an empty one, ocl-icd has no platform for calls that name none. */
static void examine_default_platform(void)
{
    const char *value = getenv(DEFAULT_PLATFORM);
    if (!value)
        return;
    char *end;
    long number = strtol(value, &end, 10);
    int count = doctor_isolate_quietly(count_platforms, NULL);
    if (!doctor_loader_has(LOADER_IS_OCL_ICD)) {
        doctor_say(WARNING, "this loader ignores " DEFAULT_PLATFORM);
    } else if (!*value || *end || number < 0 || number >= count) {
        doctor_say(PROBLEM,
                   DEFAULT_PLATFORM "=%s is not a platform's number, from 0 to %d, so calls that "
                                    "name no platform fail or crash",
                   doctor_word(value), count - 1);
    } else {
        doctor_say(FINE, DEFAULT_PLATFORM " gives platform %ld to calls that name none", number);
        return;
    }
    doctor_fix_by_unsetting(DEFAULT_PLATFORM);
}

static int try_device(const void *number)
{
    static struct sighting seen;
    look_through_loader(&seen);
    int nth = *(const int *)number;
    return nth < (int)seen.count &&
           doctor_run_kernel(&seen.api, seen.platforms[nth], seen.devices[nth]);
}

static int belongs_to_weft(const void *number)
{
    static struct sighting seen;
    look_through_loader(&seen);
    int nth = *(const int *)number;
    char name[256] = "";
    if (nth < (int)seen.count)
        seen.api.clGetPlatformInfo(seen.platforms[nth], CL_PLATFORM_NAME, sizeof name - 1, name,
                                   NULL);
    return !strcmp(name, "Weft");
}

static void fix_device(int nth)
{
    if (doctor_isolate_quietly(belongs_to_weft, &nth) > 0)
        doctor_fix_by_resetting_weft();
    else
        doctor_fix_by_using_weft();
}

int doctor_try_devices(void)
{
    int count =
        doctor_isolate("listing the devices, as every application does,", count_devices, NULL);
    if (count == 0)
        doctor_say(PROBLEM, "applications find no device, for the reasons above");
    if (count > 0)
        examine_default_platform();
    else if (!doctor_blame_layers(count_devices, NULL))
        doctor_fix_by_using_weft();
    int working = 0;
    for (int nth = 0; nth < count; nth++) {
        char *subject = format_text("device %d of %d", nth + 1, count);
        if (doctor_isolate(subject, try_device, &nth) > 0)
            working++;
        else if (!doctor_blame_layers(try_device, &nth))
            fix_device(nth);
        free(subject);
    }
    return working;
}
