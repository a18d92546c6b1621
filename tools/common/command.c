#include "tools/common/command.h"

#include "tools/common/support.h"

#include <assert.h>
#include <ctype.h>
#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_OPTIONS = 32, FIRST_LONG_CODE = 256 };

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

/* The tables that getopt_long takes. A long option's code is its index plus FIRST_LONG_CODE. */
struct syntax {
    struct command_option *options[MAX_OPTIONS];
    struct option names[MAX_OPTIONS + 2];
    char letters[256];
};

static void describe_syntax(const struct command *command, struct syntax *syntax)
{
    int count = 0;
    char *end = stpcpy(syntax->letters, command->takes_command_line ? "+:h" : "-:h");
    FOR_OPTIONS (option, command) {
        assert(count < MAX_OPTIONS);
        syntax->options[count] = option;
        syntax->names[count] =
            (struct option){option->name, option->placeholder ? required_argument : no_argument,
                            NULL, FIRST_LONG_CODE + count};
        count++;
        if (option->letter)
            end += sprintf(end, "%c%s", option->letter, option->placeholder ? ":" : "");
    }
    syntax->names[count] = (struct option){"help", no_argument, NULL, 'h'};
    /* With an optional value, a word such as -cl-std=CL3.0 is taken whole. */
    for (int letter = 'A'; command->keeps_unknown_options && letter <= 'z'; letter++)
        if (isalpha(letter) && !strchr(syntax->letters, letter))
            end += sprintf(end, "%c::", letter);
}

static struct command_option *find_option(const struct syntax *syntax, int code)
{
    for (int i = 0; i < MAX_OPTIONS && syntax->options[i] && code; i++)
        if (code == FIRST_LONG_CODE + i || code == syntax->options[i]->letter)
            return syntax->options[i];
    return NULL;
}

static void set_option(const struct command *command, struct command_option *option,
                       const char *value)
{
    if (!option->placeholder)
        value = "1";
    else if (!value || !*value)
        command_refuse(command, "--%s needs a value: %s", option->name, option->placeholder);
    option->value =
        option->is_list && option->value ? format_text("%s,%s", option->value, value) : value;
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

char **command_parse(const struct command *command, int count, char **words)
{
    struct syntax syntax = {0};
    describe_syntax(command, &syntax);
    /* getopt_long has done with the words that the operands overwrite. */
    char **operand = words + 1;
    for (int at = optind, code;
         (code = getopt_long(count, words, syntax.letters, syntax.names, NULL)) != -1;
         at = optind) {
        struct command_option *option =
            find_option(&syntax, code == '?' || code == ':' ? optopt : code);
        if (code == 'h') {
            print_help(command);
            exit(EXIT_SUCCESS);
        }
        if (option && !option->placeholder && (code == '?' || code == ':'))
            command_refuse(command, "--%s takes no value", option->name);
        if (code == '?')
            command_refuse(command, "there is no option '%s'", words[at]);
        /* In `--trace -- PROGRAM` the value was forgotten. */
        bool lacks_value = code == ':' || (optind == at + 2 && !strncmp(words[at + 1], "--", 2));
        if (option)
            set_option(command, option, lacks_value ? NULL : optarg);
        else
            *operand++ = words[at];
    }
    memmove((void *)operand, (void *)(words + optind), (count - optind + 1) * sizeof *words);
    read_variables(command);
    return words + 1;
}
