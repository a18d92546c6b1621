/* This process's libraries, threads and memory. */
#include "tests/harness/system.h"
#include "tests/harness/test.h"

#include <dlfcn.h>
#include <fenv.h>
#include <glob.h>
#include <string.h>
#include <sys/resource.h>

void *test_open_library(const char *path)
{
    void *library = dlopen(path, RTLD_NOW);
    if (!library)
        FAIL("%s", dlerror());
    return library;
}

void *test_find_symbol(void *library, const char *name)
{
    return dlsym(library, name);
}

void test_close_library(void *library)
{
    if (dlclose(library) != 0)
        FAIL("%s", dlerror());
}

size_t test_count_threads(const char *prefix)
{
    glob_t threads;
    if (glob("/proc/self/task/*/comm", 0, NULL, &threads) != 0)
        FAIL("cannot list the threads");
    size_t count = 0;
    for (size_t i = 0; i < threads.gl_pathc; i++) {
        char name[16];
        FILE *file = fopen(threads.gl_pathv[i], "re");
        if (!file) /* it has ended */
            continue;
        count += fgets(name, sizeof name, file) && strncmp(name, prefix, strlen(prefix)) == 0;
        fclose(file);
    }
    globfree(&threads);
    return count;
}

size_t test_peak_bytes(void)
{
    struct rusage usage;
    if (getrusage(RUSAGE_SELF, &usage) != 0)
        FAIL("cannot measure memory: %m");
    return (size_t)usage.ru_maxrss << 10;
}

void test_trap_division_by_zero(void)
{
    feenableexcept(FE_DIVBYZERO);
}
