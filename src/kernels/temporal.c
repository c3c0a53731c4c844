#include "kernels/temporal.h"

#include "kernels/word_lanes.h"

enum { MAX_WORDS = (LATH_MAX_TEMPLATE + 15) / 16 * 2 }; /* they are loaded in pairs */

/* Moves a run's digits to their place in a lane: the eight bytes that have them there lie in two words. */
typedef struct window {
    uint64_t down, up, mask;
    size_t low_word, high_word;
} window;

/* A cell's bytes XOR `expected` are digits in the runs and zero elsewhere. */
typedef struct pattern {
    uint64_t expected[MAX_WORDS], headroom[MAX_WORDS], used[MAX_WORDS];
    window windows[LATH_FRACTION + 1], ninth_place; /* the first of nine digits has a window of its own */
} pattern;

/* The run's last digit goes to byte `last`. Words count from one of zeros before the cell. */
static window make_window(lath_digit_run run, unsigned last) {
    if (!run.count) return (window){0};
    unsigned start = 8U + run.at + run.count - 1 - last, shift = start % 8 * 8;
    size_t end = 8 * ((size_t)last + 1);
    uint64_t mask = lath_low_bits(end) & ~lath_low_bits(end - 8 * (size_t)run.count);
    return (window){shift, -shift % 64, mask, start / 8, (start + 7) / 8};
}

static void make_pattern(const lath_temporal_template *t, pattern *p) {
    static const uint8_t last_bytes[] = {
        [LATH_YEAR] = 3,   [LATH_MONTH] = 5,  [LATH_DAY] = 7,     [LATH_HOUR] = 1,
        [LATH_MINUTE] = 3, [LATH_SECOND] = 5, [LATH_FRACTION] = 7};
    *p = (pattern){0};
    memcpy(p->expected, t->example, t->length);
    memset(p->headroom, 0x7F, sizeof p->headroom);
    memset(p->used, 0xFF, t->length);
    for (size_t part = 0; part <= LATH_FRACTION; part++) {
        lath_digit_run run = t->runs[part];
        memset((uint8_t *)p->expected + run.at, '0', run.count);
        memset((uint8_t *)p->headroom + run.at, 0x7F - 9, run.count);
        if (run.count > 8) {
            p->ninth_place = make_window((lath_digit_run){run.at, 1}, 0);
            run = (lath_digit_run){(uint8_t)(run.at + 1), 8};
        }
        p->windows[part] = make_window(run, last_bytes[part]);
    }
}

LATH_INLINE lath_u64v take_run(const lath_u64v *words, const window *w) {
    return (words[w->low_word] >> w->down | words[w->high_word] << w->up) & w->mask;
}

/* Each two digits as a number in 16 bits. */
LATH_INLINE lath_u64v digit_pairs(lath_u64v digits) {
    return ((digits << 3) + (digits << 1) + (digits >> 8)) & UINT64_C(0x00FF00FF00FF00FF);
}

LATH_INLINE lath_u64v times(lath_u64v lanes, uint32_t factor) {
    return lath_mul32(lanes, lath_splat(factor));
}

/* These two set the top bit of `*flaws` where a difference is negative. */
LATH_INLINE lath_u64v days_since_1970(lath_u64v century, lath_u64v in_century, lath_u64v month, lath_u64v day,
                                      const lath_temporal_template *t, lath_u64v *flaws) {
    lath_u64v year = times(century, 100) + in_century;
    /* Two bits for each month, from bit 2 on: its days beyond 28. */
    const uint64_t extra_days = 0x3BBEECC;
    lath_u64v is_leap =
        (lath_u64v)((lath_select((lath_u64v)(in_century == 0), century, in_century) & 3) == 0);
    lath_u64v month_days =
        28 + (lath_splat(extra_days) >> (month << 1 & 63) & 3) - (is_leap & (lath_u64v)(month == 2));
    *flaws |= (year - t->first_year) | (t->last_year - year) | (month - 1) | (12 - month) | (day - 1) |
              (month_days - day) | (t->last_day - day);

    /* As lath_days_from_civil(), with divisions as products: 5243 / 2^19 is 1/100, and 979 / 32 is 153/5. */
    lath_u64v is_early = (lath_u64v)((lath_i64v)month < 3);
    lath_u64v years = year + 400 + is_early, centuries = times(years, 5243) >> 19,
              months = month - 3 + (is_early & 12);
    return times(years, 365) + (years >> 2) - centuries + (centuries >> 2) +
           ((times(months, 979) + 15) >> 5) + day - (146097 + 719469);
}

LATH_INLINE lath_u64v seconds_of_day(lath_u64v hour, lath_u64v minute, lath_u64v second, bool twelve_hour,
                                     lath_u64v *flaws) {
    *flaws |= (23 - hour) | (59 - minute) | (59 - second);
    if (twelve_hour) {
        *flaws |= (hour - 1) | (12 - hour);
        hour &= (lath_u64v)(hour != 12);
    }
    return times(hour, 3600) + times(minute, 60) + second;
}

/* Cells are taken in passes over a few at a time, since one loop through all the work would be a chain too
 * long to overlap. */
enum { WALKED = 64 };

/* What the first pass over cells of a fixed layout leaves for the second. */
typedef struct fixed_parts {
    uint64_t dates[WALKED], clocks[WALKED]; /* pairs of digits */
    uint64_t ticks[WALKED];                 /* of the fraction */
    uint64_t flaws[WALKED];
    lath_u64v words[1 + MAX_WORDS]; /* of the first pass's cells, with zeros around them */
} fixed_parts;

/* Keeps the digits of the cells' word `w`, and returns the bytes that stray from the pattern. */
LATH_INLINE lath_u64v keep_word(lath_u64v word, const pattern *p, size_t w, lath_u64v *words) {
    words[1 + w] = (word ^ p->expected[w]) & p->used[w];
    return lath_bytes_over(words[1 + w], p->headroom[w]);
}

/* The digits of three parts from `first` on, in pairs. */
LATH_INLINE lath_u64v take_pairs(const lath_u64v *words, const window *first) {
    if (!first->mask) return lath_splat(0);
    return digit_pairs(take_run(words, first) | take_run(words, first + 1) | take_run(words, first + 2));
}

LATH_INLINE lath_u64v take_ticks(const lath_u64v *words, const pattern *p, const lath_temporal_template *t) {
    if (!t->runs[LATH_FRACTION].count) return lath_splat(0);
    lath_u64v fraction = times(take_run(words, &p->ninth_place), 100000000) +
                         lath_digits_value(take_run(words, p->windows + LATH_FRACTION));
    return times(fraction, (uint32_t)t->fraction_weight);
}

static void take_parts(const uint8_t *text, const lath_span *spans, size_t count, const pattern *p,
                       const lath_temporal_template *t, fixed_parts *restrict parts) {
    lath_u64v *words = parts->words;
    for (size_t i = 0; i < count; i += LATH_LANES) {
        lath_u64v strays = lath_cell_lengths(spans + i) ^ t->length;
        for (size_t w = 0; 8 * w < t->length; w += 2) {
            const uint8_t *places[LATH_LANES];
            for (size_t lane = 0; lane < LATH_LANES; lane++)
                places[lane] = text + 8 * w + lath_scalar(spans[i + lane].start);
            lath_pairs pairs = lath_load_pairs(places);
            strays |= keep_word(pairs.low, p, w, words) | keep_word(pairs.high, p, w + 1, words);
        }
        lath_store(parts->flaws + i, lath_any_bit(strays));
        lath_store(parts->dates + i, take_pairs(words, p->windows + LATH_YEAR));
        lath_store(parts->clocks + i, take_pairs(words, p->windows + LATH_HOUR));
        lath_store(parts->ticks + i, take_ticks(words, p, t));
    }
}

LATH_INLINE lath_u64v fixed_value(const fixed_parts *parts, size_t i, const lath_temporal_template *t,
                                  lath_u64v *flaws) {
    lath_u64v date = lath_load(parts->dates + i), clock = lath_load(parts->clocks + i);
    lath_u64v values = lath_load(parts->ticks + i) + (uint64_t)t->shift;
    if (t->runs[LATH_YEAR].count)
        values += days_since_1970(date & 0xFF, date >> 16 & 0xFF, (date >> 32 & 0xFF) + t->named_month,
                                  date >> 48, t, flaws) *
                  (uint64_t)t->day_weight;
    if (t->runs[LATH_HOUR].count)
        values += times(seconds_of_day(clock & 0xFF, clock >> 16 & 0xFF, clock >> 32,
                                       t->runs[LATH_AFTERNOON].count, flaws),
                        (uint32_t)t->second_weight);
    return values;
}

static size_t match_fixed(const lath_cells *cells, const lath_temporal_template *template, int64_t *out,
                          uint32_t *misfits) {
    const lath_temporal_template t = *template;
    pattern p;
    make_pattern(template, &p);
    uint32_t *misfits_end = misfits;
    fixed_parts parts;
    memset(parts.words, 0, sizeof parts.words);
    for (size_t first = 0; first < cells->count; first += WALKED) {
        const lath_span *spans = cells->spans + first;
        size_t count = LATH_MIN(cells->count - first, WALKED);
        take_parts(cells->text, spans, count, &p, template, &parts);
        for (size_t i = 0; i < count; i += LATH_LANES) {
            lath_u64v flaws = lath_load(parts.flaws + i), values = fixed_value(&parts, i, &t, &flaws);
            lath_store(out + first + i, values & (lath_u64v)((lath_i64v)flaws >= 0));
            misfits_end = lath_list_misfits(misfits_end, flaws & -lath_cell_lengths(spans + i), first + i);
        }
    }
    return (size_t)(misfits_end - misfits);
}

/* Cells on their way through the steps, each of which is a pass. */
typedef struct walk {
    const uint8_t *text;
    size_t count;
    lath_span rest[WALKED];
    uint64_t flaws[WALKED], parts[LATH_TEMPORAL_PARTS][WALKED];
} walk;

typedef struct step_lanes {
    lath_u64v value, size, flaws;
} step_lanes;

/* The eight bytes from `skipped` on of what is left of each cell, with zeros past its end. */
LATH_INLINE lath_u64v look_ahead(const walk *w, size_t i, size_t skipped) {
    lath_u64v left = lath_max(lath_cell_lengths(w->rest + i) - skipped, lath_splat(0), 4);
    return lath_words_at_starts(w->text + skipped, w->rest + i) &
           lath_first_bytes(lath_min(left, lath_splat(8), 4));
}

/* The value is that of `most` digits, 8 at most. */
LATH_INLINE step_lanes take_digits(lath_u64v word, unsigned most, bool fills_up) {
    word ^= LATH_EACH_BYTE('0');
    lath_u64v size =
        lath_bytes_before(lath_bytes_over(word, LATH_EACH_BYTE(0x76)) | ~lath_low_bits(8 * (size_t)most));
    word = fills_up ? (word & lath_first_bytes(size)) << (64 - 8 * most) : word << (-(size << 3) & 63);
    return (step_lanes){lath_digits_value(word), size, {0}};
}

/* Nine digits do not fit a word, so the first is taken with the mark. */
LATH_INLINE step_lanes take_fraction(lath_u64v word, lath_u64v later, const lath_temporal_step *step) {
    lath_u64v has_mark = lath_first_byte_is(word, step->choices[0]), first = (word >> 8 & 0xFF) ^ '0';
    step_lanes s = take_digits(later, step->most - 1U, true);
    uint32_t weight = step->most == 3 ? 100 : step->most == 6 ? 100000 : 100000000;
    return (step_lanes){(times(first, weight) + s.value) & has_mark, (s.size + 2) & has_mark,
                        (9 - first) & has_mark};
}

/* The first three letters choose the name. Only 0x61 to 0x7A of the bytes with bit 5 set are letters. */
LATH_INLINE step_lanes take_name(lath_u64v word, lath_u64v later, const lath_temporal_name *names) {
    lath_u64v start = (word | LATH_EACH_BYTE(0x20)) & 0xFFFFFF, place = {0}, ending = {0};
    for (uint64_t n = 0; *names[n]; n++) {
        lath_u64v is_it = (lath_u64v)(start == (lath_load32(names[n]) & 0xFFFFFF));
        place |= is_it & (n + 1);
        ending |= is_it & lath_load64(names[n] + 3);
    }
    later |= LATH_EACH_BYTE(0x20);
    lath_u64v low = later & LATH_EACH_BYTE(0x7F);
    lath_u64v size =
        lath_bytes_before(later | ~(low + LATH_EACH_BYTE(0x80 - 'a')) | (low + LATH_EACH_BYTE(0x7F - 'z')));
    return (step_lanes){place, size + 3,
                        (place - 1) | lath_any_bit((later ^ ending) & lath_first_bytes(size))};
}

LATH_INLINE step_lanes take_part(const walk *w, size_t i, lath_u64v word, const lath_temporal_step *step) {
    if (step->kind == LATH_STEP_DIGITS) {
        step_lanes s = take_digits(word, step->most, false);
        s.flaws = s.size - step->least;
        return s;
    }
    if (step->kind == LATH_STEP_PREFIX) return (step_lanes){0};
    if (step->kind == LATH_STEP_CHOICE) {
        lath_u64v yes = lath_first_byte_is(word, step->choices[1]);
        return (step_lanes){-yes, lath_splat(1), ~(yes | lath_first_byte_is(word, step->choices[0]))};
    }
    bool is_name = step->kind == LATH_STEP_NAME;
    lath_u64v later = look_ahead(w, i, step->prefix_size + (is_name ? 3U : 2U));
    return is_name ? take_name(word, later, step->names) : take_fraction(word, later, step);
}

static void take_step(walk *w, const lath_temporal_step step) {
    const unsigned prefix_bits = 8U * step.prefix_size;
    const uint64_t prefix = lath_load32(step.prefix), in_prefix = lath_low_bits(prefix_bits);
    for (size_t i = 0; i < w->count; i += LATH_LANES) {
        lath_u64v word = look_ahead(w, i, 0);
        step_lanes s = take_part(w, i, word >> prefix_bits, &step);
        lath_store(w->flaws + i, lath_load(w->flaws + i) | s.flaws | -((word ^ prefix) & in_prefix));
        if (step.kind != LATH_STEP_PREFIX) lath_store(w->parts[step.part] + i, s.value);
        lath_u64v taken = lath_min(s.size + step.prefix_size, lath_cell_lengths(w->rest + i), 4);
        lath_store(w->rest + i, lath_load(w->rest + i) + taken);
    }
}

/* 5243 / 2^19 is 1/100, and 613566757 / 2^32 is 1/7. 1970 began four days after a Sunday. */
LATH_INLINE lath_u64v walked_days(const walk *w, size_t i, const lath_temporal_template *t,
                                  lath_u64v *flaws) {
    lath_u64v year = lath_load(w->parts[LATH_YEAR] + i), century = times(year, 5243) >> 19;
    lath_u64v days = days_since_1970(century, year - times(century, 100), lath_load(w->parts[LATH_MONTH] + i),
                                     lath_load(w->parts[LATH_DAY] + i), t, flaws);
    if (!t->runs[LATH_WEEKDAY].count) return days;
    lath_u64v sunday = days + (4 + 7 * 700000) - lath_load(w->parts[LATH_WEEKDAY] + i);
    *flaws |= lath_any_bit(sunday - times(times(sunday, 613566757) >> 32, 7));
    return days;
}

/* Zero for a part that the layout lacks. */
LATH_INLINE lath_u64v part_at(const walk *w, size_t i, const lath_temporal_template *t,
                              lath_temporal_part part) {
    return t->runs[part].count ? lath_load(w->parts[part] + i) : lath_splat(0);
}

LATH_INLINE lath_u64v walked_ticks(const walk *w, size_t i, const lath_temporal_template *t,
                                   lath_u64v *flaws) {
    lath_u64v seconds = seconds_of_day(part_at(w, i, t, LATH_HOUR), part_at(w, i, t, LATH_MINUTE),
                                       part_at(w, i, t, LATH_SECOND), t->runs[LATH_AFTERNOON].count, flaws);
    lath_u64v offset = seconds_of_day(part_at(w, i, t, LATH_OFFSET_HOUR),
                                      part_at(w, i, t, LATH_OFFSET_MINUTE), lath_splat(0), false, flaws);
    lath_u64v is_west = -part_at(w, i, t, LATH_OFFSET_SIGN);
    seconds += times(part_at(w, i, t, LATH_AFTERNOON), 12 * 3600) - ((offset ^ is_west) - is_west);
    return seconds * (uint64_t)t->second_weight + lath_load(w->parts[LATH_FRACTION] + i);
}

static size_t match_steps(const lath_cells *cells, const lath_temporal_template *t, int64_t *out,
                          uint32_t *misfits) {
    uint32_t *misfits_end = misfits;
    walk w;
    w.text = cells->text;
    for (size_t first = 0; first < cells->count; first += WALKED) {
        w.count = LATH_MIN(cells->count - first, WALKED);
        for (size_t i = 0; i < w.count; i += LATH_LANES) {
            lath_store(w.rest + i, lath_load(cells->spans + first + i));
            lath_store(w.flaws + i, lath_splat(0));
            lath_store(w.parts[LATH_FRACTION] + i, lath_splat(0));
        }
        for (size_t step = 0; step < t->step_count; step++) take_step(&w, t->steps[step]);
        for (size_t i = 0; i < w.count; i += LATH_LANES) {
            lath_u64v flaws = lath_load(w.flaws + i) | -lath_cell_lengths(w.rest + i), values = {0};
            if (t->runs[LATH_YEAR].count) values += walked_days(&w, i, t, &flaws) * (uint64_t)t->day_weight;
            if (t->runs[LATH_HOUR].count) values += walked_ticks(&w, i, t, &flaws);
            lath_store(out + first + i, values & (lath_u64v)((lath_i64v)flaws >= 0));
            misfits_end = lath_list_misfits(misfits_end, flaws & -lath_cell_lengths(cells->spans + first + i),
                                            first + i);
        }
    }
    return (size_t)(misfits_end - misfits);
}

static size_t match(const lath_cells *cells, const lath_temporal_template *template, int64_t *out,
                    uint32_t *misfits) {
    return (template->step_count ? match_steps : match_fixed)(cells, template, out, misfits);
}

const struct lath_temporals_table LATH_ISA(lath_temporals) = {match};
