/* The commands. What each does is the library's work; its file here says how to use it. */
#ifndef LATH_CLI_COMMAND_H
#define LATH_CLI_COMMAND_H

#include <lath/lath.h>

typedef struct cli_command {
    const char *name;
    lath_command job;
    const char *arguments, *summary, *details, *examples;
} cli_command;

extern const cli_command cli_convert, cli_cat, cli_head, cli_count, cli_schema, cli_agg, cli_check, cli_stats;

#endif
