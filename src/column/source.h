/* What the pipeline asks of an input format.
 *
 * A source cuts its input into pieces, whatever the number of workers. A pass is:
 *   begin, then for each piece { start_piece, next_batch..., commit_piece }, then end.
 * A pass that fails or is cut short by a row limit gets no `end`. */
#ifndef LATH_COLUMN_SOURCE_H
#define LATH_COLUMN_SOURCE_H

#include "base/crew.h"
#include "column/column.h"

typedef enum lath_scan_purpose {
    LATH_SCAN_ROWS,
    LATH_SCAN_SUMMARY, /* the rows will be added up, so one that holds their totals is a fault */
    LATH_SCAN_SURVEY,  /* no batches are wanted, only final types and the first fault */
    LATH_SCAN_PREVIEW, /* the first rows, on one worker, as spelled; provisional types will do */
} lath_scan_purpose;

/* Borrowed until the next `begin`. */
typedef struct lath_scan {
    lath_scan_purpose purpose;
    size_t column_count;   /* may be 0: batches then only count rows */
    const size_t *columns; /* positions in the schema, in batch order, none twice */
    const unsigned *forms; /* for each of them, the lath_form bits that the sink takes */
    lath_crew *crew;
    /* NULL, or a test of the batches' columns. A source may leave out rows that fail it, but need not. */
    const struct lath_predicate *predicate;
    uint64_t last_rows; /* if not 0, rows before so many at the end may be left out */
    bool is_printed;    /* text takes several times the room of values, so pieces had better be small */
    bool is_stored;     /* the rows go straight to memory, so a wide table's batches had better be long */
    bool shows_cuts;    /* the result depends on where pieces end, so a pipe must be cut as a file is */
    bool takes_strips;  /* a source that outlines its pieces may make all of them strips */
} lath_scan;

/* One of `count` runs into which a file's pieces are shared out. Some may be empty, but not the first. */
typedef struct lath_part {
    size_t index, count;
} lath_part;

#define LATH_NO_PART ((lath_part){1, 1})

/* Makes `*pieces` the part's, and returns its first. An unknown number of them all go to part 0. */
static inline size_t lath_part_narrow(lath_part part, size_t *pieces) {
    size_t all = part.index < part.count && (*pieces < SIZE_MAX || !part.index) ? *pieces : 0;
    size_t each = all / part.count, longer = all % part.count;
    *pieces = all == SIZE_MAX ? all : each + (part.index < longer);
    return part.index * each + LATH_MIN(part.index, longer);
}

typedef struct lath_piece_verdict {
    bool last;    /* no piece follows */
    bool discard; /* the pass is void from this piece on, and `end` will ask for another */
} lath_piece_verdict;

typedef struct lath_source lath_source;

typedef struct lath_source_ops {
    /* `*pieces` may be 0, or SIZE_MAX if unknown; pieces past the last are then empty. */
    lath_status (*begin)(lath_source *source, const lath_scan *scan, size_t *pieces, lath_error *err);
    lath_status (*start_piece)(lath_source *source, lath_turn turn, lath_error *err);
    /* Zero rows end the piece. A batch is valid until the worker's next call. */
    lath_status (*next_batch)(lath_source *source, lath_turn turn, lath_batch *out, lath_error *err);
    /* In order; may be NULL. No result of a piece counts before this accepts it. */
    lath_status (*commit_piece)(lath_source *source, lath_turn turn, lath_piece_verdict *verdict,
                                lath_error *err);
    /* May be NULL. Makes the scanned columns' types final, in a new `schema`; the old one stays alive.
     * `*again` means that what the sink got is void. A second pass never asks for a third. */
    lath_status (*end)(lath_source *source, bool *again, lath_error *err);
    void (*close)(lath_source *source);
} lath_source_ops;

struct lath_source {
    const lath_source_ops *ops;
    const lath_field *schema;
    bool provisional;         /* the first pass may change the schema, or turn out void */
    bool accepts_every_piece; /* after `begin`: no piece is discarded, unless the pass is to fail */
    int64_t row_count;        /* -1 unless known without a pass */
    /* May be NULL. A piece that has just been started, had it no predicate. */
    lath_outline (*outline_piece)(const lath_source *source, size_t piece);
};

#endif
