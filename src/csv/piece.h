/* Reads a range of rows into batches and evidence. */
#ifndef LATH_CSV_PIECE_H
#define LATH_CSV_PIECE_H

#include "column/builder.h"
#include "csv/table.h"

/* The columns to read, none twice. The first `delivered` go into batches; the rest only give evidence. */
typedef struct lath_csv_plan {
    size_t count, delivered;
    const size_t *columns;
    const unsigned *forms;
    bool is_preview; /* spelled cells are not examined */
} lath_csv_plan;

/* What a range gave. All zero before the first use. */
typedef struct lath_csv_piece {
    lath_csv_range range;
    lath_buffer evidence; /* a lath_csv_evidence for each column of the plan */
    bool is_void;         /* it left the table's readings, so its batches stopped and do not count */
} lath_csv_piece;

static inline lath_csv_evidence *lath_csv_piece_evidence(const lath_csv_piece *piece) {
    return (lath_csv_evidence *)piece->evidence.data;
}

void lath_csv_piece_free(lath_csv_piece *piece);

/* A worker's state. All zero before the first use. */
typedef struct lath_csv_reader {
    const lath_csv_table *table;
    const lath_csv_plan *plan;
    lath_csv_piece *piece;
    lath_csv_rows rows;
    lath_buffer scratch, output, columns, bytes;
    lath_buffer builders; /* a lath_builder for each column of the plan, started when it needs one */
} lath_csv_reader;

lath_status lath_csv_reader_start(lath_csv_reader *reader, const lath_csv_table *table,
                                  const lath_csv_plan *plan, lath_csv_piece *piece, uint64_t start,
                                  uint64_t limit, lath_error *err);
void lath_csv_reader_free(lath_csv_reader *reader);

/* Zero rows end the piece, which has then been read to its end or its first fault. */
lath_status lath_csv_reader_next(lath_csv_reader *reader, lath_batch *out, lath_error *err);

/* Reads the rest of the piece for its evidence alone. */
lath_status lath_csv_reader_survey(lath_csv_reader *reader, lath_error *err);

#endif
