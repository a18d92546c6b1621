#include "tests/harness/windows/wide.h"
#include "tests/programs/entries.h"

#include <sddl.h>

static size_t count_files(const char *folder)
{
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(test_widen(test_format("%s/*", folder)), &entry);
    EXPECT_THAT(search != INVALID_HANDLE_VALUE, "there is no %s", folder);
    size_t count = 0;
    do
        count += !(entry.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY);
    while (FindNextFileW(search, &entry));
    FindClose(search);
    return count;
}

TEST(cache_is_under_local_app_data)
{
    EXPECT_NE(GetACP(), CP_UTF8);
    const char *data = test_format("%s\\Zoë Иванова 布", test_folder());
    test_make_folder(data);
    test_set_variable("LOCALAPPDATA", data);
    store(1, 100);
    EXPECT(holds(1));
    EXPECT_GT(count_files(test_format("%s\\weft", data)), 0);
}

TEST(cache_may_be_in_a_folder_of_any_name, .settings = "WEFT_CACHE_DIR=кэш\\布")
{
    store(1, 100);
    EXPECT(holds(1));
    EXPECT_GT(count_files("кэш\\布"), 0);
}

/* `rights` is in Windows' language for them. */
static void set_rights(const char *path, const wchar_t *rights)
{
    PSECURITY_DESCRIPTOR descriptor;
    EXPECT(ConvertStringSecurityDescriptorToSecurityDescriptorW(rights, SDDL_REVISION_1,
                                                                &descriptor, NULL));
    EXPECT(SetFileSecurityW(test_widen(path), DACL_SECURITY_INFORMATION, descriptor));
    LocalFree(descriptor);
}

TEST(cache_ignores_what_others_can_write, .settings = IN_STORE)
{
    const wchar_t *all_for_everyone = L"D:P(A;;FA;;;WD)";
    store(1, 100);
    store(2, 100);
    set_rights(path_of(1), all_for_everyone);
    EXPECT(!holds(1));
    EXPECT(holds(2));
    set_rights("nested/store", all_for_everyone);
    EXPECT(!holds(2));
}
