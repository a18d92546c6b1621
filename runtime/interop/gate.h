/* Gates: user events of the library's own, which hold a command back until a semaphore lets it go.
 */
#ifndef WEFT_RUNTIME_INTEROP_GATE_H
#define WEFT_RUNTIME_INTEROP_GATE_H

#include "runtime/os/files.h"
#include "runtime/queue/command.h"

/* With one reference, for weft_unref. Null if memory runs out. */
cl_event weft_gate_new(cl_context context);

/* Ends the gate as `event` ends, and takes over a reference to the gate. If memory runs out, the
 * gate fails and so does this. */
bool weft_gate_open_after(cl_event gate, cl_event event);

/* Opens the gate on taking one from the counter, which `owner` keeps open. That begins only once a
 * command with these arguments could run: an earlier count may be meant for another process. Fails
 * if memory runs out. */
bool weft_gate_open_on_count(cl_event gate, void *owner, weft_file counter,
                             const struct weft_enqueue *enqueue);

#endif
