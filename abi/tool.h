/* What the weft command asks of the library beyond OpenCL. The two come from one build, so this
 * may change freely. */
#ifndef WEFT_ABI_TOOL_H
#define WEFT_ABI_TOOL_H

#include "abi/message.h"

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

/* For clGetExtensionFunctionAddress, which gives a weft_tool_getter. */
#define WEFT_TOOL_FUNCTION "clGetToolInterfaceWEFT"

/* In the vendor folder that `weft run` makes: a link to its library. Other copies of Weft then
 * offer no platform. */
#define WEFT_CHOSEN_LINK "weft.chosen"
/* On Windows, this variable names the library instead. */
#define WEFT_CHOSEN_VARIABLE "WEFT_CHOSEN"

struct weft_cache_state {
    char folder[PATH_MAX]; /* empty if there is no place for one */
    bool exists;
    bool is_private; /* else it is ignored */
    uint64_t entries, bytes, limit;
};

/* The caller frees the texts, any of which is null if memory ran out. */
struct weft_inspection {
    bool compiled;
    char *log, *dump, *report;
};

struct weft_tool_interface {
    /* False, with the reason in `text` in place of the path, if there is none. */
    bool (*find_compiler)(char text[PATH_MAX]);
    /* Why the listing that WEFT_AS names cannot be used, or null. */
    const char *(*stand_in_fault)(void);
    const char *(*instruction_set)(void);
    void (*describe_cache)(struct weft_cache_state *state, bool clear_first);
    /* Compiles a cl_kernel as its first launch would or, given a local size, as a hot one with
     * separate buffers would. `stages` may be null. */
    struct weft_inspection (*inspect_kernel)(void *kernel, const char *stages,
                                             const uint32_t local_size[3]);
    /* The compiler's reply as a record, which the caller frees; null if memory ran out. */
    void *(*ask_compiler)(const struct weft_request *request, size_t *size);
};

typedef const struct weft_tool_interface *weft_tool_getter(void);

#endif
