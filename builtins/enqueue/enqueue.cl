/* Enqueueing blocks, under the names that Clang calls, and their events. runtime/exec/blocks.h and
 * runtime/exec/launch_tree.h do the work. */
#include "abi/enqueue.h"

#include "builtins/families.h"

typedef global void *launch;

ulong weft_rt_default_queue(launch from);
int weft_rt_enqueue_block(launch from, ulong queue, const ndrange_t *range, uint wait_count,
                          const clk_event_t *wait_list, clk_event_t *event, ulong index,
                          const void *literal, uint local_count, const size_t *local_bytes);
int weft_rt_enqueue_marker(launch from, ulong queue, uint wait_count, const clk_event_t *wait_list,
                           clk_event_t *event);
uint weft_rt_query_block(launch from, uint query, ulong index, const ndrange_t *range);
ulong weft_rt_new_user_event(launch from);
uint weft_rt_hold_event(launch from, ulong event, int change);
void weft_rt_end_user_event(launch from, ulong event, int status);
void weft_rt_profile_event(launch from, ulong event, global void *times);

BUILTIN WEFT_PURE ulong __weft_cast(queue_t queue);
BUILTIN WEFT_PURE ulong __weft_cast(clk_event_t event);
WEFT_PURE queue_t __weft_cast_to_queue(ulong bits);
WEFT_PURE clk_event_t __weft_cast_to_device_event(ulong bits);

ulong __weft_queue_number(queue_t queue)
{
    return __weft_cast(queue);
}

ulong __weft_event_number(clk_event_t event)
{
    return __weft_cast(event);
}

queue_t __weft_null_queue(void)
{
    return __weft_cast_to_queue(0);
}

BUILTIN queue_t get_default_queue(void)
{
    return __weft_cast_to_queue(weft_rt_default_queue(__weft_launch()));
}

/* The flags allow a child to start early. None does here, so they are not needed. */
#define QUEUE queue_t queue, UNUSED int flags, const private ndrange_t *range
#define EVENTS uint wait_count, const clk_event_t *wait_list, clk_event_t *event
#define BLOCK void *index, UNUSED void *literal
#define LOCALS uint local_count, const private size_t *local_bytes

int __enqueue_kernel_events_varargs(QUEUE, EVENTS, BLOCK, LOCALS)
{
    return weft_rt_enqueue_block(__weft_launch(), __weft_cast(queue), range, wait_count, wait_list,
                                 event, (ulong)index, literal, local_count, local_bytes);
}

int __enqueue_kernel_basic_events(QUEUE, EVENTS, BLOCK)
{
    return __enqueue_kernel_events_varargs(queue, flags, range, wait_count, wait_list, event, index,
                                           literal, 0, 0);
}

int __enqueue_kernel_varargs(QUEUE, BLOCK, LOCALS)
{
    return __enqueue_kernel_events_varargs(queue, flags, range, 0, 0, 0, index, literal,
                                           local_count, local_bytes);
}

int __enqueue_kernel_basic(QUEUE, BLOCK)
{
    return __enqueue_kernel_events_varargs(queue, flags, range, 0, 0, 0, index, literal, 0, 0);
}

BUILTIN int enqueue_marker(queue_t queue, EVENTS)
{
    return weft_rt_enqueue_marker(__weft_launch(), __weft_cast(queue), wait_count, wait_list,
                                  event);
}

uint __get_kernel_work_group_size_impl(BLOCK)
{
    return weft_rt_query_block(__weft_launch(), WEFT_BLOCK_GROUP_SIZE, (ulong)index, 0);
}

uint __get_kernel_preferred_work_group_size_multiple_impl(BLOCK)
{
    return min(weft_rt_query_block(__weft_launch(), WEFT_BLOCK_SUB_GROUP_SIZE, (ulong)index, 0),
               __get_kernel_work_group_size_impl(index, literal));
}

uint __get_kernel_max_sub_group_size_for_ndrange_impl(const private ndrange_t *range, BLOCK)
{
    return weft_rt_query_block(__weft_launch(), WEFT_BLOCK_SUB_GROUP_SIZE, (ulong)index, range);
}

uint __get_kernel_sub_group_count_for_ndrange_impl(const private ndrange_t *range, BLOCK)
{
    return weft_rt_query_block(__weft_launch(), WEFT_BLOCK_SUB_GROUP_COUNT, (ulong)index, range);
}

clk_event_t __weft_null_event(void)
{
    return __weft_cast_to_device_event(WEFT_NO_EVENT);
}

BUILTIN clk_event_t create_user_event(void)
{
    return __weft_cast_to_device_event(weft_rt_new_user_event(__weft_launch()));
}

BUILTIN bool is_valid_event(clk_event_t event)
{
    return weft_rt_hold_event(__weft_launch(), __weft_cast(event), 0);
}

BUILTIN void retain_event(clk_event_t event)
{
    weft_rt_hold_event(__weft_launch(), __weft_cast(event), 1);
}

BUILTIN void release_event(clk_event_t event)
{
    weft_rt_hold_event(__weft_launch(), __weft_cast(event), -1);
}

BUILTIN void set_user_event_status(clk_event_t event, int status)
{
    weft_rt_end_user_event(__weft_launch(), __weft_cast(event), status);
}

BUILTIN void capture_event_profiling_info(clk_event_t event, UNUSED clk_profiling_info name,
                                          global void *value)
{
    weft_rt_profile_event(__weft_launch(), __weft_cast(event), value);
}
