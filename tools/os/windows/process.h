/* Starting processes that end with the command. */
#ifndef WEFT_TOOLS_OS_WINDOWS_PROCESS_H
#define WEFT_TOOLS_OS_WINDOWS_PROCESS_H

#include <windows.h>

/* It shares our standard streams. Null on failure, with the reason in GetLastError. */
HANDLE start_process(const char *program, char *command_line);

#endif
