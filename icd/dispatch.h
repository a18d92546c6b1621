/* How a loader reaches the entry points: through the table that each object starts with, or under
 * cl_khr_icd 2.0 through a table of its own. */
#ifndef WEFT_ICD_DISPATCH_H
#define WEFT_ICD_DISPATCH_H

#include "runtime/base/destructor_callbacks.h"

/* Once, before the rest. */
void weft_dispatch_fill(void);

/* Null if there is none of that name, which may be null too. */
weft_any_function *weft_find_extension_function(const char *name);
weft_any_function *weft_find_dispatched_function(const char *name);

/* Tags the table as version 2.0. A process may have several loaders that pass objects to each
 * other, and one that sees the tag follows an object's dispatch_data unchecked. So call this only
 * for a loader that will set that, before there is any object. */
void weft_dispatch_offer_to_loader(void);
/* Objects can carry the data of one loader. A second makes both use the driver's table. */
void weft_dispatch_set_data(void *data);

#endif
