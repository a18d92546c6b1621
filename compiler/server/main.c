#include "abi/check.h"
#include "abi/message.h"
#include "compiler/server/server.h"

#include <string.h>

int main(int count, char **arguments)
{
    if (count == 2 && strcmp(arguments[1], WEFT_SERVE_FLAG) == 0)
        return weft_serve();
    if (count > 1 && strcmp(arguments[1], WEFT_SYMBOLISE_FLAG) == 0)
        return weft_symbolise(arguments + 2);
    return weft_run_command_line(count, arguments);
}
