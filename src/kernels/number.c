#include "kernels/number.h"

#include "kernels/cell_lanes.h"

enum { MAX_WORDS = 3, EXACT_DIGITS = 15, WORD_VALUE = 100000000 };

typedef enum target { INTEGERS, SCALED, DOUBLES, LONG_DOUBLES } target;

typedef struct number_lanes {
    lath_u64v parts[MAX_WORDS]; /* eight digits each, the last ones first */
    lath_u64v negative;         /* all ones or zero */
    lath_u64v whole_digits, places;
    lath_u64v flaws; /* the top bit marks a misfit */
} number_lanes;

/* Clears the bytes of word `w`, counted from the cell's end, that lie before the cell. */
LATH_INLINE lath_u64v keep_cell(lath_u64v word, lath_u64v length, int w, int words) {
    lath_u64v before = (uint64_t)(64 * (w + 1)) - 8 * length;
    if (words > 1) {
        before = lath_max(before, lath_splat(0), 4);
        word &= (lath_u64v)((lath_i64v)before < 64);
    }
    return word & lath_splat(UINT64_MAX) << (before & 63);
}

/* Removes the first mark by moving the digits before it one byte on; a second one stays, and fails as a
 * digit. Returns all ones where there was a mark. The first byte is on the left:
 *   cell      . . . - 1 2 . 3
 *   digits    0 0 0 0 1 2 * 3
 *   after     0 0 0 0 0 0 0 1
 *   closed    0 0 0 0 0 1 2 3 */
LATH_INLINE lath_u64v close_gap(lath_u64v *digits, int words, uint8_t mark, lath_u64v *places) {
    lath_u64v after[MAX_WORDS], found = {0};
    for (int w = words - 1; w >= 0; w--) {
        lath_u64v from_mark = lath_any_bit(lath_bytes_eq(digits[w], mark ^ '0'));
        after[w] = from_mark << 8 | found;
        found |= (lath_u64v)((lath_i64v)from_mark >> 63);
    }
    lath_u64v counts = {0};
    for (int w = 0; w < words; w++) {
        lath_u64v moved = digits[w] << 8;
        if (w + 1 < words) moved |= digits[w + 1] >> 56;
        digits[w] = lath_select(found & ~after[w], moved, digits[w]);
        counts += after[w] & LATH_EACH_BYTE(1);
    }
    *places = lath_sum_bytes(counts);
    return found;
}

LATH_INLINE number_lanes read_lanes(const uint8_t *text, const lath_span *spans, int words, bool has_mark,
                                    uint8_t mark) {
    number_lanes n = {0};
    lath_u64v length = lath_cell_lengths(spans), digits[MAX_WORDS];
    for (int w = 0; w < words; w++) digits[w] = lath_words_at_ends(text - 8 * (w + 1), spans);
    lath_u64v head = words == 1 ? digits[0] >> (-(8 * length) & 63) : lath_words_at_starts(text, spans);

    n.negative = (lath_u64v)((head & 0xFF) == '-');
    length += n.negative; /* the sign is now among the bytes before the cell */
    head >>= n.negative & 8;
    for (int w = 0; w < words; w++) digits[w] = keep_cell(digits[w] ^ LATH_EACH_BYTE('0'), length, w, words);
    lath_u64v found = has_mark ? close_gap(digits, words, mark, &n.places) : lath_splat(0);
    n.whole_digits = length - n.places + found;

    lath_u64v strays = {0};
    for (int w = 0; w < words; w++) {
        strays |= lath_bytes_over(digits[w], LATH_EACH_BYTE(0x76));
        n.parts[w] = lath_digits_value(digits[w]);
    }
    /* A difference that is negative has the top bit set. */
    lath_u64v leading_zero = (((head & 0xFF) ^ '0') - 1) & (1 - n.whole_digits);
    n.flaws = lath_any_bit(strays) | leading_zero | (n.whole_digits - 1) | (found & (n.places - 1));
    if (words == MAX_WORDS) n.flaws |= 8 * MAX_WORDS - length;
    return n;
}

LATH_INLINE lath_u64v magnitude(const number_lanes *n, int words) {
    lath_u64v value = n->parts[0];
    if (words > 1) value += lath_mul32(n->parts[1], lath_splat(WORD_VALUE));
    if (words > 2) value += n->parts[2] * WORD_VALUE * WORD_VALUE;
    return value;
}

/* A lane below 2^52 is the mantissa of 2^52 plus itself. */
LATH_INLINE lath_f64v as_double(lath_u64v lanes) {
    return (lath_f64v)(lanes | UINT64_C(0x4330000000000000)) - 0x1p52;
}

LATH_INLINE lath_u64v as_integer(lath_f64v lanes) { return (lath_u64v)(lanes + 0x1p52) & lath_low_bits(52); }

/* Exact up to 10^22. `exponent` has at most `bits` bits. */
LATH_INLINE lath_f64v power_of_ten(lath_u64v exponent, int bits) {
    static const double squares[] = {1e1, 1e2, 1e4, 1e8, 1e16};
    const lath_f64v one = (lath_f64v){0} + 1;
    lath_f64v power = one;
    for (int bit = 0; bit < bits; bit++) {
        lath_u64v is_set = (lath_u64v)((exponent & 1U << bit) != 0);
        power *= (lath_f64v)lath_select(is_set, (lath_u64v)(one * squares[bit]), (lath_u64v)one);
    }
    return power;
}

LATH_INLINE lath_u64v to_integers(number_lanes *n, int words) {
    if (words == MAX_WORDS) n->flaws |= 921 - n->parts[2];
    return (magnitude(n, words) ^ n->negative) - n->negative;
}

LATH_INLINE lath_u64v to_scaled(number_lanes *n, int words, unsigned scale) {
    lath_u64v value = magnitude(n, words), missing = scale - n->places;
    n->flaws |= missing | ((uint64_t)EXACT_DIGITS - scale - n->whole_digits);
    if (lath_lane_bits(-missing))
        value = as_integer(as_double(value & lath_low_bits(52)) * power_of_ten(missing, 4));
    return (value ^ n->negative) - n->negative;
}

/* Up to 15 digits, both sides of the division are exact, so it rounds correctly. */
LATH_INLINE lath_f64v to_doubles(const number_lanes *n, int words) {
    return as_double(magnitude(n, words)) / power_of_ten(n->places, 2 + words);
}

/* 17 digits are too many for a double, so they are held as the sum of two. A first quotient is corrected
 * by its exact remainder, and the remainder that is left then proves the result or makes it a misfit. */
LATH_INLINE lath_f64v to_long_doubles(number_lanes *n) {
    const lath_f64v word_value = (lath_f64v){0} + WORD_VALUE;
    lath_f64v upper = as_double(lath_mul32(n->parts[2], lath_splat(WORD_VALUE)) + n->parts[1]);
    lath_f64v high = upper * word_value,
              low = lath_product_error(upper, word_value, high) + as_double(n->parts[0]);
    lath_f64v power = power_of_ten(n->places, 5), inverse = 1 / power;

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

LATH_INLINE lath_u64v convert(number_lanes *n, int words, target to, unsigned scale) {
    if (to == INTEGERS) return to_integers(n, words);
    if (to == SCALED) return to_scaled(n, words, scale);
    return (lath_u64v)(to == DOUBLES ? to_doubles(n, words) : to_long_doubles(n)) | n->negative << 63;
}

LATH_INLINE lath_number_summary parse_words(const lath_cells *cells, int words, target to, uint8_t mark,
                                            unsigned scale, uint64_t *out, uint32_t *misfits) {
    const uint8_t *text = cells->text;
    const lath_span *spans = cells->spans;
    uint32_t *misfits_end = misfits;
    lath_u64v whole_digits = {0}, places = {0}, beyond_double = {0};
    for (size_t i = 0, count = cells->count; i < count; i += LATH_LANES) {
        number_lanes n = read_lanes(text, spans + i, words, to != INTEGERS, mark);
        lath_u64v values = convert(&n, words, to, scale);
        lath_u64v fits = (lath_u64v)((lath_i64v)n.flaws >= 0);
        lath_store(out + i, values & fits);
        whole_digits = lath_max(whole_digits, n.whole_digits & fits, 4);
        places = lath_max(places, n.places & fits, 4);
        if (to == INTEGERS && words > 1) beyond_double |= ((UINT64_C(1) << 53) - magnitude(&n, words)) & fits;
        misfits_end = lath_list_misfits(misfits_end, n.flaws & -lath_cell_lengths(spans + i), i);
    }
    return (lath_number_summary){(size_t)(misfits_end - misfits), lath_largest_lane(whole_digits),
                                 lath_largest_lane(places), lath_lane_bits(beyond_double) != 0};
}

LATH_INLINE lath_number_summary parse(const lath_cells *cells, target to, uint8_t mark, unsigned scale,
                                      void *out, uint32_t *misfits) {
    if (cells->longest <= 8) return parse_words(cells, 1, to, mark, scale, out, misfits);
    if (cells->longest <= EXACT_DIGITS) return parse_words(cells, 2, to, mark, scale, out, misfits);
    return parse_words(cells, MAX_WORDS, to == DOUBLES ? LONG_DOUBLES : to, mark, scale, out, misfits);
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
    for (size_t i = 0; i < cells->count; i += LATH_LANES) {
        lath_u64v length = lath_cell_lengths(cells->spans + i);
        lath_u64v lower = lath_words_at_starts(cells->text, cells->spans + i) | LATH_EACH_BYTE('a' - 'A');
        lath_u64v is_true = (lath_u64v)(((lower ^ true_word) << 32 | (length ^ 4)) == 0);
        lath_u64v is_false = (lath_u64v)(((lower ^ false_word) << 24 | (length ^ 5)) == 0);
        lath_store(out + i, is_true & 1);
        misfits_end = lath_list_misfits(misfits_end, ~(is_true | is_false) & -length, i);
    }
    return (size_t)(misfits_end - misfits);
}

const struct lath_numbers_table LATH_ISA(lath_numbers) = {integers, scaled, doubles, booleans};
