/* Plain loops, which the compiler vectorises for each instruction set. */
#include "kernels/narrow.h"

#include "kernels/figures.h"
#include "kernels/isa/simd.h"

/* The loop must work in the values' own type to fill a vector with them. */
#define DEFINE_EXTENT(name, type)                                                                            \
    LATH_INLINE lath_extent name(const uint8_t *values, lath_number_order order, size_t count) {             \
        type magnitude = (type)lath_low_bits(8 * sizeof(type) - 1);                                          \
        type min = magnitude, max = (type)~magnitude;                                                        \
        for (size_t i = 0; i < count; i++) {                                                                 \
            type key;                                                                                        \
            memcpy(&key, values + i * sizeof key, sizeof key);                                               \
            if (order == LATH_AS_FLOAT) key = (type)(key < 0 ? key ^ magnitude : key);                       \
            if (order == LATH_AS_UNSIGNED) key = (type)(key ^ ~magnitude);                                   \
            min = key < min ? key : min;                                                                     \
            max = key > max ? key : max;                                                                     \
        }                                                                                                    \
        return (lath_extent){min, max};                                                                      \
    }
DEFINE_EXTENT(extent_1, int8_t)
DEFINE_EXTENT(extent_2, int16_t)
DEFINE_EXTENT(extent_4, int32_t)
DEFINE_EXTENT(extent_8, int64_t)
#define EXTENT_OF_WIDTH(width, ...) extent_##width(__VA_ARGS__)

static lath_extent extent(const void *values, size_t width, lath_number_order order, size_t count) {
    switch (order) {
    case LATH_AS_SIGNED: return LATH_WITH_WIDTH(width, EXTENT_OF_WIDTH, values, LATH_AS_SIGNED, count);
    case LATH_AS_UNSIGNED: return LATH_WITH_WIDTH(width, EXTENT_OF_WIDTH, values, LATH_AS_UNSIGNED, count);
    default: return LATH_WITH_WIDTH(width, EXTENT_OF_WIDTH, values, LATH_AS_FLOAT, count);
    }
}

LATH_INLINE void resize_between(size_t to_width, size_t from_width, bool is_signed,
                                const uint8_t *restrict from, size_t count, uint8_t *restrict to) {
    for (size_t i = 0; i < count; i++) {
        uint64_t value = (uint64_t)lath_load_signed(from + i * from_width, from_width);
        if (!is_signed) value &= lath_low_bits(8 * from_width);
        uint16_t low16 = (uint16_t)value;
        if (to_width == 1) to[i] = (uint8_t)value;
        if (to_width == 2) memcpy(to + 2 * i, &low16, 2);
        if (to_width == 4) lath_store32(to + 4 * i, (uint32_t)value);
        if (to_width == 8) lath_store64(to + 8 * i, value);
    }
}

LATH_INLINE void resize_from(size_t from_width, const void *from, bool is_signed, size_t count, void *to,
                             size_t to_width) {
    if (to_width == from_width) memcpy(to, from, count * from_width);
    else if (is_signed || to_width < from_width)
        LATH_WITH_WIDTH(to_width, resize_between, from_width, true, from, count, to);
    else LATH_WITH_WIDTH(to_width, resize_between, from_width, false, from, count, to);
}

static void resize(const void *from, size_t from_width, bool is_signed, size_t count, void *to,
                   size_t to_width) {
    LATH_WITH_WIDTH(from_width, resize_from, from, is_signed, count, to, to_width);
}

static bool scale(const double *restrict values, size_t count, double power, int32_t *restrict out) {
    /* Adding 1.5 * 2^52 rounds to an integer and leaves it in the low bits. A value that is too large,
     * or not a number, leaves some other integer there and fails the comparison. */
    const double rounder = 0x1.8p52;
    uint64_t difference = 0;
    for (size_t i = 0; i < count; i++) {
        double shifted = values[i] * power + rounder;
        out[i] = (int32_t)lath_load64(&shifted);
        double back = out[i] / power;
        difference |= lath_load64(&back) ^ lath_load64(&values[i]);
    }
    return !difference;
}

static void unscale(const int32_t *restrict values, size_t count, double power, double *restrict out) {
    for (size_t i = 0; i < count; i++) out[i] = values[i] / power;
}

static size_t count_equal(const uint8_t *bytes, size_t count, uint8_t wanted) {
    enum { BLOCK = 1 << 15 }; /* few enough to count in 16-bit lanes */
    size_t total = 0;
    for (size_t first = 0; first < count; first += BLOCK) {
        uint16_t found = 0;
        for (size_t i = first, end = LATH_MIN(count, first + BLOCK); i < end; i++)
            found += bytes[i] == wanted;
        total += found;
    }
    return total;
}

static size_t list_valid(const uint8_t *validity, size_t count, uint8_t null_level, uint8_t valid_level,
                         uint32_t *rows, uint8_t *levels) {
    size_t found = lath_figures()->list_bits(validity, count, rows);
    for (size_t i = 0; i < lath_bitmap_bytes(count); i++) {
        /* Byte k keeps bit k, which the sum then carries to its top. */
        uint64_t own_bits = LATH_EACH_BYTE(validity[i]) & UINT64_C(0x8040201008040201);
        uint64_t ones = (own_bits + LATH_EACH_BYTE(0x7F)) >> 7 & LATH_EACH_BYTE(1);
        lath_store64(levels + 8 * i, LATH_EACH_BYTE(null_level) ^ ones * (null_level ^ valid_level));
    }
    return found;
}

LATH_INLINE void split_words(size_t width, const uint8_t *restrict values, size_t count,
                             uint8_t *restrict out) {
    for (size_t byte = 0; byte < width; byte++, out += count)
        for (size_t i = 0; i < count; i++)
            out[i] = (uint8_t)(lath_load_signed(values + i * width, width) >> 8 * byte);
}

static void split_bytes(const uint8_t *values, size_t width, size_t count, uint8_t *out) {
    if (width == 2 || width == 4 || width == 8) LATH_WITH_WIDTH(width, split_words, values, count, out);
    else
        for (size_t i = 0; i < count; i++)
            for (size_t byte = 0; byte < width; byte++) out[byte * count + i] = values[i * width + byte];
}

const struct lath_narrow_table LATH_ISA(lath_narrow) = {extent,      resize,     scale,      unscale,
                                                        count_equal, list_valid, split_bytes};
