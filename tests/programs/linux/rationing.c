/* The linker sends the driver's calls here, and ours on to the C library. */
#include "tests/programs/linux/rationing.h"

#include <errno.h>
#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

__attribute__((visibility("default"))) struct ration ration __asm__(RATION_SYMBOL) = {.left = -1};

#define WRAP(Result, name, parameters)                      \
    Result real_##name parameters __asm__("__real_" #name); \
    Result wrap_##name parameters __asm__("__wrap_" #name); \
    Result wrap_##name parameters

static bool is_refused(void)
{
    if (ration.left-- != 0 && !(ration.has_failed && ration.stays_dry))
        return false;
    errno = ENOMEM;
    return ration.has_failed = true;
}

static void *held(void *block)
{
    ration.held_blocks += block != NULL;
    return block;
}

WRAP(void *, malloc, (size_t size))
{
    return is_refused() ? NULL : held(real_malloc(size));
}

WRAP(void *, calloc, (size_t count, size_t size))
{
    return is_refused() ? NULL : held(real_calloc(count, size));
}

WRAP(void *, aligned_alloc, (size_t alignment, size_t size))
{
    return is_refused() ? NULL : held(real_aligned_alloc(alignment, size));
}

WRAP(void *, reallocarray, (void *block, size_t count, size_t size))
{
    if (is_refused())
        return NULL;
    ration.held_blocks += !block;
    return real_reallocarray(block, count, size);
}

WRAP(void *, realloc, (void *block, size_t size))
{
    return wrap_reallocarray(block, 1, size);
}

WRAP(char *, strdup, (const char *text))
{
    return is_refused() ? NULL : held(real_strdup(text));
}

WRAP(char *, getcwd, (char *place, size_t size))
{
    return place ? real_getcwd(place, size) : is_refused() ? NULL : held(real_getcwd(NULL, size));
}

WRAP(void *, tsearch, (const void *key, void **root, int (*compare)(const void *, const void *)))
{
    return is_refused() ? NULL : real_tsearch(key, root, compare);
}

WRAP(void, free, (void *block))
{
    ration.held_blocks -= block != NULL;
    real_free(block);
}

WRAP(void *, mmap64, (void *place, size_t size, int access, int flags, int file, off_t offset))
{
    if (is_refused())
        return MAP_FAILED;
    ration.mapped_bytes += (long)size;
    return real_mmap64(place, size, access, flags, file, offset);
}

WRAP(int, munmap, (void *place, size_t size))
{
    ration.mapped_bytes -= (long)size;
    return real_munmap(place, size);
}

WRAP(int, pthread_create,
     (pthread_t * thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument))
{
    (void)thread, (void)attributes, (void)run, (void)argument;
    return EAGAIN;
}
