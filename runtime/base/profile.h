/* Writes what abi/profile.h describes. Outside `weft profile`, each of these does nothing. */
#ifndef WEFT_RUNTIME_BASE_PROFILE_H
#define WEFT_RUNTIME_BASE_PROFILE_H

#include "abi/message.h"

/* Once, before there is a device. Returns whether this run is profiled. */
bool weft_profile_set_up(void);

/* For a thread that is about to run its first kernel. */
void weft_profile_this_thread(void);

/* A piece of work, as the trace names it. */
void weft_profile_span(const char *category, const char *name, uint64_t end_ns, uint64_t taken_ns);

/* `request` has given `object`, which is now loaded as `code`. `checksum` is that of its input. */
void weft_profile_code(const struct weft_request *request, const struct weft_hash *checksum,
                       struct weft_bytes object, struct weft_bytes code, uintptr_t entry);

#endif
