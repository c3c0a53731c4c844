/* Sharing out a job's inputs among tasks. */
#ifndef LATH_PIPELINE_TASKS_STRETCHES_H
#define LATH_PIPELINE_TASKS_STRETCHES_H

#include "pipeline/dataset/dataset.h"
#include "pipeline/origin.h"
#include "pipeline/tasks/message.h"

size_t lath_origin_file_count(const lath_origin *origin);

/* Appends a lath_stretch for each task, in the order of the rows. */
lath_status lath_stretches_plan(const lath_origin *origin, const lath_scheduler *scheduler, lath_buffer *out,
                                lath_error *err);

/* Calls the hook for the one file, or has it called for each of a dataset's. */
void lath_origin_hook(const lath_origin *origin, lath_file_hook hook);

#endif
