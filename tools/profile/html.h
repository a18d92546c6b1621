#ifndef WEFT_TOOLS_HTML_H
#define WEFT_TOOLS_HTML_H

#include <stdio.h>

/* Writes any bytes so that they stay text, in an element or in a quoted attribute. */
void html_bytes(FILE *out, const char *bytes, size_t length);
void html_text(FILE *out, const char *text);

#endif
