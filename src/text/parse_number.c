#include "text/parse_number.h"

#include "base/half.h"
#include "text/cursor.h"
#include "text/held_digits.h"
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_EXPONENT = 100000000 };

/* Returns how many there were. Up to 19 are gathered in a machine word first. */
LATH_INLINE size_t take_digits(lath_cursor *c, lath_number *n) {
    const uint8_t *first = c->at;
    while (lath_is_digit(lath_peek(c))) {
        uint64_t word = 0, power = 1;
        for (; power < UINT64_C(10000000000000000000) && lath_is_digit(lath_peek(c)); power *= 10)
            word = word * 10 + (uint64_t)(*c->at++ - '0');
        n->digits = n->digits * power + word;
    }
    return (size_t)(c->at - first);
}

static bool take_minus(lath_cursor *c) { return lath_take_byte(c, '-') || lath_take_word(c, "\u2212"); }

static bool take_group_mark(lath_cursor *c, uint8_t decimal_mark) {
    /* No-break, narrow no-break and thin spaces, and the typographic apostrophe. */
    static const char *const wide_marks[] = {"\u00A0", "\u202F", "\u2009", "\u2019"};
    uint8_t next = lath_peek(c);
    if (next < 0x80)
        return (next == (decimal_mark ^ '.' ^ ',') || next == ' ' || next == '\'') && lath_take_byte(c, next);
    for (size_t i = 0; i < LATH_COUNT_OF(wide_marks); i++)
        if (lath_take_word(c, wide_marks[i])) return true;
    return false;
}

static bool read_whole_part(lath_cursor *c, uint8_t decimal_mark, lath_number *n) {
    bool starts_with_zero = lath_peek(c) == '0';
    n->whole_digits = take_digits(c, n);
    n->is_code = starts_with_zero && n->whole_digits > 1;
    if (starts_with_zero || !n->whole_digits || n->whole_digits > 3) return true;
    for (uint8_t mark = lath_peek(c); take_group_mark(c, decimal_mark); mark = lath_peek(c)) {
        if (take_digits(c, n) != 3 || (n->group_mark && mark != n->group_mark)) return false;
        n->group_mark = mark;
        n->whole_digits += 3;
        n->groups++;
    }
    return true;
}

static bool read_exponent(lath_cursor *c, lath_number *n) {
    bool negative = take_minus(c);
    n->has_exponent = true;
    n->has_signed_exponent = negative || lath_take_byte(c, '+');
    const uint8_t *digit = c->at;
    if (!lath_take_digits(c)) return false;
    for (; digit < c->at; digit++) n->exponent = LATH_MIN(n->exponent * 10 + (*digit - '0'), MAX_EXPONENT);
    if (negative) n->exponent = -n->exponent;
    return true;
}

bool lath_number_read(lath_bytes text, uint8_t decimal_mark, lath_number *out) {
    lath_cursor c = lath_cursor_on(text);
    bool has_plus = lath_take_byte(&c, '+');
    *out = (lath_number){.negative = !has_plus && take_minus(&c)};
    if (lath_is_letter(lath_peek(&c))) {
        if (lath_take_word(&c, "nan")) out->kind = LATH_NAN;
        else if (lath_take_word(&c, "infinity") || lath_take_word(&c, "inf")) out->kind = LATH_INFINITY;
        return c.at == c.end;
    }
    const uint8_t *first = c.at;
    if (!read_whole_part(&c, decimal_mark, out)) return false;
    out->is_code |= has_plus && out->whole_digits >= LATH_PHONE_DIGITS;
    out->has_mark = lath_take_byte(&c, decimal_mark);
    if (out->has_mark) out->places = take_digits(&c, out);
    /* "5." is a number as Fortran writes it, but "5," is not. */
    if (!out->places && (!out->whole_digits || (out->has_mark && decimal_mark == ','))) return false;
    out->mantissa = (lath_bytes){first, (size_t)(c.at - first)};
    if (!out->groups && lath_take_word(&c, "e") && !read_exponent(&c, out)) return false;
    return c.at == c.end;
}

/* No point halfway between two doubles has more than 767 digits, so later ones only count as "not zero". */
enum { MAX_SIGNIFICANT = 768, EXPONENT_ROOM = 24 };

/* The magnitude is the integer `digits` times 10^exponent, with no zero at either end of `digits`. */
typedef struct digit_string {
    size_t count;
    int64_t exponent;
    char digits[MAX_SIGNIFICANT + 1 + EXPONENT_ROOM];
} digit_string;

static void find_digits(const lath_number *n, digit_string *s) {
    size_t seen = 0, count = 0;
    for (size_t i = 0; i < n->mantissa.size; i++) {
        uint8_t byte = n->mantissa.data[i];
        if (!lath_is_digit(byte) || (!seen && byte == '0')) continue;
        if (seen < MAX_SIGNIFICANT) s->digits[seen] = (char)byte;
        seen++;
        if (byte != '0') count = seen;
    }
    if (count > MAX_SIGNIFICANT) {
        s->digits[MAX_SIGNIFICANT] = '1';
        count = MAX_SIGNIFICANT + 1;
    }
    s->count = count;
    s->exponent = count ? n->exponent - (int64_t)n->places + (int64_t)(seen - count) : 0;
}

/* False for a number that is not finite, or has too many digits. */
static bool hold(const lath_number *n, lath_held_number *held) {
    *held = (lath_held_number){n->digits, n->whole_digits + n->places, n->exponent - (int64_t)n->places,
                               n->negative};
    return n->kind == LATH_FINITE && held->digit_count <= LATH_MAX_HELD_DIGITS;
}

bool lath_number_to_fixed(const lath_number *number, int32_t scale, size_t precision, void *out,
                          size_t size) {
    if (number->kind != LATH_FINITE) return false;
    lath_held_number held;
    if (size <= sizeof(lath_u128) && hold(number, &held) &&
        lath_held_to_fixed(held, scale, precision, out, size))
        return true;
    digit_string s;
    find_digits(number, &s);
    int64_t zeros = s.count ? s.exponent + scale : 0;
    if (zeros < 0 || s.count + (size_t)zeros > precision) return false;

    uint64_t limbs[4] = {0};
    size_t limb_count = size / 8;
    for (size_t i = 0; i < s.count + (size_t)zeros; i++) {
        uint64_t digit = i < s.count ? (uint64_t)(s.digits[i] - '0') : 0;
        if (lath_limbs_multiply(limbs, limb_count, 10, digit)) return false;
    }
    bool negative = number->negative && s.count;
    if (negative) lath_limbs_negate(limbs, limb_count);
    memcpy(out, limbs, size);
    return limbs[limb_count - 1] >> 63 == negative;
}

/* With no decimal mark in it, strtod reads this the same in every locale. No digits read as zero. */
static const char *as_c_literal(digit_string *s) {
    (void)snprintf(s->digits + s->count, EXPONENT_ROOM, "e%" PRId64, s->exponent);
    return s->digits;
}

/* Sets the digits to the first `count` of a double, rounded; at most 32. */
static void print_digits(double magnitude, size_t count, digit_string *out) {
    char text[48];
    (void)snprintf(text, sizeof text, "%.*e", (int)count - 1, magnitude);
    out->count = 0;
    for (const char *at = text; out->count < count; at++)
        if (lath_is_digit((uint8_t)*at)) out->digits[out->count++] = *at;
}

/* If the `nearest` double lies halfway between two halves, the digits say on which side the number is. */
static uint16_t narrow_to_half(double nearest, const digit_string *s) {
    enum { TIE_DIGITS = 24 }; /* no tie has as many */
    uint16_t below = lath_nearest_half(nextafter(nearest, 0)),
             above = lath_nearest_half(nextafter(nearest, INFINITY));
    if (below == above || nearest != (float)nearest) return lath_nearest_half(nearest);
    digit_string tie;
    print_digits(nearest, TIE_DIGITS, &tie);
    while (tie.digits[tie.count - 1] == '0') tie.count--;
    int order = lath_bytes_compare((lath_bytes){(const uint8_t *)s->digits, s->count},
                                   (lath_bytes){(const uint8_t *)tie.digits, tie.count});
    return order < 0 ? below : order > 0 ? above : lath_nearest_half(nearest);
}

/* Rounding twice is wrong only where the first result is a tie for the second. False says nothing. */
static bool narrow_to_single(double nearest, void *out) {
    enum { DROPPED_BITS = DBL_MANT_DIG - FLT_MANT_DIG };
    bool is_tie = (lath_load64(&nearest) & lath_low_bits(DROPPED_BITS)) == 1 << (DROPPED_BITS - 1);
    if (is_tie || fabs(nearest) < FLT_MIN || fabs(nearest) > FLT_MAX) return false;
    memcpy(out, &(float){(float)nearest}, sizeof(float));
    return true;
}

bool lath_number_to_float(const lath_number *number, void *out, size_t size) {
    lath_held_number held;
    double nearest;
    if (hold(number, &held) && lath_held_to_double(held, lath_shortest_powers(), &nearest)) {
        if (size == sizeof nearest) return memcpy(out, &nearest, sizeof nearest);
        if (size == sizeof(float) && narrow_to_single(nearest, out)) return true;
    }
    digit_string s;
    find_digits(number, &s);
    double magnitude = number->kind == LATH_NAN ? NAN : INFINITY;
    if (number->kind == LATH_FINITE)
        magnitude = size == 4 ? strtof(as_c_literal(&s), NULL) : strtod(as_c_literal(&s), NULL);

    uint64_t bits = lath_load64(&magnitude), infinity = UINT64_C(0x7FF) << 52;
    if (size == 4) {
        bits = lath_load32(&(float){(float)magnitude});
        infinity = UINT64_C(0xFF) << 23;
    } else if (size == 2) {
        bits = narrow_to_half(magnitude, &s);
        infinity = UINT64_C(0x1F) << 10;
    }
    bool in_range = !s.count || (bits != 0 && bits != infinity);
    bits |= (uint64_t)number->negative << (8 * size - 1);
    memcpy(out, &bits, size);
    return in_range;
}

bool lath_number_loses_digits(const lath_number *number, double nearest) {
    if (number->whole_digits + number->places <= LATH_DOUBLE_DIGITS) return false;
    digit_string s;
    find_digits(number, &s);
    if (s.count <= LATH_DOUBLE_DIGITS || s.count > 17) return s.count > 17;

    digit_string printed = {.exponent = s.exponent};
    print_digits(fabs(nearest), s.count, &printed);
    if (!memcmp(printed.digits, s.digits, s.count)) return false;
    /* At a power of two the closest digits may belong to the double below; then these are the shortest form.
     */
    return strtod(as_c_literal(&printed), NULL) == fabs(nearest);
}

size_t lath_number_normalise(uint8_t *text, size_t size, uint8_t decimal_mark) {
    lath_number n;
    if (!lath_number_read(lath_trim((lath_bytes){text, size}), decimal_mark, &n) || n.kind != LATH_FINITE)
        return size;
    size_t first = (size_t)(n.mantissa.data - text), end = first + n.mantissa.size, kept = first;
    for (size_t at = first; at < size; at++) {
        if (text[at] == decimal_mark) text[kept++] = '.';
        else if (at >= end || lath_is_digit(text[at])) text[kept++] = text[at];
    }
    return kept;
}
