/* Times several ways of doing one small job on one core. */
#ifndef LATH_BENCH_RACE_H
#define LATH_BENCH_RACE_H

#include "base/bits.h"
#include "common.h"

enum { MAX_VALUES = 65536 };

typedef enum role {
    OURS,  /* runs once on each instruction set of the processor */
    PEER,  /* runs as it was built */
    FLOOR, /* does less than the job, so its answer is not checked */
} role;

typedef struct runner {
    const char *name;
    void (*run)(void);
    role role;
} runner;

/* Checks each runner's answer with `is_right`, which also spoils it for the next. Then times them in
 * turns, and prints a line for each, with tabs: its name, its instruction set if it is ours, and the median
 * seconds of a job, of which a run does `jobs`. The best instruction set comes first. */
void race(const runner *runners, size_t count, size_t jobs, bool (*is_right)(void));

/* Each sets up `count` values of the given kind, and holds a race. */
void race_delta_decode(const char *kind, size_t count);
void race_delta_encode(const char *kind, size_t count);
void race_delta_design(const char *kind, size_t count);
void race_bitmap(const char *kind, size_t count);
void race_decimal(const char *kind, size_t count);

#endif
