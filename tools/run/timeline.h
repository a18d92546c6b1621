/* Reading the events that the driver writes for WEFT_TRACE. A missing file has no events. */
#ifndef WEFT_TOOLS_TIMELINE_H
#define WEFT_TOOLS_TIMELINE_H

#include <stdbool.h>
#include <stdio.h>

/* Writes them as a whole JSON document. */
bool timeline_export(const char *path, FILE *out);
/* Adds them to an unfinished one, as the driver would. */
bool timeline_append(const char *path, FILE *out);

bool timeline_has_launch(const char *path);
void timeline_summarise(const char *path, FILE *out);

#endif
