/* The words of each finding. */
#include "runtime/core/kernel.h"
#include "runtime/memory/memory.h"
#include "runtime/sanitize/findings.h"

#include <inttypes.h>
#include <string.h>

static const struct weft_place nowhere;

static struct weft_phrase tuple(const int64_t values[3], unsigned count)
{
    if (count == 1)
        return weft_say("%" PRId64, values[0]);
    if (count == 2)
        return weft_say("(%" PRId64 ", %" PRId64 ")", values[0], values[1]);
    return weft_say("(%" PRId64 ", %" PRId64 ", %" PRId64 ")", values[0], values[1], values[2]);
}

struct weft_phrase weft_name_owner(uint64_t group, uint32_t owner)
{
    const struct weft_launch *block = &weft_watch.grid->block;
    uint64_t group_id[3];
    uint32_t size[3];
    int64_t global[3], local[3];
    weft_group_shape(group, group_id, size);
    struct weft_phrase group_name = tuple((const int64_t *)group_id, block->dimensions);
    if (owner >= size[0] * size[1] * size[2])
        return weft_say("an asynchronous copy of group %s", group_name.text);
    for (int axis = 0; axis < 3; owner /= size[axis++]) {
        local[axis] = owner % size[axis];
        global[axis] = local[axis] + (int64_t)(block->global_offset[axis] +
                                               group_id[axis] * block->enqueued_local_size[axis]);
    }
    return weft_say("work-item %s (local ID %s in group %s)", tuple(global, block->dimensions).text,
                    tuple(local, block->dimensions).text, group_name.text);
}

static void send_by(const struct weft_item *item, uint32_t owner, struct weft_phrase message,
                    struct weft_place note_place, const char *note)
{
    struct weft_phrase who = weft_name_owner(item->runner->group, owner);
    weft_send_news(&(struct weft_finding){.message = message.text, .item = who.text, .note = note},
                   note_place);
}

static void send(const struct weft_access *access, struct weft_phrase message,
                 struct weft_place note_place, const char *note)
{
    send_by(access->item, access->owner, message, note_place, note);
}

struct weft_phrase weft_name_object(const struct weft_watched *object)
{
    static const char *const spaces[] = {"private", "global", "constant", "local"};
    const struct weft_kernel_description *kernel = weft_watch.grid->jit->kernel;
    cl_mem memory = object->usage ? object->usage->memory : NULL;
    const char *space = memory && weft_memory_is_image(memory) ? "image" : spaces[object->space];
    if (object->variable == WEFT_HANDLE_UNKNOWN)
        return weft_say("the allocation at %#" PRIxPTR, object->start);
    uint32_t index = object->variable - WEFT_HANDLE_ARGUMENTS;
    if (index < kernel->argument_count)
        return *kernel->arguments[index].name
                   ? weft_say("%s argument '%.200s'", space, kernel->arguments[index].name)
                   : weft_say("%s argument %u", space, index);
    const char *name =
        weft_table_text(weft_watch.table, weft_watch.variables[object->variable].name);
    return *name ? weft_say("%s variable '%.200s'", space, name) : weft_say("a %s variable", space);
}

static struct weft_phrase part_of(const struct weft_watched *object, uintptr_t address)
{
    if (!object->start && object->variable <= WEFT_HANDLE_UNKNOWN)
        return weft_say("address %#" PRIxPTR, address);
    return weft_say("%s at offset %" PRId64 " (size %" PRIu64 ")", weft_name_object(object).text,
                    (int64_t)(address - object->start), object->size);
}

static const char *noun_for(uint32_t site)
{
    if (site >= weft_watch.table->sites.count)
        return "access";
    switch (weft_watch.sites[site].kind) {
    case WEFT_SITE_READ:
    case WEFT_SITE_IMAGE_READ:
    case WEFT_SITE_IMAGE_SAMPLE:
    case WEFT_SITE_PART_READ: return "read";
    case WEFT_SITE_WRITE: return "write";
    case WEFT_SITE_ATOMIC_READ: return "atomic read";
    default: return "atomic update";
    }
}

/* As in "write of 4 bytes to global argument 'out' at offset 64 (size 64)". */
static struct weft_phrase deed(const struct weft_access *access, uintptr_t address)
{
    bool reads = strstr(noun_for(access->site), "read");
    return weft_say("%s of %" PRIu64 " byte%s %s %s", noun_for(access->site), access->size,
                    access->size == 1 ? "" : "s", reads ? "from" : "to",
                    part_of(access->object, address).text);
}

static struct weft_phrase fault_of(const struct weft_access *access, enum weft_finding_kind kind)
{
    struct weft_phrase what = deed(access, access->address);
    switch (kind) {
    case WEFT_FINDING_NULL: return weft_say("null pointer: %s", what.text);
    case WEFT_FINDING_READ_ONLY: return weft_say("%s, which is read-only", what.text);
    case WEFT_FINDING_WRITE_ONLY: return weft_say("%s, which is write-only", what.text);
    case WEFT_FINDING_RELEASED: return weft_say("%s, which has been freed", what.text);
    case WEFT_FINDING_MAPPED: return weft_say("%s while the host has it mapped", what.text);
    case WEFT_FINDING_MISALIGNED:
        return weft_say("misaligned %s; it needs a multiple of %u", what.text,
                        weft_watch.sites[access->site].alignment);
    default:
        return weft_say("out-of-bounds %s%s", what.text,
                        access->object->start ? ""
                        : weft_watch.bars_host_memory
                            ? ", which is in no buffer or live SVM allocation"
                            : ", where there is no memory");
    }
}

void weft_report_access(const struct weft_access *access, enum weft_finding_kind kind)
{
    if (kind == WEFT_FINDING_RELEASED) {
        const struct weft_block *block = access->object->usage->block;
        struct weft_phrase who = weft_name_owner(access->item->runner->group, access->owner);
        weft_send_news(&(struct weft_finding){.message = fault_of(access, kind).text,
                                              .item = who.text,
                                              .stacks[1] = {"freed by", block->freed},
                                              .stacks[2] = {"made by", block->made}},
                       nowhere);
        return;
    }
    struct weft_place declaration = weft_watch.variables[access->object->variable].place;
    send(access, fault_of(access, kind), declaration,
         declaration.line ? "the variable is declared here" : NULL);
}

void weft_report_race(const struct weft_access *access, uintptr_t address,
                      const struct weft_race *race)
{
    uint64_t group = access->item->runner->group;
    const char *reason = "with no barrier between them";
    if (race->group != group)
        reason = "and no barrier orders two work-groups";
    else if (race->is_pending)
        reason = "which nothing has waited for";
    else if (race->lacks_fence)
        reason = access->object->space == WEFT_SPACE_LOCAL
                     ? "and no barrier between them has CLK_LOCAL_MEM_FENCE"
                     : "and no barrier between them has CLK_GLOBAL_MEM_FENCE";
    struct weft_phrase who = race->group == WEFT_EARLIER_GROUP ? weft_say("an earlier group")
                             : race->group == group && race->owner == access->owner
                                 ? weft_say("another work-item")
                                 : weft_name_owner(race->group, race->owner);
    bool is_known = race->site != WEFT_NO_SITE;
    struct weft_phrase note = weft_say("it races with %s %s by %s, %s", is_known ? "this" : "an",
                                       noun_for(race->site), who.text, reason);
    send(access, weft_say("data race: %s", deed(access, address).text),
         is_known ? weft_watch.sites[race->site].place : nowhere, note.text);
}

static struct weft_phrase use_of(const struct weft_access *access)
{
    unsigned kind = weft_watch.sites[access->site].kind;
    if (access->object && kind == WEFT_SITE_WRITE)
        return weft_say("a result of uninitialised data is written to %s",
                        part_of(access->object, access->address).text);
    if (access->object)
        return weft_say("uninitialised memory: %s", deed(access, access->address).text);
    switch (kind) {
    case WEFT_SITE_BRANCH: return weft_say("a condition depends on an uninitialised value");
    case WEFT_SITE_ADDRESS: return weft_say("an address depends on an uninitialised value");
    case WEFT_SITE_DIVISOR: return weft_say("a divisor depends on an uninitialised value");
    case WEFT_SITE_OUTPUT: return weft_say("output depends on an uninitialised value");
    default: return weft_say("an atomic operation is given an uninitialised value");
    }
}

void weft_report_unset(const struct weft_access *access, uint8_t label)
{
    const struct weft_runner *runner = access->item->runner;
    unsigned origin = label & WEFT_LABEL_ORIGIN;
    if (origin < WEFT_FIRST_READ_ORIGIN) {
        struct weft_place declaration = weft_watch.table->origins[origin];
        send(access, use_of(access), declaration,
             declaration.line ? "the value comes from the private variable declared here" : NULL);
    } else if (origin - WEFT_FIRST_READ_ORIGIN < runner->unset_read_count) {
        const struct weft_unset_read *read = &runner->unset_reads[origin - WEFT_FIRST_READ_ORIGIN];
        struct weft_phrase note = weft_say("%s read uninitialised memory here, from %s",
                                           weft_name_owner(runner->group, read->owner).text,
                                           part_of(read->object, read->address).text);
        send(access, use_of(access), weft_watch.sites[read->site].place, note.text);
    } else {
        send(access, use_of(access), nowhere, NULL);
    }
}

void weft_report_divergence(const struct weft_item *item, uint32_t site,
                            const struct weft_divergence *divergence)
{
    unsigned kind = weft_watch.sites[site].kind;
    uint32_t other = divergence->absent_waits_at;
    struct weft_phrase note =
        weft_say("%s %s", weft_name_owner(item->runner->group, divergence->absent).text,
                 other == site + 1 ? "reaches it on another iteration of a loop"
                 : other           ? "waits here instead"
                                   : "does not reach it");
    send_by(item, item->index,
            weft_say("barrier divergence: only %u of the %s's %u work-items reach this %s",
                     divergence->arrived, weft_is_sub_group_site(site) ? "sub-group" : "group",
                     divergence->expected,
                     kind == WEFT_SITE_GROUP_FUNCTION       ? "work-group function"
                     : kind == WEFT_SITE_SUB_GROUP_FUNCTION ? "sub-group function"
                                                            : "barrier"),
            other ? weft_watch.sites[other - 1].place : nowhere, note.text);
}

void weft_report_pixel(const struct weft_access *access, const struct weft_pixel *pixel)
{
    bool writes = weft_watch.sites[access->site].kind == WEFT_SITE_WRITE;
    send(access,
         weft_say("out-of-bounds %s %s at pixel %s (size %s)", writes ? "write to" : "read from",
                  access->object ? weft_name_object(access->object).text : "an image",
                  tuple(pixel->at, pixel->axes).text, tuple(pixel->size, pixel->axes).text),
         nowhere, writes ? NULL : "only a sampler that clamps or repeats gives that a meaning");
}

void weft_report_divergent_copy(const struct weft_item *item, const char *argument, uint32_t other)
{
    struct weft_phrase note = weft_say("%s gave another, but all must give the same",
                                       weft_name_owner(item->runner->group, other).text);
    send_by(item, item->index, weft_say("an asynchronous copy has a divergent %s", argument),
            nowhere, note.text);
}

void weft_report_unfinished_copy(const struct weft_item *item, uint32_t arrived)
{
    uint32_t expected = item->runner->item_count;
    send_by(item, item->index,
            arrived == expected
                ? weft_say("the kernel ends with no wait_group_events for this asynchronous copy")
                : weft_say("only %u of the group's %u work-items reach this asynchronous copy",
                           arrived, expected),
            nowhere, NULL);
}

void weft_report_incomplete(struct weft_runner *runner, const char *message)
{
    if (weft_is_news(runner, weft_watch.table->sites.count, WEFT_FINDING_INCOMPLETE, WEFT_NO_SITE))
        weft_send_news(&(struct weft_finding){.message = message}, nowhere);
}
