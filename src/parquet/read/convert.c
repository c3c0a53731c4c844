#include "parquet/read/convert.h"

#include "column/type_name.h"

static bool is_decimal(const lath_type *type) {
    return type->id == LATH_TYPE_DECIMAL128 || type->id == LATH_TYPE_DECIMAL256;
}

bool lath_pq_needs_conversion(const lath_pq_leaf *leaf) {
    const lath_type *type = &leaf->node->field->type;
    return is_decimal(type) || lath_type_width(type) != leaf->width;
}

/* To 8 or 16 bits. The format leaves values beyond the type undefined, so they are refused. */
LATH_INLINE lath_status narrow(const lath_type *type, size_t size, const int32_t *restrict from, size_t count,
                               uint8_t *restrict out, lath_error *err) {
    bool is_signed = type->id == LATH_TYPE_INT8 || type->id == LATH_TYPE_INT16;
    uint32_t bias = is_signed ? UINT32_C(1) << (8 * size - 1) : 0, all = 0;
    for (size_t i = 0; i < count; i++) {
        all |= (uint32_t)from[i] + bias;
        if (size == 1) out[i] = (uint8_t)from[i];
        else ((uint16_t *)out)[i] = (uint16_t)from[i];
    }
    for (size_t i = 0; all >> 8 * size && i < count; i++)
        if (((uint32_t)from[i] + bias) >> 8 * size)
            return lath_fail(err, LATH_CORRUPT, "the value %d does not fit %s", from[i],
                             lath_type_name(type).text);
    return LATH_OK;
}

LATH_INLINE void store_decimal(uint8_t *out, size_t size, lath_i128 value) {
    lath_i128 words[2] = {value, value >> 127};
    if (size == sizeof value) memcpy(out, words, sizeof value);
    else memcpy(out, words, sizeof words);
}

static void widen(const lath_column *physical, size_t from_size, size_t size, uint8_t *out) {
    const void *from = physical->values;
    for (size_t i = 0, count = physical->length; i < count; i++)
        store_decimal(out + i * size, size,
                      from_size == 4 ? ((const int32_t *)from)[i] : ((const int64_t *)from)[i]);
}

/* Big-endian two's complement of any length. False if it needs more than `size` bytes. */
LATH_INLINE bool read_big_endian(lath_bytes value, size_t size, uint8_t *out) {
    if (LATH_LIKELY(value.size - 1 < sizeof(lath_i128))) { /* the input is padded */
        lath_u128 bits = (lath_u128)__builtin_bswap64(lath_load64(value.data)) << 64 |
                         __builtin_bswap64(lath_load64(value.data + 8));
        store_decimal(out, size, (lath_i128)bits >> (128 - 8 * value.size));
        return true;
    }
    if (!value.size) return false;
    uint8_t sign = value.data[0] & 0x80 ? 0xFF : 0;
    for (size_t i = 0; i < size; i++) out[i] = i < value.size ? value.data[value.size - 1 - i] : sign;
    for (size_t i = size; i < value.size; i++)
        if (value.data[i - size] != sign) return false;
    return !((out[size - 1] ^ sign) & 0x80);
}

static lath_status from_big_endian(const lath_pq_leaf *leaf, const lath_column *physical, size_t size,
                                   uint8_t *out, lath_error *err) {
    const lath_column from = *physical;
    for (size_t i = 0, width = leaf->width; i < from.length; i++) {
        lath_bytes value = width ? (lath_bytes){(const uint8_t *)from.values + i * width, width}
                                 : lath_column_text(&from, i);
        if (!read_big_endian(value, size, out + i * size))
            return lath_fail(err, LATH_CORRUPT, "a value of %zu bytes is no %s", value.size,
                             lath_type_name(&leaf->node->field->type).text);
    }
    return LATH_OK;
}

#define JULIAN_DAY_OF_1970 2440588
#define MICROSECONDS_PER_DAY (LATH_SECONDS_PER_DAY * INT64_C(1000000))

/* Spark adds the Julian epoch in wrapping microseconds, so its farthest dates have a negative day. */
static bool int96_microseconds(int32_t day, int64_t nanoseconds, int64_t *out) {
    lath_i128 julian = (lath_i128)day * MICROSECONDS_PER_DAY + nanoseconds / 1000;
    lath_i128 since_1970 = julian - (lath_i128)JULIAN_DAY_OF_1970 * MICROSECONDS_PER_DAY;
    *out = (int64_t)(uint64_t)since_1970;
    return julian >= INT64_MIN && since_1970 <= INT64_MAX;
}

lath_status lath_pq_fail_int96_too_fine(lath_error *err) {
    return lath_fail(err, LATH_UNSUPPORTED,
                     "the timestamps are read as microseconds for their range, but one has nanoseconds\n"
                     "  to drop them, pass --int96-micros");
}

static lath_status from_int96(lath_pq_conversion *conversion, const uint8_t *from, size_t count, int64_t *out,
                              lath_error *err) {
    bool in_nanoseconds = conversion->leaf->node->field->type.unit == LATH_NANOSECONDS;
    for (size_t i = 0; i < count; i++, from += 12) {
        int64_t nanoseconds = (int64_t)lath_load64(from);
        int32_t day = (int32_t)lath_load32(from + 8);
        bool fine = nanoseconds % 1000;
        if (!int96_microseconds(day, nanoseconds, &out[i]))
            return lath_fail(err, LATH_CORRUPT, "Julian day %d is beyond the range of a timestamp", day);
        if (in_nanoseconds) {
            lath_i128 total = (lath_i128)out[i] * 1000 + nanoseconds % 1000;
            out[i] = (int64_t)total;
            conversion->int96_seen |= (total != out[i]) * LATH_PQ_INT96_FAR | fine * LATH_PQ_INT96_FINE;
        } else if (fine && !conversion->drops_nanoseconds) return lath_pq_fail_int96_too_fine(err);
    }
    return LATH_OK;
}

lath_status lath_pq_convert(lath_pq_conversion *conversion, const lath_column *physical, uint8_t *out,
                            lath_error *err) {
    const lath_pq_leaf *leaf = conversion->leaf;
    const lath_type *type = &leaf->node->field->type;
    size_t size = lath_type_width(type), count = physical->length;
    if (leaf->physical == LATH_PQ_INT96)
        return from_int96(conversion, physical->values, count, (int64_t *)out, err);
    if (leaf->physical >= LATH_PQ_BYTE_ARRAY) return from_big_endian(leaf, physical, size, out, err);
    if (size == 1) return narrow(type, 1, physical->values, count, out, err);
    if (size == 2) return narrow(type, 2, physical->values, count, out, err);
    widen(physical, leaf->width, size, out);
    return LATH_OK;
}
