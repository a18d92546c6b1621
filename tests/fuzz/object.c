/* Object files, which are loaded but not run. */
#include "runtime/loader/code.h"
#include "tests/fuzz/fuzz.h"

int fuzz(const uint8_t *bytes, size_t size)
{
    struct weft_code code;
    struct weft_code_failure failure;
    if (weft_code_load(&code, bytes, size, "kernel", &failure)) {
        PROMISED((uintptr_t)code.entry - (uintptr_t)code.mapping < code.mapping_size);
        PROMISED(code.needs.tile[0] && code.needs.tile[1]);
        weft_code_unload(&code);
    } else {
        fuzz_read_text(failure.reason);
    }
    return 0;
}
