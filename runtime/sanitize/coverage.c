/* Each kernel's counts are in one file, which all processes map and add to. */
#include "runtime/arch/cpu.h"
#include "runtime/jit/request.h"
#include "runtime/os/journal.h"
#include "runtime/sanitize/check.h"
#include "runtime/sanitize/journal.h"
#include "runtime/sanitize/watch.h"

#include "abi/facts.h"

#include <string.h>

void weft_rt_sanitize_count(uint64_t counter)
{
    weft_own_runner()->counts[counter]++;
}

static void name_counters(const struct weft_binary *binary, const char *kernel,
                          char name[WEFT_KEY_BYTES])
{
    struct weft_hasher hasher;
    weft_hash_start(&hasher);
    weft_hash_add_part(&hasher, &binary->checksum, sizeof binary->checksum);
    weft_hash_add_part(&hasher, kernel, strlen(kernel));
    weft_make_key(&hasher, name);
}

static void list_lines(const struct weft_binary *binary, const struct weft_sanitizer_table *table,
                       const char *counters)
{
    const struct weft_covered_line *lines =
        (const void *)weft_table_text(table, table->lines.offset);
    struct weft_location location;
    struct weft_entry entry;
    weft_entry_open(&entry);
    for (uint32_t i = 0; i < table->lines.count; i++) {
        if (i == 0 || lines[i].place.file != lines[i - 1].place.file)
            weft_locate(binary, table, lines[i].place, &location);
        location.line = lines[i].place.line;
        weft_entry_line(&entry, "line");
        weft_entry_text(&entry, counters);
        weft_entry_number(&entry, lines[i].counter);
        weft_entry_location(&entry, &location);
        weft_entry_text(&entry, weft_table_text(table, lines[i].function));
    }
    weft_entry_send(&entry);
}

void weft_add_coverage(const struct weft_jit_kernel *jit, const struct weft_sanitizer_table *table,
                       const uint64_t *counts)
{
    char name[WEFT_KEY_BYTES];
    name_counters(&jit->module->binary, jit->kernel->name, name);
    if (weft_is_new_key(name))
        list_lines(&jit->module->binary, table, name);
    char path[PATH_MAX];
    size_t size = table->counter_count * sizeof *counts;
    _Atomic uint64_t *totals = weft_journal_map(weft_path_in_folder(name, path), size);
    if (!totals)
        return;
    for (uint32_t i = 0; i < table->counter_count; i++)
        atomic_fetch_add_explicit(&totals[i], counts[i], memory_order_relaxed);
    weft_journal_unmap((void *)totals, size);
}

static void list_kernel(const struct weft_module *module, const char *kernel)
{
    char name[WEFT_KEY_BYTES];
    name_counters(&module->binary, kernel, name);
    if (!weft_is_new_key(name))
        return;
    struct weft_facts facts = {0};
    struct weft_input input = {{module->bytes, module->size}};
    struct weft_request request = {
        .kind = WEFT_REQUEST_KERNEL,
        .inputs = &input,
        .input_count = 1,
        .kernel = kernel,
        .target = weft_cpu()->target,
        .facts = {&facts, sizeof facts},
    };
    request.target.checks |= WEFT_SANITIZE_ONLY_TABLE;
    struct weft_answer answer;
    weft_request_answer(&request, &module->binary.checksum, WEFT_AWAITED, &answer);
    struct weft_code code;
    struct weft_code_failure failure;
    if (answer.reply.status == WEFT_REPLY_OK &&
        weft_code_load(&code, answer.reply.object.data, answer.reply.object.size, kernel,
                       &failure)) {
        list_lines(&module->binary, code.checks, name);
        weft_code_unload(&code);
    }
    weft_answer_free(&answer);
}

void weft_check_list_lines(struct weft_module *module)
{
    for (size_t i = 0; weft_checks & WEFT_SANITIZE_COVERAGE && i < module->binary.kernel_count; i++)
        list_kernel(module, module->binary.kernels[i].name);
}
