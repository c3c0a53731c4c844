/* Floats, in the fewest digits that read back the same: with a point from 0.0001 up to 10^16, else with a
 * point and an exponent. */
#include "kernels/radix.h"
#include "text/digits.h"
#include "text/format_flat.h"
#include "text/shortest.h"

/* An IEEE 754 format. Its positive values are ordered as their bits are. */
typedef struct float_format {
    unsigned bytes, fraction_bits;
    int bias;
    uint64_t plain_from, plain_to; /* the bits of 0.0001 and 10^16, rounded up */
} float_format;

static const float_format FLOAT16 = {2, 10, 15, 0x068E, 0x7C00};
static const float_format FLOAT32 = {4, 23, 127, 0x38D1B718, 0x5A0E1BCA};
static const float_format FLOAT64 = {8, 52, 1023, 0x3F1A36E2EB1C432D, 0x4341C37937E08000};

/* A value whose printed digits are not yet its text. */
typedef struct unfinished {
    size_t row;
    const char *word; /* stands in place of the digits; else they get an exponent */
    int exponent;
} unfinished;

typedef struct float_block {
    lath_numbers numbers;
    unfinished unfinished[LATH_PRINT_BLOCK];
    size_t unfinished_count;
} float_block;

/* `bits` has no sign, and is finite and not zero. */
LATH_INLINE lath_shortest shortest_of(const lath_u128 *powers, uint64_t bits, float_format format) {
    uint64_t fraction = bits & lath_low_bits(format.fraction_bits);
    int biased = (int)(bits >> format.fraction_bits);
    uint64_t significand = fraction | (uint64_t)(biased != 0) << format.fraction_bits;
    int exponent = LATH_MAX(biased, 1) - format.bias - (int)format.fraction_bits;
    return lath_shortest_decimal(powers, significand, exponent, !fraction && biased > 1);
}

LATH_INLINE void set_number(lath_numbers *numbers, size_t row, lath_shortest decimal) {
    for (; LATH_UNLIKELY(decimal.exponent >= 0); decimal.exponent--) decimal.digits *= 10;
    numbers->magnitudes[row] = decimal.digits;
    numbers->places[row] = (uint64_t)-decimal.exponent;
}

/* Zero, a value that needs an exponent, an infinity or a NaN. */
LATH_INLINE void set_unusual(float_block *block, size_t row, uint64_t bits, const float_format *format,
                             const lath_u128 *powers) {
    set_number(&block->numbers, row, (lath_shortest){0, -1});
    if (!bits) return;
    unfinished *entry = &block->unfinished[block->unfinished_count++];
    *entry = (unfinished){.row = row};
    uint64_t infinity = (uint64_t)(2 * format->bias + 1) << format->fraction_bits;
    if (bits >= infinity) {
        entry->word = bits > infinity ? "NaN" : block->numbers.negative[row] ? "-inf" : "inf";
        return;
    }
    lath_shortest decimal = shortest_of(powers, bits, *format);
    int places = (int)lath_count_digits(decimal.digits) - 1;
    entry->exponent = decimal.exponent + places;
    set_number(&block->numbers, row, (lath_shortest){decimal.digits, -places});
}

/* Fills in the numbers that have no places yet. */
LATH_INLINE void split_floats(const uint8_t *values, size_t count, const float_format *format,
                              float_block *block) {
    const lath_u128 *powers = lath_shortest_powers();
    unsigned sign_bit = 8 * format->bytes - 1;
    for (size_t row = 0; row < count; row++) {
        if (block->numbers.places[row]) continue;
        uint64_t bits = 0;
        memcpy(&bits, values + row * format->bytes, format->bytes);
        block->numbers.negative[row] = bits >> sign_bit;
        bits &= lath_low_bits(sign_bit);
        if (LATH_LIKELY(bits >= format->plain_from && bits < format->plain_to))
            set_number(&block->numbers, row, shortest_of(powers, bits, *format));
        else set_unusual(block, row, bits, format, powers);
    }
    block->numbers.most_digits = LATH_MAX_PRINTED_DIGITS;
}

/* `e+22`, `e-07` */
static uint8_t *write_exponent(uint8_t *out, int64_t exponent) {
    *out++ = 'e';
    *out++ = exponent < 0 ? '-' : '+';
    return lath_write_digits(out, lath_magnitude(exponent), 2);
}

/* The slot has 24 bytes, as many as the longest text: -2.2250738585072014e-308. */
static void finish_cell(uint8_t *text, size_t slot, const unfinished *entry, lath_span *span) {
    uint8_t digits[24], *end;
    if (entry->word) {
        end = mempcpy(text + slot, entry->word, strlen(entry->word));
    } else {
        memcpy(digits, text + span->start, sizeof digits);
        memcpy(text + slot, digits, sizeof digits);
        end = write_exponent(text + slot + (span->end - span->start), entry->exponent);
    }
    *span = (lath_span){(uint32_t)slot, (uint32_t)(end - text)};
}

lath_status lath_format_floats(lath_buffer *text, lath_slice slice, lath_span *spans, lath_error *err) {
    lath_slots slots;
    LATH_TRY(lath_reserve_slots(text, spans, &slots, err));
    const void *values = lath_slice_values(slice);
    float_block block;
    block.unfinished_count = 0;
    if (slice.field->type.id == LATH_TYPE_FLOAT64) {
        if (!lath_radix()->doubles(values, slice.count, &block.numbers))
            split_floats(values, slice.count, &FLOAT64, &block);
    } else {
        memset(block.numbers.places, 0, sizeof block.numbers.places);
        if (slice.field->type.id == LATH_TYPE_FLOAT32) split_floats(values, slice.count, &FLOAT32, &block);
        else split_floats(values, slice.count, &FLOAT16, &block);
    }

    size_t slot_bytes = lath_print()->numbers(&block.numbers, slice.count, LATH_PRINT_TRIMMED, slots);
    for (size_t i = 0; i < block.unfinished_count; i++) {
        const unfinished *entry = &block.unfinished[i];
        finish_cell(text->data, text->size + entry->row * slot_bytes, entry, &spans[entry->row]);
    }
    text->size += slice.count * slot_bytes;
    return LATH_OK;
}
