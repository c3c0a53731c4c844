/* A limit on the memory of one run of a job.
 *
 * Whatever a thread takes from base/memory.h while it is in a budget is charged to that budget until it is
 * freed, by whichever thread and however long after the run. A crew's threads are in its maker's budget. */
#ifndef LATH_BASE_BUDGET_H
#define LATH_BASE_BUDGET_H

#include "base/error.h"
#include <stdbool.h>
#include <stdint.h>

typedef struct lath_budget lath_budget;

/* Puts this thread in a new budget until it closes that. A `limit` of 0 means three quarters of the machine's
 * memory, or of its container's if that is less. */
lath_status lath_budget_open(uint64_t limit, lath_budget **out, lath_error *err);
void lath_budget_close(lath_budget *budget);

/* For a new thread, which must end before the budget is closed. */
void lath_budget_join(lath_budget *budget);

/* The thread's budget. Here and below, NULL is no limit. */
lath_budget *lath_budget_current(void);

/* What the thread may still take, for the size of spare room. No result may depend on it. */
uint64_t lath_budget_left(void);

/* Past the limit, charges nothing and gives false; lath_fail_memory() then names the limit. */
bool lath_budget_charge(lath_budget *budget, size_t bytes);
void lath_budget_refund(lath_budget *budget, size_t bytes);

#endif
