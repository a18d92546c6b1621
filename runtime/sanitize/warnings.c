/* Warnings about the application's calls and sources. */
#include "abi/message.h"
#include "runtime/core/program.h"
#include "runtime/sanitize/check.h"
#include "runtime/sanitize/journal.h"

#include <stdlib.h>
#include <string.h>

static bool starts(const char *text, const char *prefix)
{
    return !strncmp(text, prefix, strlen(prefix));
}

/* A query about a valid object, with room for its answer, that says there is no such thing. */
static bool is_probe(const char *call, const char *format, const char *message)
{
    if (starts(message, "CL_DEVICE_NOT_FOUND"))
        return true;
    return starts(call, "clGet") && strstr(call, "Info") && !strstr(format, "param_value_size") &&
           (starts(message, "CL_INVALID_VALUE") || starts(message, "CL_INVALID_OPERATION") ||
            strstr(message, "_INFO_NOT_AVAILABLE"));
}

void weft_check_call_failed(const char *format, const char *message)
{
    const struct weft_activity *activity = weft_activity();
    const struct weft_caller *caller = weft_caller();
    if (is_probe(caller->call, format, message) || (activity && activity->is_explained))
        return;
    struct weft_phrase whole =
        weft_say("%s%s%s", caller->call, *caller->call ? " failed with " : "", message);
    weft_report(
        &(struct weft_finding){WEFT_FINDING_API_ERROR, whole.text, .stacks = {{"in", caller}}},
        format);
}

/* Cuts the last ":NUMBER" off a place. */
static uint32_t take_number(char *place)
{
    char *colon = strrchr(place, ':');
    if (!colon)
        return 0;
    *colon = '\0';
    return strtoul(colon + 1, NULL, 10);
}

static void report_line(cl_program program, char *line)
{
    char *label = strstr(line, ": " WEFT_NOT_PORTABLE);
    if (!label || *line == ' ') /* a quoted line of the source is indented */
        return;
    *label = '\0';
    struct weft_location location;
    location.column = take_number(line);
    location.line = take_number(line);
    bool is_main = strstr(line, WEFT_MAIN_SOURCE) && program->origin == WEFT_FROM_SOURCE;
    weft_name_source(line, (struct weft_bytes){program->text, is_main ? program->text_size : 0},
                     &location);
    const char *message = label + strlen(": warning: ");
    weft_report(&(struct weft_finding){WEFT_FINDING_NOT_PORTABLE, message, .location = &location,
                                       .stacks = {{"built by", weft_caller()}}},
                message);
}

void weft_check_built(cl_program program)
{
    char *log = NULL;
    weft_lock(WEFT_LOCK_OF(PROGRAMS));
    for (cl_uint i = 0; i < program->device_count && !log; i++)
        log = program->devices[i].log ? strdup(program->devices[i].log) : NULL;
    weft_unlock(WEFT_LOCK_OF(PROGRAMS));
    for (char *rest = log, *line; (line = strsep(&rest, "\n"));)
        report_line(program, line);
    free(log);
}
