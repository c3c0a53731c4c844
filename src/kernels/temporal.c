#include "kernels/temporal.h"

#include "kernels/cell_lanes.h"

enum { MAX_WORDS = LATH_MAX_TEMPLATE / 8 };

/* A cell's bytes XOR `expected` are digits in the runs and zero elsewhere. */
typedef struct pattern {
    uint64_t expected[MAX_WORDS], headroom[MAX_WORDS], used[MAX_WORDS];
} pattern;

static pattern make_pattern(const lath_temporal_template *t) {
    pattern p = {0};
    memcpy(p.expected, t->example, t->length);
    memset(p.headroom, 0x7F, sizeof p.headroom);
    memset(p.used, 0xFF, t->length);
    const lath_temporal_runs *r = &t->runs;
    const lath_digit_run runs[] = {r->year, r->month, r->day, r->hour, r->minute, r->second, r->fraction};
    for (size_t i = 0; i < LATH_COUNT_OF(runs); i++)
        for (size_t at = runs[i].at; at < (size_t)runs[i].at + runs[i].count; at++) {
            ((uint8_t *)p.expected)[at] = '0';
            ((uint8_t *)p.headroom)[at] = 0x7F - 9;
        }
    return p;
}

/* The run's digits, moved so that the last is byte `last` of each lane. */
LATH_INLINE lath_u64v take_run(const lath_u64v *words, lath_digit_run run, unsigned last) {
    if (!run.count) return lath_splat(0);
    unsigned shift = run.at % 8 * 8;
    lath_u64v digits = words[run.at / 8] >> shift;
    if (run.at % 8 + run.count > 8) digits |= words[run.at / 8 + 1] << (64 - shift);
    return (digits & lath_low_bits(8 * (size_t)run.count)) << 8 * (last + 1 - run.count);
}

/* Each two digits as a number in 16 bits. */
LATH_INLINE lath_u64v digit_pairs(lath_u64v digits) {
    return ((digits << 3) + (digits << 1) + (digits >> 8)) & UINT64_C(0x00FF00FF00FF00FF);
}

LATH_INLINE lath_u64v times(lath_u64v lanes, uint32_t factor) {
    return lath_mul32(lanes, lath_splat(factor));
}

/* Sets the top bit of `*flaws` where a difference is negative. */
LATH_INLINE lath_u64v days_since_1970(const lath_u64v *words, const lath_temporal_template *t,
                                      lath_u64v *flaws) {
    lath_u64v pairs = digit_pairs(take_run(words, t->runs.year, 3) | take_run(words, t->runs.month, 5) |
                                  take_run(words, t->runs.day, 7));
    lath_u64v century = pairs & 0xFF, in_century = pairs >> 16 & 0xFF,
              year = times(century, 100) + in_century;
    lath_u64v month = (pairs >> 32 & 0xFF) + t->named_month, day = pairs >> 48;

    /* Two bits for each month, from bit 2 on: its days beyond 28. */
    const uint64_t extra_days = 0x3BBEECC;
    lath_u64v is_leap =
        (lath_u64v)((lath_select((lath_u64v)(in_century == 0), century, in_century) & 3) == 0);
    lath_u64v month_days =
        28 + (lath_splat(extra_days) >> (2 * month & 63) & 3) - (is_leap & (lath_u64v)(month == 2));
    *flaws |= (year - t->first_year) | (t->last_year - year) | (month - 1) | (12 - month) | (day - 1) |
              (month_days - day) | (t->last_day - day);

    /* As lath_days_from_civil(), with divisions as products: 5243 / 2^19 is 1/100, and 979 / 32 is 153/5. */
    lath_u64v is_early = (lath_u64v)((lath_i64v)month < 3);
    lath_u64v years = year + 400 + is_early, centuries = times(years, 5243) >> 19,
              months = month - 3 + (is_early & 12);
    return times(years, 365) + (years >> 2) - centuries + (centuries >> 2) +
           ((times(months, 979) + 15) >> 5) + day - (146097 + 719469);
}

LATH_INLINE lath_u64v ticks_of_day(const lath_u64v *words, const lath_temporal_template *t,
                                   lath_u64v *flaws) {
    lath_u64v pairs = digit_pairs(take_run(words, t->runs.hour, 1) | take_run(words, t->runs.minute, 3) |
                                  take_run(words, t->runs.second, 5));
    lath_u64v hour = pairs & 0xFF, minute = pairs >> 16 & 0xFF, second = pairs >> 32;
    *flaws |= (23 - hour) | (59 - minute) | (59 - second);
    if (t->twelve_hour) {
        *flaws |= (hour - 1) | (12 - hour);
        hour &= (lath_u64v)(hour != 12);
    }
    lath_u64v ticks = times(times(hour, 3600) + times(minute, 60) + second, (uint32_t)t->second_weight);

    lath_digit_run fraction = t->runs.fraction;
    if (!fraction.count) return ticks;
    lath_u64v value = {0};
    if (fraction.count > 8) {
        value = times(take_run(words, (lath_digit_run){fraction.at, 1}, 0), 100000000);
        fraction = (lath_digit_run){(uint8_t)(fraction.at + 1), 8};
    }
    return ticks +
           times(value + lath_digits_value(take_run(words, fraction, 7)), (uint32_t)t->fraction_weight);
}

static size_t match(const lath_cells *cells, const lath_temporal_template *template, int64_t *out,
                    uint32_t *misfits) {
    const lath_temporal_template t = *template;
    const pattern p = make_pattern(&t);
    uint32_t *misfits_end = misfits;
    lath_u64v words[MAX_WORDS + 1] = {0};
    for (size_t i = 0; i < cells->count; i += LATH_LANES) {
        lath_u64v length = lath_cell_lengths(cells->spans + i), strays = length ^ t.length;
        for (size_t w = 0; 8 * w < t.length; w++) {
            words[w] =
                (lath_words_at_starts(cells->text + 8 * w, cells->spans + i) ^ p.expected[w]) & p.used[w];
            strays |= lath_bytes_over(words[w], p.headroom[w]);
        }
        lath_u64v flaws = lath_any_bit(strays), values = lath_splat((uint64_t)t.shift);
        if (t.runs.year.count) values += days_since_1970(words, &t, &flaws) * (uint64_t)t.day_weight;
        if (t.runs.hour.count) values += ticks_of_day(words, &t, &flaws);
        lath_store(out + i, values & (lath_u64v)((lath_i64v)flaws >= 0));
        misfits_end = lath_list_misfits(misfits_end, flaws & -length, i);
    }
    return (size_t)(misfits_end - misfits);
}

const struct lath_temporals_table LATH_ISA(lath_temporals) = {match};
