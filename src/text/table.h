/* An aligned table for people to read, as a sink. docs/output.md has the rules. */
#ifndef LATH_TEXT_TABLE_H
#define LATH_TEXT_TABLE_H

#include "base/output.h"
#include "column/sink.h"

/* All zero is the defaults. */
typedef struct lath_table_sink_options {
    size_t width; /* of the terminal, in cells; 0 shows everything in full */
    bool color;
    bool provisional; /* the types come from the first rows only, and are marked so */
    bool plain;       /* for a report rather than data: no types, and nulls and empty text are blank */
} lath_table_sink_options;

/* `schema`, `output` and `crew` are borrowed until the sink is closed. The caller publishes `output`. */
lath_status lath_table_sink_open(const lath_field *schema, const lath_table_sink_options *options,
                                 lath_output *output, lath_crew *crew, lath_sink **out, lath_error *err);

#endif
