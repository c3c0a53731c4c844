/* Which rows a folder was made from, so that a job can tell its own earlier output from another's: a hash of
 * the filter and the inputs' paths. It is kept in an extended attribute, which no reader of the folder sees.
 */
#ifndef LATH_PIPELINE_PARTITION_LINEAGE_H
#define LATH_PIPELINE_PARTITION_LINEAGE_H

#include "pipeline/job.h"

/* The folder gets none if an input is not stored, or if the file system refuses. */
void lath_lineage_record(const char *folder, const lath_job *job);

/* Whether the job has the filter that the folder was made with, and starts with its inputs. */
bool lath_lineage_continues(const char *folder, const lath_job *job);

#endif
