/* Lets the groups of a serial wave wait for each other. Each that waits keeps a thread, and only
 * the thread that has the turn runs, so the checker needs no lock and the order is fixed. */
#ifndef WEFT_RUNTIME_SANITIZE_TURNS_H
#define WEFT_RUNTIME_SANITIZE_TURNS_H

#include <stdbool.h>

/* On the launch's own thread. Calls `work`, and returns once every thread that was added has. */
void weft_work_in_turns(void (*work)(void *state), void *state);
/* Returns when all other threads have had a turn. The first may be a new one, to call `work`. */
void weft_pass_turn(bool adds_thread);

#endif
