/* The words of each finding. */
#include "runtime/core/kernel.h"
#include "runtime/sanitize/findings.h"
#include "runtime/sanitize/journal.h"

#include <inttypes.h>
#include <stdarg.h>

/* Returned by value, so that one can be an argument of the next. */
struct phrase {
    char text[640];
};

static const struct weft_place nowhere;

__attribute__((format(printf, 1, 2))) static struct phrase say(const char *format, ...)
{
    struct phrase phrase;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(phrase.text, sizeof phrase.text, format, arguments);
    va_end(arguments);
    return phrase;
}

static struct phrase tuple(const int64_t values[3], unsigned count)
{
    if (count == 1)
        return say("%" PRId64, values[0]);
    if (count == 2)
        return say("(%" PRId64 ", %" PRId64 ")", values[0], values[1]);
    return say("(%" PRId64 ", %" PRId64 ", %" PRId64 ")", values[0], values[1], values[2]);
}

static struct phrase work_item(uint64_t group, uint32_t item)
{
    const struct weft_launch *block = &weft_watch.grid->block;
    uint64_t group_id[3];
    uint32_t size[3];
    int64_t global[3], local[3];
    weft_group_shape(group, group_id, size);
    struct phrase group_name = tuple((const int64_t *)group_id, block->dimensions);
    if (item == size[0] * size[1] * size[2])
        return say("an asynchronous copy of group %s", group_name.text);
    for (int axis = 0; axis < 3; item /= size[axis++]) {
        local[axis] = item % size[axis];
        global[axis] = local[axis] + (int64_t)(block->global_offset[axis] +
                                               group_id[axis] * block->enqueued_local_size[axis]);
    }
    return say("work-item %s (local ID %s in group %s)", tuple(global, block->dimensions).text,
               tuple(local, block->dimensions).text, group_name.text);
}

static void send(uint32_t item, struct phrase message, struct weft_place note_place,
                 const char *note)
{
    weft_send_news(message.text, work_item(weft_watch.group, item).text, note_place, note);
}

static struct phrase name_of(const struct weft_watched *object)
{
    static const char *const spaces[] = {"private", "global", "constant", "local"};
    const struct weft_kernel_description *kernel = weft_watch.grid->jit->kernel;
    const char *space = spaces[object->space];
    if (object->variable == WEFT_HANDLE_UNKNOWN)
        return say("the allocation at %#" PRIxPTR, object->start);
    uint32_t index = object->variable - WEFT_HANDLE_ARGUMENTS;
    if (index < kernel->argument_count)
        return *kernel->arguments[index].name
                   ? say("%s argument '%.200s'", space, kernel->arguments[index].name)
                   : say("%s argument %u", space, index);
    const char *name =
        weft_table_text(weft_watch.table, weft_watch.variables[object->variable].name);
    return *name ? say("%s variable '%.200s'", space, name) : say("a %s variable", space);
}

static struct phrase part_of(const struct weft_watched *object, uintptr_t address)
{
    if (!object->start && object->variable <= WEFT_HANDLE_UNKNOWN)
        return say("address %#" PRIxPTR, address);
    return say("%s at offset %" PRId64 " (size %" PRIu64 ")", name_of(object).text,
               (int64_t)(address - object->start), object->size);
}

static const char *noun_for(uint32_t site)
{
    if (site >= weft_watch.table->sites.count)
        return "access";
    switch (weft_watch.sites[site].kind) {
    case WEFT_SITE_READ:
    case WEFT_SITE_PART_READ: return "read";
    case WEFT_SITE_WRITE: return "write";
    case WEFT_SITE_ATOMIC_READ: return "atomic read";
    default: return "atomic update";
    }
}

/* As in "write of 4 bytes to global argument 'out' at offset 64 (size 64)". */
static struct phrase deed(const struct weft_access *access, uintptr_t address)
{
    unsigned kind = weft_watch.sites[access->site].kind;
    bool reads =
        kind == WEFT_SITE_READ || kind == WEFT_SITE_PART_READ || kind == WEFT_SITE_ATOMIC_READ;
    return say("%s of %" PRIu64 " byte%s %s %s", noun_for(access->site), access->size,
               access->size == 1 ? "" : "s", reads ? "from" : "to",
               part_of(access->object, address).text);
}

static struct phrase fault_of(const struct weft_access *access, enum weft_finding_kind kind)
{
    struct phrase what = deed(access, access->address);
    switch (kind) {
    case WEFT_FINDING_NULL: return say("null pointer: %s", what.text);
    case WEFT_FINDING_READ_ONLY: return say("%s, which is read-only", what.text);
    case WEFT_FINDING_WRITE_ONLY: return say("%s, which is write-only", what.text);
    case WEFT_FINDING_MAPPED: return say("%s while the host has it mapped", what.text);
    case WEFT_FINDING_MISALIGNED:
        return say("misaligned %s; it needs a multiple of %u", what.text,
                   weft_watch.sites[access->site].alignment);
    default:
        return say("out-of-bounds %s%s", what.text,
                   access->object->start         ? ""
                   : weft_watch.bars_host_memory ? ", which is in no buffer or live SVM allocation"
                                                 : ", where there is no memory");
    }
}

void weft_report_access(const struct weft_access *access, enum weft_finding_kind kind)
{
    struct weft_place declaration = weft_watch.variables[access->object->variable].place;
    send(access->item, fault_of(access, kind), declaration,
         declaration.line ? "the variable is declared here" : NULL);
}

void weft_report_race(const struct weft_access *access, uintptr_t address,
                      const struct weft_race *race)
{
    bool is_known = race->site < UINT16_MAX;
    bool is_same = race->group == weft_watch.group && race->item == access->item;
    const char *reason = "with no barrier between them";
    if (race->group != weft_watch.group)
        reason = "and no barrier orders two work-groups";
    else if (race->item == weft_watch.item_count && !race->lacks_fence)
        reason = "which nothing has waited for";
    else if (race->lacks_fence)
        reason = access->object->space == WEFT_SPACE_LOCAL
                     ? "and no barrier between them has CLK_LOCAL_MEM_FENCE"
                     : "and no barrier between them has CLK_GLOBAL_MEM_FENCE";
    struct phrase note =
        say("it races with this %s by %s, %s", noun_for(is_known ? race->site : WEFT_NO_SITE),
            is_same ? "another work-item" : work_item(race->group, race->item).text, reason);
    send(access->item, say("data race: %s", deed(access, address).text),
         is_known ? weft_watch.sites[race->site].place : nowhere, note.text);
}

static struct phrase use_of(const struct weft_access *access)
{
    unsigned kind = weft_watch.sites[access->site].kind;
    if (access->object && kind == WEFT_SITE_WRITE)
        return say("a result of uninitialised data is written to %s",
                   part_of(access->object, access->address).text);
    if (access->object)
        return say("uninitialised memory: %s", deed(access, access->address).text);
    switch (kind) {
    case WEFT_SITE_BRANCH: return say("a condition depends on an uninitialised value");
    case WEFT_SITE_ADDRESS: return say("an address depends on an uninitialised value");
    case WEFT_SITE_DIVISOR: return say("a divisor depends on an uninitialised value");
    case WEFT_SITE_OUTPUT: return say("output depends on an uninitialised value");
    default: return say("an atomic operation is given an uninitialised value");
    }
}

void weft_report_unset(const struct weft_access *access, uint8_t label)
{
    unsigned origin = label & WEFT_LABEL_ORIGIN;
    if (origin < WEFT_FIRST_READ_ORIGIN) {
        struct weft_place declaration = weft_watch.table->origins[origin];
        send(access->item, use_of(access), declaration,
             declaration.line ? "the value comes from the private variable declared here" : NULL);
    } else if (origin - WEFT_FIRST_READ_ORIGIN < weft_watch.unset_read_count) {
        const struct weft_unset_read *read =
            &weft_watch.unset_reads[origin - WEFT_FIRST_READ_ORIGIN];
        struct phrase note =
            say("%s read uninitialised memory here, from %s",
                work_item(read->group, read->item).text, part_of(read->object, read->address).text);
        send(access->item, use_of(access), weft_watch.sites[read->site].place, note.text);
    } else {
        send(access->item, use_of(access), nowhere, NULL);
    }
}

void weft_report_divergence(uint32_t site, uint32_t item, const struct weft_divergence *divergence)
{
    unsigned kind = weft_watch.sites[site].kind;
    uint32_t other = divergence->absent_waits_at;
    struct phrase note = say("%s %s", work_item(weft_watch.group, divergence->absent).text,
                             other ? "waits here instead" : "does not reach it");
    send(item,
         say("barrier divergence: only %u of the %s's %u work-items reach this %s",
             divergence->arrived, weft_is_sub_group_site(site) ? "sub-group" : "group",
             divergence->expected,
             kind == WEFT_SITE_GROUP_FUNCTION       ? "work-group function"
             : kind == WEFT_SITE_SUB_GROUP_FUNCTION ? "sub-group function"
                                                    : "barrier"),
         other ? weft_watch.sites[other - 1].place : nowhere, note.text);
}

void weft_report_pixel(uint32_t item, const struct weft_pixel *pixel)
{
    const struct weft_grid *grid = weft_watch.grid;
    struct phrase name = say("an image");
    for (size_t i = grid->jit->kernel->argument_count; grid->bindings && i-- > 0;)
        if (grid->bindings[i].binding == WEFT_BOUND_MEMORY &&
            grid->bindings[i].memory == pixel->image)
            name = say("image argument '%.200s'", grid->jit->kernel->arguments[i].name);
    send(item,
         say("out-of-bounds write to %s at pixel %s (size %s)", name.text,
             tuple(pixel->at, pixel->axes).text, tuple(pixel->size, pixel->axes).text),
         nowhere, NULL);
}

void weft_report_division(uint32_t item)
{
    send(item, say("integer division by zero"), nowhere, NULL);
}

void weft_report_mapped_image(const char *argument)
{
    if (weft_is_news(weft_watch.table->sites.count, WEFT_FINDING_MAPPED, WEFT_NO_SITE))
        weft_send_news(
            say("image argument '%.200s' is used while the host has it mapped", argument).text,
            NULL, nowhere, NULL);
}
