/* The file is in the array form of Chrome's trace event format, whose readers do without the
 * closing bracket. So each event is one appended line: any number of processes share the file, and
 * a crash loses nothing. It is opened each time, since the application may close any descriptor. */
#include "runtime/base/trace.h"

#include "runtime/base/settings.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum { MAX_NAME_BYTES = 1024, MAX_DETAIL_BYTES = 256, ESCAPE_BYTES = 6 };

bool weft_is_tracing;
static char path[PATH_MAX];

void weft_trace_set_up(void)
{
    const char *wanted = weft_setting(WEFT_SETTING_TRACE);
    int file = wanted ? open(wanted, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666) : -1;
    if (file < 0)
        return;
    flock(file, LOCK_EX);
    bool is_begun = lseek(file, 0, SEEK_END) > 0 || write(file, "[\n", 2) == 2;
    flock(file, LOCK_UN);
    close(file);
    weft_is_tracing = is_begun && realpath(wanted, path);
}

static void escape(char out[MAX_NAME_BYTES], const char *name)
{
    const char *end = out + MAX_NAME_BYTES - ESCAPE_BYTES;
    for (; *name && out < end; name++) {
        if ((unsigned char)*name < ' ' || *name == '"' || *name == '\\')
            out += snprintf(out, ESCAPE_BYTES + 1, "\\u%04x", *name);
        else
            *out++ = *name;
    }
    *out = '\0';
}

void weft_trace(uint64_t began, const char *category, const char *name, const char *details, ...)
{
    uint64_t taken = weft_now_ns() - began;
    char escaped[MAX_NAME_BYTES], members[MAX_DETAIL_BYTES];
    escape(escaped, name);
    va_list arguments;
    va_start(arguments, details);
    vsnprintf(members, sizeof members, details, arguments);
    va_end(arguments);

    /* In microseconds, and not by %f, which would follow the application's locale. */
    char line[sizeof escaped + sizeof members + 256];
    int length =
        snprintf(line, sizeof line,
                 "{\"cat\":\"%s\",\"name\":\"%s\",\"dur\":%" PRIu64 ".%03" PRIu64 ",\"ts\":%" PRIu64
                 ".%03" PRIu64 ",\"ph\":\"X\",\"pid\":%d,\"tid\":%d,\"args\":{%s}},\n",
                 category, escaped, taken / 1000, taken % 1000, began / 1000, began % 1000,
                 getpid(), gettid(), members);
    int file = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (file < 0)
        return;
    (void)!write(file, line, (size_t)length);
    close(file);
}
