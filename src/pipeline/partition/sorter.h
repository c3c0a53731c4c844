/* Collects a run of rows, and sorts it by partition into chunks in the scratch file. */
#ifndef LATH_PIPELINE_PARTITION_SORTER_H
#define LATH_PIPELINE_PARTITION_SORTER_H

#include "pipeline/partition/layout.h"
#include "pipeline/partition/pack.h"
#include "pipeline/partition/scratch.h"
#include "text/format.h"

/* The chunks of a piece, in order. All zero is none. */
typedef struct lath_sorted {
    lath_buffer places; /* lath_chunk_place */
    lath_buffer spans;  /* for each of them, its partition's label in `labels` */
    lath_buffer labels;
} lath_sorted;

/* One worker's state. All zero but for the first two members is ready for use. */
typedef struct lath_sorter {
    const lath_partition_layout *layout;
    lath_scratch *scratch;
    lath_builder *builders; /* for every column */
    size_t rows;
    lath_key_table table;
    lath_buffer ids, pairs, order, ends, chunks;
    lath_buffer packed, part_ends, outgoing;
    lath_stock stock;
    lath_formatter formatter;
} lath_sorter;

void lath_sorter_free(lath_sorter *sorter);

/* Flushes when the run is full. */
lath_status lath_sorter_add(lath_sorter *sorter, const lath_batch *batch, lath_sorted *out, lath_error *err);
lath_status lath_sorter_flush(lath_sorter *sorter, lath_sorted *out, lath_error *err);

#endif
