/* Running a program with Weft as its only driver. A command built on this lists run_options among
 * its own, and then:
 *
 *     const char *folder = run_prepare();
 *     ... set more variables, perhaps naming files in the folder ...
 *     int status = run_program(operands, NULL);
 *     ... read those files ...
 *     return run_finish(status);
 */
#ifndef WEFT_TOOLS_RUN_H
#define WEFT_TOOLS_RUN_H

#include "tools/common/command.h"

extern const struct command run_command;
extern struct command_option run_options[];

/* Sets the environment up. Returns a private folder, which goes with its files at exit. */
const char *run_prepare(void);

/* Its exit status, as a shell would give it. `meanwhile` is as for child_run. */
int run_program(char **arguments, void (*meanwhile)(void));

/* Writes the trace and the summary. Returns the status to exit with. */
int run_finish(int status);

#endif
