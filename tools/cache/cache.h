#ifndef WEFT_TOOLS_CACHE_H
#define WEFT_TOOLS_CACHE_H

#include "tools/common/command.h"

extern const struct command cache_command;

#endif
