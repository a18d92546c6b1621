/* weft doctor, on vendor folders made for the test. Each fix is run as a user would paste it. */
#include "tests/tools/common.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define FOLDER "the vendors' folder"
#define WEFT_LIBRARY test_build_path("icd/libweft.so")
#define FAULTY_LIBRARY test_build_path("tests/tools/libfaulty-driver.so")

static void add_vendor(const char *name, const char *text)
{
    mkdir(FOLDER, 0700);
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
    char *script = test_format("%s\n%s\nexec \"$0\" doctor", fix, compiler);
    char *report = EXITS(0, TEST_COMMAND("sh", "-c", script, WEFT_PATH)).out;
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
    setenv("LD_LIBRARY_PATH", ".", true);
    add_vendor("needy.icd", "libq.so");
    EXPECT_CONTAINS(fix_for(1, "does not load: libq.so.6"), "libq.so.6");
}

TEST(doctor_runs_a_kernel_with_no_loader)
{
    test_write_text("libOpenCL.so.1", "");
    setenv("LD_LIBRARY_PATH", getcwd(test_allocate(4096), 4096), true);
    EXPECT_CONTAINS(WEFT("doctor").out, "gives the right answer");
    expect_cure(1, "there is no working ICD loader");
}

TEST(doctor_finds_variables_that_get_in_the_way)
{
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
