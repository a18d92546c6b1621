/* The names of the entry points in the ICD's table. */
#ifndef WEFT_ICD_CALL_NAMES_H
#define WEFT_ICD_CALL_NAMES_H

#include <stddef.h>

/* Null for Direct3D's, and past the table's end. */
const char *weft_call_name(size_t slot);

#endif
