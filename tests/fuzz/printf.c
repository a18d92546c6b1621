/* printf formats. The first bytes choose the arguments' types. */
#include "runtime/exec/printf.h"

#include "tests/fuzz/fuzz.h"

enum { ARGUMENTS = 4 };

static const struct weft_printf_type choices[] = {
    {WEFT_PRINTF_INTEGER, 32, 1}, {WEFT_PRINTF_INTEGER, 8, 16}, {WEFT_PRINTF_INTEGER, 64, 3},
    {WEFT_PRINTF_REAL, 64, 1},    {WEFT_PRINTF_REAL, 64, 4},    {WEFT_PRINTF_POINTER, 64, 1},
    {WEFT_PRINTF_OTHER, 0, 0},    {WEFT_PRINTF_END, 0, 0},
};

int fuzz(const uint8_t *bytes, size_t size)
{
    static FILE *sink;
    sink = sink ? sink : fopen("/dev/null", "we");
    if (size < ARGUMENTS)
        return 0;
    struct weft_printf_type types[ARGUMENTS + 1] = {0};
    size_t count = 0;
    for (int i = 0; i < ARGUMENTS; i++) {
        types[i] = choices[bytes[i] % (sizeof choices / sizeof *choices)];
        count += types[i].count;
    }
    uint64_t *values = malloc(count * sizeof *values + 1);
    PROMISED(values);
    for (size_t i = 0, next = 0; i < ARGUMENTS; i++)
        for (unsigned lane = 0; lane < types[i].count; lane++)
            values[next++] = types[i].kind == WEFT_PRINTF_POINTER
                                 ? (uintptr_t)"text"
                                 : (uint64_t)(int8_t)bytes[i] << lane;
    char *format = fuzz_copy(bytes + ARGUMENTS, size - ARGUMENTS);
    weft_print_formatted(sink, format, types, values);
    free(format);
    free(values);
    return 0;
}
