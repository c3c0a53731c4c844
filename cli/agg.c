#include "command.h"

const cli_command cli_agg = {
    .job = LATH_COMMAND_AGG,
    .arguments = "[INPUT...] [--by COLS] AGGREGATE...",
    .summary = "Summarise the rows, in groups or as a whole",
    .details = "Prints the keys, then the aggregates in the order asked, sorted by key or by --sort. A key "
               "may be the year, month, day, hour, weekday or date of a column, or for one with a time zone "
               "its utc_year and so on. -c and -n apply to that "
               "result. --format 1brc prints {key=min/mean/max, ...} as the One Billion Row Challenge does.",
    .examples = "  lath agg trips.parquet --by from_zone --count --mean total,tip\n"
                "  lath agg trips.csv --min pickup --max pickup\n"
                "  lath agg trips/ --by 'month(pickup)' --sum tip --sort sum_tip:desc -n 3\n"
                "  lath agg measurements.txt --by 1 --min 2 --mean 2 --max 2 --format 1brc\n",
};
