#include "abi/message.h"
#include "compiler/server/server.h"

#include <string.h>
#include <unistd.h>

int main(int count, char **arguments)
{
    if (count == 2 && strcmp(arguments[1], WEFT_SERVE_FLAG) == 0)
        return weft_serve(STDIN_FILENO);
    return weft_run_command_line(count, arguments);
}
