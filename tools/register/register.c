/* Lists Weft among the drivers that every application on a Windows machine sees. */
#include "tools/register/register.h"

#include "tools/common/driver.h"
#include "tools/common/support.h"
#include "tools/os/library.h"
#include "tools/os/windows/errors.h"
#include "tools/os/windows/registry.h"

#include <stdlib.h>
#include <string.h>

static void check(LSTATUS error)
{
    if (error == ERROR_ACCESS_DENIED)
        die("only an administrator may change HKLM\\" VENDORS_KEY "; open a prompt with 'Run as "
            "administrator', or do without by starting programs with 'weft run'");
    if (error)
        die("cannot change HKLM\\" VENDORS_KEY ": %s", error_text((DWORD)error));
}

static HKEY open_for_change(void)
{
    HKEY key = NULL;
    check(RegCreateKeyExA(HKEY_LOCAL_MACHINE, VENDORS_KEY, 0, NULL, 0, KEY_SET_VALUE, NULL, &key,
                          NULL));
    return key;
}

/* Every copy of Weft, even one that has been deleted, but for `kept`. Returns how many. */
static unsigned remove_entries(const char *kept)
{
    unsigned count = 0;
    struct registry_entry *entries = registry_read(VENDORS_KEY);
    for (const struct registry_entry *entry = entries; entry->library; entry++) {
        if (_stricmp(file_name(entry->library), driver_name) != 0 ||
            (kept && _stricmp(entry->library, kept) == 0))
            continue;
        HKEY key = open_for_change();
        check(RegDeleteValueA(key, entry->library));
        RegCloseKey(key);
        printf("Unregistered %s\n", entry->library);
        count++;
    }
    registry_free(entries);
    return count;
}

static int register_main(char **operands)
{
    if (operands[0])
        command_refuse(&register_command, "it takes no '%s'", operands[0]);
    char *name = name_for_loader(driver_path());
    HKEY key = open_for_change();
    const DWORD turned_on = 0;
    check(RegSetValueExA(key, name, 0, REG_DWORD, (const BYTE *)&turned_on, sizeof turned_on));
    RegCloseKey(key);
    remove_entries(name);
    printf("Registered %s\n", name);
    if (!is_ascii(name))
        complain("applications whose code page lacks a letter of that path will not see Weft; "
                 "if so, move it to a folder with a plain name and register it again");
    free(name);
    return EXIT_SUCCESS;
}

static int unregister_main(char **operands)
{
    if (operands[0])
        command_refuse(&unregister_command, "it takes no '%s'", operands[0]);
    if (!remove_entries(NULL))
        puts("Weft is not registered.");
    return EXIT_SUCCESS;
}

const struct command register_command = {
    .name = "register",
    .operands = "",
    .summary = "Let every application see this copy of Weft, in place of any other",
    .details =
        "It needs an administrator, and writes to HKLM\\" VENDORS_KEY ".\n"
        "Every user's applications then load weft.dll, so keep it where only administrators\n"
        "can write, as under Program Files.\n",
    .main = register_main,
};

const struct command unregister_command = {
    .name = "unregister",
    .operands = "",
    .summary = "Take every copy of Weft out of the registry",
    .details = "It needs an administrator, and removes no file.\n",
    .main = unregister_main,
};
