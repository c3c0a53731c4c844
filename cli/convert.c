#include "command.h"

const cli_command cli_convert = {
    .job = LATH_COMMAND_CONVERT,
    .arguments = "[INPUT...] -o OUTPUT",
    .summary = "Write a table in another format",
    .details = "The format comes from OUTPUT's extension (.parquet, .csv, .tsv, .jsonl) or from --format, "
               "and a further .gz or .zst compresses text. The types of a CSV file come from all of its "
               "rows. OUTPUT is replaced only on success.",
    .examples = "  lath convert trips.csv.gz -o trips.parquet\n"
                "  lath convert trips.parquet -c pickup,total -o totals.csv.gz\n"
                "  lath convert export.csv --encoding latin1 --type zip=string -o out.parquet\n"
                "  lath convert exports/ --partition-by payment -o trips/\n",
};
