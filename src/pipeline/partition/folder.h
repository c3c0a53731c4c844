/* A folder of partitions, which appears whole or not at all. */
#ifndef LATH_PIPELINE_PARTITION_FOLDER_H
#define LATH_PIPELINE_PARTITION_FOLDER_H

#include "base/output.h"
#include "pipeline/job.h"

typedef struct lath_folder lath_folder;

/* No other tool ends names like this, so it tells which files lath may replace. */
#define LATH_FILE_SUFFIX ".lath.parquet"
#define LATH_PART_PREFIX "part-"

/* Creates nothing yet, but fails if the job's output holds anything that the job may not replace.
 * The job is borrowed. Close `*out` after a failure too. */
lath_status lath_folder_open(const lath_job *job, lath_folder **out, lath_error *err);

/* A file with no name on the folder's file system. */
lath_status lath_folder_open_scratch(const lath_folder *folder, int *fd, lath_error *err);

/* Makes the hidden draft in which any thread may then add files. */
lath_status lath_folder_start(lath_folder *folder, lath_error *err);

/* Its path, with a slash at the end. The folder above it is private, and on the same file system. */
const char *lath_folder_draft(const lath_folder *folder);

/* Opens the one file of a partition. Each name in `partition` ends in a slash; there may be none. */
lath_status lath_folder_add(const lath_folder *folder, const char *partition, lath_output **out,
                            lath_error *err);

/* Puts the draft in its target's place. Closing without it removes the draft, and leaves the target. */
lath_status lath_folder_publish(lath_folder *folder, lath_error *err);
void lath_folder_close(lath_folder *folder);

#endif
