#include "kernels/radix.h"

#include "kernels/isa/simd.h"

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

/* Added to a double below 2^51 in size, this leaves the nearest integer in the low bits, ties to even. */
#define ROUNDER 0x1.8p52
#define ROUNDER_BITS UINT64_C(0x4338000000000000)
#define FRACTION_BITS ((UINT64_C(1) << 52) - 1)

LATH_INLINE lath_f64v absolute(lath_u64v bits) { return (lath_f64v)(bits & INT64_MAX); }

/* The top bit is set in each lane that lies within `count`. */
LATH_INLINE lath_u64v lanes_within(size_t first, size_t count) {
    return lath_lane_numbers(8) + first - count;
}

/* Takes the doubles that are nearest to a number below 10^7 with seven places, such as money. No two decimals
 * of at most 15 digits are nearest to the same double, so that number, less its last zeros, is the shortest.
 */
static bool split_short_doubles(const double *values, size_t count, lath_numbers *out) {
    enum { PLACES = 7, DIGITS = 14 };
    const double scale = 1e7;
    lath_u64v missed = {0};
    for (size_t i = 0; i < count; i += LATH_LANES) {
        lath_u64v bits = lath_load(values + i);
        lath_f64v size = absolute(bits), scaled = size * scale + ROUNDER;
        lath_u64v found =
            (lath_u64v)(((scaled - ROUNDER) / scale == size) & (size < 1e7) & ((size >= 1e-4) | (size == 0)));
        lath_store(out->magnitudes + i, (lath_u64v)scaled - ROUNDER_BITS);
        lath_store(out->negative + i, bits >> 63);
        lath_store(out->places + i, found & PLACES);
        missed |= ~found & lanes_within(i, count);
    }
    out->most_digits = DIGITS;
    return !lath_lane_bits(missed);
}

/* Of numbers below 2^57. They are first folded into 32 bits, using that 2^28 ends in 6. */
LATH_INLINE lath_u64v last_digit(lath_u64v values) {
    lath_u64v folded = lath_mul32(values >> 28, lath_splat(6)) + (values & lath_low_bits(28));
    return folded - lath_mul32(lath_mul32(folded, lath_splat(0xCCCCCCCD)) >> 35, lath_splat(10));
}

/* The choice of text/shortest.h, for doubles from 0.0001 to 2^52 that are not powers of two. The places are
 * such that the numbers which round to the double span 1 to 10 units. The shortest of them is the multiple of
 * ten, if there is one, else the nearest integer. In this range every step is exact in doubles, and no bound
 * is a multiple of ten. */
LATH_INLINE lath_u64v shortest_digits(lath_f64v size, lath_u64v places) {
    lath_f64v scale = lath_power_of_ten(places, 5), rounded = size * scale; /* an integer, at least 2^52 */
    lath_f64v reach = (lath_f64v)((lath_u64v)size & ~FRACTION_BITS) * 0x1p-53 * scale;
    lath_u64v bits = (lath_u64v)rounded;
    lath_u64v whole = ((bits & FRACTION_BITS) + FRACTION_BITS + 1) << (((bits >> 52) - 1075) & 7);

    /* From here on, count from the multiple of ten below `whole`. */
    lath_u64v digit = last_digit(whole);
    lath_f64v exact = (lath_f64v)(digit + ROUNDER_BITS) - ROUNDER + lath_product_error(size, scale, rounded);
    lath_f64v tens = (exact * 0.1 + ROUNDER - ROUNDER) * 10;
    lath_u64v use_tens = (lath_u64v)(absolute((lath_u64v)(exact - tens)) < reach);
    lath_f64v chosen = (lath_f64v)lath_select(use_tens, (lath_u64v)tens, (lath_u64v)exact);
    return whole - digit + ((lath_u64v)(chosen + ROUNDER) - ROUNDER_BITS);
}

static bool split_doubles(const double *values, size_t count, lath_numbers *out) {
    if (split_short_doubles(values, count, out)) return true;
    lath_u64v missed = {0};
    for (size_t i = 0; i < count; i += LATH_LANES) {
        lath_f64v size = absolute(lath_load(values + i));
        lath_u64v earlier = lath_load(out->places + i),
                  open = (earlier & 1) - 1; /* the short path's are odd */
        lath_u64v found = open & (lath_u64v)((size >= 1e-4) & (size < 0x1p52) &
                                             (size != (lath_f64v)((lath_u64v)size & ~FRACTION_BITS)));
        /* 78913 / 2^18 is log10(2). */
        lath_u64v places = (lath_mul32(1075 - ((lath_u64v)size >> 52), lath_splat(78913)) >> 18) + 1;
        lath_store(out->magnitudes + i,
                   lath_select(found, shortest_digits(size, places), lath_load(out->magnitudes + i)));
        lath_store(out->places + i, earlier | (places & found));
        missed |= open & ~found & lanes_within(i, count);
    }
    out->most_digits = LATH_MAX_PRINTED_DIGITS;
    return !lath_lane_bits(missed);
}

const struct lath_radix_table LATH_ISA(lath_radix) = {split_integers, split_doubles};
