/* JSON Lines as a sink: one object for each row. docs/output.md has the rules. */
#ifndef LATH_TEXT_JSONL_H
#define LATH_TEXT_JSONL_H

#include "base/output.h"
#include "column/sink.h"

/* `schema`, `output` and `crew` are borrowed until the sink is closed. The caller publishes `output`. */
lath_status lath_jsonl_sink_open(const lath_field *schema, lath_output *output, lath_crew *crew,
                                 lath_sink **out, lath_error *err);

#endif
