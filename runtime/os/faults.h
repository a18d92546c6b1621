/* Catches accesses to forbidden pages. Only the sanitizer may ask for this: an ordinary run has no
 * signal handler of ours. */
#ifndef WEFT_RUNTIME_OS_FAULTS_H
#define WEFT_RUNTIME_OS_FAULTS_H

#include <stdbool.h>
#include <stdint.h>

/* Runs in a signal handler. True has the instruction at `code` tried again; false passes the fault
 * to the application's handler, or ends the process. */
typedef bool weft_fault_handler(uintptr_t address, void *code);

/* Puts the handler in front of the application's, if it is not there now. Calls must not overlap.
 */
bool weft_catch_faults(weft_fault_handler *handler);
/* Lets this thread's faults be caught even if its own stack is what is forbidden. */
void weft_give_thread_fault_stack(void);

#endif
