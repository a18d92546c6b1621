/* weft doctor, on vendor folders made for the test. Each fix is run as a user would paste it. */
#include "tests/tools/common.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define FOLDER "the vendors' folder"
#define WEFT_LIBRARY test_build_path("icd/libweft.so")
#define FAULTY_LIBRARY test_build_path("tests/tools/libfaulty-driver.so")
#define LAYER test_build_path("tests/tools/libfaulty-layer.so")

/* The system may have no loader but the toolchain's, which this program was linked with. */
static const char *loader_folder(void)
{
    Dl_info loader;
    EXPECT(dladdr(dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), "clGetPlatformIDs"), &loader));
    int length = (int)(strrchr(loader.dli_fname, '/') - loader.dli_fname);
    return test_format("%.*s", length, loader.dli_fname);
}

static void search_first(const char *folder)
{
    setenv("LD_LIBRARY_PATH", test_format("%s:%s", folder, loader_folder()), true);
}

static void add_vendor(const char *name, const char *text)
{
    if (mkdir(FOLDER, 0700) == 0)
        search_first(FOLDER);
    setenv("OCL_ICD_VENDORS", FOLDER, true);
    test_write_text(test_format(FOLDER "/%s", name), text);
}

/* Returns the fix that follows the complaint. */
static char *fix_for(int status, const char *complaint)
{
    const char *report = EXITS(status, WEFT("doctor")).out;
    EXPECT_CONTAINS(report, complaint);
    const char *line = strchr(strstr(report, complaint), '\n');
    EXPECT_THAT(!strncmp(line, "\n      fix: ", 12), "no fix follows '%s' in:\n%s", complaint,
                report);
    return test_format("%.*s", (int)strcspn(line + 12, "\n"), line + 12);
}

static void expect_cure(int status, const char *complaint)
{
    test_note("%s", complaint);
    /* A fix that reached past the test's folder would change this machine. */
    char *fix = fix_for(status, complaint);
    EXPECT_LACKS(fix, "/etc/");
    /* The compiler beside a foreign library cannot start, so an unset variable names this one. */
    const char *compiler =
        test_is_foreign() ? "export WEFT_COMPILER=\"${WEFT_COMPILER-$TEST_COMPILER}\"" : "";
    char *script = test_format(
        "%s\n%s\nLD_LIBRARY_PATH=\"${LD_LIBRARY_PATH:-$1}:$1\" exec \"$0\" doctor", fix, compiler);
    char *report = EXITS(0, TEST_COMMAND("sh", "-c", script, WEFT_PATH, loader_folder())).out;
    EXPECT_LACKS(report, complaint);
    EXPECT_CONTAINS(report, "gives the right answer\n0 problems");
}

TEST(doctor_cures_faulty_vendor_files)
{
    add_vendor("weft.dri", WEFT_LIBRARY);
    expect_cure(1, "weft.dri is ignored, because its name does not end in .icd");
    add_vendor("weft.icd", test_format("\xef\xbb\xbf%s\r\n", WEFT_LIBRARY));
    expect_cure(1, "a Windows line end");
    add_vendor("empty.icd", "");
    expect_cure(1, "empty.icd should hold the name");
    add_vendor("gone.icd", "libgone.so.1\n");
    expect_cure(1, "gone.icd names a library that is missing: libgone.so.1");
    add_vendor("text.icd", LISTING);
    expect_cure(1, "invalid ELF header");
    add_vendor("maths.icd", "libm.so.6");
    expect_cure(1, "no OpenCL driver: libm.so.6");
    unlink(FOLDER "/weft.icd");
    expect_cure(1, "no driver is registered");
}

TEST(doctor_outlives_faulty_drivers)
{
    static const char *const cases[][2] = {
        {"crash", "crashed: Aborted"},
        {"exit", "ended the process"},
        {"no-platform", "the driver has no platform"},
        {"half-icd-2", "ICD 2.0"},
        {"", "the platform 'Faulty' has no device"},
    };
    add_vendor("weft.icd", WEFT_LIBRARY);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        setenv("FAULT", cases[i][0], true);
        add_vendor("faulty.icd", FAULTY_LIBRARY);
        expect_cure(1, cases[i][1]);
    }
}

TEST(doctor_has_a_fix_for_a_device_that_runs_no_kernel)
{
    add_vendor("weft.icd", WEFT_LIBRARY);
    add_vendor("faulty.icd", FAULTY_LIBRARY);
    setenv("FAULT", "old-cpu", true);
    EXPECT_CONTAINS(fix_for(1, "as when a driver needs a newer CPU"), "weft run PROGRAM");
    setenv("FAULT", "late-crash", true);
    EXPECT_CONTAINS(fix_for(1, "of 2 crashed: Aborted"), "weft run PROGRAM");
    unlink(FOLDER "/faulty.icd");
    setenv("WEFT_COMPILER", "/bin/true", true);
    EXPECT_CONTAINS(EXITS(1, WEFT("doctor")).out, "true\n      fix: unset $(env");
}

TEST(doctor_gives_up_on_a_driver_that_hangs, .settings = "FAULT=hang")
{
    add_vendor("faulty.icd", FAULTY_LIBRARY);
    EXPECT_CONTAINS(EXITS(1, WEFT("doctor", "--timeout=1")).out, "driver.so did not answer in 1 s");
}

TEST(doctor_names_the_library_that_a_driver_lacks)
{
    EXITS(0, TEST_COMMAND("sh", "-c", "sed s/libm.so.6/libq.so.6/ \"$0\" >needy.so", WEFT_LIBRARY));
    add_vendor("needy.icd", "./needy.so");
    EXPECT_CONTAINS(fix_for(1, "does not load: libq.so.6"), "libq.so.6");
    /* Its own name is a prefix of the one that it lacks. */
    EXPECT_EQ(rename("needy.so", "libq.so"), 0);
    search_first(".");
    add_vendor("needy.icd", "libq.so");
    EXPECT_CONTAINS(fix_for(1, "does not load: libq.so.6"), "libq.so.6");
}

TEST(doctor_runs_a_kernel_with_no_loader)
{
    test_write_text("libOpenCL.so.1", "");
    search_first(getcwd(test_allocate(4096), 4096));
    EXPECT_CONTAINS(WEFT("doctor").out, "gives the right answer");
    expect_cure(1, "there is no working ICD loader");
}

TEST(doctor_finds_variables_that_get_in_the_way)
{
    search_first(".");
    setenv("WEFT_COMPILER", "absent", true);
    expect_cure(1, "cannot find the compiler");
    if (test_is_foreign())
        setenv("WEFT_COMPILER", test_compiler_path(), true);
    else
        unsetenv("WEFT_COMPILER");
    setenv("WEFT_AS", "absent", true);
    expect_cure(1, "the platform 'Weft' has no device");
    unsetenv("WEFT_AS");
    setenv("CUDA_VISIBLE_DEVICES", "", true);
    expect_cure(0, "CUDA_VISIBLE_DEVICES='' makes a driver hide devices");
    EXPECT_CONTAINS(WEFT("doctor").out, "SYCL_DEVICE_ALLOWLIST=BackendName:opencl is set");
    setenv("SYCL_DEVICE_ALLOWLIST", "BackendName:cuda", true);
    expect_cure(0, "may hide Weft from SYCL programs");
    mkdir("open", 0700);
    chmod("open", 0777);
    setenv("WEFT_CACHE_DIR", "open", true);
    expect_cure(0, "the cache open is ignored");
    setenv("OCL_ICD_VENDORS", "/absent", true);
    EXPECT_STRING(fix_for(1, "OCL_ICD_VENDORS=/absent hides every driver"),
                  "unset OCL_ICD_VENDORS");
}

/* The doctor tells loaders apart by the words in them, so this changes those in a copy. */
static void disguise_loader(const char *removed, const char *added)
{
    static Dl_info loader;
    if (!loader.dli_fname)
        EXPECT(dladdr(dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), "clGetPlatformIDs"), &loader));
    EXITS(0, TEST_COMMAND("sh", "-c", "(sed \"s/$1/\\L&/g\" \"$0\"; echo $2) >libOpenCL.so.1",
                          loader.dli_fname, removed, added));
    search_first(getcwd(test_allocate(4096), 4096));
}

TEST(doctor_knows_which_loaders_take_icd_2, .settings = "FAULT=icd-2")
{
    add_vendor("faulty.icd", FAULTY_LIBRARY);
    disguise_loader("clIcdSetPlatformDispatchDataKHR", "");
    EXPECT_CONTAINS(WEFT("doctor").out, "needs a loader for ICD 2.0");
    disguise_loader("nothing", "clIcdSetPlatformDispatchDataKHR");
    EXPECT_CONTAINS(WEFT("doctor").out, "the platform 'Faulty' has no device (error -1)");
    setenv("FAULT", "half-icd-2", true);
    EXPECT_CONTAINS(WEFT("doctor").out, "it has only a part of ICD 2.0");
}

TEST(doctor_knows_how_ocl_icd_differs_from_the_khronos_loader)
{
    add_vendor("weft.icd", test_format("%s\n\n", WEFT_LIBRARY));
    EXPECT_CONTAINS(WEFT("doctor").out, "weft.icd: Weft, OpenCL");
    expect_cure(0, "weft.icd has a second line");
    setenv("FAULT", "no-extension", true);
    add_vendor(".hidden.icd", FAULTY_LIBRARY);
    EXPECT_CONTAINS(fix_for(1, "finds no cl_khr_icd"), "OCL_ICD_ASSUME_ICD_EXTENSION=1");
    unlink(FOLDER "/.hidden.icd");
    setenv("OPENCL_VENDOR_PATH", FOLDER, true);
    setenv("OCL_ICD_VENDORS", "weft.icd", true);
    EXITS(0, WEFT("doctor"));
    setenv("OCL_ICD_VENDORS", "", true);
    EXITS(0, WEFT("doctor"));

    disguise_loader("OCL_ICD_PLATFORM_SORT", "");
    EXPECT_STRING(fix_for(1, "OCL_ICD_VENDORS='' hides every driver"), "unset OCL_ICD_VENDORS");
    add_vendor("weft.icd", test_format("%s\n\n", WEFT_LIBRARY));
    expect_cure(1, "weft.icd holds more than a library's name");
}

TEST(doctor_checks_the_default_platform)
{
    static const char *const bad[] = {"", "1", "-1", "Weft"};
    add_vendor("weft.icd", WEFT_LIBRARY);
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        setenv("OCL_ICD_DEFAULT_PLATFORM", bad[i], true);
        expect_cure(1, "is not a platform's number, from 0 to 0");
    }
    setenv("OCL_ICD_DEFAULT_PLATFORM", "0", true);
    EXPECT_CONTAINS(EXITS(0, WEFT("doctor")).out, "gives platform 0");
}

TEST(doctor_finds_faulty_layers)
{
    add_vendor("weft.icd", WEFT_LIBRARY);
    setenv("OPENCL_LAYERS", test_format(":%s:", LAYER), true);
    EXPECT_CONTAINS(EXITS(0, WEFT("doctor")).out, "every call goes through the layer");
    setenv("FAULT", "layer-version", true);
    expect_cure(0, "it has another version of the layers' interface");
    setenv("FAULT", "layer-refuses", true);
    expect_cure(1, "all is well without layers");
    setenv("FAULT", "layer-crash", true);
    expect_cure(1, "layer.so crashed: Aborted");
    setenv("OPENCL_LAYERS", "libm.so.6", true);
    expect_cure(0, "libm.so.6: it has no clGetLayerInfo");
    setenv("OPENCL_LAYERS", "./gone.so", true);
    expect_cure(0, "./gone.so: cannot open");

    unsetenv("OPENCL_LAYERS");
    setenv("OPENCL_LAYER_PATH", ".", true);
    disguise_loader("nothing", "OPENCL_LAYER_PATH");
    test_write_text("gone.lay", "./gone.so\n");
    expect_cure(0, "./gone.so: cannot open");
}
