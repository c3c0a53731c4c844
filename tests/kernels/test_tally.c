/* The tally kernels, against plain loops and the C library's conversions. */
#include "kernels/tally.h"
#include "support/test.h"

#include <inttypes.h>
#include <stdio.h>

enum { GROUPS = 40, MAX_COUNT = 70 };

static void add_naively(int64_t *cells, const uint32_t *groups, const int64_t *values, size_t count,
                        unsigned keep) {
    for (size_t i = 0; i < count; i++) {
        int64_t *cell = &cells[groups[i] * lath_cell_words(keep)];
        if (keep & LATH_KEEP_SUM)
            cell[LATH_CELL_SUM] = (int64_t)((uint64_t)cell[LATH_CELL_SUM] + (uint64_t)values[i]);
        if (keep & LATH_KEEP_EXTREMES) {
            if (values[i] < lath_cell_extreme(cell, false)) cell[LATH_CELL_MIN] = values[i];
            if (values[i] > lath_cell_extreme(cell, true)) cell[LATH_CELL_FLIPPED_MAX] = ~values[i];
        }
        cell[LATH_CELL_COUNT]++;
    }
}

TEST(bounds_magnitudes_closely) {
    for (uint64_t seed = 0; seed < 2000; seed++) {
        uint64_t random = seed, largest = 1;
        size_t count = seed % MAX_COUNT;
        int64_t *values = guarded_alloc(count * sizeof *values);
        for (size_t i = 0; i < count; i++) {
            values[i] = (seed % 5 || i != count / 2 ? (int64_t)random_word(&random) : INT64_MIN) >> seed % 64;
            largest = LATH_MAX(largest, values[i] < 0 ? 0 - (uint64_t)values[i] : (uint64_t)values[i]);
        }
        uint64_t bound = lath_tally()->bound(values, count);
        CHECK(bound >= largest && bound / 2 <= largest, "seed %" PRIu64, seed);
        guarded_free(values);
    }
}

TEST(adds_values_to_their_groups) {
    for (uint64_t seed = 0; seed < 2000; seed++) {
        uint64_t random = seed;
        size_t count = seed % 2 ? seed / 2 % MAX_COUNT : seed, used = 1 + random_below(&random, GROUPS);
        size_t first = random_below(&random, GROUPS - used + 1), stray = random_below(&random, 2 * count + 1);
        unsigned keep = (unsigned)random_below(&random, 4), shift = seed % 3 ? seed % 3 : 40;
        uint32_t *groups = guarded_alloc(count * sizeof *groups);
        int64_t *values = guarded_alloc(count * sizeof *values);
        for (size_t i = 0; i < count; i++) {
            groups[i] =
                (uint32_t)(i == stray ? random_below(&random, GROUPS) : first + random_below(&random, used));
            values[i] = (int64_t)random_word(&random) >> shift;
        }
        int64_t want[GROUPS * LATH_CELL_WORDS], got[GROUPS * LATH_CELL_WORDS];
        for (size_t i = 0; i < LATH_COUNT_OF(want); i++) want[i] = got[i] = (int64_t)i;
        lath_tally()->add(got, groups, values, count, keep);
        add_naively(want, groups, values, count, keep);
        CHECK(!memcmp(want, got, sizeof got), "seed %" PRIu64, seed);
        guarded_free(groups);
        guarded_free(values);
    }
}

TEST(recovers_short_decimals_and_nothing_else) {
    static const double misfits[] = {NAN, INFINITY, 1e15, -1e15, 1e300, 5e-324, 0.1 + 0.2};
    for (uint64_t seed = 0; seed < 700; seed++) {
        uint64_t random = seed;
        size_t count = 1 + seed % MAX_COUNT;
        int places = (int)random_below(&random, 10);
        double power = pow(10, places), *values = guarded_alloc(count * sizeof *values);
        int64_t want[MAX_COUNT], *got = guarded_alloc(count * sizeof *got);
        for (size_t i = 0; i < count; i++) {
            char text[40];
            want[i] = (int64_t)random_word(&random) % INT64_C(1000000000000000);
            want[i] /= INT64_C(1) << random_below(&random, 50);
            (void)snprintf(text, sizeof text, "%" PRId64 "e-%d", want[i], places);
            values[i] = strtod(text, NULL);
        }
        CHECK(lath_tally()->scale_doubles(values, count, power, 1e15, got) &&
                  !memcmp(want, got, count * sizeof *got),
              "seed %" PRIu64, seed);
        double *spoilt = &values[random_below(&random, count)];
        *spoilt = seed % 2 ? nextafter(*spoilt, INFINITY) : misfits[seed % LATH_COUNT_OF(misfits)];
        CHECK(!lath_tally()->scale_doubles(values, count, power, 1e15, got), "seed %" PRIu64, seed);
        guarded_free(values);
        guarded_free(got);
    }
}

TEST(increments_every_id) {
    for (size_t count = 0; count < MAX_COUNT; count++) {
        uint32_t *ids = guarded_alloc(count * sizeof *ids);
        for (uint32_t i = 0; i < count; i++) ids[i] = 3 * i;
        lath_tally()->increment(ids, count);
        for (uint32_t i = 0; i < count; i++) assert_int_equal(ids[i], 3 * i + 1);
        guarded_free(ids);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bounds_magnitudes_closely), cmocka_unit_test(adds_values_to_their_groups),
        cmocka_unit_test(recovers_short_decimals_and_nothing_else), cmocka_unit_test(increments_every_id)};
    return RUN_ON_EACH_ISA(lath_tally, tests);
}
