/* Doubles, which go to the layers of short decimals or to the bins. */
#include "query/addends.h"
#include "query/short_decimal.h"

/* A double is its 53-bit significand times 2^(exponent - 1075). This adds one, or a sum of some. */
static inline lath_status add_significand(const lath_addends *in, size_t row, size_t exponent,
                                          int64_t significand, lath_u128 square, lath_error *err) {
    size_t position = exponent + LATH_UNIT_BIN * (size_t)LATH_BIN_BITS - 1075;
    size_t bin = position / LATH_BIN_BITS, shift = position % LATH_BIN_BITS;
    if (in->keep & LATH_KEEP_SQUARES) {
        lath_square_sum shifted = {square << 2 * shift, square >> 64 >> (64 - 2 * shift)};
        LATH_TRY(lath_tally_add_square(in, LATH_FIRST_SQUARE_BIN + bin, row, shifted, err));
    }
    return lath_tally_add_wide(in, &in->tally->bins[bin], row, (lath_i128)significand * (INT64_C(1) << shift),
                               err);
}

/* Infinities and NaN are left out, because the extremes tell of them. */
lath_status lath_tally_add_double(const lath_addends *in, size_t row, double value, lath_error *err) {
    int64_t scaled;
    int places;
    if (lath_scale_short_decimal(value, &scaled, &places)) {
        if (in->keep & LATH_KEEP_SQUARES)
            LATH_TRY(lath_tally_add_square(in, (size_t)places, row, lath_square_of(scaled), err));
        return lath_tally_add_wide(in, &in->tally->spills, row, lath_in_billionths(scaled, places), err);
    }
    if (!isfinite(value)) return LATH_OK;
    uint64_t bits = lath_load64(&value), exponent = bits >> 52 & 0x7FF; /* 0 for subnormals, which mean 1 */
    int64_t size = (int64_t)((bits & lath_low_bits(52)) | (uint64_t)(exponent != 0) << 52);
    int64_t sign = 1 - 2 * (int64_t)(bits >> 63);
    return add_significand(in, row, LATH_MAX(exponent, 1), size * sign, lath_square_of(size).low, err);
}

static lath_status add_exponent_sums(const lath_addends *in, const lath_exponent_sums *sums,
                                     lath_error *err) {
    LATH_TRY(add_significand(in, 0, sums->first_exponent, sums->low_sum, 0, err));
    LATH_TRY(add_significand(in, 0, sums->first_exponent + LATH_EXPONENTS, sums->high_sum, 0, err));
    for (size_t i = 0; i < LATH_EXPONENTS; i++)
        if (sums->squares[i])
            LATH_TRY(add_significand(in, 0, sums->first_exponent + i, 0, sums->squares[i], err));
    return LATH_OK;
}

static lath_status add_doubles_of_one_group(const lath_addends *in, const double *values, lath_error *err) {
    for (size_t first = 0; first < in->count; first += LATH_EXPONENT_BLOCK) {
        lath_exponent_sums block;
        uint32_t others[LATH_EXPONENT_BLOCK];
        size_t count = LATH_MIN(in->count - first, LATH_EXPONENT_BLOCK);
        size_t left = lath_figures()->add_by_exponent(values + first, count, in->keep & LATH_KEEP_SQUARES,
                                                      &block, others);
        if (left < count) LATH_TRY(add_exponent_sums(in, &block, err));
        for (size_t i = 0; i < left; i++)
            LATH_TRY(lath_tally_add_double(in, 0, values[first + others[i]], err));
    }
    return LATH_OK;
}

/* Finds a scale at which all the doubles are short decimals, if it can do so by going up from the last. */
static bool scale_batch(const double *values, size_t count, int *scale, int64_t *scaled) {
    const double limit = (double)LATH_SCALED_LIMIT;
    while (true) {
        double power = (double)lath_ten_to(*scale);
        /* Other doubles mostly show at once, and then cost no pass. */
        if (lath_scale_double(values[0], power, limit, scaled) &&
            lath_tally()->scale_doubles(values, count, power, limit, scaled))
            return true;
        if (++*scale > LATH_MAX_SCALED_PLACES) break;
    }
    *scale = 0;
    return false;
}

/* A short decimal counts as that decimal on either path, so the result does not depend on the batches. */
lath_status lath_tally_add_doubles(const lath_addends *in, lath_query_scratch *scratch, lath_error *err) {
    const double *values = (const double *)in->values.words;
    int64_t *words = lath_scratch_array(&scratch->scaled, in->count, sizeof *words, err);
    if (!words) return LATH_NO_MEMORY;
    if (scale_batch(values, in->count, &in->tally->scale, words))
        return lath_tally_add_to_cells(in, in->tally->scale, words, in->keep, err);
    lath_figures()->order_doubles(values, in->count, words);
    if (in->keep & LATH_KEEP_SUM && in->groups.limit == 1)
        LATH_TRY(add_doubles_of_one_group(in, values, err));
    else if (in->keep & LATH_KEEP_SUM)
        for (size_t row = 0; row < in->count; row++)
            LATH_TRY(lath_tally_add_double(in, row, values[row], err));
    return lath_tally_add_to_cells(in, LATH_DOUBLES_LAYER, words, LATH_KEEP_EXTREMES, err);
}
