/* Dates, times, timestamps and durations. The kernel prints four-digit years and the hours of one day;
 * any other year or hour is written over its result. */
#include "text/digits.h"
#include "text/format_flat.h"

enum {
    SECONDS_PER_HOUR = 3600,
    NANOSECONDS_PER_SECOND = 1000000000,
    DAYS_BEFORE_1970 = 719528, /* since 0000-01-01 */
    DAYS_PER_ERA = 146097,     /* the calendar repeats after an era */
    YEARS_PER_ERA = 400,
    DAYS_BEFORE_10000 = 25 * DAYS_PER_ERA,
};

/* Places in `2024-01-31 10:00:00`. */
enum { YEAR_DIGITS = 4, HOUR_START = 11, HOUR_DIGITS = 2 };

typedef struct moment_block {
    lath_moments moments;
    int64_t eras[LATH_PRINT_BLOCK]; /* taken off each date to bring it into the kernel's range */
    bool any_eras;
} moment_block;

LATH_INLINE int64_t floor_divide(int64_t value, uint32_t divisor, uint32_t *remainder) {
    /* The floor of a negative quotient is the complement of the complement's quotient. */
    uint64_t sign = (uint64_t)(value >> 63), quotient = ((uint64_t)value ^ sign) / divisor ^ sign;
    *remainder = (uint32_t)((uint64_t)value - quotient * divisor);
    return (int64_t)quotient;
}

LATH_INLINE void set_day(moment_block *block, size_t row, int64_t days_since_1970) {
    int64_t days = days_since_1970 + DAYS_BEFORE_1970;
    block->moments.days[row] = (uint32_t)days;
    if (LATH_LIKELY(days >= 0 && days < DAYS_BEFORE_10000)) return;
    if (!block->any_eras) memset(block->eras, 0, sizeof block->eras);
    block->any_eras = true;
    block->eras[row] = floor_divide(days, DAYS_PER_ERA, &block->moments.days[row]);
}

LATH_INLINE void split_ticks(const int64_t *ticks, size_t count, uint32_t per_second, moment_block *block) {
    for (size_t row = 0; row < count; row++) {
        uint32_t fraction;
        int64_t seconds = floor_divide(ticks[row], per_second, &fraction);
        block->moments.nanoseconds[row] = fraction * (NANOSECONDS_PER_SECOND / per_second);
        set_day(block, row, floor_divide(seconds, LATH_SECONDS_PER_DAY, &block->moments.seconds[row]));
    }
}

/* A constant divisor is several times faster. */
static void split_timestamps(const int64_t *ticks, size_t count, lath_time_unit unit, moment_block *block) {
    switch (unit) {
    case LATH_SECONDS: split_ticks(ticks, count, 1, block); break;
    case LATH_MILLISECONDS: split_ticks(ticks, count, 1000, block); break;
    case LATH_MICROSECONDS: split_ticks(ticks, count, 1000000, block); break;
    case LATH_NANOSECONDS: split_ticks(ticks, count, NANOSECONDS_PER_SECOND, block); break;
    }
}

/* Replaces the first `digits` bytes of a cell by a number of at least as many digits, with `sign` in front
 * unless that is 0. The cell then starts its slot. Whatever the unit, 64 bits of ticks fit in 30 bytes. */
static void replace_lead(uint8_t *text, size_t slot, lath_span *span, size_t digits, char sign,
                         uint64_t number) {
    uint8_t rest[LATH_MAX_SLOT];
    size_t rest_size = span->end - span->start - digits;
    memcpy(rest, text + span->start + digits, rest_size);
    uint8_t *out = text + slot;
    if (sign) *out++ = (uint8_t)sign;
    out = lath_write_digits(out, number, digits);
    memcpy(out, rest, rest_size);
    *span = (lath_span){(uint32_t)slot, (uint32_t)(out + rest_size - text)};
}

static void restore_eras(const moment_block *block, size_t count, lath_slots slots) {
    for (size_t row = 0; row < count; row++) {
        if (!block->eras[row]) continue;
        lath_span *span = &slots.spans[row];
        int64_t year = 0;
        for (size_t i = 0; i < YEAR_DIGITS; i++) year = 10 * year + (slots.text[span->start + i] - '0');
        year += YEARS_PER_ERA * block->eras[row];
        replace_lead(slots.text, span->start, span, YEAR_DIGITS, year < 0 ? '-' : '+', lath_magnitude(year));
    }
}

/* Returns the bytes of one slot. */
static size_t print_calendar(lath_slice slice, lath_slots slots) {
    const lath_type *type = &slice.field->type;
    const void *values = lath_slice_values(slice);
    moment_block block;
    block.any_eras = false;
    size_t slot_bytes;
    if (type->id == LATH_TYPE_DATE) {
        for (size_t row = 0; row < slice.count; row++) set_day(&block, row, ((const int32_t *)values)[row]);
        slot_bytes = lath_print()->dates(&block.moments, slice.count, slots);
    } else {
        split_timestamps(values, slice.count, type->unit, &block);
        slot_bytes = lath_print()->timestamps(&block.moments, slice.count, slots);
    }
    if (block.any_eras) restore_eras(&block, slice.count, slots);
    if (type->id == LATH_TYPE_TIMESTAMP && type->time_zone)
        for (size_t row = 0; row < slice.count; row++) slots.text[slots.spans[row].end++] = 'Z';
    return slot_bytes;
}

/* Times and durations are the clock part of a timestamp on the first day. */
static size_t print_clock(lath_slice slice, lath_slots slots) {
    const void *values = lath_slice_values(slice);
    uint64_t per_second = (uint64_t)lath_ticks_per_second(slice.field->type.unit);
    uint64_t nanoseconds_per_tick = NANOSECONDS_PER_SECOND / per_second;
    int64_t ticks[LATH_PRINT_BLOCK];
    uint64_t seconds[LATH_PRINT_BLOCK];
    lath_moments moments;
    for (size_t row = 0; row < slice.count; row++) {
        ticks[row] = slice.field->type.id == LATH_TYPE_TIME32 ? ((const int32_t *)values)[row]
                                                              : ((const int64_t *)values)[row];
        seconds[row] = lath_magnitude(ticks[row]) / per_second;
        moments.days[row] = 0;
        moments.seconds[row] = (uint32_t)(seconds[row] % LATH_SECONDS_PER_DAY);
        moments.nanoseconds[row] = (uint32_t)(lath_magnitude(ticks[row]) % per_second * nanoseconds_per_tick);
    }
    size_t slot_bytes = lath_print()->timestamps(&moments, slice.count, slots);
    for (size_t row = 0; row < slice.count; row++) {
        slots.spans[row].start += HOUR_START;
        if (ticks[row] < 0 || seconds[row] >= LATH_SECONDS_PER_DAY)
            replace_lead(slots.text, slots.at + row * slot_bytes, &slots.spans[row], HOUR_DIGITS,
                         ticks[row] < 0 ? '-' : 0, seconds[row] / SECONDS_PER_HOUR);
    }
    return slot_bytes;
}

lath_status lath_format_temporal(lath_buffer *text, lath_slice slice, lath_span *spans, lath_error *err) {
    lath_slots slots;
    LATH_TRY(lath_reserve_slots(text, spans, &slots, err));
    lath_type_id id = slice.field->type.id;
    bool has_date = id == LATH_TYPE_DATE || id == LATH_TYPE_TIMESTAMP;
    text->size += slice.count * (has_date ? print_calendar(slice, slots) : print_clock(slice, slots));
    return LATH_OK;
}
