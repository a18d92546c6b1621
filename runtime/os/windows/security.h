/* Files that only this user, the system and its administrators can change. */
#ifndef WEFT_RUNTIME_OS_WINDOWS_SECURITY_H
#define WEFT_RUNTIME_OS_WINDOWS_SECURITY_H

#include <stdbool.h>
#include <windows.h>

/* For creating one. Null if memory runs out. */
SECURITY_ATTRIBUTES *weft_private_attributes(void);
/* The handle needs READ_CONTROL. */
bool weft_is_private(HANDLE file);

#endif
