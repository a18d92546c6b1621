/* Folds the findings of the launch in hand, and puts them into words. */
#ifndef WEFT_RUNTIME_SANITIZE_FINDINGS_H
#define WEFT_RUNTIME_SANITIZE_FINDINGS_H

#include "runtime/sanitize/journal.h"
#include "runtime/sanitize/watch.h"

#define WEFT_NO_SITE UINT32_MAX
#define WEFT_EARLIER_GROUP UINT64_MAX

/* Counts a finding. If the running test has had none like it, one of the reports must follow; a
 * parallel wave is left instead. */
bool weft_is_news(struct weft_runner *runner, uint32_t site, enum weft_finding_kind kind,
                  uint32_t other_site);
/* Sends the counts of a wave that stands, and starts again from 0. */
void weft_close_tallies(struct weft_runner *runner, bool stands);
void weft_free_tallies(struct weft_runner *runner);

struct weft_race {
    uint32_t site, owner; /* of the earlier access */
    uint64_t group;
    bool lacks_fence;
    bool is_pending; /* it is an asynchronous copy's, which has not been awaited */
};

struct weft_divergence {
    uint32_t arrived, expected;
    uint32_t absent, absent_waits_at; /* as in weft_item */
};

struct weft_pixel {
    cl_mem image;
    unsigned axes;
    int64_t at[3], size[3];
};

void weft_report_access(const struct weft_access *access, enum weft_finding_kind kind);
void weft_report_race(const struct weft_access *access, uintptr_t address,
                      const struct weft_race *race);
/* The access has no object if the value was put to another use. */
void weft_report_unset(const struct weft_access *access, uint8_t label);
void weft_report_divergence(const struct weft_item *item, uint32_t site,
                            const struct weft_divergence *divergence);
void weft_report_pixel(const struct weft_access *access, const struct weft_pixel *pixel);
void weft_report_divergent_copy(const struct weft_item *item, const char *argument, uint32_t other);
void weft_report_unfinished_copy(const struct weft_item *item, uint32_t arrived);
/* Needs no weft_is_news. */
void weft_report_incomplete(struct weft_runner *runner, const char *message);

/* As in "global argument 'out'". */
struct weft_phrase weft_name_object(const struct weft_watched *object);
/* As in "work-item 5 (local ID 1 in group 1)". */
struct weft_phrase weft_name_owner(uint64_t group, uint32_t owner);

/* For those: fills in and sends the finding that was last found to be news. */
void weft_send_news(const struct weft_finding *finding, struct weft_place note_place);

#endif
