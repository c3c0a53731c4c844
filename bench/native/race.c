#include "race.h"

enum { ROUNDS = 21 };
static const double round_seconds = 0.002;

static double time_runs(const runner *r, size_t runs) {
    double start = now();
    for (size_t i = 0; i < runs; i++) r->run();
    return now() - start;
}

static int compare_seconds(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

void race(const runner *runners, size_t count, bool (*is_right)(void)) {
    require(count <= MAX_RUNNERS, "too many runners");
    size_t runs[MAX_RUNNERS];
    for (size_t i = 0; i < count; i++) {
        runners[i].run();
        require(is_right() || runners[i].is_floor, "a runner gave a wrong answer");
        for (runs[i] = 1; time_runs(&runners[i], runs[i]) < round_seconds;) runs[i] *= 2;
        (void)is_right();
    }
    double seconds[MAX_RUNNERS][ROUNDS];
    for (size_t round = 0; round < ROUNDS; round++)
        for (size_t i = 0; i < count; i++)
            seconds[i][round] = time_runs(&runners[i], runs[i]) / (double)runs[i];
    for (size_t i = 0; i < count; i++) {
        qsort(seconds[i], ROUNDS, sizeof(double), compare_seconds);
        printf("%s\t%g\n", runners[i].name, seconds[i][ROUNDS / 2]);
    }
}
