/* Keeps an ICD loader from listing Weft more than once. */
#ifndef WEFT_RUNTIME_OS_REGISTRATION_H
#define WEFT_RUNTIME_OS_REGISTRATION_H

#include <stdbool.h>

/* For when code at `caller` looks up clIcdGetPlatformIDsKHR, as a loader does once for each vendor
 * file. True if that loader has this library already, or if `weft run` chose another copy. */
bool weft_registration_is_redundant(const void *caller);

#endif
