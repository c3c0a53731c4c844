/* CSV as a sink. docs/output.md has the rules. */
#ifndef LATH_CSV_WRITE_H
#define LATH_CSV_WRITE_H

#include "base/output.h"
#include "column/sink.h"

typedef enum lath_csv_flavor {
    LATH_FLAVOR_CSV,
    LATH_FLAVOR_TSV,
    LATH_FLAVOR_EXCEL, /* with a BOM, and formulas kept as text */
} lath_csv_flavor;

/* All zero is the defaults. */
typedef struct lath_csv_sink_options {
    lath_csv_flavor flavor;
} lath_csv_sink_options;

/* `schema`, `output` and `crew` are borrowed until the sink is closed. The caller publishes `output`. */
lath_status lath_csv_sink_open(const lath_field *schema, const lath_csv_sink_options *options,
                               lath_output *output, lath_crew *crew, lath_sink **out, lath_error *err);

#endif
