#include "command.h"

const cli_command cli_tail = {
    .job = LATH_COMMAND_TAIL,
    .arguments = "[INPUT...]",
    .summary = "Print the last rows",
    .details = "Prints 10 rows, unless -n gives another number. Of a Parquet file it reads only the end. A "
               "CSV file is read through, since only that tells its types and where its rows start.",
    .examples = "  lath tail trips.parquet\n"
                "  lath tail trips.csv -n 3 -c pickup,total\n",
};
