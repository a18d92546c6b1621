/* Sends a finding to the command, with the host's stacks, and waits until it has been printed. */
#include "runtime/sanitize/journal.h"

#include "runtime/os/files.h"
#include "runtime/os/journal.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

/* In case the command is stuck on an output that this process should be reading. */
#define PATIENCE_NS UINT64_C(30000000000)

struct weft_phrase weft_say(const char *format, ...)
{
    struct weft_phrase phrase;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(phrase.text, sizeof phrase.text, format, arguments);
    va_end(arguments);
    return phrase;
}

static void add_stack(struct weft_entry *entry, const struct weft_caller *caller)
{
    weft_entry_text(entry, "");
    for (unsigned i = 0; i < caller->frame_count; i++) {
        /* A return address may belong to the next line already. */
        char path[PATH_MAX];
        uintptr_t address;
        bool has_returned = i || *caller->call;
        if (!weft_locate_code((char *)caller->frames[i] - has_returned, path, &address) ||
            strchr(path, '\n'))
            continue;
        weft_entry_continue(entry, weft_say("%" PRIxPTR " ", address).text);
        weft_entry_continue(entry, path);
        weft_entry_continue(entry, "\n");
    }
}

static void wait_until_printed(uint64_t length)
{
    char bell[PATH_MAX], path[PATH_MAX];
    weft_journal_ring(weft_path_in_folder(WEFT_CHECK_BELL, bell),
                      weft_path_in_folder(WEFT_CHECK_PRINTED, path), length,
                      weft_now_ns() + PATIENCE_NS);
    struct weft_file_status status;
    if (weft_name_status(WEFT_BY_PATH, weft_path_in_folder(WEFT_CHECK_STOP, path), &status))
        abort();
}

static const char *test_of(const struct weft_finding *finding)
{
    return finding->stacks[0].caller ? finding->stacks[0].caller->test : "";
}

static void make_test_key(const char *key, const char *test, char test_key[WEFT_KEY_BYTES])
{
    struct weft_hasher hasher;
    weft_hash_start(&hasher);
    weft_hash_add_part(&hasher, key, strlen(key));
    weft_hash_add_part(&hasher, test, strlen(test));
    weft_make_key(&hasher, test_key);
}

bool weft_is_unreported(const char *key, const char *test)
{
    char test_key[WEFT_KEY_BYTES];
    make_test_key(key, test, test_key);
    return !weft_is_known_key(test_key);
}

void weft_write_finding(const struct weft_finding *finding, const char *key)
{
    char test_key[WEFT_KEY_BYTES];
    make_test_key(key, test_of(finding), test_key);
    weft_is_new_key(test_key);
    struct weft_entry entry;
    weft_entry_open(&entry);
    weft_entry_line(&entry, "finding");
    weft_entry_text(&entry, key);
    weft_entry_text(&entry, weft_finding_names[finding->kind]);
    weft_entry_text(&entry, finding->kernel);
    weft_entry_location(&entry, finding->location);
    weft_entry_text(&entry, finding->message);
    weft_entry_text(&entry, finding->item);
    weft_entry_location(&entry, finding->note_location);
    weft_entry_text(&entry, finding->note);
    weft_entry_text(&entry, test_of(finding));
    for (size_t i = 0; i < WEFT_MOST_STACKS; i++) {
        const struct weft_caller *caller = finding->stacks[i].caller;
        if (!caller || !caller->frame_count)
            continue;
        weft_entry_text(&entry, weft_say("%s %s", finding->stacks[i].caption,
                                         *caller->call ? caller->call : "the host")
                                    .text);
        add_stack(&entry, caller);
    }
    wait_until_printed(weft_entry_send(&entry));
}

/* By offsets within pages, which are the same wherever another process has loaded the code. */
static void hash_place(struct weft_hasher *hasher, const struct weft_caller *caller)
{
    enum { SMALLEST_PAGE = 4096, NEAREST_FRAMES = 6 };
    weft_hash_add_part(hasher, caller->call, strlen(caller->call));
    for (unsigned i = 0; i < caller->frame_count && i < NEAREST_FRAMES; i++)
        weft_hash_add(hasher, &(uint16_t){(uintptr_t)caller->frames[i] % SMALLEST_PAGE},
                      sizeof(uint16_t));
}

void weft_report(const struct weft_finding *finding, const char *identity)
{
    if (!weft_looks_for(finding->kind))
        return;
    struct weft_hasher hasher;
    char key[WEFT_KEY_BYTES];
    weft_hash_start(&hasher);
    weft_hash_add(&hasher, &finding->kind, sizeof finding->kind);
    weft_hash_add_part(&hasher, identity, strlen(identity));
    if (finding->location)
        weft_hash_add(&hasher, &(uint64_t){weft_hash_location(finding->location)},
                      sizeof(uint64_t));
    else if (finding->stacks[0].caller)
        hash_place(&hasher, finding->stacks[0].caller);
    weft_make_key(&hasher, key);
    if (weft_is_unreported(key, test_of(finding)))
        weft_write_finding(finding, key);
    else
        weft_write_repeats(key, 1);
}
