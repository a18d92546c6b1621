/* The weft command. */
#include "tools/commands/commands.h"
#include "tools/common/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_help(FILE *out)
{
    fputs("usage: weft COMMAND [OPTION]...\n"
          "Weft is an OpenCL driver for CPUs. Applications need no command to use it once it is\n"
          "installed; these are for testing and finding faults.\n\n",
          out);
    int width = 0;
    for (size_t i = 0; commands[i]; i++)
        if ((int)strlen(commands[i]->name) > width)
            width = (int)strlen(commands[i]->name);
    for (size_t i = 0; commands[i]; i++)
        fprintf(out, "  %-*s %s\n", width + 2, commands[i]->name, commands[i]->summary);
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
    for (size_t i = 0; commands[i]; i++)
        if (!strcmp(words[0], commands[i]->name))
            return commands[i]->main(command_parse(commands[i], count, words));
    for (size_t i = 0; absent_commands[i]; i++)
        if (!strcmp(words[0], absent_commands[i]))
            die("'weft %s' works only on Linux", words[0]);
    complain("there is no command '%s'\nTry 'weft --help'.", words[0]);
    return EXIT_BAD_USAGE;
}

int main(int count, char **words)
{
    set_up_streams();
    int status = dispatch(count - 1, words + (count > 0));
    if (fflush(stdout) != 0 || ferror(stdout))
        die("cannot write the output: %m");
    return status;
}
