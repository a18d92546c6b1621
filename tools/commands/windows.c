#include "tools/cache/cache.h"
#include "tools/check/check.h"
#include "tools/commands/commands.h"
#include "tools/compile/compile.h"
#include "tools/doctor/doctor.h"
#include "tools/register/register.h"
#include "tools/run/run.h"

const struct command *const commands[] = {
    &run_command,   &check_command,    &compile_command,    &doctor_command,
    &cache_command, &register_command, &unregister_command, NULL,
};
const char *const absent_commands[] = {"profile", NULL};
