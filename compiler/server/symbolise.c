#include "compiler/bridge/symbolise.h"
#include "compiler/os/connection.h"
#include "compiler/server/server.h"

#include <stdio.h>
#include <stdlib.h>

static const char *object;

static void print_frame(const char *function, const char *file, uint32_t line, uint32_t column)
{
    printf("%s%c%s%c%s%c%u%c%u%c", object, 0, function, 0, file, 0, line, 0, column, 0);
}

int weft_symbolise(char **frames)
{
    weft_make_output_binary();
    for (; *frames; frames++) {
        char *end;
        uint64_t address = strtoull(*frames, &end, 16);
        object = end + (*end == ' ');
        weft_llvm_symbolise(object, address, print_frame);
    }
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
