/* What the pipeline asks of whatever takes its rows.
 *
 * A sink is opened for one schema and one crew, and serves one pass:
 *   for each piece { append..., seal, commit }, then finish.
 * It may be closed at any point. A piece may have no rows, and a pass no pieces. What a sink makes must
 * not depend on which worker or slot a piece had, nor on their number. */
#ifndef LATH_COLUMN_SINK_H
#define LATH_COLUMN_SINK_H

#include "base/crew.h"
#include "column/column.h"

typedef struct lath_sink lath_sink;

typedef struct lath_sink_ops {
    /* The batch is borrowed for the call. */
    lath_status (*append)(lath_sink *sink, lath_turn turn, const lath_batch *batch, lath_error *err);
    /* Ends the piece on the same worker, leaving its result in the slot. May be NULL. */
    lath_status (*seal)(lath_sink *sink, lath_turn turn, lath_error *err);
    /* In order, one piece at a time; empties the slot. May be NULL. */
    lath_status (*commit)(lath_sink *sink, lath_turn turn, lath_error *err);
    /* On worker 0, with the others idle. */
    lath_status (*finish)(lath_sink *sink, lath_error *err);
    void (*close)(lath_sink *sink);
} lath_sink_ops;

struct lath_sink {
    const lath_sink_ops *ops;
    const unsigned *forms; /* for each column, the lath_form bits that it takes besides Arrow's layout */
    uint64_t last_rows;    /* if not 0, it has no use for any but so many rows at the end */
    bool prints, stores, shows_cuts, takes_strips; /* see lath_scan */
    /* Set by the pass: rows count as soon as they are appended, so the sink may commit a part of a piece
     * after lath_crew_await_turn. */
    bool may_commit_early;
    /* May be NULL. Hears what a piece will hold, when that is known before its first row. */
    void (*expect)(lath_sink *sink, lath_turn turn, lath_outline outline);
};

/* Carries a piece of one batch through a sink, as worker 0 outside a run. */
static inline lath_status lath_sink_send_piece(lath_sink *sink, size_t piece, const lath_batch *batch,
                                               lath_error *err) {
    lath_turn turn = {.piece = piece};
    LATH_TRY(sink->ops->append(sink, turn, batch, err));
    if (sink->ops->seal) LATH_TRY(sink->ops->seal(sink, turn, err));
    return sink->ops->commit ? sink->ops->commit(sink, turn, err) : LATH_OK;
}

#endif
