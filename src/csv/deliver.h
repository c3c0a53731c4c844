/* Makes a batch's column of the cells that were just taken, or of their parsed values. */
#ifndef LATH_CSV_DELIVER_H
#define LATH_CSV_DELIVER_H

#include "csv/parse.h"
#include "csv/piece.h"

/* The arrays for one slice. Those that a batch keeps are cut from the output, one after the other;
 * the rest serve each column in turn, and so stay in cache. */
typedef struct lath_csv_workspace {
    lath_csv_parse parse;
    lath_span *spans;
    uint8_t *values;
    bool *is_text;
    uint8_t *output;
} lath_csv_workspace;

static inline size_t lath_csv_aligned(size_t size) { return (size + 63) / 64 * 64; }

static inline void *lath_csv_cut(uint8_t **from, size_t size) {
    *from += lath_csv_aligned(size);
    return *from - lath_csv_aligned(size);
}

/* Such values are parsed to 8 bytes each, and narrowed on delivery. */
static inline bool lath_csv_is_narrow(const lath_type *type) {
    return lath_type_width(type) < sizeof(int64_t);
}

lath_column lath_csv_deliver_values(const lath_type *type, lath_csv_workspace *w);

/* Decimal commas and thousands marks go, so that the next reader agrees. */
lath_column lath_csv_deliver_spelled(lath_csv_reader *r, const lath_csv_evidence *evidence, lath_span *spans,
                                     lath_csv_workspace *w);

/* `position` is the column's place in the plan. */
lath_status lath_csv_deliver_text(lath_csv_reader *r, size_t position, lath_csv_workspace *w,
                                  lath_column *out, lath_error *err);

/* A binary or nested column. With `out` of NULL, its cells are only checked. */
lath_status lath_csv_deliver_encoded(lath_csv_reader *r, size_t position, lath_csv_workspace *w,
                                     lath_column *out, lath_error *err);

/* Makes a cell of the table's column `index` the piece's fault, unless the slice has an earlier one. */
void lath_csv_record_misfit(lath_csv_reader *r, size_t index, const lath_csv_evidence *evidence,
                            lath_span cell);

#endif
