/* What weft.dll gives and needs. */
#include "tests/api/common.h"

#include <string.h>
#include <windows.h>

static const char *library;

static const void *find_table(unsigned kind)
{
    library = test_open_library(test_library_path());
    const IMAGE_NT_HEADERS *headers =
        (const void *)(library + ((const IMAGE_DOS_HEADER *)library)->e_lfanew);
    return library + headers->OptionalHeader.DataDirectory[kind].VirtualAddress;
}

TEST(only_the_loaders_symbols_are_exported)
{
    const IMAGE_EXPORT_DIRECTORY *exports = find_table(IMAGE_DIRECTORY_ENTRY_EXPORT);
    const DWORD *names = (const void *)(library + exports->AddressOfNames);
    const char *all = "";
    for (DWORD i = 0; i < exports->NumberOfNames; i++)
        all = test_format("%s%s\n", all, library + names[i]);
    EXPECT_STRING(all,
                  "clGetExtensionFunctionAddress\nclGetPlatformInfo\nclIcdGetPlatformIDsKHR\n");
}

TEST(the_library_needs_only_the_systems_own)
{
    const IMAGE_IMPORT_DESCRIPTOR *import = find_table(IMAGE_DIRECTORY_ENTRY_IMPORT);
    for (; import->Name; import++) {
        const char *name = library + import->Name;
        EXPECT_THAT(strcasestr("advapi32.dll api-ms-win-core-synch-l1-2-0.dll kernel32.dll "
                               "msvcrt.dll ntdll.dll",
                               name),
                    "it needs %s", name);
    }
}
