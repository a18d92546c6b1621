/* weft register, unregister and doctor. */
#include "tests/windows_tools/machine.h"

#include <sddl.h>
#include <string.h>

#define FAULTY test_build_path("tests/windows_tools/faulty-driver.dll")

static void list(HKEY vendors, const char *library, DWORD value)
{
    EXPECT_EQ(RegSetValueExA(vendors, library, 0, REG_DWORD, (BYTE *)&value, sizeof value), 0);
}

/* Each as NAME=VALUE and a line end. */
static char *entries_of(HKEY vendors)
{
    char name[PATH_MAX], *all = "";
    for (DWORD i = 0, value; !RegEnumValueA(vendors, i, name, &(DWORD){sizeof name}, NULL, NULL,
                                            (BYTE *)&value, &(DWORD){sizeof value});
         i++)
        all = test_format("%s%s=%lu\n", all, name, value);
    return all;
}

TEST(registering_replaces_other_copies_and_leaves_other_drivers)
{
    HKEY vendors = borrow_vendors();
    list(vendors, "C:\\gone\\Weft.dll", 0);
    list(vendors, "C:\\other.dll", 0);
    EXPECT_CONTAINS(EXITS(0, WEFT("register")).out, "Unregistered C:\\gone\\Weft.dll\n");
    EXPECT_LACKS(EXITS(0, WEFT("register")).out, "Unregistered");
    EXPECT_CONTAINS(entries_of(vendors), "\\icd\\weft.dll=0\n");
    EXPECT_LACKS(entries_of(vendors), "gone");
    EXITS(0, WEFT("unregister"));
    EXPECT_STRING(entries_of(vendors), "C:\\other.dll=0\n");
    EXPECT_STRING(EXITS(0, WEFT("unregister")).out, "Weft is not registered.\n");
}

static void set_rights(HKEY key, const char *sddl)
{
    PSECURITY_DESCRIPTOR rights;
    EXPECT(
        ConvertStringSecurityDescriptorToSecurityDescriptorA(sddl, SDDL_REVISION_1, &rights, NULL));
    EXPECT_EQ(RegSetKeySecurity(key, DACL_SECURITY_INFORMATION, rights), 0);
}

TEST(registering_without_the_right_says_so)
{
    HKEY vendors = borrow_vendors();
    list(vendors, "C:\\weft.dll", 0);
    set_rights(vendors, "D:P(A;;KR;;;WD)");
    struct test_outcome adding = WEFT("register"), removing = WEFT("unregister");
    set_rights(vendors, "D:P(A;;KA;;;WD)");
    EXPECT_CONTAINS(EXITS(2, adding).err, "only an administrator may change HKLM");
    EXPECT_CONTAINS(EXITS(2, removing).err, "only an administrator may change HKLM");
    EXPECT_STRING(entries_of(vendors), "C:\\weft.dll=0\n");
}

/* Every process under Wine is an elevated one. */
TEST(run_warns_an_administrator_until_weft_is_registered)
{
    borrow_vendors();
    EXPECT_CONTAINS(EXITS(0, WEFT("run", SUBJECT)).err, "use 'weft register'");
    EXITS(0, WEFT("register"));
    EXPECT_STRING(EXITS(0, WEFT("run", SUBJECT)).err, "");
}

TEST(the_doctor_finds_weft_once_it_is_registered, .settings = "WEFT_COMPILER=absent")
{
    HKEY vendors = borrow_vendors();
    char *weft = unpack_into(AWKWARD);
    char *said = TEST_COMMAND(weft, "doctor").out;
    EXPECT_CONTAINS(said, "no driver is registered");
    EXPECT_CONTAINS(said, "fix: weft register");
    EXPECT_CONTAINS(said, "ignores OCL_ICD_FILENAMES in a process that runs as administrator");
    EXITS(0, TEST_COMMAND(weft, "register"));
    EXPECT_LACKS(entries_of(vendors), "語");
    said = TEST_COMMAND(weft, "doctor").out;
    EXPECT_CONTAINS(said, "ok       the registry's weft.dll: Weft, OpenCL 3.");
    EXPECT_CONTAINS(said, AWKWARD "\\weft.dll\n");
    EXPECT_LACKS(said, "no driver is registered");
    EXPECT_LACKS(strstr(said, "Drivers\n") + 1, "Drivers\n"); /* its children repeat nothing */
}

TEST(the_doctor_explains_bad_entries, .settings = "WEFT_COMPILER=absent")
{
    HKEY vendors = borrow_vendors();
    list(vendors, "C:\\no such\\gone.dll", 0);
    list(vendors, "C:\\off.dll", 1);
    list(vendors, "version.dll", 0);
    list(vendors, test_source_path("README.md"), 0);
    EXPECT_EQ(RegSetValueExA(vendors, "text.dll", 0, REG_SZ, (const BYTE *)"0", 2), 0);
    char *said = EXITS(1, WEFT("doctor")).out;
    EXPECT_CONTAINS(said, "is missing: C:\\no such\\gone.dll\n");
    EXPECT_CONTAINS(said, "Vendors /v \"C:\\no such\\gone.dll\" /t REG_DWORD /d 1 /f");
    EXPECT_CONTAINS(said, "off.dll is turned off");
    EXPECT_CONTAINS(said, "is no OpenCL driver: version.dll");
    EXPECT_CONTAINS(said, "README.md names a library that does not load");
    EXPECT_CONTAINS(said, "'text.dll' in HKLM\\SOFTWARE\\Khronos\\OpenCL\\Vendors is not a DWORD");
}

TEST(the_doctor_outlives_faulty_drivers, .settings = "WEFT_COMPILER=absent", .seconds = 180)
{
    static const char *const cases[][2] = {
        {"trap", "faulty-driver.dll crashed: illegal instruction, 0xC000001D"},
        {"exit", "faulty-driver.dll ended the process, with status 0"},
        {"hang", "faulty-driver.dll did not answer in 5 s"},
        {"none", "the platform 'Faulty' has no device"},
    };
    list(borrow_vendors(), FAULTY, 0);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_set_variable("FAULT", cases[i][0]);
        char *said = EXITS(1, WEFT("doctor", "--timeout", "5")).out;
        EXPECT_CONTAINS(said, cases[i][1]);
        EXPECT_CONTAINS(said, "\nRunning a kernel\n");
    }
}
