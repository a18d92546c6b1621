/* weft register and weft unregister, which only Windows has. */
#ifndef WEFT_TOOLS_REGISTER_REGISTER_H
#define WEFT_TOOLS_REGISTER_REGISTER_H

#include "tools/common/command.h"

extern const struct command register_command, unregister_command;

#endif
