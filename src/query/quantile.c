#include "query/quantile.h"

#include "query/exact.h"
#include "query/short_decimal.h"

#include <float.h>

enum { INT64_DIGITS = 20, MICROSECONDS_PER_SECOND = 1000000 };

static lath_i128 integer_of(const lath_type *type, int64_t word) {
    return type->id == LATH_TYPE_UINT64 ? (lath_i128)word - INT64_MIN : word;
}

static bool lies_within(const lath_type *type, int64_t least, int64_t greatest, int64_t size) {
    return integer_of(type, least) >= -size && integer_of(type, greatest) <= size;
}

/* Coarse times become microseconds where they fit, which holds a quarter of their tick. */
static lath_type finer_time(const lath_type *of, int64_t least, int64_t greatest) {
    if (of->id == LATH_TYPE_DATE) {
        bool fits =
            lies_within(of, least, greatest, INT64_MAX / MICROSECONDS_PER_SECOND / LATH_SECONDS_PER_DAY);
        return (lath_type){.id = LATH_TYPE_TIMESTAMP, .unit = fits ? LATH_MICROSECONDS : LATH_MILLISECONDS};
    }
    lath_type finer = *of;
    if (of->unit >= LATH_MICROSECONDS) return finer;
    if (lies_within(of, least, greatest,
                    INT64_MAX / (MICROSECONDS_PER_SECOND / lath_ticks_per_second(of->unit))))
        finer.unit = LATH_MICROSECONDS;
    if (of->id == LATH_TYPE_TIME32) finer.id = LATH_TYPE_TIME64;
    return finer;
}

lath_type lath_quantile_type(const lath_type *of, int64_t least, int64_t greatest, int more_places) {
    if (lath_type_is_temporal(of)) return finer_time(of, least, greatest);
    bool is_decimal = lath_type_is_decimal(of);
    int scale = (is_decimal ? of->scale : 0) + more_places;
    int digits = LATH_MAX((is_decimal ? of->precision : INT64_DIGITS) + more_places, scale);
    bool fits_double =
        !is_decimal && lies_within(of, least, greatest, INT64_C(1) << (DBL_MANT_DIG - more_places));
    if (lath_type_is_float(of) || fits_double || digits > LATH_MAX_DECIMAL_DIGITS)
        return (lath_type){.id = LATH_TYPE_FLOAT64};
    return lath_decimal_type(digits, scale);
}

/* Adds `weight` times an integer, or a decimal's digits. */
static void add_digits(lath_exact *sum, const lath_type *type, lath_value value, int64_t weight) {
    if (!lath_ordered_as_bytes(type)) lath_exact_add(sum, integer_of(type, value.word) * weight, 0);
    for (size_t limb = 0; limb < value.bytes.size / 8; limb++)
        lath_exact_add(sum, lath_ordered_limb(value.bytes, limb) * weight, 64 * (int)limb);
}

/* Adds `weight` times a finite double, in billionths. As in sums, a short decimal counts as that decimal. */
static void add_billionths(lath_exact *sum, double value, int64_t weight) {
    lath_i128 multiple;
    int exponent = DBL_MANT_DIG;
    if (!lath_short_decimal(value, &multiple))
        multiple = (lath_i128)(int64_t)ldexp(frexp(value, &exponent), DBL_MANT_DIG) * 1000000000;
    lath_exact_add(sum, multiple * weight, exponent - DBL_MANT_DIG);
}

static double between_floats(lath_quantile point) {
    double low = lath_double_of_word(point.low.word), high = lath_double_of_word(point.high.word);
    if (!point.quarters) return low;
    if (!isfinite(low) || !isfinite(high)) return isnan(low + high) ? NAN : low + high;
    lath_i128 a, b;
    if (lath_short_decimal(low, &a) && lath_short_decimal(high, &b)) {
        /* Where both sides are exact doubles, the processor's division rounds once. */
        lath_i128 sum = a * (4 - point.quarters) + b * point.quarters;
        if (fabs(low) < 1e6 && fabs(high) < 1e6) return (double)(int64_t)sum / 4e9;
    }
    lath_exact sum = {0};
    add_billionths(&sum, low, 4 - point.quarters);
    add_billionths(&sum, high, point.quarters);
    return lath_exact_quotient(&sum, LATH_MAX_SCALED_PLACES, 4) + 0.0;
}

static lath_i128 in_quarters(const lath_type *of, lath_quantile point) {
    return integer_of(of, point.low.word) * (4 - point.quarters) +
           integer_of(of, point.high.word) * point.quarters;
}

static double between_as_double(const lath_type *of, lath_quantile point) {
    if (lath_type_is_float(of)) return between_floats(point);
    if (!lath_type_is_decimal(of)) return (double)in_quarters(of, point) / 4;
    lath_exact sum = {0};
    add_digits(&sum, of, point.low, 4 - point.quarters);
    add_digits(&sum, of, point.high, point.quarters);
    return lath_exact_quotient(&sum, of->scale, 4);
}

double lath_value_as_double(const lath_type *type, lath_value value) {
    return between_as_double(type, (lath_quantile){value, value, 0});
}

/* To the nearest tick, ties to the later one. */
static int64_t between_times(const lath_type *of, lath_quantile point, const lath_type *type) {
    int64_t ticks = lath_ticks_per_second(type->unit);
    ticks = of->id == LATH_TYPE_DATE ? ticks * LATH_SECONDS_PER_DAY : ticks / lath_ticks_per_second(of->unit);
    return (int64_t)((in_quarters(of, point) * ticks + 2) >> 2);
}

void lath_quantile_write(const lath_type *of, lath_quantile point, const lath_type *type, uint8_t *out) {
    if (type->id == LATH_TYPE_FLOAT64) {
        lath_store64(out, lath_load64(&(double){between_as_double(of, point)}));
    } else if (lath_type_is_temporal(type)) {
        lath_store64(out, (uint64_t)between_times(of, point, type));
    } else {
        int64_t whole = (int64_t)lath_ten_to(type->scale - (lath_type_is_decimal(of) ? of->scale : 0));
        int64_t share = whole * point.quarters / 4;
        lath_exact sum = {0};
        add_digits(&sum, of, point.low, whole - share);
        add_digits(&sum, of, point.high, share);
        memcpy(out, lath_exact_integer(&sum), lath_type_width(type));
    }
}
