/* The files that name a library: a driver's .icd and a layer's .lay. ocl-icd takes the first line
 * as it stands, and the Khronos loader takes all but one last newline. */
#include "tools/common/support.h"
#include "tools/doctor/doctor.h"
#include "tools/doctor/linux/linux.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* As a person would read it. */
static char *intended_name(char *text)
{
    text = after_byte_order_mark(text);
    text += strspn(text, " \t\r\n");
    int length = (int)strcspn(text, "\r\n");
    while (length && isspace((unsigned char)text[length - 1]))
        length--;
    return format_text("%.*s", length, text);
}

/* Returns whether the loader gets the name right. */
static bool examine_surplus(const char *path, const char *text, const char *name,
                            enum verdict verdict)
{
    bool has_clean_line = strcspn(text, "\n") == strlen(name);
    if (has_clean_line && strlen(text) <= strlen(name) + 1)
        return true;
    bool is_read_right = has_clean_line && doctor_loader_has(LOADER_IS_OCL_ICD);
    if (is_read_right)
        doctor_say(WARNING,
                   "%s has a second line, perhaps blank, which the Khronos loader would "
                   "take as a part of the name",
                   path);
    else
        doctor_say(verdict,
                   "%s holds more than a library's name: a Windows line end, a byte-order mark, "
                   "spaces or another line",
                   path);
    doctor_fix("echo %s | %stee %s", doctor_word(name), doctor_sudo(path), doctor_word(path));
    return is_read_right;
}

char *doctor_read_library_name(const char *path, const char *kind, enum verdict verdict)
{
    struct stat status;
    size_t size = 0;
    bool exists = stat(path, &status) == 0, is_file = exists && S_ISREG(status.st_mode);
    char *text = is_file ? read_file(path, PATH_MAX, &size) : NULL;
    char *name = text ? intended_name(text) : NULL;
    bool is_usable = false;
    if (is_file && access(path, R_OK) != 0) {
        doctor_say(verdict, "%s cannot be read: %m", path);
        doctor_fix("%schmod a+r %s", doctor_sudo(path), doctor_word(path));
    } else if (!name || !*name || strlen(text) != size) {
        if (exists)
            doctor_say(verdict, "%s should hold the name of a %s's library, as plain text", path,
                       kind);
        else
            doctor_say(verdict, "%s leads to no file", path);
        doctor_fix("%srm %s   # and reinstall that %s", doctor_sudo(path), doctor_word(path), kind);
    } else {
        is_usable = examine_surplus(path, text, name, verdict);
    }
    free(text);
    if (!is_usable)
        free(name);
    return is_usable ? name : NULL;
}
