#include "runtime/os/page_use.h"

#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* MADV_COLD would take a range, but passes over pages that are new or shared with a child. */
bool weft_forget_page_use(void *start, size_t bytes)
{
    /* A page that was never written has no mark of its own. Older headers lack the name. */
    enum { POPULATE_WRITE = 23 };
    madvise(start, bytes, POPULATE_WRITE);
    int file = open("/proc/self/clear_refs", O_WRONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    bool is_cleared = write(file, "1", 1) == 1;
    close(file);
    return is_cleared;
}

static bool has_referenced_mapping(FILE *mappings, uintptr_t start, uintptr_t end)
{
    static const char field[] = "Referenced:";
    char *line = NULL, *rest;
    size_t room = 0;
    bool is_inside = false, is_referenced = false;
    while (!is_referenced && getline(&line, &room, mappings) > 0) {
        uintptr_t first = strtoull(line, &rest, 16);
        if (*rest == '-' && first >= end)
            break;
        if (*rest == '-')
            is_inside = first >= start && strtoull(rest + 1, NULL, 16) <= end;
        else if (is_inside && !strncmp(line, field, strlen(field)))
            is_referenced = strtoull(line + strlen(field), NULL, 10) > 0;
    }
    free(line);
    return is_referenced;
}

bool weft_pages_were_used(void *start, size_t bytes)
{
    FILE *mappings = fopen("/proc/self/smaps", "re");
    if (!mappings)
        return false;
    /* Linux counts by mappings, and a hint that differs from its neighbours' makes one of these. */
    bool were_used = madvise(start, bytes, MADV_RANDOM) == 0 &&
                     has_referenced_mapping(mappings, (uintptr_t)start, (uintptr_t)start + bytes);
    madvise(start, bytes, MADV_NORMAL);
    fclose(mappings);
    return were_used;
}
