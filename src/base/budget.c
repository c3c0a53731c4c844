#include "base/budget.h"

#include "base/ascii.h"
#include "base/bits.h"
#include <fcntl.h>
#include <unistd.h>

static _Thread_local lath_budget *current;

/* The file of a control group with no limit is missing, or says "max". */
static uint64_t limit_in_file(const char *path) {
    char text[32] = {0};
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return UINT64_MAX;
    bool has_text = read(file, text, sizeof text - 1) > 0;
    close(file);
    const char *rest = text;
    uint64_t limit = 0;
    return has_text && lath_ascii_take_count(&rest, &limit) ? limit : UINT64_MAX;
}

static uint64_t usable_memory(void) {
    uint64_t machine = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    uint64_t version_2 = limit_in_file("/sys/fs/cgroup/memory.max");
    uint64_t version_1 = limit_in_file("/sys/fs/cgroup/memory/memory.limit_in_bytes");
    return LATH_MIN(machine, LATH_MIN(version_1, version_2));
}

void lath_budget_init(lath_budget *budget, uint64_t limit) {
    *budget = (lath_budget){.limit = limit ? limit : usable_memory() / 4 * 3, .is_stated = limit != 0};
}

lath_budget *lath_budget_enter(lath_budget *budget) {
    lath_budget *previous = current;
    current = budget;
    return previous;
}

lath_budget *lath_budget_current(void) { return current; }

static lath_status fail_limit(const lath_budget *budget, lath_error *err) {
    static const char units[] = "KMGT";
    size_t unit = 0;
    while (units[unit + 1] && budget->limit >> 10 * (unit + 2) >= 10) unit++;
    unsigned long long size = budget->limit >> 10 * (unit + 1);
    return lath_fail(
        err, LATH_NO_MEMORY,
        "this needs more memory than the limit of %llu %ciB%s\n  raise it, as in --memory %llu%c", size,
        units[unit], budget->is_stated ? "" : ", three quarters of what there is", 2 * LATH_MAX(size, 1),
        units[unit]);
}

lath_status lath_budget_charge(lath_budget *budget, size_t bytes, lath_error *err) {
    if (!budget || atomic_fetch_add(&budget->used, bytes) + bytes <= budget->limit) return LATH_OK;
    lath_budget_refund(budget, bytes);
    return fail_limit(budget, err);
}

void lath_budget_refund(lath_budget *budget, size_t bytes) {
    if (budget) atomic_fetch_sub(&budget->used, bytes);
}
