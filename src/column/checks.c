#include "column/checks.h"

#include "column/scalar.h"
#include "kernels/utf8.h"

lath_status lath_check_utf8(lath_bytes text, lath_error *err) {
    if (lath_utf8()->is_valid(text.data, text.size)) return LATH_OK;
    return lath_fail(err, LATH_CORRUPT, "\"%s\" is not UTF-8", lath_excerpt_bytes(text.data, text.size).text);
}

static lath_wide times_ten(lath_wide value) {
    lath_u128 carry = ((value.low >> 64) * 10 + ((lath_u128)(uint64_t)value.low * 10 >> 64)) >> 64;
    return (lath_wide){value.low * 10, value.high * 10 + (lath_i128)carry};
}

lath_status lath_check_precision(const lath_type *type, const lath_column *column, lath_error *err) {
    if (!lath_scalar_is_decimal(type)) return LATH_OK;
    lath_wide above = lath_wide_of(1);
    for (int32_t digit = 0; digit < type->precision; digit++) above = times_ten(above);
    lath_wide below = lath_wide_add((lath_wide){~above.low, ~above.high}, 1);
    const lath_i128 *narrow = column->values;
    const lath_wide *wide = column->values;
    for (size_t i = 0; i < column->length; i++) {
        lath_wide value = type->id == LATH_TYPE_DECIMAL128 ? lath_wide_of(narrow[i]) : wide[i];
        if ((lath_wide_compare(value, above) >= 0 || lath_wide_compare(value, below) <= 0) &&
            lath_column_is_valid(column, i))
            return lath_fail(err, LATH_CORRUPT, "a decimal has more than the %d digits of its type",
                             type->precision);
    }
    return LATH_OK;
}
