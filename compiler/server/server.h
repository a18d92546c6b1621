/* The ways to run weft-compiler. Each returns the exit status. */
#ifndef WEFT_COMPILER_SERVER_SERVER_H
#define WEFT_COMPILER_SERVER_SERVER_H

/* Answers the library's requests on the standard input; see abi/message.h. */
int weft_serve(void);

/* See WEFT_SYMBOLISE_FLAG in abi/check.h. */
int weft_symbolise(char **frames);

int weft_run_command_line(int count, char **arguments);

#endif
