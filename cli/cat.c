#include "command.h"

const cli_command cli_cat = {
    .job = LATH_COMMAND_CAT,
    .arguments = "[INPUT...]",
    .summary = "Print the rows",
    .details = "Prints an aligned table on a terminal, and CSV in a pipe.",
    .examples = "  lath cat trips.parquet -c pickup,total\n"
                "  lath cat trips.csv --where \"miles > 20 and payment = 'cash'\"\n"
                "  lath cat trips.parquet --format jsonl | jq .total\n",
};
