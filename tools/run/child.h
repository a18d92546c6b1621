/* Running a program in this one's place, as far as signals go. */
#ifndef WEFT_TOOLS_CHILD_H
#define WEFT_TOOLS_CHILD_H

/* Returns its wait status. Like a shell, it exits with 127 or 126 if it cannot be started.
 * `meanwhile` is called ten times a second, unless it is null. */
int child_run(char **arguments, void (*meanwhile)(void));

#endif
