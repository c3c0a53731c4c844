#include "command.h"

const cli_command cli_meta = {
    .job = LATH_COMMAND_META,
    .arguments = "[FILE]",
    .summary = "Show how a Parquet file is stored",
    .details = "Reads only the footer: the writer and its metadata, and each column's types, encodings, "
               "codec, size, "
               "statistics and indexes. A ~ marks a bound that the writer shortened. A pipe gets a row for "
               "each column.",
    .examples = "  lath meta trips.parquet\n"
                "  lath meta trips.parquet --row-groups -c pickup --format jsonl\n",
};
