/* The file is in the array form of Chrome's trace event format, whose readers do without the
 * closing bracket. So each event is one appended line: any number of processes share the file, and
 * a crash loses nothing. It is opened each time, since the application may close any descriptor. */
#include "runtime/base/trace.h"

#include "runtime/base/profile.h"
#include "runtime/base/settings.h"
#include "runtime/os/files.h"
#include "runtime/os/process.h"
#include "runtime/os/thread.h"

#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NAME_BYTES = 1024, MAX_DETAIL_BYTES = 256, ESCAPE_BYTES = 6 };

bool weft_is_tracing;
static bool has_file;
static char path[PATH_MAX];

void weft_trace_set_up(void)
{
    weft_is_tracing = weft_profile_set_up();
    const char *wanted = weft_setting(WEFT_SETTING_TRACE);
    if (!wanted)
        return;
    weft_file file = weft_file_open(WEFT_BY_PATH, wanted,
                                    WEFT_OPEN_APPEND | WEFT_OPEN_CREATE | WEFT_OPEN_SHARED);
    if (file == WEFT_NO_FILE)
        return;
    struct weft_file_status status;
    weft_file_lock(file);
    bool is_begun =
        weft_file_status(file, &status) && (status.size || weft_file_write(file, "[\n", 2));
    weft_file_unlock(file);
    weft_file_close(file);
    has_file = is_begun && weft_real_path(wanted, path);
    weft_is_tracing |= has_file;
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
    weft_profile_span(category, name, began + taken, taken);
    if (!has_file)
        return;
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
                 ".%03" PRIu64 ",\"ph\":\"X\",\"pid\":%u,\"tid\":%u,\"args\":{%s}},\n",
                 category, escaped, taken / 1000, taken % 1000, began / 1000, began % 1000,
                 weft_process_id(), weft_thread_id(), members);
    weft_file file = weft_file_open(WEFT_BY_PATH, path, WEFT_OPEN_APPEND);
    if (file == WEFT_NO_FILE)
        return;
    weft_file_write(file, line, (size_t)length);
    weft_file_close(file);
}
