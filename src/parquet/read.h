/* Parquet as a source. docs/parquet.md has the features and the type mapping. */
#ifndef LATH_PARQUET_READ_H
#define LATH_PARQUET_READ_H

#include "base/input.h"
#include "column/source.h"

/* All zero is the defaults. */
typedef struct lath_parquet_options {
    bool int96_microseconds; /* whatever the values are, and dropping finer digits */
    bool no_pruning;         /* statistics, page indexes and bloom filters are not believed */
    size_t piece_bytes;      /* for tests, which make it tiny */
} lath_parquet_options;

/* Reads only the footer, having made a stream seekable. `input` is borrowed until the source is closed.
 * The source is provisional if it has INT96 columns whose unit depends on their values. */
lath_status lath_parquet_open(lath_input *input, const lath_parquet_options *options, lath_source **out,
                              lath_error *err);

/* Makes later passes read only a part of the file. */
void lath_parquet_narrow(lath_source *source, lath_part part);

/* Whether the footer says that a top-level column has nothing but nulls. */
bool lath_parquet_column_is_empty(const lath_source *source, size_t column);

#endif
