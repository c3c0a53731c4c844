#include "kernels/print.h"

#include "kernels/isa/simd.h"

typedef uint16_t u16v __attribute__((vector_size(LATH_VECTOR_BYTES)));

enum { MAX_WORDS = LATH_MAX_SLOT / 8, WORD_LIMIT = 100000000 };

/* Word by word: planes[w][i] is word w of slot i. */
typedef uint64_t slot_planes[MAX_WORDS][LATH_PRINT_BLOCK];

LATH_INLINE size_t whole_vectors(size_t count) { return (count + LATH_LANES - 1) / LATH_LANES * LATH_LANES; }

LATH_INLINE lath_u64v lane_numbers(void) {
    static const uint64_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7};
    return lath_load(numbers);
}

/* The digits of numbers below 10^8, as bytes from 0 to 9 in writing order. Each step divides by a
 * multiplication, and puts the quotient before the remainder in lanes of half the width:
 *   12345678 -> 1234 5678 -> 12 34 56 78 -> 1 2 3 4 5 6 7 8 */
LATH_INLINE lath_u64v eight_digits(lath_u64v values) {
    lath_u64v upper = lath_mul32(values, lath_splat(109951163)) >> 40; /* 2^40 / 10^4, rounded up */
    lath_u32v fours = (lath_u32v)(upper | (values - lath_mul32(upper, lath_splat(10000))) << 32);
    lath_u32v hundreds = fours * 10486 >> 20;
    u16v pairs = (u16v)(hundreds | (lath_u32v)((u16v)fours - (u16v)hundreds * 100) << 16);
    u16v tens = pairs * 103 >> 10;
    return (lath_u64v)(tens | (pairs - tens * 10) << 8);
}

/* The top half of a 128-bit product. */
LATH_INLINE lath_u64v multiply_high(lath_u64v values, uint64_t factor) {
    lath_u64v low = lath_splat(factor), high = lath_splat(factor >> 32);
    lath_u64v middle = lath_mul32(values >> 32, low) + (lath_mul32(values, low) >> 32);
    lath_u64v carry = (middle & UINT32_MAX) + lath_mul32(values, high);
    return lath_mul32(values >> 32, high) + (middle >> 32) + (carry >> 32);
}

/* Right-aligned in `words` words, with zeros in front. */
LATH_INLINE void all_digits(lath_u64v values, size_t words, lath_u64v *digits) {
    for (size_t w = words - 1; w > 0; w--) {
        /* 2^90 / 10^8 for any number; 2^57 / 10^8 for the 38 bits that are left after that. */
        lath_u64v rest = w == words - 1 ? multiply_high(values, UINT64_C(0xABCC77118461CEFD)) >> 26
                                        : lath_mul32(values >> 8, lath_splat(1441151881)) >> 49;
        digits[w] = eight_digits((values - lath_mul32(rest, lath_splat(WORD_LIMIT))) & UINT32_MAX);
        values = rest;
    }
    digits[0] = eight_digits(values);
}

/* The byte masks that cover the first `counts` bytes of a slot, for its word `w`. */
LATH_INLINE lath_u64v first_bytes(lath_u8v counts, size_t w) {
    return (lath_u64v)((lath_u8v)lath_splat(UINT64_C(0x0706050403020100) + LATH_EACH_BYTE(8 * w)) < counts);
}

LATH_INLINE lath_u64v count_bytes(lath_u64v masks) { return lath_sum_bytes(masks & LATH_EACH_BYTE(1)); }

/* The mask of the bytes up to the last one that is set. */
LATH_INLINE lath_u64v through_last(lath_u64v masks) {
    masks |= masks >> 8;
    masks |= masks >> 16;
    return masks | masks >> 32;
}

/* The bytes of a slot up to the last digit that is not zero, or `least` if that is more. */
LATH_INLINE lath_u64v trimmed_size(const lath_u64v *digits, size_t words, lath_u8v least) {
    lath_u64v size = {0}, later = {0};
    for (size_t w = words; w--;) {
        lath_u64v kept = through_last(~lath_bytes_eq(digits[w], 0)) | first_bytes(least, w) | later;
        size += count_bytes(kept);
        later = 0 - (kept & 1);
    }
    return size;
}

/* Lays out a vector of numbers, and returns their spans within their slots. For -12.5 with three places:
 *   digits   00012500
 *   opened   00120500   the whole part moves left, which leaves a gap for the point
 *   slot     --12.500   every leading zero becomes a minus sign,
 *   span      ^^^^^     and a negative number takes one of them */
LATH_INLINE lath_u64v lay_out_numbers(const lath_numbers *numbers, size_t i, size_t words,
                                      lath_number_style style, slot_planes planes) {
    lath_u64v digits[MAX_WORDS] = {{0}};
    all_digits(lath_load(numbers->magnitudes + i), words, digits);

    /* The place of the point, in every byte. That of a whole number lies just past its slot. */
    lath_u8v point = (lath_u8v)lath_splat(LATH_EACH_BYTE(8 * words));
    if (style != LATH_PRINT_WHOLE) {
        lath_u64v places = lath_mul32(lath_load(numbers->places + i), lath_splat(0x01010101));
        point -= (lath_u8v)(places | places << 32) + 1;
    }

    lath_u64v start = 0 - lath_load(numbers->negative + i), still_leading = ~(lath_u64v){0};
    for (size_t w = 0; w < words; w++) {
        lath_u64v whole = first_bytes(point, w), gap = first_bytes(point + 1, w) & ~whole;
        if (style != LATH_PRINT_WHOLE)
            digits[w] = lath_select(whole, digits[w] >> 8 | digits[w + 1] << 56, digits[w]) & ~gap;
        lath_u64v shown = ~(lath_bytes_eq(digits[w], 0) & first_bytes(point - 1, w));
        lath_u64v leading = (shown - 1) & ~shown & still_leading;
        still_leading = 0 - (leading >> 63);
        start += count_bytes(leading);
        lath_u64v marks = (leading & LATH_EACH_BYTE('0' ^ '-')) | (gap & LATH_EACH_BYTE('0' ^ '.'));
        lath_store(planes[w] + i, (digits[w] | LATH_EACH_BYTE('0')) ^ marks);
    }
    lath_u64v end =
        style == LATH_PRINT_TRIMMED ? trimmed_size(digits, words, point + 2) : lath_splat(8 * words);
    return start | end << 32;
}

/* Stores the spans of a vector of slots, given those within each slot. */
LATH_INLINE void store_spans(lath_slots out, size_t i, size_t words, lath_u64v within) {
    const uint64_t both = 1 + (UINT64_C(1) << 32);
    lath_store(out.spans + i, within + lane_numbers() * (8 * words * both) + (out.at + 8 * words * i) * both);
}

LATH_INLINE size_t store_slots(slot_planes planes, size_t count, size_t words, lath_slots out) {
    uint8_t *restrict text = out.text + out.at;
    for (size_t i = 0; i < whole_vectors(count); i++)
        for (size_t w = 0; w < words; w++) lath_store64(text + 8 * (i * words + w), planes[w][i]);
    return 8 * words;
}

LATH_INLINE size_t print_in_words(const lath_numbers *numbers, size_t count, size_t words,
                                  lath_number_style style, lath_slots out) {
    slot_planes planes;
    for (size_t i = 0; i < count; i += LATH_LANES)
        store_spans(out, i, words, lay_out_numbers(numbers, i, words, style, planes));
    return store_slots(planes, count, words, out);
}

LATH_INLINE size_t print_in_style(const lath_numbers *numbers, size_t count, lath_number_style style,
                                  lath_slots out) {
    size_t bytes = numbers->most_digits + 1 + (style != LATH_PRINT_WHOLE); /* the sign and the point */
    if (bytes <= 8) return print_in_words(numbers, count, 1, style, out);
    if (bytes <= 16) return print_in_words(numbers, count, 2, style, out);
    return print_in_words(numbers, count, 3, style, out);
}

static size_t print_numbers(const lath_numbers *numbers, size_t count, lath_number_style style,
                            lath_slots out) {
    if (style == LATH_PRINT_WHOLE) return print_in_style(numbers, count, LATH_PRINT_WHOLE, out);
    if (style == LATH_PRINT_FIXED) return print_in_style(numbers, count, LATH_PRINT_FIXED, out);
    return print_in_style(numbers, count, LATH_PRINT_TRIMMED, out);
}

static void split_integers(const uint64_t *restrict values, size_t count, bool is_signed, unsigned places,
                           lath_numbers *restrict out) {
    uint64_t all_bits = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t negative = values[i] >> 63 & is_signed;
        out->magnitudes[i] = (values[i] ^ (0 - negative)) + negative;
        out->negative[i] = negative;
        out->places[i] = places;
        all_bits |= out->magnitudes[i];
    }
    size_t digits = (lath_bit_width(all_bits) * 1233 >> 12) + 1; /* 1233 / 2^12 is log10(2) */
    out->most_digits = LATH_MAX(digits, (size_t)places + 1);
}

/* No two decimals of at most 15 digits are nearest to the same double, so one that is found is the shortest.
 */
static bool split_short_floats(const double *values, size_t count, lath_numbers *out) {
    enum { PLACES = 7, DIGITS = 14 };
    const double scale = 1e7, rounder = 0x1p52; /* adding 2^52 leaves the nearest integer in the low bits */
    lath_u64v missed = {0};
    for (size_t i = 0; i < count; i += LATH_LANES) {
        lath_u64v bits = lath_load(values + i);
        lath_f64v size = (lath_f64v)(bits & INT64_MAX), scaled = size * scale + rounder;
        lath_u64v found =
            (lath_u64v)(((scaled - rounder) / scale == size) & (size < 1e7) & ((size >= 1e-4) | (size == 0)));
        lath_store(out->magnitudes + i, (lath_u64v)scaled & lath_low_bits(52));
        lath_store(out->negative + i, bits >> 63);
        lath_store(out->places + i, found & PLACES);
        missed |= ~found & (lane_numbers() + i - count); /* the top bit is set for a lane within `count` */
    }
    out->most_digits = DIGITS;
    return !lath_lane_bits(missed);
}

/* Days since 0000-01-01 to the number YYYYMMDD. Years are counted from March, which puts each leap day last:
 * then centuries, years and months each have a steady mean length, and a division finds them. */
LATH_INLINE uint32_t date_number(uint32_t days) {
    enum {
        DAYS_PER_400_YEARS = 146097,
        DAYS_PER_4_YEARS = 1461,
        DAYS_PER_5_MONTHS = 153,
        DAYS_BEFORE_MARCH = 60
    };
    uint32_t quarters = 4 * (days + DAYS_PER_400_YEARS - DAYS_BEFORE_MARCH) + 3; /* from the year -400 */
    uint32_t in_century = quarters % DAYS_PER_400_YEARS | 3;
    uint32_t year = quarters / DAYS_PER_400_YEARS * 100 + in_century / DAYS_PER_4_YEARS - 400;
    uint32_t fifths = in_century % DAYS_PER_4_YEARS / 4 * 5 + 2;
    uint32_t month = fifths / DAYS_PER_5_MONTHS + 3, day = fifths % DAYS_PER_5_MONTHS / 5 + 1;
    return year * 10000 + (month > 12 ? month - 12 + 100 : month) * 100 + day;
}

/* The number HHMMSSf, where f is the first digit of the fraction. */
LATH_INLINE uint32_t clock_number(uint32_t seconds, uint32_t nanoseconds) {
    uint32_t minutes = seconds / 60, hours = minutes / 60;
    return (seconds + 40 * minutes + 4000 * hours) * 10 + nanoseconds / WORD_LIMIT;
}

/* `size` digits as characters, moved from byte `from` to byte `to` of a word. */
LATH_INLINE lath_u64v placed(lath_u64v digits, unsigned from, unsigned size, unsigned to) {
    return ((digits | LATH_EACH_BYTE('0')) >> 8 * from & lath_low_bits(8 * (size_t)size)) << 8 * to;
}

LATH_INLINE uint64_t character(char c, unsigned to) { return (uint64_t)c << 8 * to; }

/* Fills the first two planes with `2024-01-` and `31`. */
LATH_INLINE void lay_out_dates(const lath_moments *moments, size_t count, slot_planes planes) {
    for (size_t i = 0; i < count; i++) planes[0][i] = date_number(moments->days[i]);
    for (size_t i = 0; i < count; i += LATH_LANES) {
        lath_u64v date = eight_digits(lath_load(planes[0] + i));
        lath_store(planes[0] + i,
                   placed(date, 0, 4, 0) | character('-', 4) | placed(date, 4, 2, 5) | character('-', 7));
        lath_store(planes[1] + i, placed(date, 6, 2, 0));
    }
}

static size_t print_dates(const lath_moments *moments, size_t count, lath_slots out) {
    enum { WORDS = 2, DATE_BYTES = 10 };
    slot_planes planes;
    lay_out_dates(moments, count, planes);
    for (size_t i = 0; i < count; i += LATH_LANES)
        store_spans(out, i, WORDS, lath_splat((uint64_t)DATE_BYTES << 32));
    return store_slots(planes, count, WORDS, out);
}

/* The words of a slot are `2024-01-`, `31 10:00`, `:00.1234` and `56789`. */
static size_t print_timestamps(const lath_moments *moments, size_t count, lath_slots out) {
    enum { WHOLE_SECOND_BYTES = 19 };
    slot_planes planes;
    lay_out_dates(moments, count, planes);
    for (size_t i = 0; i < count; i++) {
        planes[2][i] = clock_number(moments->seconds[i], moments->nanoseconds[i]);
        planes[3][i] = moments->nanoseconds[i] % WORD_LIMIT;
    }
    for (size_t i = 0; i < count; i += LATH_LANES) {
        lath_u64v clock = eight_digits(lath_load(planes[2] + i)),
                  fine = eight_digits(lath_load(planes[3] + i));
        lath_store(planes[1] + i, lath_load(planes[1] + i) | character(' ', 2) | placed(clock, 1, 2, 3) |
                                      character(':', 5) | placed(clock, 3, 2, 6));
        lath_store(planes[2] + i, character(':', 0) | placed(clock, 5, 2, 1) | character('.', 3) |
                                      placed(clock, 7, 1, 4) | placed(fine, 0, 3, 5));
        lath_store(planes[3] + i, placed(fine, 3, 5, 0));
        lath_u64v point_and_tenth = (lath_u64v)((clock >> 56 | fine) != 0) & 2;
        lath_u64v size =
            WHOLE_SECOND_BYTES + point_and_tenth + count_bytes(through_last(~lath_bytes_eq(fine, 0)));
        store_spans(out, i, MAX_WORDS, size << 32);
    }
    return store_slots(planes, count, MAX_WORDS, out);
}

const struct lath_print_table LATH_ISA(lath_print) = {split_integers, split_short_floats, print_numbers,
                                                      print_dates, print_timestamps};
