/* Linux has a mask for each thread and none for the process, so the main thread's stands for it.
 * But OpenMP, when told to bind its threads, ties the main thread to one place, and libgomp does so
 * before main starts. Then the process's CPUs are those of all of OpenMP's places. */
#include "runtime/os/linux/affinity.h"

#include "runtime/os/sync.h"

#include <dirent.h>
#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static struct weft_cpu_mask mask;
static bool is_known;

static bool openmp_binds(void)
{
    const char *bind = getenv("OMP_PROC_BIND");
    if (bind)
        return strcasecmp(bind, "false") != 0;
    return getenv("OMP_PLACES") || getenv("GOMP_CPU_AFFINITY") || getenv("KMP_AFFINITY");
}

/* LLVM's and Intel's runtimes bind when they start their threads, so those show the places. */
static void add_other_threads(void)
{
    DIR *tasks = opendir("/proc/self/task");
    if (!tasks)
        return;
    for (const struct dirent *task; (task = readdir(tasks));) {
        struct weft_cpu_mask its;
        pid_t id = (pid_t)strtol(task->d_name, NULL, 10);
        if (id > 0 && sched_getaffinity(id, sizeof its.sets, its.sets) == 0)
            CPU_OR_S(sizeof mask.sets, mask.sets, mask.sets, its.sets);
    }
    closedir(tasks);
}

static void add_places(void *libgomp)
{
    int (*count_places)(void) = (int (*)(void))dlsym(libgomp, "omp_get_num_places");
    int (*count_cpus)(int) = (int (*)(int))dlsym(libgomp, "omp_get_place_num_procs");
    void (*list_cpus)(int, int *) = (void (*)(int, int *))dlsym(libgomp, "omp_get_place_proc_ids");
    for (int place = 0; count_places && count_cpus && list_cpus && place < count_places();
         place++) {
        int count = count_cpus(place), *cpus = calloc((size_t)count + 1, sizeof *cpus);
        if (!cpus)
            return;
        list_cpus(place, cpus);
        for (int i = 0; i < count; i++)
            CPU_SET_S(cpus[i], sizeof mask.sets, mask.sets);
        free(cpus);
    }
}

/* By part of its name, since Python's wheels carry copies such as libgomp-a34b3233.so.1. The first
 * to be loaded is the one that saw the whole mask. */
static int find_libgomp(struct dl_phdr_info *library, size_t size, void *path)
{
    (void)size;
    if (!strstr(library->dlpi_name, "/libgomp"))
        return 0;
    *(char **)path = strdup(library->dlpi_name);
    return 1;
}

static void add_libgomp_places(void)
{
    char *path = NULL;
    dl_iterate_phdr(find_libgomp, (void *)&path);
    void *libgomp = path ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    free(path);
    if (!libgomp)
        return;
    add_places(libgomp);
    dlclose(libgomp);
}

static void read_mask(void)
{
    is_known = sched_getaffinity(getpid(), sizeof mask.sets, mask.sets) == 0;
    if (is_known && openmp_binds()) {
        add_other_threads();
        add_libgomp_places();
    }
}

const struct weft_cpu_mask *weft_process_cpus(void)
{
    static struct weft_once once;
    weft_once(&once, read_mask);
    return is_known ? &mask : NULL;
}
