/* Naming the kernels that were running when a process ended. */
#ifndef WEFT_TOOLS_CRASH_H
#define WEFT_TOOLS_CRASH_H

/* Has the program's processes keep a table in the folder. */
void crash_prepare(const char *folder);
/* For a program that has failed. */
void crash_explain(void);

#endif
