/* Integers and decimals. */
#include "kernels/radix.h"
#include "text/digits.h"
#include "text/format_flat.h"

enum {
    MAX_LIMBS = 4,
    MAX_DECIMAL_PLACES = 76,
    GROUP_DIGITS = 19,
    MAX_GROUPS = 5,
    MAX_DECIMAL_TEXT = 128,
};
#define GROUP_LIMIT UINT64_C(10000000000000000000)

static lath_status print_scaled(lath_buffer *text, const uint64_t *values, size_t count, bool is_signed,
                                unsigned places, lath_span *spans, lath_error *err) {
    lath_slots slots;
    LATH_TRY(lath_reserve_slots(text, spans, &slots, err));
    lath_numbers numbers;
    lath_radix()->integers(values, count, is_signed, places, &numbers);
    text->size +=
        count * lath_print()->numbers(&numbers, count, places ? LATH_PRINT_FIXED : LATH_PRINT_WHOLE, slots);
    return LATH_OK;
}

#define WIDEN(type)                                                                                          \
    for (size_t i = 0; i < slice.count; i++) wide[i] = (uint64_t)((const type *)values)[i]

lath_status lath_format_integers(lath_buffer *text, lath_slice slice, lath_span *spans, lath_error *err) {
    const void *values = lath_slice_values(slice);
    lath_type_id id = slice.field->type.id;
    uint64_t wide[LATH_PRINT_BLOCK];
    switch (id) {
    case LATH_TYPE_INT8: WIDEN(int8_t); break;
    case LATH_TYPE_INT16: WIDEN(int16_t); break;
    case LATH_TYPE_INT32: WIDEN(int32_t); break;
    case LATH_TYPE_UINT8: WIDEN(uint8_t); break;
    case LATH_TYPE_UINT16: WIDEN(uint16_t); break;
    case LATH_TYPE_UINT32: WIDEN(uint32_t); break;
    default: return print_scaled(text, values, slice.count, id == LATH_TYPE_INT64, 0, spans, err);
    }
    return print_scaled(text, wide, slice.count, true, 0, spans, err);
}

/* Returns whether the number was negative. */
static bool make_positive(uint64_t *limbs, size_t count) {
    if (!(limbs[count - 1] >> 63)) return false;
    bool carry = true;
    for (size_t i = 0; i < count; i++) {
        limbs[i] = ~limbs[i] + carry;
        carry = carry && !limbs[i];
    }
    return true;
}

/* Uses up `limbs`. Pads with zeros to `least` digits. */
static uint8_t *write_long_digits(uint8_t *out, uint64_t *limbs, size_t count, size_t least) {
    uint64_t groups[MAX_GROUPS];
    size_t used = 0;
    do {
        groups[used++] = lath_divide_limbs(limbs, count, GROUP_LIMIT);
        while (count && !limbs[count - 1]) count--;
    } while (count);
    size_t later = --used * GROUP_DIGITS;
    out = lath_write_digits(out, groups[used], least > later ? least - later : 0);
    while (used--) out = lath_write_digits(out, groups[used], GROUP_DIGITS);
    return out;
}

static uint8_t *write_long_decimal(uint8_t *out, const uint8_t *value, size_t width, int32_t scale) {
    uint64_t limbs[MAX_LIMBS];
    memcpy(limbs, value, width);
    if (make_positive(limbs, width / 8)) *out++ = '-';
    size_t places = scale > 0 && scale <= MAX_DECIMAL_PLACES ? (size_t)scale : 0;
    out = write_long_digits(out, limbs, width / 8, places + 1);
    if (places) {
        memmove(out - places + 1, out - places, places);
        *(out - places) = '.';
        return out + 1;
    }
    if (!scale) return out;
    *out++ = '.';
    *out++ = '0';
    return lath_write_exponent(out, -(int64_t)scale);
}

/* False if a value needs more than 64 bits. */
static bool narrow_decimals(const uint8_t *values, size_t width, size_t count, uint64_t *out) {
    uint64_t excess = 0;
    for (size_t i = 0; i < count; i++, values += width) {
        out[i] = lath_load64(values);
        for (size_t at = 8; at < width; at += 8) excess |= lath_load64(values + at) + (out[i] >> 63);
    }
    return !excess;
}

lath_status lath_format_decimals(lath_buffer *text, lath_slice slice, lath_span *spans, lath_error *err) {
    const uint8_t *values = lath_slice_values(slice);
    size_t width = slice.field->type.id == LATH_TYPE_DECIMAL128 ? 16 : 32;
    int32_t scale = slice.field->type.scale;
    uint64_t narrow[LATH_PRINT_BLOCK];
    if (scale >= 0 && scale < LATH_MAX_PRINTED_DIGITS && narrow_decimals(values, width, slice.count, narrow))
        return print_scaled(text, narrow, slice.count, true, (unsigned)scale, spans, err);

    LATH_TRY(lath_buffer_reserve(text, slice.count * MAX_DECIMAL_TEXT, err));
    for (size_t i = 0; i < slice.count; i++)
        spans[i] = lath_take_cell(
            text, write_long_decimal(text->data + text->size, values + i * width, width, scale));
    return LATH_OK;
}
