/* Where the host was: the OpenCL call that a thread is in, or that enqueued the command which it is
 * running. */
#ifndef WEFT_RUNTIME_SANITIZE_CALLS_H
#define WEFT_RUNTIME_SANITIZE_CALLS_H

#include "runtime/os/backtrace.h"
#include "runtime/os/sync.h"

struct weft_command;

/* Equal ones are stored once, and for ever. */
struct weft_caller {
    const char *call; /* empty for the host's own access to memory */
    const char *test; /* may be empty */
    unsigned frame_count;
    void *frames[WEFT_MOST_FRAMES];
};

/* A thread's innermost call or command. Callbacks and native kernels make these nest. */
struct weft_activity {
    struct weft_activity *outer;
    const char *call;
    void *return_address;
    const struct weft_caller *caller; /* null until someone asks */
    struct weft_node *command;        /* null in a call */
    struct weft_planned_loans *loans; /* null unless it is a command that may borrow */
    struct weft_command *enqueued;    /* a launch that the call is to wait for */
    bool is_explained;                /* a finding has said why it fails */
};

extern struct weft_lock weft_callers_lock;

bool weft_set_up_calls(void);
void weft_begin_activity(struct weft_activity *activity);
void weft_end_activity(const struct weft_activity *activity);
/* Null if there is none. */
struct weft_activity *weft_activity(void);

/* None is null: an unknown caller has no frames. */
const struct weft_caller *weft_caller(void);
/* `wanted` may have a null test, for the one that is running. */
const struct weft_caller *weft_keep_caller(struct weft_caller wanted);
extern const struct weft_caller weft_unknown_caller;

/* Counts the objects that a caller has made and the application still holds. */
void weft_count_holdings(const struct weft_caller *caller, int change);
/* The first that has the most; null if none has any. */
const struct weft_caller *weft_top_holder(void);

/* commands.c. Takes a reference over. */
void weft_await_launch(struct weft_command *command);

#endif
