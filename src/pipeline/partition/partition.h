/* --partition-by: a sink that writes a Parquet file for each value of some columns.
 *
 * Workers sort runs of rows by partition into one scratch file. Once all are there, each partition is read
 * back and written in one go. So memory and open files do not grow with the partitions, each has one file,
 * and its row groups are as long as in any other. */
#ifndef LATH_PIPELINE_PARTITION_PARTITION_H
#define LATH_PIPELINE_PARTITION_PARTITION_H

#include "parquet/write/write.h"
#include "pipeline/partition/folder.h"

/* `keys` is a list of columns. All but `options` itself is borrowed until the sink is closed. Nothing is
 * added to `folder` before the sink finishes. `is_share` if other sinks get the rest of the table's rows. */
lath_status lath_partition_sink_open(const lath_field *schema, const char *keys, bool is_share,
                                     const lath_parquet_write_options *options, lath_folder *folder,
                                     lath_crew *crew, lath_sink **out, lath_error *err);

#endif
