/* The commands. What each does is the library's work; its file here says how to use it. */
#ifndef LATH_CLI_COMMAND_H
#define LATH_CLI_COMMAND_H

#include <lath/lath.h>

typedef struct cli_command {
    lath_command job;
    const char *arguments, *summary, *details;
    const char *examples; /* lines of up to 80 columns, indented by two spaces */
} cli_command;

extern const cli_command cli_convert, cli_cat, cli_head, cli_tail, cli_meta, cli_count, cli_schema, cli_stats,
    cli_agg, cli_check;

/* In the order of the help; ends with NULL. */
extern const cli_command *const cli_commands[];

static inline const char *cli_name(const cli_command *command) { return lath_command_name(command->job); }

/* Steps through a command's options, or all if it is NULL. `*index` starts at 0; NULL is the end. */
const lath_option *cli_next_option(const cli_command *command, size_t *index);

lath_status cli_find_command(const char *name, const cli_command **out, lath_error *err);

#endif
