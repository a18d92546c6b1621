#include "tests/windows_tools/machine.h"

#include <stdlib.h>

static HKEY vendors, saved;

static void empty(HKEY key)
{
    char name[PATH_MAX];
    while (RegEnumValueA(key, 0, name, &(DWORD){sizeof name}, NULL, NULL, NULL, NULL) == 0 &&
           RegDeleteValueA(key, name) == 0)
        continue;
}

static void give_back(void)
{
    empty(vendors);
    RegCopyTreeA(saved, NULL, vendors);
}

static HKEY make_key(HKEY root, const char *name)
{
    HKEY key = NULL;
    LSTATUS error = RegCreateKeyExA(root, name, 0, NULL, 0, KEY_ALL_ACCESS, NULL, &key, NULL);
    if (error)
        FAIL("cannot make %s: error %ld", name, error);
    return key;
}

HKEY borrow_vendors(void)
{
    /* The registry of a real machine is not the tests' to change. */
    if (!GetProcAddress(GetModuleHandleA("ntdll"), "wine_get_version"))
        test_skip("it changes the registry, so it runs only under Wine");
    WaitForSingleObject(CreateMutexA(NULL, FALSE, "weft-test-vendors"), INFINITE);
    vendors = make_key(HKEY_LOCAL_MACHINE, "SOFTWARE\\Khronos\\OpenCL\\Vendors");
    saved = make_key(HKEY_CURRENT_USER, "Software\\WeftTestVendors");
    empty(saved);
    RegCopyTreeA(vendors, NULL, saved);
    atexit(give_back);
    empty(vendors);
    return vendors;
}

void register_built_weft(void)
{
    borrow_vendors();
    EXITS(0, WEFT("register"));
}

char *unpack_into(const char *folder)
{
    char *command = test_format("%s/weft.exe", folder);
    test_make_folder(folder);
    EXPECT(CopyFileA(WEFT_PATH, command, TRUE));
    EXPECT(CopyFileA(test_library_path(), test_format("%s/weft.dll", folder), TRUE));
    return command;
}
