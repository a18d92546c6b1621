/* The sub-commands that each system has. */
#ifndef WEFT_TOOLS_COMMANDS_COMMANDS_H
#define WEFT_TOOLS_COMMANDS_COMMANDS_H

#include "tools/common/command.h"

/* A null ends each. The second has the names of those that only Linux has. */
extern const struct command *const commands[];
extern const char *const absent_commands[];

#endif
