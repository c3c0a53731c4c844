/* A limit on the memory of one job.
 *
 * A buffer that grows while its thread has entered a budget is charged to that budget until it is freed, by
 * whichever thread. Tasks of lath_crew_share() run in their caller's budget. */
#ifndef LATH_BASE_BUDGET_H
#define LATH_BASE_BUDGET_H

#include "base/error.h"
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* It must outlive the buffers that are charged to it. */
typedef struct lath_budget {
    uint64_t limit;
    bool is_stated;
    _Atomic uint64_t used;
} lath_budget;

/* A `limit` of 0 means three quarters of the machine's memory, or of its container's if that is less. */
void lath_budget_init(lath_budget *budget, uint64_t limit);

/* Returns the thread's budget until now, to be entered again afterwards. NULL is no limit. */
lath_budget *lath_budget_enter(lath_budget *budget);
lath_budget *lath_budget_current(void);

/* Past the limit, charges nothing and gives LATH_NO_MEMORY. Both take a NULL budget. */
lath_status lath_budget_charge(lath_budget *budget, size_t bytes, lath_error *err);
void lath_budget_refund(lath_budget *budget, size_t bytes);

#endif
