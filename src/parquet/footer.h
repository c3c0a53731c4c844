/* The metadata at the end of a Parquet file. */
#ifndef LATH_PARQUET_FOOTER_H
#define LATH_PARQUET_FOOTER_H

#include "base/input.h"
#include "parquet/schema.h"

/* Each row group has a chunk for each leaf. Nothing else in a chunk is checked yet, so that a fault there
 * fails only those who read that column. */
typedef struct lath_pq_footer {
    lath_pq_file_metadata metadata;
    lath_pq_schema schema; /* the root field has the file's key-value metadata */
    uint64_t offset;       /* pages end before it */
    int64_t rows;          /* the sum of the row groups */
    lath_arena arena;
} lath_pq_footer;

/* Makes a stream seekable. Errors name the input. Free the footer after a failure too. */
lath_status lath_pq_footer_read(lath_input *input, lath_pq_footer *footer, lath_error *err);
void lath_pq_footer_free(lath_pq_footer *footer);

/* Gives the footer a fresh schema. The old one stays alive. */
lath_status lath_pq_footer_make_schema(lath_pq_footer *footer, lath_error *err);

/* Whether the writer is Arrow C++ before version 4, when it took the name parquet-cpp-arrow. */
bool lath_pq_is_from_parquet_cpp(const lath_pq_footer *footer);

/* Fails if the input has shrunk. */
lath_status lath_pq_read_exactly(lath_input *input, uint64_t offset, size_t size, void *out, lath_error *err);

#endif
