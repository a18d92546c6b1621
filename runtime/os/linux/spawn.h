/* Starts a helper program that the application does not notice. */
#ifndef WEFT_RUNTIME_OS_LINUX_SPAWN_H
#define WEFT_RUNTIME_OS_LINUX_SPAWN_H

/* Runs `path flag` with `socket`, which is not a standard stream, as its input. It gets no other
 * descriptor and no LD_* variable. Returns 0 or an errno value; under an emulator a program that
 * cannot be run may only show by its socket closing. */
int weft_spawn(const char *path, const char *flag, int socket);

#endif
