#include "runtime/sanitize/order.h"

#include "runtime/queue/queue.h"
#include "runtime/sanitize/check.h"
#include "runtime/sanitize/lifetimes.h"
#include "runtime/sanitize/loans.h"
#include "runtime/sanitize/shadow.h"

#include <stdlib.h>

/* Of the commands in a queue that have ended. */
struct queue_clocks {
    struct weft_vector_clock all, barriers;
};

struct weft_lock weft_order_lock;
static struct weft_vector_clock host, ended;
static struct weft_vector_clock started; /* the latest command of each lane */
static struct weft_list pending;         /* as submitted */
static uint64_t last_tick;
static atomic_bool has_run_out;

static void join(struct weft_vector_clock *clock, const struct weft_vector_clock *other)
{
    for (unsigned i = 0; i < WEFT_LANES; i++)
        clock->ticks[i] = other->ticks[i] > clock->ticks[i] ? other->ticks[i] : clock->ticks[i];
}

static void *new_state(size_t size)
{
    void *state = has_run_out ? NULL : calloc(1, size);
    if (!state && !atomic_exchange(&has_run_out, true))
        weft_report_no_room("to follow the order of commands");
    return state;
}

bool weft_knows_order(void)
{
    return !has_run_out;
}

const struct weft_vector_clock *weft_host_clock(void)
{
    return &host;
}

const struct weft_vector_clock *weft_horizon(void)
{
    return pending.first ? &WEFT_ITEM_OF(pending.first, struct weft_node, pending)->submitted
                         : &host;
}

struct weft_node *weft_node_new(struct weft_command *command, const struct weft_enqueue *enqueue)
{
    cl_command_queue queue = enqueue->queue;
    struct weft_node *node = new_state(sizeof *node + enqueue->wait_count * sizeof(cl_event));
    if (!node)
        return NULL;
    node->caller = weft_caller();
    node->type = command->event.type;
    node->is_blocking = enqueue->blocking;
    node->may_overlap =
        weft_live_queue_count() > 1 || queue->modes & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    for (; node->wait_count < enqueue->wait_count; node->wait_count++)
        node->wait_list[node->wait_count] = weft_ref(enqueue->wait_list[node->wait_count]);
    weft_lock(&weft_order_lock);
    if (!queue->object.life.state)
        queue->object.life.state = new_state(sizeof(struct queue_clocks));
    node->clock = node->submitted = host;
    weft_list_append(&pending, &node->pending);
    weft_unlock(&weft_order_lock);
    return node;
}

/* One whose last command precedes this; or else the one that has rested longest. */
static unsigned choose_lane(const struct weft_vector_clock *clock)
{
    unsigned oldest = 0;
    for (unsigned lane = 0; lane < WEFT_LANES; lane++) {
        if (clock->ticks[lane] >= started.ticks[lane])
            return lane;
        oldest = started.ticks[lane] < started.ticks[oldest] ? lane : oldest;
    }
    return oldest;
}

/* All that it depends on has ended by now, and so has its final clock. */
void weft_node_start(struct weft_command *command)
{
    struct weft_node *node = command->event.object.life.state;
    weft_lock(&weft_order_lock);
    const struct queue_clocks *queue = command->event.queue->object.life.state;
    if (queue)
        join(&node->clock,
             command->flags & WEFT_COMMAND_AFTER_ALL ? &queue->all : &queue->barriers);
    for (cl_uint i = 0; i < node->wait_count; i++) {
        const struct weft_node *source = node->wait_list[i]->object.life.state;
        if (source)
            join(&node->clock, &source->clock);
    }
    node->stamp = (struct weft_stamp){++last_tick, choose_lane(&node->clock)};
    started.ticks[node->stamp.lane] = node->stamp.tick;
    weft_unlock(&weft_order_lock);
    while (node->wait_count)
        weft_unref(node->wait_list[--node->wait_count]);
}

static void join_host(const struct weft_vector_clock *clock)
{
    join(&host, clock);
    weft_settle_loans();
}

void weft_node_end(struct weft_command *command)
{
    struct weft_node *node = command->event.object.life.state;
    struct queue_clocks *queue = command->event.queue->object.life.state;
    node->clock.ticks[node->stamp.lane] = node->stamp.tick;
    weft_list_remove(&pending, &node->pending);
    join(&ended, &node->clock);
    if (queue)
        join(&queue->all, &node->clock);
    if (queue && command->flags & WEFT_COMMAND_BEFORE_ALL)
        join(&queue->barriers, &node->clock);
    if (node->tells_host)
        join_host(&node->clock);
}

void weft_host_joins(const struct weft_node *node)
{
    weft_lock(&weft_order_lock);
    join_host(&node->clock);
    weft_unlock(&weft_order_lock);
}

void weft_check_awaited(const struct weft_object *object)
{
    weft_lock(&weft_order_lock);
    const void *state = object->life.state;
    if (object->type == WEFT_CONTEXT)
        join_host(&ended);
    else if (state && object->type == WEFT_QUEUE)
        join_host(&((const struct queue_clocks *)state)->all);
    else if (state)
        join_host(&((const struct weft_node *)state)->clock);
    weft_unlock(&weft_order_lock);
}

/* Outside any call, it stands for something that cannot be followed, such as a shared semaphore. */
void weft_check_user_event_ends(cl_event event)
{
    struct weft_node *node = new_state(sizeof *node);
    if (!node)
        return;
    weft_lock(&weft_order_lock);
    node->clock = host;
    cl_event signal = ((struct weft_user_event *)event)->follows;
    if (signal && signal->object.life.state)
        join(&node->clock, &((const struct weft_node *)signal->object.life.state)->clock);
    else if (!weft_activity())
        join(&node->clock, &ended);
    bool is_first = !event->object.life.state;
    if (is_first)
        event->object.life.state = node;
    weft_unlock(&weft_order_lock);
    if (!is_first)
        free(node);
}
