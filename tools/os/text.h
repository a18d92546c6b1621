/* Text, and the streams and variables that hold it. */
#ifndef WEFT_TOOLS_OS_TEXT_H
#define WEFT_TOOLS_OS_TEXT_H

#include <stdbool.h>
#include <stdio.h>

/* Makes standard input binary, standard error unbuffered, and the terminal take UTF-8. */
void set_up_streams(void);

/* For this process, the libraries that it loads and its children. A null value unsets it. */
void set_variable(const char *name, const char *value);

/* Gathers what is printed to `stream`. It must not move between the two calls. */
struct gathering {
    FILE *stream;
    char *text;
    size_t size;
};
FILE *start_gathering(struct gathering *gathering);
/* Returns the text, which the caller frees. */
char *finish_gathering(struct gathering *gathering);

/* With a shell's *, ? and [...], all of which match a slash too. */
bool matches_pattern(const char *pattern, const char *text);

/* How many bytes make some whole UTF-8 characters at the start; 0 if the first is not one. */
size_t valid_start(const char *bytes, size_t length);

/* As one word for the system's shell, quoted only if it must be. To be freed. */
char *shell_word(const char *text);

#endif
