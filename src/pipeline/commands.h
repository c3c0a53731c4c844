/* What each command does between opening its input and publishing its output. */
#ifndef LATH_PIPELINE_COMMANDS_H
#define LATH_PIPELINE_COMMANDS_H

#include "base/budget.h"
#include "pipeline/delivery.h"
#include "pipeline/destination.h"
#include "pipeline/origin.h"
#include "pipeline/progress.h"

/* One run of a job. */
typedef struct lath_run {
    const lath_job *job;
    lath_origin origin;
    lath_destination destination;
    lath_crew *crew;
    lath_meter meter;
    lath_budget *budget;
    lath_arena arena;
    lath_relay *relay; /* or NULL */
} lath_run;

/* All of a run, here or through its job's scheduler. Close it after a failure too. */
lath_status lath_run_carry_out(lath_run *run, lath_error *err);
lath_status lath_run_spread(lath_run *run, lath_error *err);
void lath_run_close(lath_run *run);

lath_status lath_run_copy(lath_run *run, lath_error *err); /* convert, cat and head */
lath_status lath_run_tail(lath_run *run, lath_error *err);
lath_status lath_run_meta(lath_run *run, lath_error *err); /* opens its input itself */
lath_status lath_run_count(lath_run *run, lath_error *err);
lath_status lath_run_check(lath_run *run, lath_error *err); /* also makes the types of --columns final */
lath_status lath_run_schema(lath_run *run, lath_error *err);
lath_status lath_run_agg(lath_run *run, lath_error *err);
lath_status lath_run_stats(lath_run *run, lath_error *err);

/* The rows of --where, and the columns of --columns. A command adds its sink, and changes what else it
 * needs to. The context is `run`. */
lath_delivery lath_run_delivery(lath_run *run);

/* A survey that is the only pass over the input. */
lath_status lath_run_survey(lath_run *run, lath_columns columns, lath_error *err);

/* Carries out a run's delivery whose sink writes to the destination. */
lath_status lath_run_deliver(lath_delivery delivery, lath_error *err);

/* Sends a result to the destination, as far as --columns and --limit ask. */
lath_status lath_run_write_result(lath_run *run, lath_source *result, lath_error *err);

#endif
