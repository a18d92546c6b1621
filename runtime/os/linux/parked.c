/* What the process's other threads are waiting for, from proc(5). */
#include "runtime/os/files.h"
#include "runtime/os/thread.h"

#include <linux/futex.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/syscall.h>

/* A thread's `syscall` file says "running", or gives the call that it sleeps in and the arguments.
 */
enum { NUMBER, FUTEX_WORD, FUTEX_OPERATION, FUTEX_VALUE, FUTEX_TIMEOUT, FIELD_COUNT };

struct census {
    weft_file tasks;
    bool has_this_thread, has_active_thread;
};

static bool is_parked(weft_file tasks, const char *thread)
{
    char name[64], text[256] = "", *rest = text;
    snprintf(name, sizeof name, "%s/syscall", thread);
    weft_file file = weft_file_open(tasks, name, 0);
    if (file == WEFT_NO_FILE)
        return false;
    weft_file_read(file, text, sizeof text - 1);
    weft_file_close(file);
    unsigned long fields[FIELD_COUNT];
    for (int i = 0; i < FIELD_COUNT; i++)
        fields[i] = strtoul(rest, &rest, 0);
    if (fields[NUMBER] != SYS_futex || fields[FUTEX_TIMEOUT])
        return false;
    /* pthread_join's futex is not private, but holds the number of a thread here. */
    snprintf(name, sizeof name, "%lu", fields[FUTEX_VALUE]);
    return fields[FUTEX_OPERATION] & FUTEX_PRIVATE_FLAG ||
           weft_name_status(tasks, name, &(struct weft_file_status){0});
}

static void count_thread(void *state, const char *name)
{
    struct census *census = state;
    unsigned long thread = strtoul(name, NULL, 10);
    if (thread == weft_thread_id())
        census->has_this_thread = true;
    else if (thread && !census->has_active_thread)
        census->has_active_thread = !is_parked(census->tasks, name);
}

/* How often they have gone to sleep. */
static long count_sleeps_of_others(void)
{
    struct rusage all = {0}, own = {0};
    getrusage(RUSAGE_SELF, &all);
    getrusage(RUSAGE_THREAD, &own);
    return all.ru_nvcsw - own.ru_nvcsw;
}

/* Threads are read one by one, so one could wake an earlier one and then park. If none went to
 * sleep meanwhile, they were all parked at the start. */
bool weft_other_threads_are_parked(void)
{
    long sleeps = count_sleeps_of_others();
    struct census census = {.tasks = weft_folder_open("/proc/self/task", false)};
    if (census.tasks == WEFT_NO_FILE)
        return false;
    weft_folder_list(census.tasks, count_thread, &census);
    weft_file_close(census.tasks);
    return census.has_this_thread && !census.has_active_thread &&
           count_sleeps_of_others() == sleeps;
}
