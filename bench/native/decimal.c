/* Parsing cells from -99.9 to 99.9 whose places are known. The kind `tenths` gives integers, beside the
 * unvalidated method that won the One Billion Row Challenge; `doubles` is beside strtod. */
#include "kernels/number.h"
#include "race.h"
#include "support/random.h"

enum { LONGEST = sizeof "-99.9" - 1, LARGEST_TENTHS = 999, ROOM = MAX_VALUES + LATH_SPARE_CELLS };

static char text[LATH_PADDING + MAX_VALUES * (LONGEST + 1) + LATH_PADDING];
static lath_span spans[ROOM];
static lath_cells cells = {.text = (const uint8_t *)text, .spans = spans, .longest = LONGEST};
static int64_t expected[MAX_VALUES];
static _Alignas(64) int64_t tenths[ROOM];
static _Alignas(64) double doubles[ROOM];
static uint32_t misfits[ROOM];

static void make_cells(size_t count) {
    uint64_t seed = 1;
    uint32_t at = LATH_PADDING;
    for (size_t i = 0; i < count; i++) {
        expected[i] = (int64_t)random_below(&seed, 2 * LARGEST_TENTHS + 1) - LARGEST_TENTHS;
        uint32_t size = (uint32_t)snprintf(text + at, sizeof text - at, "%.1f\n", (double)expected[i] / 10);
        spans[i] = (lath_span){at, at + size - 1};
        at += size;
    }
    for (size_t i = count; i < count + LATH_SPARE_CELLS; i++) spans[i] = (lath_span){at, at};
    cells.count = count;
}

static void tenths_with_lath(void) { lath_numbers()->scaled(&cells, '.', 1, tenths, misfits); }
static void doubles_with_lath(void) { lath_numbers()->doubles(&cells, '.', doubles, misfits); }

/* Digits have bit 4 set, and the sign and the point do not. Once the point is moved to byte 3, the digits
 * are in bytes 1, 2 and 4, and one product sums them with their weights. */
static void tenths_unvalidated(void) {
    for (size_t i = 0, count = cells.count; i < count; i++) {
        uint64_t word = lath_load64(text + spans[i].start);
        int64_t sign = (int64_t)(~word << 59) >> 63;
        int point_bit = __builtin_ctzll(~word & 0x10101000);
        uint64_t digits = (word & ~(uint64_t)(sign & 0xFF)) << (28 - point_bit) & 0x0F000F0F00;
        int64_t magnitude = (int64_t)(digits * (1 + (10 << 16) + (100 << 24)) >> 32 & 0x3FF);
        tenths[i] = (magnitude ^ sign) - sign;
    }
}

static void doubles_with_strtod(void) {
    for (size_t i = 0; i < cells.count; i++) doubles[i] = strtod(text + spans[i].start, NULL);
}

static bool tenths_are_right(void) {
    bool right = memcmp(tenths, expected, cells.count * sizeof *tenths) == 0;
    memset(tenths, 0, sizeof tenths);
    return right;
}

static bool doubles_are_right(void) {
    bool right = true;
    for (size_t i = 0; i < cells.count; i++) right &= doubles[i] == (double)expected[i] / 10;
    memset(doubles, 0, sizeof doubles);
    return right;
}

void race_decimal(const char *kind, size_t count) {
    static const runner to_tenths[] = {{"lath", tenths_with_lath, OURS},
                                       {"unvalidated SWAR", tenths_unvalidated, PEER}};
    static const runner to_doubles[] = {{"lath", doubles_with_lath, OURS},
                                        {"strtod", doubles_with_strtod, PEER}};
    make_cells(count);
    if (strcmp(kind, "tenths") == 0) race(to_tenths, LATH_COUNT_OF(to_tenths), 1, tenths_are_right);
    else race(to_doubles, LATH_COUNT_OF(to_doubles), 1, doubles_are_right);
}
