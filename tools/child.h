/* Running a program in this one's place, as far as signals go. */
#ifndef WEFT_TOOLS_CHILD_H
#define WEFT_TOOLS_CHILD_H

/* Returns its wait status. Like a shell, it exits with 127 or 126 if it cannot be started. */
int child_run(char **arguments);

#endif
