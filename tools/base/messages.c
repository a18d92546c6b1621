#include "tools/base/messages.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* One write, so that the lines of parallel runs do not mix. */
static void print_message(const char *format, va_list arguments)
{
    char message[8192], line[sizeof message + sizeof "weft: \n"];
    vsnprintf(message, sizeof message, format, arguments);
    fflush(stdout);
    fwrite(line, 1, snprintf(line, sizeof line, "weft: %s\n", message), stderr);
}

void complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_message(format, arguments);
    va_end(arguments);
}

void die(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_message(format, arguments);
    va_end(arguments);
    exit(EXIT_BAD_USAGE);
}

void *need(void *memory)
{
    if (!memory)
        die("out of memory");
    return memory;
}

char *format_text(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return need(length < 0 ? NULL : text);
}
