/* Build options. */
#include "compiler/program/options.h"

#include "tests/fuzz/fuzz.h"

int fuzz(const uint8_t *bytes, size_t size)
{
    char *text = fuzz_copy(bytes, size);
    for (int linking = 0; linking < 2; linking++) {
        struct weft_options options;
        struct weft_pool pool = {0};
        struct weft_text log = {0};
        if (weft_parse_options(text, linking, &options, &pool, &log)) {
            fuzz_read_text(options.language->name);
            for (size_t i = 0; i < options.clang.count; i++)
                fuzz_read_text(options.clang.items[i]);
        } else {
            PROMISED(log.length > 0);
        }
        weft_text_free(&log);
        weft_pool_free(&pool);
    }
    free(text);
    return 0;
}
