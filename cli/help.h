/* Help, made from the commands and the library's table of options. */
#ifndef LATH_CLI_HELP_H
#define LATH_CLI_HELP_H

#include "command.h"
#include <stdio.h>

/* `commands` ends with NULL. */
void cli_print_overview(FILE *out, const cli_command *const *commands);
void cli_print_help(FILE *out, const cli_command *command);

#endif
