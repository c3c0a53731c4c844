#include "kernels/compare.h"

#include "base/half.h"
#include "kernels/isa/simd.h"

LATH_INLINE int64_t rank_at(const void *values, lath_rank_kind kind, size_t size, size_t i) {
    if (kind == LATH_RANK_FLOAT)
        return lath_float_rank(size == 2   ? lath_half_to_double(((const uint16_t *)values)[i])
                               : size == 4 ? ((const float *)values)[i]
                                           : ((const double *)values)[i]);
    bool is_signed = kind == LATH_RANK_SIGNED;
    const int64_t *words = values;
    if (size == 1) return is_signed ? ((const int8_t *)values)[i] : ((const uint8_t *)values)[i];
    if (size == 2) return is_signed ? ((const int16_t *)values)[i] : ((const uint16_t *)values)[i];
    if (size == 4) return is_signed ? ((const int32_t *)values)[i] : (int64_t)((const uint32_t *)values)[i];
    if (size == 8) return is_signed ? words[i] : words[i] ^ INT64_MIN;
    int64_t low = words[2 * i], high = words[2 * i + 1];
    return high == low >> 63 ? low : INT64_MAX ^ high >> 63;
}

LATH_INLINE void rank_sized(const void *restrict values, lath_rank_kind kind, size_t size, size_t count,
                            int64_t *restrict out) {
    for (size_t i = 0; i < count; i++) out[i] = rank_at(values, kind, size, i);
}

LATH_INLINE void rank_kind(const void *values, lath_rank_kind kind, size_t size, size_t count, int64_t *out) {
    if (size == 1 && kind != LATH_RANK_FLOAT) rank_sized(values, kind, 1, count, out);
    else if (size == 2) rank_sized(values, kind, 2, count, out);
    else if (size == 4) rank_sized(values, kind, 4, count, out);
    else if (size == 8) rank_sized(values, kind, 8, count, out);
    else if (kind == LATH_RANK_SIGNED) rank_sized(values, kind, 16, count, out);
}

static void rank(const void *values, lath_rank_kind kind, size_t size, size_t count, int64_t *out) {
    if (kind == LATH_RANK_SIGNED) rank_kind(values, LATH_RANK_SIGNED, size, count, out);
    else if (kind == LATH_RANK_UNSIGNED) rank_kind(values, LATH_RANK_UNSIGNED, size, count, out);
    else rank_kind(values, LATH_RANK_FLOAT, size, count, out);
}

static void rank_quotients(const int64_t *values, double divisor, size_t count, int64_t *out) {
    for (size_t i = 0; i < count; i++) out[i] = lath_float_rank((double)values[i] / divisor);
}

typedef enum comparison { BELOW_CUT, BELOW_OTHER, EQUALS_OTHER } comparison;

LATH_INLINE uint64_t compare_rows(comparison how, const int64_t *a, const int64_t *b, size_t rows) {
    uint64_t word = 0;
    for (size_t i = 0; i < rows; i += LATH_LANES) {
        lath_i64v left = (lath_i64v)lath_load(a + i);
        lath_i64v right = (lath_i64v)(how == BELOW_CUT ? lath_splat((uint64_t)*b) : lath_load(b + i));
        word |= lath_lane_bits((lath_u64v)(how == EQUALS_OTHER ? left == right : left < right)) << i;
    }
    return word;
}

/* A constant number of rows unrolls. */
LATH_INLINE uint64_t compare_word(comparison how, const int64_t *a, const int64_t *b, size_t left) {
    return left >= 64 ? compare_rows(how, a, b, 64) : compare_rows(how, a, b, left);
}

static void cut(const int64_t *ranks, size_t count, const int64_t *cuts, size_t cut_count, uint64_t *out) {
    for (size_t row = 0; row < count; row += 64) {
        uint64_t word = 0;
        for (size_t i = 0; i < cut_count; i++)
            word ^= compare_word(BELOW_CUT, ranks + row, cuts + i, count - row);
        out[row / 64] = word;
    }
}

static void pair(const int64_t *a, const int64_t *b, size_t count, bool equal, uint64_t *out) {
    for (size_t row = 0; row < count; row += 64)
        out[row / 64] = equal ? compare_word(EQUALS_OTHER, a + row, b + row, count - row)
                              : compare_word(BELOW_OTHER, a + row, b + row, count - row);
}

/* A table of one word needs no loads, so each lane just shifts it. */
LATH_INLINE uint64_t look_up_in_word(uint64_t table, const uint32_t *indices, size_t rows) {
    uint64_t word = 0;
    for (size_t i = 0; i < rows; i += LATH_LANES) {
        lath_u64v shifts = __builtin_convertvector(*(const lath_half_vector *)(indices + i), lath_u64v);
        word |= lath_lane_bits(lath_splat(table) << (~shifts & 63)) << i;
    }
    return word;
}

static void look_up(const uint64_t *table, size_t table_bits, const uint32_t *indices, size_t count,
                    uint64_t *out) {
    for (size_t row = 0; row < count; row += 64, indices += 64) {
        size_t rows = LATH_MIN(count - row, 64);
        uint64_t word = 0;
        if (table_bits <= 64) word = look_up_in_word(*table, indices, rows);
        else
            for (size_t i = 0; i < rows; i++) word |= (table[indices[i] / 64] >> indices[i] % 64 & 1) << i;
        out[row / 64] = word;
    }
}

/* Only places that have the part's first and last byte are compared. */
static const uint8_t *find(const uint8_t *text, size_t size, const uint8_t *part, size_t part_size) {
    for (size_t at = 0; at + part_size <= size; at += 64) {
        uint64_t places = lath_block_eq(lath_block_load(text + at), part[0]) &
                          lath_block_eq(lath_block_load(text + at + part_size - 1), part[part_size - 1]) &
                          lath_low_bits(size - part_size - at + 1);
        for (; places; places &= places - 1) {
            const uint8_t *place = text + at + __builtin_ctzll(places);
            if (!memcmp(place, part, part_size)) return place;
        }
    }
    return NULL;
}

const struct lath_compare_table LATH_ISA(lath_compare) = {rank, rank_quotients, cut, pair, look_up, find};
