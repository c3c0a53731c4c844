/* Each step is a loop of its own over all the cells. One loop would be a chain too long to overlap. */
#include "kernels/number_parts.h"

#include "kernels/word_lanes.h"

enum { WORDS = LATH_MAX_PART_DIGITS / 8, WHOLE_SHIFT = 8, PLACES_SHIFT = 16, EXPONENT_SHIFT = 32 };

/* The top bit of `flaws` as a feature. */
LATH_INLINE lath_u64v misfit_if(lath_u64v flaws) { return (flaws >> 63) * LATH_IS_MISFIT; }

LATH_INLINE void add_to_shapes(lath_number_shape *shapes, lath_u64v bits) {
    lath_store(shapes, lath_load(shapes) | bits);
}

static void take_signs(const lath_cells *cells, lath_span *rest, lath_number_shape *shapes) {
    for (size_t i = 0; i < cells->count; i += LATH_LANES) {
        lath_u64v head = lath_words_at_starts(cells->text, cells->spans + i) &
                         lath_is_positive(lath_cell_lengths(cells->spans + i));
        lath_u64v minus = lath_first_byte_is(head, '-'), plus = lath_first_byte_is(head, '+');
        lath_store(rest + i, lath_load(cells->spans + i) - (minus | plus));
        lath_store(shapes + i, (minus & LATH_HAS_MINUS) | (plus & LATH_HAS_PLUS));
    }
}

static void take_exponents(const uint8_t *text, size_t count, lath_span *rest, lath_number_shape *shapes) {
    for (size_t i = 0; i < count; i += LATH_LANES) {
        lath_u64v tail = lath_words_at_ends(text - 8, rest + i) &
                         lath_last_bytes(lath_min(lath_cell_lengths(rest + i), lath_splat(8), 4), 0);
        lath_u64v at = lath_bytes_before(lath_bytes_eq(tail | LATH_EACH_BYTE('a' - 'A'), 'e'));
        lath_u64v found = lath_is_positive(8 - at), after = tail >> (8 * at & 63) >> 8;
        lath_u64v minus = lath_first_byte_is(after, '-');
        lath_u64v size = 7 - at + (minus | lath_first_byte_is(after, '+'));
        lath_u64v digits = (tail ^ LATH_EACH_BYTE('0')) & lath_last_bytes(size & found, 0);
        lath_u64v flaws = lath_any_bit(lath_bytes_over(digits, LATH_EACH_BYTE(0x76))) | (found & (size - 1));
        lath_u64v exponent = (lath_digits_value(digits) ^ minus) - minus;
        add_to_shapes(shapes + i,
                      exponent << EXPONENT_SHIFT | (found & LATH_HAS_EXPONENT) | misfit_if(flaws));
        lath_store(rest + i, lath_load(rest + i) - ((8 - at) << 32));
    }
}

/* Leaves the whole part in `rest`. */
static void cut_at_marks(const uint8_t *text, size_t count, uint8_t mark, lath_span *rest,
                         lath_span *fractions, lath_number_shape *shapes) {
    for (size_t i = 0; i < count; i += LATH_LANES) {
        lath_u64v length = lath_cell_lengths(rest + i), head = lath_words_at_starts(text, rest + i);
        lath_u64v whole = lath_bytes_before(lath_bytes_eq(head, mark));
        for (size_t at = 8; at <= LATH_MAX_PART_DIGITS; at += 8) {
            lath_u64v goes_on = (lath_u64v)(whole == at) & lath_is_positive(length - at);
            if (!lath_lane_bits(goes_on)) break;
            whole +=
                lath_bytes_before(lath_bytes_eq(lath_words_at_starts(text + at, rest + i), mark)) & goes_on;
        }
        whole = lath_min(whole, length, 4);
        lath_u64v has_mark = lath_is_positive(length - whole), bounds = lath_load(rest + i);
        lath_u64v leading_zero = lath_first_byte_is(head, '0') & (1 - whole);
        add_to_shapes(shapes + i, misfit_if((length - 1) | (has_mark & (length - whole - 2)) | leading_zero));
        lath_store(fractions + i, bounds + whole - has_mark);
        lath_store(rest + i, bounds - ((length - whole) << 32));
    }
}

/* Counted from the end, thousands marks stand in the same places of each word: ",123,456". Returns what
 * else stands there, and closes the gap in the middle. */
LATH_INLINE lath_u64v remove_group_marks(lath_u64v *digits, lath_u64v in_cell, lath_u64v grouped,
                                         uint8_t mark) {
    lath_u64v places = grouped & in_cell & UINT64_C(0x000000FF000000FF);
    lath_u64v others = (*digits ^ LATH_EACH_BYTE(mark ^ '0')) & places, first_group = grouped & UINT32_MAX;
    *digits &= ~places;
    *digits = (*digits & ~first_group) | (*digits & first_group) << 8;
    return others;
}

/* Puts the number of digits in each shape, at `shift`. */
static void read_digits(const uint8_t *text, size_t count, const lath_span *spans, uint8_t group_mark,
                        unsigned shift, lath_digit_columns *out, lath_number_shape *shapes) {
    for (size_t i = 0; i < count; i += LATH_LANES) {
        lath_u64v length = lath_cell_lengths(spans + i), values[WORDS] = {0}, strays = {0}, grouped = {0};
#pragma GCC unroll 3
        for (size_t w = 0; w < WORDS; w++) {
            if (w && !lath_lane_bits(8 * w - length)) break;
            lath_u64v in_cell = lath_last_bytes(length, 8 * (unsigned)w);
            lath_u64v digits =
                (lath_words_at_ends(text - 8 * (w + 1), spans + i) ^ LATH_EACH_BYTE('0')) & in_cell;
            if (group_mark != LATH_NO_MARK) {
                if (!w) grouped = lath_first_byte_is(digits >> 32, group_mark ^ '0');
                strays |= remove_group_marks(&digits, in_cell, grouped, group_mark);
            }
            strays |= lath_bytes_over(digits, LATH_EACH_BYTE(0x76));
            values[w] = lath_digits_value(digits);
        }
        lath_u64v radix = lath_select(grouped, lath_splat(1000000), lath_splat(100000000));
        lath_store(out->low + i, values[0] + lath_mul32(values[1], radix));
        lath_store(out->high + i, values[2]);

        lath_u64v size = length - (grouped & length >> 2),
                  has_exponent = -(lath_load(shapes + i) & LATH_HAS_EXPONENT);
        lath_u64v flaws = lath_any_bit(strays) | (LATH_MAX_PART_DIGITS - length) |
                          (grouped & (((length & 3) - 1) | (LATH_MAX_GROUPED_DIGITS - size) | has_exponent));
        add_to_shapes(shapes + i, (size & 0xFF) << shift | (grouped & LATH_HAS_GROUPS) | misfit_if(flaws));
    }
}

static void take_apart(const lath_cells *cells, lath_number_syntax syntax, lath_number_parts *out) {
    lath_span rest[LATH_MAX_PARTED], fractions[LATH_MAX_PARTED];
    const uint8_t *text = cells->text;
    take_signs(cells, rest, out->shapes);
    if (syntax.takes_exponent) take_exponents(text, cells->count, rest, out->shapes);
    cut_at_marks(text, cells->count, syntax.mark, rest, fractions, out->shapes);
    read_digits(text, cells->count, rest, syntax.group_mark, WHOLE_SHIFT, &out->whole, out->shapes);
    read_digits(text, cells->count, fractions, LATH_NO_MARK, PLACES_SHIFT, &out->fraction, out->shapes);
}

/* The number of spaces at the end of each lane. A byte that is no space spreads to all before it. */
LATH_INLINE lath_u64v count_last_spaces(lath_u64v word) {
    lath_u64v others = ~lath_bytes_eq(word, ' ');
    for (int shift = 8; shift < 64; shift *= 2) others |= others >> shift;
    return lath_sum_bytes(~others & LATH_EACH_BYTE(1));
}

static void trim(const lath_cells *cells, lath_span *out) {
    const uint8_t *text = cells->text;
    for (size_t i = 0; i < cells->count; i += LATH_LANES) {
        lath_store(out + i, lath_load(cells->spans + i));
        for (lath_u64v most = lath_splat(8); lath_lane_bits(7 - most);) {
            lath_u64v spare = lath_max(lath_cell_lengths(out + i) - 1, lath_splat(0), 4);
            lath_u64v first = lath_bytes_before(~lath_bytes_eq(lath_words_at_starts(text, out + i), ' '));
            first = lath_min(first, spare, 4);
            lath_u64v last =
                lath_min(count_last_spaces(lath_words_at_ends(text - 8, out + i)), spare - first, 4);
            lath_store(out + i, lath_load(out + i) + first - (last << 32));
            most = first | last;
        }
    }
}

const struct lath_number_parter_table LATH_ISA(lath_number_parter) = {take_apart, trim};
