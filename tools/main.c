/* The weft command. */
#include "tools/cache/cache.h"
#include "tools/check/check.h"
#include "tools/common/support.h"
#include "tools/compile/compile.h"
#include "tools/doctor/doctor.h"
#include "tools/profile/profile.h"
#include "tools/run/run.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct command *const commands[] = {
    &run_command,     &check_command,  &profile_command,
    &compile_command, &doctor_command, &cache_command,
};

static void print_help(FILE *out)
{
    fputs("usage: weft COMMAND [OPTION]...\n"
          "Weft is an OpenCL driver for CPUs. Applications need no command to use it once it is\n"
          "installed; these are for testing and finding faults.\n\n",
          out);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(out, "  %-9s %s\n", commands[i]->name, commands[i]->summary);
    fputs("\n'weft COMMAND --help' lists a command's options, and 'weft --version' the release.\n",
          out);
}

static int dispatch(int count, char **words)
{
    if (!words[0]) {
        print_help(stderr);
        return EXIT_BAD_USAGE;
    }
    if (!strcmp(words[0], "help") && words[1]) {
        words[0] = words[1];
        words[1] = "--help";
    }
    if (!strcmp(words[0], "--help") || !strcmp(words[0], "-h") || !strcmp(words[0], "help")) {
        print_help(stdout);
        return EXIT_SUCCESS;
    }
    if (!strcmp(words[0], "--version")) {
        puts("weft " WEFT_VERSION);
        return EXIT_SUCCESS;
    }
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (!strcmp(words[0], commands[i]->name))
            return commands[i]->main(command_parse(commands[i], count, words));
    complain("there is no command '%s'\nTry 'weft --help'.", words[0]);
    return EXIT_BAD_USAGE;
}

int main(int count, char **words)
{
    int status = dispatch(count - 1, words + (count > 0));
    if (fflush(stdout) != 0 || ferror(stdout))
        die("cannot write the output: %m");
    return status;
}
