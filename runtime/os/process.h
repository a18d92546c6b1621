/* This process, and the helper programs that it starts. */
#ifndef WEFT_RUNTIME_OS_PROCESS_H
#define WEFT_RUNTIME_OS_PROCESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

unsigned weft_process_id(void);

/* Null if unset, or if the process has more rights than whoever set it. */
const char *weft_environment(const char *name);

/* Where this library is; empty if unknown. */
const char *weft_library_folder(void);

/* How the name of a program's file ends. */
extern const char weft_program_suffix[];

/* An errno value in words. */
const char *weft_error_text(int error);

/* Tells the system's profiler what a stretch of code is. `function` may be null. */
void weft_name_code(const void *start, size_t size, const char *kernel, const char *function);

/* A program that the application does not notice, and that ends when its channel closes. */
struct weft_helper {
    int channel;      /* for abi/channel.h */
    uint64_t kept[2]; /* for the functions below */
};

/* Runs `path flag` with the other end of the channel as its input. Returns 0 or an errno value. */
int weft_helper_start(struct weft_helper *helper, const char *path, const char *flag);
/* Whether the channel is still ours, which the application may have closed behind our back. The
 * program may have ended even so. */
bool weft_helper_is_connected(const struct weft_helper *helper);
void weft_helper_stop(const struct weft_helper *helper);

#endif
