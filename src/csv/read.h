/* CSV as a source. docs/csv.md has the rules. */
#ifndef LATH_CSV_READ_H
#define LATH_CSV_READ_H

#include "base/input.h"
#include "column/source.h"

typedef enum lath_csv_header { LATH_HEADER_DETECT, LATH_HEADER_PRESENT, LATH_HEADER_ABSENT } lath_csv_header;
typedef enum lath_date_order { LATH_ORDER_DETECT, LATH_DAY_FIRST, LATH_MONTH_FIRST } lath_date_order;

/* How a column writes what can be read in two ways. Zero is "not stated". */
typedef struct lath_csv_spelling {
    lath_date_order date_order;
    char decimal_mark;
} lath_csv_spelling;

typedef struct lath_csv_stated_type {
    const char *column;  /* as lath_schema_find() takes it */
    bool is_from_schema; /* then `column` is a name, and never a position */
    lath_field field;    /* for its type and children */
    lath_csv_spelling spelling;
} lath_csv_stated_type;

/* Takes a row with too many or too few fields. Calls come in file order, once for each such row. */
typedef struct lath_csv_rejects {
    lath_status (*callback)(void *context, uint64_t line, const char *reason, lath_bytes row,
                            lath_error *err);
    void *context;
} lath_csv_rejects;

/* All zero is the defaults. */
typedef struct lath_csv_options {
    char delimiter, quote, escape, comment;
    bool no_quote, trim, keep_empty_rows, keep_totals;
    lath_csv_header header;
    bool skip_stated;
    uint64_t skip, skip_last;
    lath_csv_spelling spelling;
    const char *const *nulls;
    size_t null_count;
    const lath_csv_stated_type *types; /* a later entry for a column overrides an earlier one */
    size_t type_count;
    bool is_one_of_several; /* so it may lack those columns, or spell their names another way */
    lath_csv_rejects rejects;
    lath_notes notes;
    size_t slice_bytes, piece_bytes, sample_bytes; /* for tests, which make them tiny */
} lath_csv_options;

/* `input`, and what `options` points to, are borrowed until the source is closed. */
lath_status lath_csv_open(lath_input *input, const lath_csv_options *options, lath_source **out,
                          lath_error *err);

/* One line on the separator, the quote and the header that were found. */
const char *lath_csv_dialect_text(const lath_source *source);

/* The spelling that a column was read with, where its values needed one. */
lath_csv_spelling lath_csv_column_spelling(const lath_source *source, size_t column);

#endif
