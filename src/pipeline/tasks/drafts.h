/* The output of a spread conversion. Each attempt at a task writes a draft of its own, in a hidden folder
 * beside the target. Only the drafts that accepted results name become part of the output. */
#ifndef LATH_PIPELINE_TASKS_DRAFTS_H
#define LATH_PIPELINE_TASKS_DRAFTS_H

#include "pipeline/job.h"
#include "pipeline/partition/folder.h"
#include <limits.h>

/* All zero can be closed. */
typedef struct lath_drafts {
    lath_folder *folder;
    char path[PATH_MAX]; /* absolute; empty until it exists */
} lath_drafts;

typedef struct lath_draft {
    char name[sizeof "XXXXXX"];
} lath_draft;

/* Close `drafts` after a failure too. */
lath_status lath_drafts_open(lath_drafts *drafts, const lath_job *job, lath_error *err);

/* Makes a new draft in the folder at `path`, and the job write there. Its output lies in `arena`. */
lath_status lath_draft_start(const char *path, lath_job *job, lath_arena *arena, lath_draft *out,
                             lath_error *err);

/* Puts the files of these drafts, numbered in this order, in the target's place. */
lath_status lath_drafts_publish(lath_drafts *drafts, const lath_draft *chosen, size_t count, lath_error *err);
void lath_drafts_close(lath_drafts *drafts);

#endif
