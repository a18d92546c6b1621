/* Faults that a kernel finds itself, as compiler/sanitize/faults.c has it do. */
#include "runtime/sanitize/findings.h"

#include <inttypes.h>
#include <string.h>

static enum weft_finding_kind kind_of(const struct weft_site *site)
{
    switch (site->kind) {
    case WEFT_SITE_ZERO_DIVISOR:
    case WEFT_SITE_UNDEFINED_CONSTANT: return WEFT_FINDING_DIVISION;
    case WEFT_SITE_TO_SIGNED:
    case WEFT_SITE_TO_UNSIGNED: return WEFT_FINDING_CONVERSION;
    case WEFT_SITE_VECTOR_INDEX:
    case WEFT_SITE_MEMBER: return WEFT_FINDING_OUT_OF_BOUNDS;
    default: return WEFT_FINDING_OVERFLOW;
    }
}

static const char *integer_type(uint32_t bits)
{
    return bits <= 8 ? "char" : bits <= 16 ? "short" : bits <= 32 ? "int" : "long";
}

static struct weft_phrase describe(const struct weft_site *site, int64_t first, int64_t second)
{
    double real;
    switch (site->kind) {
    case WEFT_SITE_ZERO_DIVISOR: return weft_say("integer division by zero");
    case WEFT_SITE_UNDEFINED_CONSTANT:
        return weft_say("a constant expression has no value: it divides by zero, or its result "
                        "does not fit its type");
    case WEFT_SITE_TO_SIGNED:
    case WEFT_SITE_TO_UNSIGNED:
        memcpy(&real, &first, sizeof real);
        return weft_say("%g does not fit in '%s%s'; convert with _sat if it should be clamped",
                        real, site->kind == WEFT_SITE_TO_SIGNED ? "" : "u",
                        integer_type(site->size));
    case WEFT_SITE_VECTOR_INDEX:
        return weft_say("out-of-bounds index %" PRId64 " in a vector of %" PRId64 " components",
                        first, second);
    case WEFT_SITE_MEMBER:
        return weft_say("out-of-bounds access of %u byte%s at offset %" PRId64
                        " of an array in a struct (size %" PRId64 ")",
                        site->size, site->size == 1 ? "" : "s", first, second);
    default:
        return weft_say("signed overflow: %" PRId64 " %c %" PRId64 " does not fit in '%s'", first,
                        "+-*/"[site->kind - WEFT_SITE_ADD], second, integer_type(site->size));
    }
}

void weft_rt_sanitize_fault(uint64_t site, uint64_t item, uint64_t first, uint64_t second)
{
    const struct weft_item *finder = (struct weft_item *)item;
    const struct weft_site *where = &weft_watch.sites[site];
    if (!weft_is_news(finder->runner, site, kind_of(where), WEFT_NO_SITE))
        return;
    struct weft_phrase message = describe(where, (int64_t)first, (int64_t)second);
    struct weft_phrase who = weft_name_owner(finder->runner->group, finder->index);
    weft_send_news(&(struct weft_finding){.message = message.text, .item = who.text},
                   (struct weft_place){0});
}
