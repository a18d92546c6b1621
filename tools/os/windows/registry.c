#include "tools/os/windows/registry.h"

#include "tools/base/messages.h"
#include "tools/os/files.h"

#include <stdlib.h>
#include <string.h>

struct registry_entry *registry_read(const char *key)
{
    HKEY handle = NULL;
    DWORD total = 0;
    if (RegOpenKeyExA(HKEY_LOCAL_MACHINE, key, 0, KEY_READ, &handle) == ERROR_SUCCESS)
        RegQueryInfoKeyA(handle, NULL, NULL, NULL, NULL, NULL, NULL, &total, NULL, NULL, NULL,
                         NULL);
    struct registry_entry *entries = need(calloc(total + 1, sizeof *entries)), *entry = entries;
    for (DWORD i = 0; i < total; i++) {
        char name[PATH_MAX];
        if (RegEnumValueA(handle, i, name, &(DWORD){sizeof name}, NULL, NULL, NULL, NULL))
            continue;
        entry->library = format_text("%s", name);
        entry->is_number = RegGetValueA(handle, NULL, name, RRF_RT_REG_DWORD, NULL, &entry->number,
                                        &(DWORD){sizeof entry->number}) == ERROR_SUCCESS;
        entry++;
    }
    if (handle)
        RegCloseKey(handle);
    return entries;
}

void registry_free(struct registry_entry *entries)
{
    for (struct registry_entry *entry = entries; entry->library; entry++)
        free(entry->library);
    free(entries);
}

bool registry_has_driver(const char *path)
{
    bool found = false;
    struct registry_entry *entries = registry_read(VENDORS_KEY);
    for (const struct registry_entry *entry = entries; entry->library; entry++)
        found |= entry->is_number && !entry->number && is_same_file(entry->library, path);
    registry_free(entries);
    return found;
}

bool is_ascii(const char *text)
{
    while (*text && !(*text & 0x80))
        text++;
    return !*text;
}

static bool is_safe(const char *path)
{
    return is_ascii(path) && !strchr(path, ';');
}

char *name_for_loader(const char *path)
{
    char brief[PATH_MAX] = "";
    if (!is_safe(path))
        GetShortPathNameA(path, brief, sizeof brief);
    return format_text("%s", *brief && is_safe(brief) ? brief : path);
}

bool is_elevated(void)
{
    union {
        TOKEN_MANDATORY_LABEL label;
        char room[sizeof(TOKEN_MANDATORY_LABEL) + SECURITY_MAX_SID_SIZE];
    } answer;
    HANDLE token;
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token))
        return false;
    bool is_known =
        GetTokenInformation(token, TokenIntegrityLevel, &answer, sizeof answer, &(DWORD){0});
    CloseHandle(token);
    if (!is_known)
        return false;
    PSID level = answer.label.Label.Sid;
    return *GetSidSubAuthority(level, *GetSidSubAuthorityCount(level) - 1) >
           SECURITY_MANDATORY_MEDIUM_RID;
}
