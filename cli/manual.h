#ifndef LATH_CLI_MANUAL_H
#define LATH_CLI_MANUAL_H

/* Prints lath(1) in man's markup, from the commands and the library's table of options. */
void cli_print_manual(void);

#endif
