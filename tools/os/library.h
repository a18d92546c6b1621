/* Shared libraries: the ICD loader, drivers and layers. */
#ifndef WEFT_TOOLS_OS_LIBRARY_H
#define WEFT_TOOLS_OS_LIBRARY_H

#include <stdbool.h>

extern const char loader_name[], driver_name[];
/* Where the driver may be, from the command's folder. A null ends them. */
extern const char *const driver_places[];
/* Where it belongs, in words. */
extern const char driver_home[];

/* As an ICD loader opens a driver. With `binds_now`, a function that it lacks is a failure. */
void *library_open(const char *name, bool binds_now);
void *library_find(void *library, const char *function);
/* Why one of those two has just failed. */
const char *library_error(void);
/* The file that a function is in, or null. */
const char *library_path(void *function);
bool is_loader(const char *file_name);

/* The command's real path, to be freed; null if it is not known. */
char *command_path(void);

/* Has the loaders of child processes offer this driver, and no other where that can be done.
 * `folder` is a private one that lasts as long as they do. */
void choose_driver(const char *driver, const char *folder);

#endif
