#ifndef WEFT_TOOLS_COMPILE_H
#define WEFT_TOOLS_COMPILE_H

#include "tools/common/command.h"

extern const struct command compile_command;

#endif
