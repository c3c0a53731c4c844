/* Times several ways of doing one small job on one core. */
#ifndef LATH_BENCH_RACE_H
#define LATH_BENCH_RACE_H

#include "base/bits.h"
#include "common.h"

enum { MAX_VALUES = 65536, MAX_RUNNERS = 4 };

typedef struct runner {
    const char *name;
    void (*run)(void);
    bool is_floor; /* does less than the job, so its answer is not checked */
} runner;

/* Checks each runner's answer with `is_right`, which also spoils it for the next. Then times them in
 * turns, and prints a line for each: its name, a tab and the median seconds of a run. */
void race(const runner *runners, size_t count, bool (*is_right)(void));

/* Each sets up `count` values of the given kind, and holds a race. */
void race_delta_decode(const char *kind, size_t count);
void race_delta_encode(const char *kind, size_t count);
void race_bitmap(const char *kind, size_t count);
void race_decimal(const char *kind, size_t count);

#endif
