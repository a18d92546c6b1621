#include "tools/common/command.h"

#include "tools/common/support.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FOR_OPTIONS(option, command)                                                            \
    for (size_t table = 0; table < COUNT_OF((command)->options); table++)                       \
        for (struct command_option *option = (command)->options[table]; option && option->name; \
             option++)

void command_refuse(const struct command *command, const char *format, ...)
{
    fprintf(stderr, "weft %s: ", command->name);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fprintf(stderr, "\nTry 'weft %s --help'.\n", command->name);
    exit(EXIT_BAD_USAGE);
}

static void print_help(const struct command *command)
{
    enum { HELP_COLUMN = 24 };
    printf("usage: weft %s%s%s\n%s.\n", command->name, *command->operands ? " " : "",
           command->operands, command->summary);
    if (command->options[0])
        putchar('\n');
    FOR_OPTIONS (option, command) {
        int width = option->letter ? printf("  -%c, ", option->letter) : printf("  ");
        width += printf("--%s %s", option->name, option->placeholder ? option->placeholder : "");
        printf("%*s%s", width < HELP_COLUMN ? HELP_COLUMN - width : 1, "", option->help);
        if (option->variable)
            printf(" [%s]", option->variable);
        putchar('\n');
    }
    if (command->details)
        printf("\n%s", command->details);
}

static struct command_option *find_option(const struct command *command, const char *word)
{
    size_t length = strcspn(word, "=");
    FOR_OPTIONS (option, command) {
        if (word[1] == '-'
                ? length == strlen(option->name) + 2 && !strncmp(word + 2, option->name, length - 2)
                : word[1] == option->letter && !word[2])
            return option;
    }
    return NULL;
}

/* Returns the last word that it used. */
static char **read_option(const struct command *command, struct command_option *option, char **word)
{
    const char *equals = strchr(*word, '=');
    if (!option->placeholder && equals)
        command_refuse(command, "--%s takes no value", option->name);
    const char *value = !option->placeholder ? "1" : equals ? equals + 1 : *++word;
    if (!value || !*value || (!equals && !strncmp(value, "--", 2)))
        command_refuse(command, "--%s needs a value: %s", option->name, option->placeholder);
    option->value =
        option->is_list && option->value ? format_text("%s,%s", option->value, value) : value;
    return word;
}

static void read_variables(const struct command *command)
{
    FOR_OPTIONS (option, command) {
        const char *value = option->variable ? getenv(option->variable) : NULL;
        if (option->value || !value || !*value || (!option->placeholder && !strcmp(value, "0")))
            continue;
        if (!option->placeholder && strcmp(value, "1") != 0)
            command_refuse(command, "%s must be 0 or 1, not '%s'", option->variable, value);
        option->value = value;
        option->is_inherited = true;
    }
}

void command_parse(const struct command *command, char **arguments)
{
    char **operand = arguments;
    bool reads_options = true;
    for (char **word = arguments; *word; word++) {
        struct command_option *option = NULL;
        if (!reads_options || (*word)[0] != '-' || !(*word)[1]) {
            *operand++ = *word;
            reads_options &= !command->takes_command_line;
        } else if (!strcmp(*word, "--")) {
            reads_options = false;
        } else if (!strcmp(*word, "--help") || !strcmp(*word, "-h")) {
            print_help(command);
            exit(EXIT_SUCCESS);
        } else if ((option = find_option(command, *word))) {
            word = read_option(command, option, word);
        } else if (command->keeps_unknown_options && (*word)[1] != '-') {
            *operand++ = *word;
        } else {
            command_refuse(command, "there is no option '%s'", *word);
        }
    }
    *operand = NULL;
    read_variables(command);
}
