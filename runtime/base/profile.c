/* Nothing is held back in the process, so a crash loses nothing. The journal is opened each time,
 * since the application may close any descriptor. */
#include "runtime/base/profile.h"

#include "abi/profile.h"
#include "runtime/base/settings.h"
#include "runtime/os/files.h"
#include "runtime/os/fork.h"
#include "runtime/os/process.h"
#include "runtime/os/sampler.h"
#include "runtime/os/thread.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_PROBES = 64,
    /* An entry costs some microseconds, so short pieces of work get one only so often, and less
     * often as the journal grows. */
    SPAN_INTERVAL_NS = 1000000,
    FIRST_SPANS = 100,
    SPANS_PER_INTERVAL = 4096,
};

static struct weft_profile_total *totals; /* null unless this run is profiled */
static char journal[PATH_MAX];
static unsigned process;

/* Safe in a signal handler. */
static void append(struct weft_profile_entry entry)
{
    entry.process = process;
    entry.thread = weft_thread_id();
    weft_file file = weft_file_open(WEFT_BY_PATH, journal, WEFT_OPEN_APPEND);
    if (file == WEFT_NO_FILE)
        return;
    weft_file_write(file, &entry, sizeof entry);
    weft_file_close(file);
}

static void note_sample(uintptr_t address, uint64_t cpu_ns)
{
    append((struct weft_profile_entry){
        .kind = WEFT_PROFILE_SAMPLE, .end_ns = weft_now_ns(), .sample = {cpu_ns, address}});
}

/* The child has its parent's code, and its one thread may have run kernels before. */
static void follow_fork(enum weft_fork_stage stage)
{
    if (stage != WEFT_IN_CHILD || !totals)
        return;
    unsigned parent = process;
    process = weft_process_id();
    append((struct weft_profile_entry){.kind = WEFT_PROFILE_FORK, .parent = parent});
    weft_sample_this_thread();
}

WEFT_AT_FORK(WEFT_FORK_PROFILE, follow_fork)

bool weft_profile_set_up(void)
{
    const char *folder = weft_setting(WEFT_SETTING_PROFILE_FOLDER);
    if (!folder)
        return false;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/" WEFT_PROFILE_TOTALS, folder);
    snprintf(journal, sizeof journal, "%s/" WEFT_PROFILE_JOURNAL, folder);
    process = weft_process_id();
    void *mapped = weft_file_map_shared(path, WEFT_PROFILE_TOTAL_COUNT * sizeof *totals);
    totals = mapped && weft_sampler_start(note_sample) ? mapped : NULL;
    return totals;
}

void weft_profile_this_thread(void)
{
    if (totals)
        weft_sample_this_thread();
}

/* By FNV-1a, as this runs at every launch. */
static size_t find_total(const char *category, const char *name)
{
    uint64_t key = UINT64_C(0xcbf29ce484222325) ^ (unsigned char)*category << 8;
    for (const char *at = name; *at; at++)
        key = (key ^ (unsigned char)*at) * UINT64_C(0x100000001b3);
    for (uint64_t probe = 0; probe < MOST_PROBES; probe++) {
        size_t slot = 1 + ((key >> 32) + probe) % (WEFT_PROFILE_TOTAL_COUNT - 1);
        struct weft_profile_total *total = &totals[slot];
        uint64_t found = total->key;
        if (!found && atomic_compare_exchange_strong(&total->key, &found, key)) {
            snprintf(total->category, sizeof total->category, "%s", category);
            snprintf(total->name, sizeof total->name, "%s", name);
            return slot;
        }
        if (found == key)
            return slot;
    }
    return 0;
}

void weft_profile_span(const char *category, const char *name, uint64_t end_ns, uint64_t taken_ns)
{
    static _Atomic uint64_t next_ns, written;
    if (!totals)
        return;
    size_t slot = find_total(category, name);
    totals[slot].count++;
    totals[slot].ns += taken_ns;
    uint64_t interval_ns = SPAN_INTERVAL_NS * (1 + written / SPANS_PER_INTERVAL);
    if (taken_ns < interval_ns && end_ns < next_ns && written >= FIRST_SPANS)
        return;
    next_ns = end_ns + interval_ns;
    written++;
    append((struct weft_profile_entry){
        .kind = WEFT_PROFILE_SPAN, .end_ns = end_ns, .span = {taken_ns, slot}});
}

/* Processes that need the same file would write the same bytes, so only the first does. */
static uint64_t save(const struct weft_hash *hash, struct weft_bytes bytes)
{
    uint64_t key;
    memcpy(&key, hash->bytes, sizeof key);
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/" WEFT_PROFILE_FILE, weft_setting(WEFT_SETTING_PROFILE_FOLDER),
             key);
    weft_file file =
        weft_file_open(WEFT_BY_PATH, path, WEFT_OPEN_APPEND | WEFT_OPEN_CREATE | WEFT_OPEN_NEW);
    if (file != WEFT_NO_FILE) {
        weft_file_write(file, bytes.data, bytes.size);
        weft_file_close(file);
    }
    return key;
}

void weft_profile_code(const struct weft_request *request, const struct weft_hash *checksum,
                       struct weft_bytes object, struct weft_bytes code, uintptr_t entry)
{
    if (!totals)
        return;
    char *folder = weft_working_folder();
    struct weft_request again = *request;
    again.directory = folder;
    again.input_count = 0;
    again.dump_stages = NULL;
    again.earlier_object = object;
    void *bytes;
    size_t size;
    if (weft_record_encode(&weft_request_schema, &again, 0, &bytes, &size) == WEFT_IO_OK) {
        struct weft_hasher hasher;
        weft_hash_start(&hasher);
        weft_hash_add(&hasher, checksum, sizeof *checksum);
        weft_hash_add(&hasher, bytes, size);
        struct weft_hash hash = weft_hash_finish(&hasher);
        append((struct weft_profile_entry){.kind = WEFT_PROFILE_CODE,
                                           .code = {(uintptr_t)code.data, code.size, entry,
                                                    save(&hash, (struct weft_bytes){bytes, size}),
                                                    save(checksum, request->inputs[0].binary)}});
        free(bytes);
    }
    free(folder);
}
