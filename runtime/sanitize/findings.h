/* Folds the findings of the launch in hand, and puts them into words. */
#ifndef WEFT_RUNTIME_SANITIZE_FINDINGS_H
#define WEFT_RUNTIME_SANITIZE_FINDINGS_H

#include "runtime/sanitize/races.h"

#define WEFT_NO_SITE UINT32_MAX

/* Counts a finding. If this process has had none like it, one of the reports must follow. */
bool weft_is_news(uint32_t site, enum weft_finding_kind kind, uint32_t other_site);
void weft_close_tallies(void);

struct weft_race {
    uint32_t site, item; /* of the earlier access */
    uint64_t group;
    bool lacks_fence;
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
void weft_report_divergence(uint32_t site, uint32_t item, const struct weft_divergence *divergence);
void weft_report_pixel(uint32_t item, const struct weft_pixel *pixel);
void weft_report_division(uint32_t item);
/* Needs no weft_is_news. */
void weft_report_mapped_image(const char *argument);

/* For those: sends the finding that was last found to be news. `note` may be null. */
void weft_send_news(const char *message, const char *item, struct weft_place note_place,
                    const char *note);

#endif
