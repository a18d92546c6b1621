/* The sub-commands of weft, and their options. */
#ifndef WEFT_TOOLS_COMMAND_H
#define WEFT_TOOLS_COMMAND_H

#include "tools/base/messages.h"

#include <stdbool.h>
#include <stddef.h>

/* Tables of these end with a row that has no name. */
struct command_option {
    const char *name;        /* without the dashes */
    const char *placeholder; /* as in "FILE"; null if it takes no value */
    const char *variable;    /* the WEFT_* variable that stands in for it, or null */
    const char *help;
    bool is_list;      /* its values add up, with commas between, if it is given again */
    char letter;       /* its short form, if it has one */
    const char *value; /* after parsing: null if not given, and "1" if it takes no value */
    bool is_inherited; /* the value is the variable's */
};

struct command {
    const char *name, *operands, *summary;
    const char *details; /* for --help, after the options; may be null */
    struct command_option *options[3];
    /* Whether the first operand ends the options, as for a command line to run. */
    bool takes_command_line;
    /* Whether unknown options are operands too, as build options are. */
    bool keeps_unknown_options;
    /* `operands` ends with a null. Returns the exit status. */
    int (*main)(char **operands);
};

/* Fills in the options and returns the operands. `words` starts with the sub-command's name.
 * Exits on --help or a mistake. */
char **command_parse(const struct command *command, int count, char **words);

/* Exits with EXIT_BAD_USAGE. */
__attribute__((noreturn, format(printf, 2, 3))) void command_refuse(const struct command *command,
                                                                    const char *format, ...);

#endif
