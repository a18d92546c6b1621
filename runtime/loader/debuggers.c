/* The names and layouts here are those of "JIT Compilation Interface" in gdb's manual, which lldb
 * follows too, and of tools/perf/Documentation/jit-interface.txt in Linux. */
#include "runtime/loader/debuggers.h"

#include "runtime/base/settings.h"
#include "runtime/os/sync.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

struct weft_debugger_entry {
    struct weft_debugger_entry *next, *previous;
    void *object;
    uint64_t size;
};

enum action { NO_ACTION, REGISTER, UNREGISTER };

/* Debuggers find both by name in the symbol table, so neither needs exporting. */
__attribute__((used)) static volatile struct {
    uint32_t version;
    uint32_t action;
    struct weft_debugger_entry *relevant, *first;
} __jit_debug_descriptor = {.version = 1};

__attribute__((used, noinline)) static void __jit_debug_register_code(void)
{
    __asm__ volatile("" ::: "memory");
}

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void take_lock(void)
{
    pthread_mutex_lock(&lock);
}

static void drop_lock(void)
{
    pthread_mutex_unlock(&lock);
}

static void prepare_for_forks(void)
{
    pthread_atfork(take_lock, drop_lock, drop_lock);
}

static void announce(enum action action, struct weft_debugger_entry *entry)
{
    __jit_debug_descriptor.action = action;
    __jit_debug_descriptor.relevant = entry;
    __jit_debug_register_code();
}

struct weft_debugger_entry *weft_debugger_add(void *object, size_t size)
{
    static struct weft_once once;
    weft_once(&once, prepare_for_forks);
    struct weft_debugger_entry *entry = malloc(sizeof *entry);
    if (!entry) {
        free(object);
        return NULL;
    }
    take_lock();
    *entry = (struct weft_debugger_entry){__jit_debug_descriptor.first, NULL, object, size};
    if (entry->next)
        entry->next->previous = entry;
    __jit_debug_descriptor.first = entry;
    announce(REGISTER, entry);
    drop_lock();
    return entry;
}

void weft_debugger_remove(struct weft_debugger_entry *entry)
{
    if (!entry)
        return;
    take_lock();
    if (entry->next)
        entry->next->previous = entry->previous;
    if (entry->previous)
        entry->previous->next = entry->next;
    else
        __jit_debug_descriptor.first = entry->next;
    announce(UNREGISTER, entry);
    drop_lock();
    free(entry->object);
    free(entry);
}

void weft_perf_map_add(const void *start, size_t size, const char *kernel, const char *function)
{
    if (!weft_setting_number(WEFT_SETTING_PERF_MAP, 0, 1, 0))
        return;
    char path[40];
    snprintf(path, sizeof path, "/tmp/perf-%d.map", (int)getpid());
    int file =
        open(path, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
    if (file < 0)
        return;
    struct stat status;
    if (fstat(file, &status) == 0 && S_ISREG(status.st_mode) && status.st_uid == geteuid())
        dprintf(file, "%lx %zx %s%s%s\n", (unsigned long)start, size, kernel, function ? ":" : "",
                function ? function : "");
    close(file);
}
