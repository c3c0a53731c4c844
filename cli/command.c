#include "command.h"

const cli_command *const cli_commands[] = {&cli_cat,     &cli_head,  &cli_tail,  &cli_count,
                                           &cli_schema,  &cli_meta,  &cli_stats, &cli_agg,
                                           &cli_convert, &cli_check, NULL};

const lath_option *cli_next_option(const cli_command *command, size_t *index) {
    const lath_option *option = NULL;
    do option = lath_option_at((*index)++);
    while (option && command && !(option->commands >> command->job & 1));
    return option;
}

lath_status cli_find_command(const char *name, const cli_command **out, lath_error *err) {
    lath_command job = 0;
    lath_status status = lath_command_find(name, &job, err);
    for (const cli_command *const *command = cli_commands; *command; command++)
        if ((*command)->job == job) *out = *command;
    return status;
}
