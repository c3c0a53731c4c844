/* What the targets that make Parquet files share. */
#ifndef LATH_FUZZ_PARQUET_CHECKS_H
#define LATH_FUZZ_PARQUET_CHECKS_H

#include "fuzz.h"
#include "parquet/metadata.h"

/* Each ends a file: the footer, its length and the magic. */
void append_footer_bytes(lath_buffer *file, lath_bytes footer);
void append_footer(lath_buffer *file, const lath_pq_file_metadata *metadata);

/* Reads a file a column at a time, and then in the one other way that `choice` picks. They must agree.
 * Returns the first outcome. */
outcome check_parquet_file(lath_bytes file, uint8_t choice);

/* `table` is what `source` reads. Written as Parquet, it must read back the same. */
void check_rewriting(trial source, const outcome *table);

#endif
