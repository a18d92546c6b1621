/* The application's event callbacks run on a thread of their own, as with a GPU. On the thread that
 * changed the status, one that takes a lock would deadlock if the application held it there. */
#ifndef WEFT_RUNTIME_QUEUE_CALLBACKS_H
#define WEFT_RUNTIME_QUEUE_CALLBACKS_H

#include "runtime/queue/event.h"

struct weft_listener {
    struct weft_listener *next;
    cl_int trigger;
    enum weft_listener_kind kind;
    weft_event_callback callback;
    void *user_data;

    /* Once it is due. */
    cl_event event;
    cl_int status;
};

/* Has the listener called, in the order of posting, and frees it. Call it with no lock held. */
void weft_post_callback(struct weft_listener *listener);

/* If the system allows no thread for them, calls them on this one. For where it has claimed no
 * command, since a callback may wait for that. */
void weft_call_stranded_callbacks(void);

/* For the end of a wait: many applications expect that the callbacks have then run. It gives up on
 * one that lasts, which may need a lock that this thread holds. A null queue stands for all. */
void weft_await_callbacks(cl_command_queue queue);

#endif
