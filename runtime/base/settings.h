/* The WEFT_* environment variables. Each has a row here and in docs/settings.md. */
#ifndef WEFT_RUNTIME_BASE_SETTINGS_H
#define WEFT_RUNTIME_BASE_SETTINGS_H

#include <stdbool.h>
#include <stdint.h>

/* X(NAME) is the variable WEFT_NAME, and the constant WEFT_SETTING_NAME. */
#define WEFT_SETTINGS(X) \
    X(AS)                \
    X(AS_DEVICE)         \
    X(CACHE_DIR)         \
    X(CACHE_MB)          \
    X(CHECK_COVERAGE)    \
    X(CHECK_DISABLE)     \
    X(CHECK_FOLDER)      \
    X(COMPILER)          \
    X(CPU)               \
    X(DUMP)              \
    X(LOG)               \
    X(PERF_MAP)          \
    X(PLAN)              \
    X(PROFILE_FOLDER)    \
    X(RUNNING_FILE)      \
    X(SPECIALISE)        \
    X(THREADS)           \
    X(TILE_ROWS)         \
    X(TRACE)             \
    X(VECTOR_WIDTH)

enum weft_setting {
#define X(name) WEFT_SETTING_##name,
    WEFT_SETTINGS(X)
#undef X
        WEFT_SETTING_COUNT
};

/* Null if unset or empty. All are read once, on first use, and the text lives for ever. */
const char *weft_setting(enum weft_setting setting);

/* `fallback` if unset, or if not a whole number from `least` to `most`, which is logged. */
uint64_t weft_setting_number(enum weft_setting setting, uint64_t least, uint64_t most,
                             uint64_t fallback);

/* Whether `word` is in the setting's comma-separated list. */
bool weft_setting_lists(enum weft_setting setting, const char *word);

#endif
