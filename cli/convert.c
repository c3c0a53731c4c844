#include "command.h"

const cli_command cli_convert = {
    .name = "convert",
    .job = LATH_COMMAND_CONVERT,
    .arguments = "[INPUT] -o OUTPUT",
    .summary = "Write a table in another format",
    .details = "The format comes from OUTPUT's extension (.parquet, .csv, .tsv, .jsonl) or from\n"
               "--format. The types of a CSV file come from all of its rows. OUTPUT is replaced\n"
               "only on success.\n",
    .examples = "  lath convert trips.csv.gz -o trips.parquet\n"
                "  lath convert trips.parquet -c pickup,total -o totals.csv\n"
                "  lath convert export.csv --encoding latin1 --type zip=string -o export.parquet\n",
};
