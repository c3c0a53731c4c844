#include "command.h"

const cli_command cli_check = {
    .job = LATH_COMMAND_CHECK,
    .arguments = "[INPUT...]",
    .summary = "Read everything, and report the first fault",
    .details = "Prints nothing and exits with 0 if every value can be read.",
    .examples = "  lath check trips.parquet\n"
                "  lath check tuesday.csv --schema schema.csv\n",
};
