#include "command.h"

const cli_command cli_head = {
    .job = LATH_COMMAND_HEAD,
    .arguments = "[INPUT...]",
    .summary = "Print the first rows",
    .details = "Prints 10 rows, unless -n gives another number. Of a CSV file it reads only the start, so "
               "cells appear as they are spelled and the types are provisional.",
    .examples = "  lath head trips.csv\n"
                "  lath head trips.parquet -n 1000 -o sample.parquet\n",
};
