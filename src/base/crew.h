/* The threads of one job. The caller is worker 0; the others start only when there is work for them. */
#ifndef LATH_BASE_CREW_H
#define LATH_BASE_CREW_H

#include "base/error.h"
#include <stdbool.h>

typedef struct lath_crew lath_crew;

/* `threads` of 0 means every core that this process may use, as far as the budget allows. */
lath_status lath_crew_open(size_t threads, lath_crew **out, lath_error *err);
/* The same with many more slots, for uneven pieces whose results stay in memory anyway. */
lath_status lath_crew_open_roomy(size_t threads, lath_crew **out, lath_error *err);
void lath_crew_close(lath_crew *crew);

size_t lath_crew_workers(const lath_crew *crew);

/* The most pieces that are started and not yet committed at any time. */
size_t lath_crew_slots(const lath_crew *crew);

/* Hears, on any worker, that `done` of a run's `pieces` are committed: at its start and after each commit.
 * Both are 0 after a piece's work, after a task, and during a long wait. A failure stops the work. */
typedef lath_status lath_watcher(void *context, size_t done, size_t pieces, lath_error *err);

/* Call it at most once, before any work, on the thread that will close the crew. */
void lath_crew_watch(lath_crew *crew, lath_watcher *watcher, void *context);

/* Calls the watcher, if there is one, about work that is done without the crew. */
lath_status lath_crew_report(const lath_crew *crew, size_t done, size_t pieces, lath_error *err);

/* Which piece a call is about, and whose state it may touch without a lock: the calling worker's,
 * and the slot's, which the piece holds from its start to its commit. */
typedef struct lath_turn {
    size_t piece, worker, slot;
} lath_turn;

typedef struct lath_ordered_work {
    size_t pieces; /* SIZE_MAX when only `commit` can tell */
    void *context;
    /* Runs on many pieces at once. */
    lath_status (*work)(void *context, lath_turn turn, lath_error *err);
    /* Runs on one piece at a time, in order, on whichever worker is free. Setting `*last` ends the run;
     * later pieces are dropped, with their errors. */
    lath_status (*commit)(void *context, lath_turn turn, bool *last, lath_error *err);
} lath_ordered_work;

/* Returns the error of the earliest piece that has one. */
lath_status lath_crew_run_ordered(lath_crew *crew, const lath_ordered_work *work, lath_error *err);

/* Waits, within a piece's `work`, until all earlier pieces are committed. Fails if the run ends before that.
 * Outside a run it returns at once. */
lath_status lath_crew_await_turn(lath_crew *crew, lath_turn turn, lath_error *err);

/* A run of an unknown number of pieces has one worker until a second piece shows. Its `work` may say so
 * early. */
void lath_crew_expect_more(lath_crew *crew);

typedef lath_status lath_task(void *context, size_t index, size_t worker, lath_error *err);

/* Runs tasks 0 to count - 1 on the calling `worker` and on all that are between pieces, and returns the
 * error of the lowest that has one. Call it from a `commit`, or as worker 0 outside a run. */
lath_status lath_crew_share(lath_crew *crew, size_t worker, size_t count, lath_task *task, void *context,
                            lath_error *err);

#endif
