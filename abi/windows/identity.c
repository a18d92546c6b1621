/* The linker is told to put no date in the compiler, and puts a hash of the whole file in its
 * place. So the first page stands for the rest, and survives copying and reinstalling. */
#include "abi/message.h"
#include "abi/windows/wide.h"

bool weft_compiler_identity(const char *path, struct weft_hash *identity)
{
    wchar_t wide[PATH_MAX];
    if (!weft_widen_path(path, wide))
        return false;
    HANDLE file = CreateFileW(wide, GENERIC_READ, WEFT_SHARE_ALL, NULL, OPEN_EXISTING, 0, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    char headers[1024];
    DWORD size;
    bool is_read = ReadFile(file, headers, sizeof headers, &size, NULL);
    CloseHandle(file);
    if (is_read)
        *identity = weft_hash_of(headers, size);
    return is_read;
}
