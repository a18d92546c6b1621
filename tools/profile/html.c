#include "tools/profile/html.h"

#include "tools/common/support.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

void html_bytes(FILE *out, const char *bytes, size_t length)
{
    char *text = valid_text(bytes, length);
    for (const char *at = text; *at; at++) {
        if (strchr("&<>\"'", *at))
            fprintf(out, "&#%d;", *at);
        else if (iscntrl((unsigned char)*at) && *at != '\t')
            fputs("&#xfffd;", out);
        else
            fputc(*at, out);
    }
    free(text);
}

void html_text(FILE *out, const char *text)
{
    html_bytes(out, text, strlen(text));
}
