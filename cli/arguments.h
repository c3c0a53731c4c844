/* Turns a command's arguments into the settings of a job. */
#ifndef LATH_CLI_ARGUMENTS_H
#define LATH_CLI_ARGUMENTS_H

#include <lath/lath.h>

/* What the command itself needs to know of them. */
typedef struct cli_request {
    bool wants_help, has_input, is_quiet, writes_file;
} cli_request;

/* `argv[0]` is the command's name, and `request` starts as zero. Stops early at -h or --help. */
lath_status cli_read_arguments(int argc, char **argv, lath_job *job, cli_request *request, lath_error *err);

#endif
