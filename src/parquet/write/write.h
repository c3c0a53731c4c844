/* Writing Parquet. */
#ifndef LATH_PARQUET_WRITE_WRITE_H
#define LATH_PARQUET_WRITE_WRITE_H

#include "base/output.h"
#include "column/sink.h"

/* Text is as users write it on the command line. All zero means the defaults. */
typedef struct lath_parquet_write_options {
    const char *compression;             /* NAME or NAME:LEVEL */
    bool compat;                         /* never choose DELTA_BINARY_PACKED */
    const char *const *column_encodings; /* each COL=NAME */
    size_t column_encoding_count;
    uint64_t row_group_rows;
    const char *bloom; /* COLS */
} lath_parquet_write_options;

/* Finds the wrong options that are wrong whatever the columns' types; if `schema` is NULL, whatever their
 * names. */
lath_status lath_parquet_check_options(const lath_parquet_write_options *options, const lath_field *schema,
                                       lath_error *err);

/* `schema`, `output` and `crew` are borrowed until the sink is closed. Nothing is written before the
 * first commit, and a wrong option is LATH_USAGE. */
lath_status lath_parquet_sink_open(const lath_field *schema, const lath_parquet_write_options *options,
                                   lath_output *output, lath_crew *crew, lath_sink **out, lath_error *err);

#endif
