/* Which inputs a folder was made from, so that a job can tell its own earlier output from another's. It is
 * kept in an extended attribute, which no reader of the folder sees. */
#ifndef LATH_PIPELINE_PARTITION_LINEAGE_H
#define LATH_PIPELINE_PARTITION_LINEAGE_H

#include "pipeline/job.h"

/* A hash of the inputs' paths, in any order; or 0, which matches no folder, if one of them is not stored. */
uint64_t lath_lineage_of(const lath_job *job);

/* A file system may refuse. The folder then has no lineage. */
void lath_lineage_record(const char *folder, uint64_t lineage);
bool lath_lineage_matches(const char *folder, uint64_t lineage);

#endif
