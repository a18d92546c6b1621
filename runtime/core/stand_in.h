/* Standing in for another device, as WEFT_AS asks. */
#ifndef WEFT_RUNTIME_CORE_STAND_IN_H
#define WEFT_RUNTIME_CORE_STAND_IN_H

#include "runtime/core/device.h"

/* Gives Weft that device's limits, as far as it can meet them. If its listing cannot be read, there
 * is no device at all, so that no test passes by running on the wrong one. */
void weft_stand_in(struct weft_limits *limits);

/* Why the listing cannot be used, or null. */
const char *weft_stand_in_fault(void);

#endif
