#include "race.h"

#include "kernels/isa/dispatch.h"

enum { ROUNDS = 21, MAX_ENTRIES = 12 };
static const double round_seconds = 0.0003;

typedef struct entry {
    const runner *runner;
    lath_isa isa;
    size_t runs; /* in a round */
    double seconds[ROUNDS];
} entry;

static double time_runs(const entry *e, size_t runs) {
    void (*run)(void) = e->runner->run;
    lath_isa_in_use = e->isa;
    double start = now();
    for (size_t i = 0; i < runs; i++) run();
    return now() - start;
}

static entry enter(const runner *r, lath_isa isa, bool (*is_right)(void)) {
    entry e = {.runner = r, .isa = isa, .runs = 1};
    time_runs(&e, 1);
    require(is_right() || r->role == FLOOR, "a runner gave a wrong answer");
    while (time_runs(&e, e.runs) < round_seconds) e.runs *= 2;
    (void)is_right();
    return e;
}

static int compare_seconds(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

void race(const runner *runners, size_t count, size_t jobs, bool (*is_right)(void)) {
    entry entries[MAX_ENTRIES], *end = entries;
    for (const runner *r = runners; r < runners + count; r++)
        for (lath_isa isa = r->role == OURS ? LATH_ISA_COUNT : 1; isa--;) {
            if (!lath_isa_supported(isa)) continue;
            require(end < entries + MAX_ENTRIES, "too many runners");
            *end++ = enter(r, isa, is_right);
        }
    for (size_t round = 0; round < ROUNDS; round++)
        for (entry *e = entries; e < end; e++) {
            time_runs(e, 1); /* takes the caches back from the runner before */
            e->seconds[round] = time_runs(e, e->runs) / (double)(e->runs * jobs);
        }
    for (entry *e = entries; e < end; e++) {
        qsort(e->seconds, ROUNDS, sizeof(double), compare_seconds);
        printf("%s\t%s\t%g\n", e->runner->name, e->runner->role == OURS ? lath_isa_name(e->isa) : "",
               e->seconds[ROUNDS / 2]);
    }
}
