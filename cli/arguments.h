/* Turns a command's arguments into the settings of a job. */
#ifndef LATH_CLI_ARGUMENTS_H
#define LATH_CLI_ARGUMENTS_H

#include <lath/lath.h>
#include <stdbool.h>

/* `argv[0]` is the command's name. Stops early, with `*wants_help` set, at -h or --help. */
lath_status cli_read_arguments(int argc, char **argv, lath_job *job, bool *wants_help, lath_error *err);

/* Fails with "`fault` `word`", in which the user's word is made safe for a terminal. */
lath_status cli_fail_usage(lath_error *err, const char *fault, const char *word, const char *command);

#endif
