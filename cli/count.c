#include "command.h"

const cli_command cli_count = {
    .job = LATH_COMMAND_COUNT,
    .arguments = "[INPUT...]",
    .summary = "Print the number of rows",
    .details = "A header is not a row, and a quoted line break does not end one. Of a Parquet file only the "
               "footer is read.",
    .examples = "  lath count trips.csv.zst\n",
};
