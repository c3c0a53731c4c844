/* Tells an input's format by its first bytes. */
#ifndef LATH_PIPELINE_SNIFF_H
#define LATH_PIPELINE_SNIFF_H

#include "base/input.h"
#include "pipeline/job.h"

/* As lath_input_open(), but the job's encoding is not applied to a Parquet file. */
lath_status lath_sniff_open(lath_listed file, const lath_job *job, lath_input **out, bool *is_parquet,
                            lath_error *err);

#endif
