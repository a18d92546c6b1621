/* The library's compiler processes, seen from outside it. The code is in linux/ and windows/. */
#ifndef WEFT_TESTS_PROGRAMS_COMPILERS_H
#define WEFT_TESTS_PROGRAMS_COMPILERS_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* Those that serve this process. Returns how many there are, even if they do not all fit. */
size_t find_compilers(pid_t *compilers, size_t capacity);
bool is_running(pid_t process);
void kill_process(pid_t process);

#endif
