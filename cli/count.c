#include "command.h"

const cli_command cli_count = {
    .name = "count",
    .job = LATH_COMMAND_COUNT,
    .arguments = "[INPUT]",
    .summary = "Print the number of rows",
    .details = "A header is not a row, and a quoted line break does not end one. Of a Parquet\n"
               "file only the footer is read.\n",
    .examples = "  lath count trips.csv.zst\n",
};
