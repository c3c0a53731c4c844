/* Help, made from the commands and the library's table of options. */
#ifndef LATH_CLI_HELP_H
#define LATH_CLI_HELP_H

#include "command.h"
#include <stdio.h>

#define CLI_PURPOSE "look at, convert and summarise tables in CSV and Parquet"
#define CLI_ABOUT_INPUT                                                                                      \
    "An INPUT is a CSV or Parquet file, plain or in gzip or zstd, or a folder of them. Several are joined "  \
    "by "                                                                                                    \
    "column name; - or none is standard input."

void cli_print_overview(FILE *out);
void cli_print_help(FILE *out, const cli_command *command);

#endif
