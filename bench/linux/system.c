#include "bench/system.h"

#include "bench/fail.h"

#include <ftw.h>
#include <glob.h>
#include <limits.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

void list_installed_drivers(void (*visit)(void *state, const char *icd), void *state)
{
    static glob_t files;
    glob("/etc/OpenCL/vendors/*.icd", 0, NULL, &files);
    for (size_t i = 0; i < files.gl_pathc; i++)
        visit(state, files.gl_pathv[i]);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    remove(path);
    return 0;
}

const char *run_apart(void (*body)(void *bytes), void *bytes, size_t size, const char *icd,
                      unsigned most_seconds)
{
    char cache[PATH_MAX];
    const char *temporary = getenv("TMPDIR");
    snprintf(cache, sizeof cache, "%s/weft-bench-XXXXXX", temporary ? temporary : "/tmp");
    void *shared = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    fflush(stdout);
    pid_t child = shared != MAP_FAILED && mkdtemp(cache) ? fork() : -1;
    if (child < 0)
        FAIL("cannot start a process: %m");
    if (child == 0) {
        setenv("OCL_ICD_VENDORS", icd, 1);
        setenv("XDG_CACHE_HOME", cache, 1);
        alarm(most_seconds);
        body(memcpy(shared, bytes, size));
        _exit(0);
    }

    int status = 0;
    waitpid(child, &status, 0);
    memcpy(bytes, shared, size);
    munmap(shared, size);
    nftw(cache, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    return WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : status ? "the driver exited" : NULL;
}

/* A forked child does not pass through main. */
void serve_parent(void)
{
}
