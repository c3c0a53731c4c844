#include "command.h"

const cli_command cli_stats = {
    .job = LATH_COMMAND_STATS,
    .arguments = "[INPUT...]",
    .summary = "Profile every column",
    .details = "Gives nulls, distinct values, the range, the mean, the deviation, and quartiles with a "
               "histogram or the most common values. Estimates are marked.",
    .examples = "  lath stats trips.parquet\n"
                "  lath stats trips.csv -c miles,total --where \"payment = 'card'\"\n",
};
