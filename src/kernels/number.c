#include "kernels/number.h"

#include "kernels/short_number.h"

enum { MAX_WORDS = 3, EXACT_DIGITS = 15, WORD_VALUE = 100000000 };

typedef enum target { INTEGERS, SCALED, DOUBLES } target;

typedef struct number_lanes {
    lath_u64v parts[MAX_WORDS]; /* eight digits each, the last ones first */
    lath_u64v negative;         /* all ones or zero */
    lath_u64v whole_digits, places;
    lath_u64v flaws; /* the top bit marks a misfit */
} number_lanes;

/* What is the same for all cells of a run. `to` and `words` are constants. */
typedef struct recipe {
    target to;
    int words;
    uint8_t mark;
    unsigned scale;
} recipe;

/* Removes the first mark by moving the digits before it one byte on; a second one stays, and fails as a
 * digit. Returns all ones where there was a mark. The first byte is on the left:
 *   cell      . . . - 1 2 . 3
 *   digits    0 0 0 0 1 2 * 3
 *   after     0 0 0 0 0 0 0 1
 *   closed    0 0 0 0 0 1 2 3 */
LATH_INLINE lath_u64v close_gap(lath_u64v *digits, recipe r, lath_u64v *places) {
    lath_u64v after[MAX_WORDS], found = {0};
    for (int w = r.words - 1; w >= 0; w--) {
        lath_u64v from_mark = lath_any_bit(lath_bytes_eq(digits[w], r.mark ^ '0'));
        after[w] = from_mark << 8 | found;
        found |= (lath_u64v)((lath_i64v)from_mark >> 63);
    }
    lath_u64v counts = {0};
    for (int w = 0; w < r.words; w++) {
        lath_u64v moved = digits[w] << 8;
        if (w + 1 < r.words) moved |= digits[w + 1] >> 56;
        digits[w] = lath_select(found & ~after[w], moved, digits[w]);
        counts += after[w] & LATH_EACH_BYTE(1);
    }
    *places = lath_sum_bytes(counts);
    return found;
}

LATH_INLINE number_lanes read_lanes(const uint8_t *text, const lath_span *spans, lath_u64v head, recipe r) {
    number_lanes n = {0};
    lath_u64v length = lath_cell_lengths(spans), digits[MAX_WORDS], strays = {0}, found = {0};
    head ^= LATH_EACH_BYTE('0');
    n.negative = (lath_u64v)((head & 0xFF) == ('-' ^ '0'));
    if (r.words == 1) digits[0] = (head & ~(n.negative & 0xFF)) << (-(length << 3) & 63);
    length += n.negative; /* the sign now counts among the bytes before the cell */
    for (int w = 0; r.words > 1 && w < r.words; w++)
        digits[w] = (lath_words_at_ends(text - 8 * (w + 1), spans) ^ LATH_EACH_BYTE('0')) &
                    lath_last_bytes(length, 8 * w);

    if (r.to != INTEGERS) found = close_gap(digits, r, &n.places);
    n.whole_digits = length - n.places + found;
    for (int w = 0; w < r.words; w++) {
        strays |= lath_bytes_over(digits[w], LATH_EACH_BYTE(0x76));
        n.parts[w] = lath_digits_value(digits[w]);
    }
    /* A difference that is negative has the top bit set. */
    lath_u64v leading_zero = ((head >> (n.negative & 8) & 0xFF) - 1) & (1 - n.whole_digits);
    n.flaws = lath_any_bit(strays) | leading_zero | (n.whole_digits - 1) | (found & (n.places - 1));
    if (r.words == MAX_WORDS) n.flaws |= 8 * MAX_WORDS - length;
    return n;
}

LATH_INLINE lath_u64v magnitude(const number_lanes *n, int words) {
    lath_u64v value = n->parts[0];
    if (words > 1) value += lath_mul32(n->parts[1], lath_splat(WORD_VALUE));
    if (words > 2) value += n->parts[2] * WORD_VALUE * WORD_VALUE;
    return value;
}

LATH_INLINE lath_u64v as_integer(lath_f64v lanes) { return (lath_u64v)(lanes + 0x1p52) & lath_low_bits(52); }

LATH_INLINE lath_u64v to_integers(number_lanes *n, int words) {
    if (words == MAX_WORDS) n->flaws |= 921 - n->parts[2];
    return (magnitude(n, words) ^ n->negative) - n->negative;
}

LATH_INLINE lath_u64v to_scaled(number_lanes *n, recipe r) {
    lath_u64v value = magnitude(n, r.words), missing = r.scale - n->places;
    n->flaws |= missing | ((uint64_t)EXACT_DIGITS - r.scale - n->whole_digits);
    value = as_integer(lath_as_double(value & lath_low_bits(52)) * lath_power_of_ten(missing, 4));
    return (value ^ n->negative) - n->negative;
}

/* Up to 15 digits, both sides of the division are exact, so it rounds correctly. */
LATH_INLINE lath_f64v to_doubles(const number_lanes *n, int words) {
    return lath_as_double(magnitude(n, words)) / lath_power_of_ten(n->places, 2 + words);
}

/* 17 digits are too many for a double, so they are held as the sum of two. A first quotient is corrected
 * by its exact remainder, and the remainder that is left then proves the result or makes it a misfit. */
LATH_INLINE lath_f64v to_long_doubles(number_lanes *n) {
    const lath_f64v word_value = (lath_f64v){0} + WORD_VALUE;
    lath_f64v upper = lath_as_double(lath_mul32(n->parts[2], lath_splat(WORD_VALUE)) + n->parts[1]);
    lath_f64v high = upper * word_value,
              low = lath_product_error(upper, word_value, high) + lath_as_double(n->parts[0]);
    lath_f64v power = lath_power_of_ten(n->places, 5), inverse = 1 / power;

    lath_f64v guess = (high + low) * inverse, product = guess * power;
    lath_f64v remainder = high - product + low - lath_product_error(guess, power, product);
    lath_f64v value = guess + remainder * inverse;
    remainder -= (value - guess) * power;

    /* The margins are far wider than the error of `remainder`. */
    lath_u64v is_nearest = (lath_u64v)(value + remainder * inverse * (1 + 0x1p-20) == value);
    lath_u64v prints_back = (lath_u64v)(remainder * remainder < 0.25 - 0x1p-20);
    n->flaws |= ~(is_nearest & prints_back) | (9 - n->parts[2]) | (EXACT_DIGITS - n->whole_digits);
    return value;
}

LATH_INLINE lath_u64v convert(number_lanes *n, recipe r) {
    if (r.to == INTEGERS) return to_integers(n, r.words);
    if (r.to == SCALED) return to_scaled(n, r);
    return (lath_u64v)(r.words < MAX_WORDS ? to_doubles(n, r.words) : to_long_doubles(n)) | n->negative << 63;
}

/* Parses the cells from `first` on. */
LATH_INLINE void parse_run(const lath_cells *cells, size_t first, recipe r, uint64_t *out, uint32_t *misfits,
                           lath_number_summary *summary) {
    const lath_cells local = *cells; /* stores to `out` could alias the caller's */
    const lath_span *spans = local.spans;
    uint32_t *misfits_end = misfits;
    lath_u64v whole_digits = {0}, places = {0}, beyond_double = {0};
    lath_fetch_heads(&local, first, LATH_HEADS_AHEAD, out);
    for (size_t i = first; i < local.count; i += LATH_LANES) {
        number_lanes n = read_lanes(local.text, spans + i, lath_next_heads(&local, i, out), r);
        lath_u64v values = convert(&n, r), flagged = n.flaws & -lath_cell_lengths(spans + i);
        misfits_end = lath_list_misfits(misfits_end, flagged, i);
        lath_u64v fits = (lath_u64v)((lath_i64v)n.flaws >= 0);
        lath_store(out + i, values & fits);
        whole_digits = lath_max_low(whole_digits, n.whole_digits & fits);
        places = lath_max_low(places, n.places & fits);
        if (r.to == INTEGERS && r.words > 1)
            beyond_double |= ((UINT64_C(1) << 53) - magnitude(&n, r.words)) & fits;
    }
    uint32_t most_whole = lath_largest_lane(whole_digits), most_places = lath_largest_lane(places);
    summary->misfit_count = (size_t)(misfits_end - misfits);
    summary->whole_digits = LATH_MAX(summary->whole_digits, most_whole);
    summary->places = LATH_MAX(summary->places, most_places);
    summary->beyond_double = lath_lane_bits(beyond_double) != 0;
}

/* Those of the first cell that is not empty, or 0. */
static unsigned first_places(const lath_cells *cells, uint8_t mark) {
    const lath_span *span = cells->spans, *last = span + cells->count - 1;
    while (span < last && span->start == span->end) span++;
    for (unsigned places = 1; places + 1 < span->end - span->start; places++)
        if (cells->text[span->end - places - 1] == mark) return places;
    return 0;
}

LATH_INLINE lath_number_summary parse(const lath_cells *cells, target to, uint8_t mark, unsigned scale,
                                      void *out, uint32_t *misfits) {
    lath_number_summary summary = {0};
    if (!cells->count) return summary;

    size_t done = 0;
    if (cells->longest <= 8) {
        lath_short_form form = {mark, to == INTEGERS ? 0 : first_places(cells, mark), to == DOUBLES};
        if (to == DOUBLES ? form.places > 0 : form.places == scale)
            done = LATH_ISA(lath_parse_short)(cells, form, out, &summary);
    }
    if (done >= cells->count) return summary;

    if (cells->longest <= 8) parse_run(cells, done, (recipe){to, 1, mark, scale}, out, misfits, &summary);
    else if (cells->longest <= EXACT_DIGITS)
        parse_run(cells, 0, (recipe){to, 2, mark, scale}, out, misfits, &summary);
    else parse_run(cells, 0, (recipe){to, MAX_WORDS, mark, scale}, out, misfits, &summary);
    return summary;
}

static lath_number_summary integers(const lath_cells *cells, int64_t *out, uint32_t *misfits) {
    return parse(cells, INTEGERS, 0, 0, out, misfits);
}

static lath_number_summary scaled(const lath_cells *cells, uint8_t mark, unsigned scale, int64_t *out,
                                  uint32_t *misfits) {
    return parse(cells, SCALED, mark, scale, out, misfits);
}

static lath_number_summary doubles(const lath_cells *cells, uint8_t mark, double *out, uint32_t *misfits) {
    return parse(cells, DOUBLES, mark, 0, out, misfits);
}

static size_t booleans(const lath_cells *cells, int64_t *out, uint32_t *misfits) {
    const uint64_t true_word = lath_load64("true\0\0\0"), false_word = lath_load64("false\0\0");
    uint32_t *misfits_end = misfits;
    lath_fetch_heads(cells, 0, LATH_HEADS_AHEAD, (uint64_t *)out);
    for (size_t i = 0; i < cells->count; i += LATH_LANES) {
        lath_u64v length = lath_cell_lengths(cells->spans + i);
        lath_u64v lower = lath_next_heads(cells, i, (uint64_t *)out) | LATH_EACH_BYTE('a' - 'A');
        lath_u64v is_true = (lath_u64v)(((lower ^ true_word) << 32 | (length ^ 4)) == 0);
        lath_u64v is_false = (lath_u64v)(((lower ^ false_word) << 24 | (length ^ 5)) == 0);
        lath_store(out + i, is_true & 1);
        misfits_end = lath_list_misfits(misfits_end, ~(is_true | is_false) & -length, i);
    }
    return (size_t)(misfits_end - misfits);
}

const struct lath_numbers_table LATH_ISA(lath_numbers) = {integers, scaled, doubles, booleans};
