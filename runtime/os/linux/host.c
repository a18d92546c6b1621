#include "runtime/os/host.h"
#include "runtime/os/linux/affinity.h"
#include "runtime/os/linux/cgroups.h"

#include <ctype.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#define UNLIMITED UINT64_MAX
#define USUAL_CACHE_BYTES (UINT64_C(4) << 20)

const bool weft_host_can_share = true;

/* As much of a file as fits; empty if it cannot be read. */
static void read_text(const char *path, char *text, size_t capacity)
{
    text[0] = '\0';
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return;
    ssize_t length = read(file, text, capacity - 1);
    text[length > 0 ? length : 0] = '\0';
    close(file);
}

/* A file's first two numbers. "max", -1 and what is missing are UNLIMITED. */
static void read_numbers(const char *folder, const char *name, uint64_t numbers[2])
{
    char path[PATH_MAX], text[64] = "";
    if (snprintf(path, sizeof path, "%s/%s", folder, name) < (int)sizeof path)
        read_text(path, text, sizeof text);
    const char *word = text;
    for (int i = 0; i < 2; i++) {
        numbers[i] = isdigit((unsigned char)*word) ? strtoull(word, NULL, 10) : UNLIMITED;
        word += strcspn(word, " ");
        word += *word == ' ';
    }
}

static uint64_t read_number(const char *folder, const char *name)
{
    uint64_t numbers[2];
    read_numbers(folder, name, numbers);
    return numbers[0];
}

static void tighten(uint64_t *limit, uint64_t bound)
{
    if (bound && bound < *limit)
        *limit = bound;
}

static void tighten_cpus(struct weft_allowance *allowance, uint64_t quota, uint64_t period)
{
    if (quota != UNLIMITED && period != UNLIMITED && period)
        tighten(&allowance->cpus, quota / period + (quota % period != 0));
}

typedef void group_reader(const char *folder, struct weft_allowance *allowance);

static void read_unified(const char *folder, struct weft_allowance *allowance)
{
    uint64_t cpu[2];
    read_numbers(folder, "cpu.max", cpu);
    tighten_cpus(allowance, cpu[0], cpu[1]);
    tighten(&allowance->memory_bytes, read_number(folder, "memory.max"));
    /* Past this one the process lives, but is throttled almost to a stop. */
    tighten(&allowance->memory_bytes, read_number(folder, "memory.high"));
}

static void read_v1_cpu(const char *folder, struct weft_allowance *allowance)
{
    uint64_t quota = read_number(folder, "cpu.cfs_quota_us");
    if (quota != UNLIMITED)
        tighten_cpus(allowance, quota, read_number(folder, "cpu.cfs_period_us"));
}

static void read_v1_memory(const char *folder, struct weft_allowance *allowance)
{
    tighten(&allowance->memory_bytes, read_number(folder, "memory.limit_in_bytes"));
}

/* A container may have its own group mounted as the root, which this reaches too. */
static void read_ancestry(const char *mounts, const char *controller, const char *group,
                          group_reader *read_group, struct weft_allowance *allowance)
{
    char folder[PATH_MAX];
    size_t root_length = strlen(mounts) + strlen(controller);
    if (snprintf(folder, sizeof folder, "%s%s%s", mounts, controller,
                 strcmp(group, "/") ? group : "") >= (int)sizeof folder)
        return;
    for (;;) {
        read_group(folder, allowance);
        char *slash = strrchr(folder + root_length, '/');
        if (!slash)
            return;
        *slash = '\0';
    }
}

struct weft_allowance weft_cgroup_allowance(const char *membership, const char *mounts)
{
    struct weft_allowance allowance = {UNLIMITED, UNLIMITED};
    char text[8192];
    read_text(membership, text, sizeof text);
    /* Each line is ID:CONTROLLERS:GROUP, with no controllers for v2. */
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
        strsep(&line, ":");
        char *controllers = strsep(&line, ":");
        if (!line)
            continue;
        if (!*controllers)
            read_ancestry(mounts, "", line, read_unified, &allowance);
        for (const char *name; (name = strsep(&controllers, ","));) {
            if (!strcmp(name, "cpu"))
                read_ancestry(mounts, "/cpu", line, read_v1_cpu, &allowance);
            else if (!strcmp(name, "memory"))
                read_ancestry(mounts, "/memory", line, read_v1_memory, &allowance);
        }
    }
    return allowance;
}

struct weft_allowance weft_host_allowance(void)
{
    struct weft_allowance allowance = weft_cgroup_allowance("/proc/self/cgroup", "/sys/fs/cgroup");
    const struct weft_cpu_mask *mask = weft_process_cpus();
    long cpus = mask ? CPU_COUNT_S(sizeof mask->sets, mask->sets) : sysconf(_SC_NPROCESSORS_ONLN);
    tighten(&allowance.cpus, cpus > 0 ? (uint64_t)cpus : 1);
    tighten(&allowance.memory_bytes,
            (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE));
    return allowance;
}

uint64_t weft_host_cache_bytes(void)
{
    /* Not sysconf, which has no answer on AArch64 and adds up all of an AMD socket's caches. */
    static _Atomic uint64_t known;
    uint64_t bytes = known;
    for (int level = 3; !bytes && level >= 0; level--) {
        char folder[64];
        (void)snprintf(folder, sizeof folder, "/sys/devices/system/cpu/cpu0/cache/index%d", level);
        uint64_t kibibytes = read_number(folder, "size");
        bytes = kibibytes == UNLIMITED ? 0 : kibibytes << 10;
    }
    return known = bytes ? bytes : USUAL_CACHE_BYTES;
}

static unsigned read_megahertz(void)
{
    uint64_t kilohertz = read_number("/sys/devices/system/cpu/cpu0/cpufreq", "cpuinfo_max_freq");
    if (kilohertz != UNLIMITED)
        return (unsigned)(kilohertz / 1000);
    char text[1024];
    read_text("/proc/cpuinfo", text, sizeof text);
    const char *line = strstr(text, "cpu MHz");
    const char *colon = line ? strchr(line, ':') : NULL;
    return colon ? (unsigned)strtoul(colon + 1, NULL, 10) : 0;
}

unsigned weft_host_megahertz(void)
{
    static _Atomic unsigned known; /* the present speed varies, and the answer must not */
    unsigned none = 0;
    if (!known)
        atomic_compare_exchange_strong(&known, &none, read_megahertz());
    return known;
}

bool weft_host_has_huge_pages(void)
{
    static _Atomic enum { UNREAD, ABSENT, PRESENT } known;
    if (known == UNREAD) {
        char modes[64];
        read_text("/sys/kernel/mm/transparent_hugepage/enabled", modes, sizeof modes);
        known = modes[0] && !strstr(modes, "[never]") ? PRESENT : ABSENT;
    }
    return known == PRESENT;
}

uint64_t weft_host_cpu_capabilities(void)
{
    return getauxval(AT_HWCAP);
}
