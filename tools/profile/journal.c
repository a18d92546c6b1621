/* Reads what the program's processes have left, as abi/profile.h describes it. */
#include "abi/profile.h"
#include "tools/profile/profile.h"

#include <search.h>
#include <string.h>
#include <unistd.h>

enum { TOTALS_BYTES = WEFT_PROFILE_TOTAL_COUNT * sizeof(struct weft_profile_total) };

/* Where a process has a variant's code. */
struct mapping {
    uint64_t start, size, entry;
    struct variant *variant;
};

struct process {
    uint32_t id;
    void *mappings;
};

/* The trees are those of tsearch. */
static struct {
    struct profile *profile;
    void *kernels, *variants, *processes;
    const struct activity *of_total[WEFT_PROFILE_TOTAL_COUNT];
    struct process *child; /* for inherit, since glibc 2.28 lacks twalk_r */
} reader;

void journal_create(const char *folder)
{
    char *journal = format_text("%s/" WEFT_PROFILE_JOURNAL, folder);
    char *totals = format_text("%s/" WEFT_PROFILE_TOTALS, folder);
    write_file(journal, "", 0);
    write_file(totals, "", 0);
    if (truncate(totals, TOTALS_BYTES) != 0)
        die("cannot write %s: %m", totals);
    free(journal);
    free(totals);
}

static void *copy_of(const void *value, size_t size)
{
    return memcpy(need(malloc(size)), value, size);
}

/* The tree's item that equals `wanted`, of which a copy is added if there is none. */
static void *intern(void **tree, const void *wanted, size_t size,
                    int (*compare)(const void *, const void *))
{
    void **found = (void **)tfind(wanted, tree, compare);
    return found ? *found : *(void **)need(tsearch(copy_of(wanted, size), tree, compare));
}

/* The totals hold only so much of a name. */
static int compare_kernels(const void *a, const void *b)
{
    return strncmp(((const struct activity *)a)->name, ((const struct activity *)b)->name,
                   WEFT_PROFILE_NAME_BYTES - 1);
}

static int compare_variants(const void *a, const void *b)
{
    return larger_first(((const struct variant *)a)->key, ((const struct variant *)b)->key);
}

static int compare_processes(const void *a, const void *b)
{
    return larger_first(((const struct process *)a)->id, ((const struct process *)b)->id);
}

/* Those that overlap are equal. */
static int compare_mappings(const void *left, const void *right)
{
    const struct mapping *a = left, *b = right;
    return (a->start >= b->start + b->size) - (b->start >= a->start + a->size);
}

static struct activity *kernel_named(const char *name)
{
    struct activity wanted = {.name = name};
    struct activity *kernel = intern(&reader.kernels, &wanted, sizeof wanted, compare_kernels);
    if (kernel->name == name) {
        kernel->name = need(strdup(name));
        list_add(&reader.profile->kernels, kernel);
    }
    return kernel;
}

static struct process *process_with(uint32_t id)
{
    struct process wanted = {.id = id};
    return intern(&reader.processes, &wanted, sizeof wanted, compare_processes);
}

static struct activity *activity_of(const struct weft_profile_total *total)
{
    static const char *const categories[] = {
        [BUILDING] = "build", [COMPILING] = "compile", [TRANSFERRING] = "transfer"};
    for (size_t i = 0; i < COUNT_OF(categories); i++)
        if (!strncmp(total->category, categories[i], sizeof total->category))
            return &reader.profile->own_work[i];
    return kernel_named(total->key ? total->name : "(other work)");
}

static void read_totals(void)
{
    char *path = format_text("%s/" WEFT_PROFILE_TOTALS, reader.profile->folder);
    size_t size = 0;
    struct weft_profile_total *totals = (void *)read_file(path, TOTALS_BYTES, &size);
    for (size_t i = 0; i < size / sizeof *totals; i++) {
        if (!totals[i].count)
            continue;
        totals[i].name[sizeof totals[i].name - 1] = '\0';
        struct activity *activity = activity_of(&totals[i]);
        activity->count += totals[i].count;
        activity->elapsed_ns += totals[i].ns;
        reader.of_total[i] = activity;
    }
    free(totals);
    free(path);
}

/* It takes the place of any code that was there before. */
static void add_mapping(struct process *process, const struct mapping *mapping)
{
    for (void **old; (old = (void **)tfind(mapping, &process->mappings, compare_mappings));) {
        void *unloaded = *old;
        tdelete(unloaded, &process->mappings, compare_mappings);
        free(unloaded);
    }
    intern(&process->mappings, mapping, sizeof *mapping, compare_mappings);
}

static void read_code(const struct weft_profile_entry *entry)
{
    struct variant wanted = {.key = entry->code.variant, .program = entry->code.program};
    struct variant *variant = intern(&reader.variants, &wanted, sizeof wanted, compare_variants);
    add_mapping(process_with(entry->process),
                &(struct mapping){entry->code.start, entry->code.size, entry->code.entry, variant});
}

static void inherit(const void *node, VISIT visit, int depth)
{
    (void)depth;
    if (visit == postorder || visit == leaf)
        add_mapping(reader.child, *(const struct mapping *const *)node);
}

static void read_fork(const struct weft_profile_entry *entry)
{
    reader.child = process_with(entry->process);
    twalk(process_with(entry->parent)->mappings, inherit);
}

/* Only once it has been sampled. False if a full disk has cut its file short. */
static bool load_variant(struct variant *variant)
{
    if (variant->kernel)
        return true;
    char *path = format_text("%s/" WEFT_PROFILE_FILE, reader.profile->folder, variant->key);
    size_t size = 0;
    char *bytes = read_file(path, WEFT_MAX_RECORD_BYTES, &size);
    free(path);
    if (!bytes ||
        weft_record_decode(&weft_request_schema, bytes, size, &variant->request) != WEFT_IO_OK) {
        free(bytes);
        return false;
    }
    variant->kernel = kernel_named(variant->request.label);
    list_add(&variant->kernel->variants, variant);
    return true;
}

static void add_interval(const struct weft_profile_entry *entry, uint64_t ns,
                         const struct activity *activity)
{
    struct interval interval = {entry->process, entry->thread, entry->end_ns - ns, entry->end_ns,
                                activity};
    if (activity && ns <= entry->end_ns)
        list_add(&reader.profile->intervals, copy_of(&interval, sizeof interval));
}

static void read_sample(const struct weft_profile_entry *entry)
{
    void **found = (void **)tfind(&(struct mapping){.start = entry->sample.address, .size = 1},
                                  &process_with(entry->process)->mappings, compare_mappings);
    const struct mapping *mapping = found ? *found : NULL;
    if (!mapping || !load_variant(mapping->variant))
        return;
    struct variant *variant = mapping->variant;
    struct sample sample = {(int64_t)(entry->sample.address - mapping->entry),
                            entry->sample.cpu_ns};
    list_add(&variant->samples, copy_of(&sample, sizeof sample));
    variant->cpu_ns += sample.cpu_ns;
    variant->kernel->cpu_ns += sample.cpu_ns;
    reader.profile->cpu_ns += sample.cpu_ns;
    reader.profile->sample_count++;
    add_interval(entry, sample.cpu_ns, variant->kernel);
}

static void read_entries(void)
{
    char *path = format_text("%s/" WEFT_PROFILE_JOURNAL, reader.profile->folder);
    FILE *journal = fopen(path, "rbe");
    if (!journal)
        die("cannot read %s: %m", path);
    for (struct weft_profile_entry entry; fread(&entry, sizeof entry, 1, journal);) {
        if (entry.kind == WEFT_PROFILE_SAMPLE)
            read_sample(&entry);
        else if (entry.kind == WEFT_PROFILE_SPAN && entry.span.total < WEFT_PROFILE_TOTAL_COUNT)
            add_interval(&entry, entry.span.ns, reader.of_total[entry.span.total]);
        else if (entry.kind == WEFT_PROFILE_CODE && entry.code.size)
            read_code(&entry);
        else if (entry.kind == WEFT_PROFILE_FORK && entry.parent != entry.process)
            read_fork(&entry);
    }
    fclose(journal);
    free(path);
}

static int busiest_kernel_first(const void *left, const void *right)
{
    const struct activity *a = left, *b = right;
    return a->cpu_ns != b->cpu_ns ? larger_first(a->cpu_ns, b->cpu_ns)
                                  : larger_first(a->elapsed_ns, b->elapsed_ns);
}

static int busiest_variant_first(const void *a, const void *b)
{
    return larger_first(((const struct variant *)a)->cpu_ns, ((const struct variant *)b)->cpu_ns);
}

void journal_read(struct profile *profile)
{
    reader.profile = profile;
    profile->own_work[BUILDING].name = "building programs";
    profile->own_work[COMPILING].name = "compiling kernels";
    profile->own_work[TRANSFERRING].name = "copies and fills";
    read_totals();
    read_entries();
    list_sort(&profile->kernels, busiest_kernel_first);
    for (size_t i = 0; i < profile->kernels.count; i++) {
        struct activity *kernel = profile->kernels.items[i];
        kernel->rank = i;
        list_sort(&kernel->variants, busiest_variant_first);
    }
}
