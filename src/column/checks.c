#include "column/checks.h"

#include "base/utf8.h"
#include "column/scalar.h"
#include "kernels/utf8.h"

lath_status lath_check_utf8(lath_bytes text, lath_error *err) {
    if (lath_utf8()->is_valid(text.data, text.size)) return LATH_OK;
    return lath_fail(err, LATH_CORRUPT, "\"%s\" is not valid UTF-8",
                     lath_excerpt_bytes(text.data, text.size).text);
}

static bool is_all_utf8(const lath_column *text) {
    const uint32_t *bounds = text->values;
    bool is_joined = text->form == LATH_FORM_ARROW, cuts = false;
    uint32_t end = bounds[is_joined ? text->length : 2 * text->length - 1];
    /* Where nothing separates the values, a character could straddle two. */
    for (size_t i = 1; is_joined && i < text->length && bounds[i] < end; i++)
        cuts |= lath_utf8_continues(text->bytes[bounds[i]]);
    return !cuts && lath_utf8()->is_valid(text->bytes + bounds[0], end - bounds[0]);
}

lath_status lath_check_utf8_column(const lath_column *text, lath_error *err) {
    if (is_all_utf8(text)) return LATH_OK;
    for (size_t i = 0; i < text->length; i++)
        if (lath_column_is_valid(text, i)) LATH_TRY(lath_check_utf8(lath_column_text(text, i), err));
    return LATH_OK;
}

lath_status lath_check_precision(const lath_type *type, const lath_column *column, lath_error *err) {
    if (!lath_type_is_decimal(type)) return LATH_OK;
    lath_wide above = lath_wide_of(1);
    for (int32_t digit = 0; digit < type->precision; digit++) above = lath_wide_multiply(above, 10);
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
