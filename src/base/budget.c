#include "base/budget.h"

#include "base/bits.h"
#include "base/machine.h"
#include <stdatomic.h>
#include <stdlib.h>

struct lath_budget {
    uint64_t limit;
    bool is_stated;
    atomic_bool has_refused;
    _Atomic uint64_t used; /* one more while it is open; whoever brings this to 0 frees the budget */
    lath_budget *outer;    /* of the job whose callback runs this one */
};

static _Thread_local lath_budget *current;

lath_status lath_budget_open(uint64_t limit, lath_budget **out, lath_error *err) {
    if (!(*out = malloc(sizeof **out))) return lath_fail_memory(err);
    **out = (lath_budget){.limit = limit ? limit : lath_machine_memory() / 4 * 3,
                          .is_stated = limit != 0,
                          .used = 1,
                          .outer = current};
    current = *out;
    return LATH_OK;
}

void lath_budget_close(lath_budget *budget) {
    if (budget) current = budget->outer;
    lath_budget_refund(budget, 1);
}

void lath_budget_join(lath_budget *budget) { current = budget; }

lath_budget *lath_budget_current(void) { return current; }

uint64_t lath_budget_left(void) { return current ? current->limit - (current->used - 1) : UINT64_MAX; }

bool lath_budget_charge(lath_budget *budget, size_t bytes) {
    if (!budget) return true;
    for (uint64_t used = budget->used; bytes <= budget->limit - (used - 1);)
        if (atomic_compare_exchange_weak(&budget->used, &used, used + bytes)) return true;
    budget->has_refused = true;
    return false;
}

void lath_budget_refund(lath_budget *budget, size_t bytes) {
    if (budget && bytes && atomic_fetch_sub(&budget->used, bytes) == bytes) free(budget);
}

void lath_error_set_memory(lath_error *err) {
    static const char units[] = "KMGT";
    if (!current || !current->has_refused) {
        lath_error_set(err, "out of memory");
        return;
    }
    size_t unit = 0;
    while (units[unit + 1] && current->limit >> 10 * (unit + 2) >= 10) unit++;
    unsigned long long size = current->limit >> 10 * (unit + 1);
    lath_error_set(err,
                   "this needs more memory than the limit of %llu %ciB%s\n  raise it, as in --memory %llu%c",
                   size, units[unit], current->is_stated ? "" : ", three quarters of what there is",
                   2 * LATH_MAX(size, 1), units[unit]);
}
