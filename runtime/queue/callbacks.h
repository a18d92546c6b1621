/* The application's event callbacks run on a thread of their own, as with a GPU. On the thread that
 * changed the status, one that takes a lock would deadlock if the application held it there. */
#ifndef WEFT_RUNTIME_QUEUE_CALLBACKS_H
#define WEFT_RUNTIME_QUEUE_CALLBACKS_H

#include "runtime/base/list.h"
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
    cl_command_queue queue; /* only to compare, since the event may be gone */
    uint64_t posted_ns;
    struct weft_link link;
};

/* Has the listener called, in the order of posting, and frees it. Call it with no lock held. */
void weft_post_callback(struct weft_listener *listener);

/* For the end of a wait: many applications expect that the callbacks have then run. It gives up
 * soon, as they may need a lock that this thread holds. A null queue stands for user events. */
void weft_await_callbacks(cl_command_queue queue);

#endif
