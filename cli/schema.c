#include "command.h"

const cli_command cli_schema = {
    .job = LATH_COMMAND_SCHEMA,
    .arguments = "[INPUT...]",
    .summary = "Print the names and types of the columns",
    .details = "For CSV it also gives the dialect, and the cell that kept a column as text. Written as CSV, "
               "the result is a file for --schema.",
    .examples = "  lath schema trips.parquet\n"
                "  lath schema monday.csv -o schema.csv\n"
                "  lath convert tuesday.csv --schema schema.csv -o tuesday.parquet\n",
};
