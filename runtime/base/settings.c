#include "runtime/base/settings.h"

#include "runtime/base/log.h"
#include "runtime/os/process.h"
#include "runtime/os/sync.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char *const names[] = {
#define X(name) "WEFT_" #name,
    WEFT_SETTINGS(X)
#undef X
};

static const char *values[WEFT_SETTING_COUNT];

static void read_environment(void)
{
    for (size_t i = 0; i < WEFT_SETTING_COUNT; i++) {
        const char *value = weft_environment(names[i]);
        if (!value || !*value)
            continue;
        /* The application may later reuse a string that it gave to putenv. */
        const char *copy = strdup(value);
        values[i] = copy ? copy : value;
    }
}

const char *weft_setting(enum weft_setting setting)
{
    static struct weft_once once;
    weft_once(&once, read_environment);
    return values[setting];
}

uint64_t weft_setting_number(enum weft_setting setting, uint64_t least, uint64_t most,
                             uint64_t fallback)
{
    const char *text = weft_setting(setting);
    if (!text)
        return fallback;
    char *end;
    errno = 0;
    uint64_t number = strtoull(text, &end, 10);
    if (isdigit((unsigned char)*text) && !*end && !errno && number >= least && number <= most)
        return number;
    weft_warn(CL_INVALID_VALUE,
              "%s=%s is ignored: it must be a whole number from %" PRIu64 " to %" PRIu64,
              names[setting], text, least, most);
    return fallback;
}

bool weft_setting_lists(enum weft_setting setting, const char *word)
{
    for (const char *item = weft_setting(setting); item && *item;) {
        size_t length = strcspn(item, ",");
        if (length == strlen(word) && !memcmp(item, word, length))
            return true;
        item += length + (item[length] == ',');
    }
    return false;
}
