/* What the doctor's parts for Linux share. */
#ifndef WEFT_TOOLS_DOCTOR_LINUX_LINUX_H
#define WEFT_TOOLS_DOCTOR_LINUX_LINUX_H

#include "tools/doctor/doctor.h"

enum package { LOADER_PACKAGE, HEADERS_PACKAGE };
void doctor_fix_by_installing(enum package package);

/* "sudo " if changing the folder that holds `path` needs it, and otherwise nothing. */
const char *doctor_sudo(const char *path);
/* names.c: the library that a vendor's or a layer's file gives this loader, to be freed. Null if it
 * gives none, which has then been reported as `verdict`. */
char *doctor_read_library_name(const char *path, const char *kind, enum verdict verdict);

#endif
