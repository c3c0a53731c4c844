#include "kernels/print.h"

#include "kernels/isa/simd.h"

typedef uint16_t u16v __attribute__((vector_size(LATH_VECTOR_BYTES)));

enum { MAX_WORDS = LATH_MAX_SLOT / 8, WORD_LIMIT = 100000000 };

/* Word by word: planes[w][i] is word w of slot i. The work is done in several passes over these, because
 * short loops overlap their iterations, where one long chain of dependent steps leaves the processor idle. */
typedef uint64_t slot_planes[MAX_WORDS][LATH_PRINT_BLOCK] __attribute__((aligned(64)));

LATH_INLINE size_t whole_vectors(size_t count) { return (count + LATH_LANES - 1) / LATH_LANES * LATH_LANES; }

/* A product that stays within each part of a lane, of `part_size` bytes, 2 or 4. */
LATH_INLINE lath_u64v multiply_parts(lath_u64v parts, uint16_t factor, size_t part_size) {
    if (LATH_LANES == 1) return parts * factor;
    return part_size == 2 ? (lath_u64v)((u16v)parts * factor) : (lath_u64v)((lath_u32v)parts * factor);
}

/* The digits of numbers below 10^8, as bytes from 0 to 9 in writing order. Each step divides by a
 * multiplication, and puts the quotient before the remainder in parts of half the width:
 *   12345678 -> 1234 5678 -> 12 34 56 78 -> 1 2 3 4 5 6 7 8 */
LATH_INLINE lath_u64v eight_digits(lath_u64v values) {
    lath_u64v upper = lath_mul32(values, lath_splat(109951163)) >> 40; /* 2^40 / 10^4, rounded up */
    lath_u64v fours = upper | (values - lath_mul32(upper, lath_splat(10000))) << 32;
    lath_u64v hundreds = multiply_parts(fours, 10486, 4) >> 20 & UINT64_C(0x0000007F0000007F);
    lath_u64v pairs = hundreds | (fours - multiply_parts(hundreds, 100, 2)) << 16;
    lath_u64v tens = multiply_parts(pairs, 103, 2) >> 10 & UINT64_C(0x000F000F000F000F);
    return tens | (pairs - multiply_parts(tens, 10, 2)) << 8;
}

LATH_INLINE void plane_to_digits(uint64_t *plane, size_t count) {
    for (size_t i = 0; i < count; i += LATH_LANES) lath_store(plane + i, eight_digits(lath_load(plane + i)));
}

/* The top half of a 128-bit product. */
LATH_INLINE lath_u64v multiply_high(lath_u64v values, uint64_t factor) {
    if (LATH_LANES <= 2) { /* one scalar product for each lane costs less than four of vectors */
        for (int lane = 0; lane < LATH_LANES; lane++)
            values[lane] = (uint64_t)((lath_u128)values[lane] * factor >> 64);
        return values;
    }
    lath_u64v low = lath_splat(factor), high = lath_splat(factor >> 32);
    lath_u64v middle = lath_mul32(values >> 32, low) + (lath_mul32(values, low) >> 32);
    lath_u64v carry = (middle & UINT32_MAX) + lath_mul32(values, high);
    return lath_mul32(values >> 32, high) + (middle >> 32) + (carry >> 32);
}

/* Right-aligned in `words` words, with zeros in front. */
LATH_INLINE void all_digits(const uint64_t *magnitudes, size_t count, size_t words, slot_planes planes) {
    for (size_t i = 0; i < count; i += LATH_LANES) {
        lath_u64v values = lath_load(magnitudes + i);
        for (size_t w = words - 1; w > 0; w--) {
            /* 2^90 / 10^8 for any number; 2^57 / 10^8 for the 38 bits that are left after that. */
            lath_u64v rest = w == words - 1 ? multiply_high(values, UINT64_C(0xABCC77118461CEFD)) >> 26
                                            : lath_mul32(values >> 8, lath_splat(1441151881)) >> 49;
            lath_store(planes[w] + i, (values - lath_mul32(rest, lath_splat(WORD_LIMIT))) & UINT32_MAX);
            values = rest;
        }
        lath_store(planes[0] + i, values);
    }
    for (size_t w = 0; w < words; w++) plane_to_digits(planes[w], count);
}

/* Below, a flag is the top bit of a byte. */
#define FLAGS LATH_EACH_BYTE(0x80)

LATH_INLINE lath_u64v flag_nonzero(lath_u64v digits) { return (digits + LATH_EACH_BYTE(0x7F)) & FLAGS; }

/* Marks the bytes of word `w` that are among the last `places + more` of their slot. */
LATH_INLINE lath_u64v slot_end(lath_u64v places, int more, size_t w, size_t words) {
    return lath_last_bytes(places, 8 * (int)(words - 1 - w) - more);
}

/* Also flags all bytes before the last flagged one. */
LATH_INLINE lath_u64v flag_through_last(lath_u64v flags) {
    flags |= flags >> 8;
    flags |= flags >> 16;
    return flags | flags >> 32;
}

/* A number goes through these steps, here -12.5 with three places:
 *   digits   00012500
 *   opened   00120500   the whole part moves left, which leaves a gap for the point
 *   slot     --12.500   every leading zero becomes a minus sign,
 *   span      ^^^^^     and a negative number takes one of them */
LATH_INLINE void open_gap(lath_u64v places, size_t i, size_t words, slot_planes planes) {
    for (size_t w = 0; w < words; w++) {
        lath_u64v digits = lath_load(planes[w] + i), moved = digits >> 8;
        if (w + 1 < words) moved |= lath_load(planes[w + 1] + i) << 56;
        lath_store(planes[w] + i,
                   (moved & ~slot_end(places, 1, w, words)) | (digits & slot_end(places, 0, w, words)));
    }
}

/* The bytes of a slot up to its first place, or up to a later digit that is not zero. */
LATH_INLINE lath_u64v trimmed_size(lath_u64v places, size_t i, size_t words, slot_planes planes) {
    lath_u64v counts = {0}, later = {0};
    for (size_t w = words; w--;) {
        lath_u64v kept = flag_through_last(flag_nonzero(lath_load(planes[w] + i)) | later) |
                         (FLAGS & ~slot_end(places, -1, w, words));
        counts += kept >> 7;
        later = kept << 56;
    }
    return lath_sum_bytes(counts);
}

/* Turns digits into characters, and returns how many lead. */
LATH_INLINE lath_u64v spell(lath_u64v places, bool has_point, size_t i, size_t words, slot_planes planes) {
    lath_u64v counts = {0}, still_leading = lath_splat(1);
    for (size_t w = 0; w < words; w++) {
        lath_u64v digits = lath_load(planes[w] + i), zeros = lath_splat(LATH_EACH_BYTE('0'));
        lath_u64v shown = flag_nonzero(digits) | (slot_end(places, 1 + has_point, w, words) & FLAGS);
        lath_u64v leading = ((shown - still_leading) & ~shown & FLAGS) >> 7;
        if (has_point)
            zeros -=
                (slot_end(places, 1, w, words) ^ slot_end(places, 0, w, words)) & LATH_EACH_BYTE('0' - '.');
        lath_store(planes[w] + i, digits + zeros - (leading << 1 | leading)); /* '-' is '0' - 3 */
        still_leading = leading >> 56;
        counts += leading;
    }
    return lath_sum_bytes(counts);
}

/* Stores the spans of a vector of slots, given those within each slot. */
LATH_INLINE void store_spans(lath_slots out, size_t i, size_t words, lath_u64v within) {
    const uint64_t both = 1 + (UINT64_C(1) << 32);
    lath_store(out.spans + i,
               within + lath_lane_numbers(8) * (8 * words * both) + (out.at + 8 * words * i) * both);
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
    all_digits(numbers->magnitudes, count, words, planes);
    const bool has_point = style != LATH_PRINT_WHOLE;
    for (size_t i = 0; i < count && has_point; i += LATH_LANES)
        open_gap(lath_load(numbers->places + i), i, words, planes);
    for (size_t i = 0; i < count; i += LATH_LANES) {
        lath_u64v places = has_point ? lath_load(numbers->places + i) : lath_splat(0);
        lath_u64v end =
            style == LATH_PRINT_TRIMMED ? trimmed_size(places, i, words, planes) : lath_splat(8 * words);
        lath_u64v start = spell(places, has_point, i, words, planes) - lath_load(numbers->negative + i);
        store_spans(out, i, words, start | end << 32);
    }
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
    plane_to_digits(planes[0], count);
    for (size_t i = 0; i < count; i += LATH_LANES) {
        lath_u64v date = lath_load(planes[0] + i);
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
    uint32_t any_fine = 0;
    for (size_t i = 0; i < count; i++) {
        any_fine |= moments->nanoseconds[i];
        planes[2][i] = clock_number(moments->seconds[i], moments->nanoseconds[i]);
        planes[3][i] = moments->nanoseconds[i] % WORD_LIMIT;
    }
    plane_to_digits(planes[2], count);
    if (any_fine) plane_to_digits(planes[3], count);
    for (size_t i = 0; i < count; i += LATH_LANES) {
        lath_u64v clock = lath_load(planes[2] + i), fine = lath_load(planes[3] + i);
        lath_store(planes[1] + i, lath_load(planes[1] + i) | character(' ', 2) | placed(clock, 1, 2, 3) |
                                      character(':', 5) | placed(clock, 3, 2, 6));
        lath_store(planes[2] + i, character(':', 0) | placed(clock, 5, 2, 1) | character('.', 3) |
                                      placed(clock, 7, 1, 4) | placed(fine, 0, 3, 5));
        lath_store(planes[3] + i, placed(fine, 3, 5, 0));
        lath_u64v point_and_tenth = (lath_u64v)((clock >> 56 | fine) != 0) & 2;
        lath_u64v size =
            WHOLE_SECOND_BYTES + point_and_tenth + lath_sum_bytes(flag_through_last(flag_nonzero(fine)) >> 7);
        store_spans(out, i, MAX_WORDS, size << 32);
    }
    return store_slots(planes, count, MAX_WORDS, out);
}

const struct lath_print_table LATH_ISA(lath_print) = {print_numbers, print_dates, print_timestamps};
