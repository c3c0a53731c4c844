/* Turns the chunks in the scratch file into a Parquet file for each partition. */
#ifndef LATH_PIPELINE_PARTITION_FILES_H
#define LATH_PIPELINE_PARTITION_FILES_H

#include "pipeline/partition/layout.h"
#include "pipeline/partition/partition.h"
#include "pipeline/partition/scratch.h"

typedef struct lath_partitions {
    lath_partition_layout layout;
    lath_parquet_write_options options;
    lath_folder *folder;
    lath_crew *crew;
    lath_scratch scratch;
    lath_key_table labels; /* numbers the partitions */
    lath_buffer lists;     /* a lath_chunk_list for each */
} lath_partitions;

/* As worker 0, outside a run. */
lath_status lath_partitions_write(const lath_partitions *all, lath_error *err);

#endif
