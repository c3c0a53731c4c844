/* Integers and decimals. */
#include "kernels/narrow.h"
#include "kernels/radix.h"
#include "text/digits.h"
#include "text/format_flat.h"

enum {
    MAX_LIMBS = 4,
    GROUP_DIGITS = 19,
    MAX_GROUPS = 5,
    LONG_SLOT = MAX_GROUPS * GROUP_DIGITS + 1, /* the digits end it */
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

lath_status lath_format_integers(lath_buffer *text, lath_slice slice, lath_span *spans, lath_error *err) {
    const void *values = lath_slice_values(slice);
    size_t width = lath_type_width(&slice.field->type);
    bool is_signed = !lath_type_is_unsigned(&slice.field->type);
    uint64_t wide[LATH_PRINT_BLOCK];
    if (width < sizeof *wide) {
        lath_narrow()->resize(values, width, is_signed, slice.count, wide, sizeof *wide);
        values = wide;
    }
    return print_scaled(text, values, slice.count, is_signed, 0, spans, err);
}

/* Decimals of any length, as groups of digits that the kernel prints. */
typedef struct long_block {
    uint64_t groups[MAX_GROUPS][LATH_PRINT_BLOCK]; /* lowest first */
    uint8_t digits[LATH_PRINT_BLOCK];
    bool negative[LATH_PRINT_BLOCK];
    size_t most_digits;
} long_block;

static void split_long_decimal(long_block *block, size_t row, const uint8_t *value, size_t width,
                               size_t least_digits) {
    uint64_t limbs[MAX_LIMBS];
    size_t count = width / 8, used = 0;
    for (size_t i = 0; i < count; i++) limbs[i] = lath_load64(value + 8 * i);
    block->negative[row] = lath_limbs_drop_sign(limbs, count);
    for (;; used++) {
        while (count > 1 && !limbs[count - 1]) count--;
        if (count == 1 && limbs[0] < GROUP_LIMIT) break;
        block->groups[used][row] = lath_limbs_divide(limbs, count, GROUP_LIMIT);
    }
    block->groups[used][row] = limbs[0];
    size_t digits = LATH_MAX(used * GROUP_DIGITS + lath_count_digits(limbs[0]), least_digits);
    block->digits[row] = (uint8_t)digits;
    block->most_digits = LATH_MAX(block->most_digits, digits);
}

/* Copies a group's digits into each slot; the first slot's end at `ends`. All but the last `places` lie a
 * byte further left, which leaves a gap for the point. */
static void place_group(const uint8_t *text, const lath_span *printed, size_t count, size_t group,
                        size_t places, uint8_t *ends) {
    size_t after = group * GROUP_DIGITS;
    size_t right = LATH_MIN(places - LATH_MIN(places, after), (size_t)GROUP_DIGITS);
    for (size_t row = 0; row < count; row++, ends += LONG_SLOT) {
        const uint8_t *digits = text + printed[row].end - GROUP_DIGITS;
        if (right < GROUP_DIGITS) memcpy(ends - after - GROUP_DIGITS - 1, digits, GROUP_DIGITS);
        if (right) memcpy(ends - after - right, digits + GROUP_DIGITS - right, right);
    }
}

static lath_status format_long_decimals(lath_buffer *text, const uint8_t *values, size_t width, size_t count,
                                        size_t places, lath_span *spans, lath_error *err) {
    long_block block = {0};
    for (size_t row = 0; row < count; row++)
        split_long_decimal(&block, row, values + row * width, width, places + 1);
    size_t ends = text->size + LONG_SLOT;
    LATH_TRY(lath_buffer_reserve(text, count * LONG_SLOT, err));
    text->size += count * LONG_SLOT;
    size_t size = text->size;
    for (size_t group = 0; group * GROUP_DIGITS < block.most_digits; group++) {
        /* As places, the digits keep their leading zeros. */
        LATH_TRY(print_scaled(text, block.groups[group], count, false, GROUP_DIGITS, spans, err));
        place_group(text->data, spans, count, group, places, text->data + ends);
        text->size = size;
    }
    for (size_t row = 0; row < count; row++, ends += LONG_SLOT) {
        uint8_t *end = text->data + ends, *start = end - 1 - block.digits[row];
        start[-1] = '-';
        *(end - 1 - places) = '.';
        if (!places) end--;
        spans[row] =
            (lath_span){(uint32_t)(start - block.negative[row] - text->data), (uint32_t)(end - text->data)};
    }
    return LATH_OK;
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
    unsigned scale = (unsigned)slice.field->type.scale;
    uint64_t narrow[LATH_PRINT_BLOCK];
    if (scale < LATH_MAX_PRINTED_DIGITS && narrow_decimals(values, width, slice.count, narrow))
        return print_scaled(text, narrow, slice.count, true, scale, spans, err);
    return format_long_decimals(text, values, width, slice.count, scale, spans, err);
}
