/* Numbers held in as few bytes as they need. A width is 1, 2, 4 or 8 bytes.
 * These calls touch no byte beyond the values they are given. */
#ifndef LATH_KERNELS_NARROW_H
#define LATH_KERNELS_NARROW_H

#include "kernels/isa/dispatch.h"

typedef enum lath_number_order { LATH_AS_SIGNED, LATH_AS_UNSIGNED, LATH_AS_FLOAT } lath_number_order;

typedef struct lath_extent {
    int64_t min, max;
} lath_extent;

/* Maps a sign-extended value to one that sorts as a signed integer, and back. Floats sort in IEEE total
 * order: -0 below +0, and NaNs beyond the infinities. */
LATH_INLINE int64_t lath_order_key(int64_t value, size_t width, lath_number_order order) {
    int64_t magnitude = (int64_t)lath_low_bits(8 * width - 1);
    if (order == LATH_AS_FLOAT) return value ^ (value >> 63 & magnitude);
    return order == LATH_AS_UNSIGNED ? value ^ ~magnitude : value;
}

LATH_INLINE int64_t lath_load_signed(const void *from, size_t width) {
    switch (width) {
    case 1: return *(const int8_t *)from;
    case 2: return (int16_t)lath_load16(from);
    case 4: return (int32_t)lath_load32(from);
    default: return (int64_t)lath_load64(from);
    }
}

/* Runs `body(WIDTH, ...)` with the width as a constant. */
#define LATH_WITH_WIDTH(width, body, ...)                                                                    \
    ((width) == 1   ? body(1, __VA_ARGS__)                                                                   \
     : (width) == 2 ? body(2, __VA_ARGS__)                                                                   \
     : (width) == 4 ? body(4, __VA_ARGS__)                                                                   \
                    : body(8, __VA_ARGS__))

struct lath_narrow_table {
    /* The least and greatest order key of one or more values. */
    lath_extent (*extent)(const void *values, size_t width, lath_number_order order, size_t count);
    /* Extends or truncates each integer. The arrays do not overlap. */
    void (*resize)(const void *from, size_t from_width, bool is_signed, size_t count, void *to,
                   size_t to_width);
    /* Finds the integers that `unscale` turns into these very doubles; false if a value has none.
     * `power` is a power of ten. */
    bool (*scale)(const double *values, size_t count, double power, int32_t *out);
    void (*unscale)(const int32_t *values, size_t count, double power, double *out);
    size_t (*count_equal)(const uint8_t *bytes, size_t count, uint8_t wanted);
    /* Lists the rows whose bit is set and returns their number, and gives each row its level. Unlike the
     * others, it reads and writes for a whole multiple of 64 rows; the levels are written last. */
    size_t (*list_valid)(const uint8_t *validity, size_t count, uint8_t null_level, uint8_t valid_level,
                         uint32_t *rows, uint8_t *levels);
    /* Writes the first byte of every value, then the second, and so on. Any width will do. */
    void (*split_bytes)(const uint8_t *values, size_t width, size_t count, uint8_t *out);
};
LATH_KERNEL_FAMILY(lath_narrow)

#endif
