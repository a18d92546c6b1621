#include "runtime/os/process.h"

#include "abi/windows/wide.h"
#include "runtime/os/sync.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

const char weft_program_suffix[] = ".exe";

static char library_folder[PATH_MAX];

unsigned weft_process_id(void)
{
    return GetCurrentProcessId();
}

static int compare_text(const void *left, const void *right)
{
    return strcmp(left, right);
}

/* Takes the text, and returns one like it that lasts. */
static const char *intern(char *text)
{
    static struct weft_lock lock;
    static void *texts;
    weft_lock(&lock);
    char **found = (char **)tsearch(text, &texts, compare_text);
    const char *kept = found ? *found : NULL;
    weft_unlock(&lock);
    if (kept != text)
        free(text);
    return kept;
}

/* Not getenv, whose copy misses what an application sets through another C library. */
const char *weft_environment(const char *name)
{
    enum { MOST_UTF8_BYTES = 3 }; /* for a unit of UTF-16 */
    wchar_t wide_name[PATH_MAX];
    DWORD room = weft_widen(name, wide_name) ? GetEnvironmentVariableW(wide_name, NULL, 0) : 0;
    if (!room)
        return NULL;
    wchar_t *wide = calloc(room, sizeof *wide);
    char *text = calloc(room, MOST_UTF8_BYTES);
    bool is_read =
        wide && text && GetEnvironmentVariableW(wide_name, wide, room) < room &&
        WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, (int)room * MOST_UTF8_BYTES, NULL, NULL);
    free(wide);
    if (is_read)
        return intern(text);
    free(text);
    return NULL;
}

/* It is pinned, since workers may still be running its code when the application unloads it. */
__attribute__((constructor)) static void find_library_folder(void)
{
    HMODULE library;
    wchar_t path[PATH_MAX];
    if (GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                           (const wchar_t *)library_folder, &library) &&
        GetModuleFileNameW(library, path, PATH_MAX)) {
        *wcsrchr(path, L'\\') = L'\0';
        weft_narrow(path, library_folder);
    }
}

const char *weft_library_folder(void)
{
    return library_folder;
}

const char *weft_error_text(int error)
{
    return strerror(error);
}
