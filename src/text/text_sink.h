/* What the text sinks share: workers format blocks of rows into their piece's slot, and commits pass it on.
 */
#ifndef LATH_TEXT_TEXT_SINK_H
#define LATH_TEXT_TEXT_SINK_H

#include "base/output.h"
#include "column/sink.h"
#include "text/format.h"

typedef struct lath_text_sink lath_text_sink;

typedef struct lath_text_worker {
    lath_formatter formatter;
    lath_buffer spans;
    lath_codec_context codec;
} lath_text_worker;

/* Appends `rows`, a slice of the batch seen as one struct column, to `out`. The formatter is clear. */
typedef lath_status lath_format_rows(const lath_text_sink *sink, lath_text_worker *worker, lath_slice rows,
                                     lath_buffer *out, lath_error *err);

/* The first member of each text sink. */
struct lath_text_sink {
    lath_sink sink;
    const lath_field *schema;
    lath_output *output;
    lath_crew *crew;
    lath_format_rows *format_rows;
    unsigned *forms;
    lath_text_worker *workers;
    lath_buffer *slots;
    lath_buffer *frames; /* for each slot, its earlier text, compressed */
    size_t worker_count, slot_count;
};

/* Completes a zeroed sink whose `sink.ops`, `schema`, `output` and `format_rows` are set, and hands it over.
 * On failure it is closed. `spelled` says whether the sink takes LATH_FORM_SPELLED. */
lath_status lath_text_sink_start(lath_text_sink *sink, lath_crew *crew, bool spelled, lath_sink **out,
                                 lath_error *err);

/* Operations, as they are or as part of a sink's own. Closing frees the sink itself too.
 * A sink whose slots hold the output's own text seals them, and its workers then compress that text, if the
 * output is compressed. Enough of it stays in the slot to tell a last row of bare separators. */
lath_status lath_text_sink_append(lath_sink *base, lath_turn turn, const lath_batch *batch, lath_error *err);
lath_status lath_text_sink_seal(lath_sink *base, lath_turn turn, lath_error *err);
lath_status lath_text_sink_commit(lath_sink *base, lath_turn turn, lath_error *err);
void lath_text_sink_close(lath_sink *base);

/* Room for a grid of the rows, with lath_grid_stride() between its columns. */
lath_status lath_text_worker_grid(lath_text_worker *worker, lath_slice rows, lath_span **spans,
                                  lath_error *err);

#endif
