/* The names and layouts here are those of "JIT Compilation Interface" in gdb's manual, which lldb
 * follows too. */
#include "runtime/loader/debuggers.h"

#include "runtime/base/locks.h"
#include "runtime/base/settings.h"
#include "runtime/os/process.h"

#include <stdint.h>
#include <stdlib.h>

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

static void announce(enum action action, struct weft_debugger_entry *entry)
{
    __jit_debug_descriptor.action = action;
    __jit_debug_descriptor.relevant = entry;
    __jit_debug_register_code();
}

struct weft_debugger_entry *weft_debugger_add(void *object, size_t size)
{
    struct weft_debugger_entry *entry = malloc(sizeof *entry);
    if (!entry) {
        free(object);
        return NULL;
    }
    weft_lock(WEFT_LOCK_OF(DEBUGGERS));
    *entry = (struct weft_debugger_entry){__jit_debug_descriptor.first, NULL, object, size};
    if (entry->next)
        entry->next->previous = entry;
    __jit_debug_descriptor.first = entry;
    announce(REGISTER, entry);
    weft_unlock(WEFT_LOCK_OF(DEBUGGERS));
    return entry;
}

void weft_debugger_remove(struct weft_debugger_entry *entry)
{
    if (!entry)
        return;
    weft_lock(WEFT_LOCK_OF(DEBUGGERS));
    if (entry->next)
        entry->next->previous = entry->previous;
    if (entry->previous)
        entry->previous->next = entry->next;
    else
        __jit_debug_descriptor.first = entry->next;
    announce(UNREGISTER, entry);
    weft_unlock(WEFT_LOCK_OF(DEBUGGERS));
    free(entry->object);
    free(entry);
}

void weft_perf_map_add(const void *start, size_t size, const char *kernel, const char *function)
{
    if (weft_setting_number(WEFT_SETTING_PERF_MAP, 0, 1, 0))
        weft_name_code(start, size, kernel, function);
}
