/* Plain forms of the primitives that only some instruction sets can do better. */
#ifndef LATH_KERNELS_ISA_FALLBACK_H
#define LATH_KERNELS_ISA_FALLBACK_H

#ifndef LATH_HAS_PREFIX_XOR
/* Each bit becomes the parity of the bits up to and including it. */
LATH_INLINE uint64_t lath_prefix_xor(uint64_t mask) {
    for (int shift = 1; shift < 64; shift *= 2) mask ^= mask << shift;
    return mask;
}
#endif

#ifndef LATH_HAS_BYTE_BITS
/* The top bit of each byte. */
LATH_INLINE uint64_t lath_byte_bits(lath_u64v bytes) {
    uint64_t bits = 0;
    for (size_t lane = 0; lane < LATH_LANES; lane++) bits |= lath_top_bits(bytes[lane]) << 8 * lane;
    return bits;
}
#endif

#ifndef LATH_HAS_ANY
/* Whether any byte of some blocks equals one of three; cheaper than their masks. */
LATH_INLINE bool lath_has_any(const uint8_t *from, size_t blocks, uint8_t a, uint8_t b, uint8_t c) {
    lath_u64v found = {0};
    for (size_t at = 0; at < 64 * blocks; at += LATH_VECTOR_BYTES) {
        lath_u64v bytes = lath_load(from + at);
        found |= lath_bytes_eq(bytes, a) | lath_bytes_eq(bytes, b) | lath_bytes_eq(bytes, c);
    }
    return lath_lane_bits(found | -found) != 0;
}
#endif

#ifndef LATH_HAS_STORE_POSITIONS
/* Stores `base` plus the number of each set bit, and may overwrite up to 64 entries in all.
 * Whole groups are stored whatever the count, because a loop over bits would end on a mispredicted branch. */
LATH_INLINE void lath_store_positions(uint32_t *out, uint64_t mask, uint32_t base) {
    enum { GROUP = 6 };
    for (int stored = 0; stored < 60; stored += GROUP, out += GROUP) {
        for (int i = 0; i < GROUP; i++, mask &= mask - 1)
            out[i] = (uint32_t)lath_scalar(base + (uint32_t)__builtin_ctzll(mask | UINT64_C(1) << 63));
        if (!mask) return;
    }
    for (; mask; mask &= mask - 1) *out++ = base + (uint32_t)__builtin_ctzll(mask);
}
#endif

#ifndef LATH_HAS_PRODUCT_ERROR
/* a * b - product, exactly, where `product` is the rounded a * b. Dekker's method splits each factor
 * into halves of 26 bits, whose products are exact. */
LATH_INLINE lath_f64v lath_product_error(lath_f64v a, lath_f64v b, lath_f64v product) {
    const double splitter = 0x1p27 + 1;
    lath_f64v a_wide = a * splitter, a_high = a_wide - (a_wide - a), a_low = a - a_high;
    lath_f64v b_wide = b * splitter, b_high = b_wide - (b_wide - b), b_low = b - b_high;
    return a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low;
}
#endif

#ifndef LATH_HAS_MIN_MAX
LATH_INLINE lath_u64v lath_less(lath_u64v a, lath_u64v b, size_t lane_size) {
    return lane_size == 4 ? (lath_u64v)((lath_i32v)a < (lath_i32v)b)
                          : (lath_u64v)((lath_i64v)a < (lath_i64v)b);
}

/* Of signed lanes of `lane_size` bytes, 4 or 8. */
LATH_INLINE lath_u64v lath_min(lath_u64v a, lath_u64v b, size_t lane_size) {
#ifdef LATH_HAS_MIN_MAX_32
    if (lane_size == 4) return lath_min32(a, b);
#endif
    return lath_select(lath_less(a, b, lane_size), a, b);
}

LATH_INLINE lath_u64v lath_max(lath_u64v a, lath_u64v b, size_t lane_size) {
#ifdef LATH_HAS_MIN_MAX_32
    if (lane_size == 4) return lath_max32(a, b);
#endif
    return lath_select(lath_less(a, b, lane_size), b, a);
}
#endif

#ifndef LATH_HAS_MIN_MAX_LOW
/* Of the signed low halves of 64-bit lanes. The high halves become arbitrary. */
LATH_INLINE lath_u64v lath_min_low(lath_u64v a, lath_u64v b) { return lath_min(a, b, 4); }
LATH_INLINE lath_u64v lath_max_low(lath_u64v a, lath_u64v b) { return lath_max(a, b, 4); }
#endif

#ifndef LATH_HAS_LAST_BYTES
/* Marks with 0xFF those bytes of a word that are among the last `count` of a text, when `after` more bytes
 * follow the word. `count` is below 32, or the result is arbitrary; `after` is from -2 to 17. */
LATH_INLINE lath_u64v lath_last_bytes(lath_u64v count, int after) {
    lath_u64v half = lath_mul32(count, lath_splat(0x01010101));
    lath_i8v distances = (lath_i8v)lath_splat(UINT64_C(0x0001020304050607)) + (int8_t)after;
    return (lath_u64v)((lath_i8v)(half | half << 32) > distances);
}
#endif

#ifndef LATH_HAS_DIGITS_VALUE
/* What lath_fours_value() gives for four digits, for the eight of a word. */
LATH_INLINE lath_u64v lath_digits_value(lath_u64v digits) {
    lath_u64v fours = lath_fours_value(digits);
    return lath_mul32(fours, lath_splat(10000)) + (fours >> 32);
}
#endif

#ifndef LATH_HAS_POWER_OF_TEN
/* Exact if the exponent is at most 22 and has at most `bits` bits, and otherwise arbitrary. */
LATH_INLINE lath_f64v lath_power_of_ten(lath_u64v exponent, int bits) {
    static const double powers[32] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                      1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    (void)bits;
    lath_f64v power = {0};
    for (int lane = 0; lane < LATH_LANES; lane++) power[lane] = powers[exponent[lane] % 32];
    return power;
}
#endif

#ifndef LATH_HAS_BYTES_FROM
/* Sets the top bit of each byte that is at least `least`, itself above 0x7F. The other bits are arbitrary. */
LATH_INLINE lath_u64v lath_bytes_from(lath_u64v bytes, uint8_t least) {
    return bytes & ((bytes & LATH_EACH_BYTE(0x7F)) + LATH_EACH_BYTE(0x100 - least));
}
#endif

/* Picks 64-bit lanes by number from those of `a` and then `b`. For constant numbers, the compiler finds the
 * best instructions. */
LATH_INLINE lath_u64v lath_shuffle(lath_u64v a, lath_u64v b, lath_u64v numbers) {
#if defined(__clang__)
    lath_u64v picked = a;
    for (int i = 0; i < LATH_LANES; i++)
        picked[i] = (numbers[i] < LATH_LANES ? a : b)[numbers[i] % LATH_LANES];
    return picked;
#else
    return __builtin_shuffle(a, b, numbers);
#endif
}

#ifndef LATH_HAS_STORE_STRIDED
/* The lanes are numbered from `first`. Stores lane n from byte n * bits / 8 up to where lane n + 1 starts,
 * and may overwrite 64 bytes in all. `bits` is below 64. */
LATH_INLINE void lath_store_strided(uint8_t *out, lath_u64v lanes, size_t first, size_t bits) {
    for (size_t i = 0; i < LATH_LANES; i++) lath_store64(out + (first + i) * bits / 8, lanes[i]);
}
#endif

#ifndef LATH_HAS_JOIN_HALVES
/* The low halves of one vector's words and the high halves of another's. */
LATH_INLINE lath_u64v lath_join_halves(lath_u64v low, lath_u64v high) {
    return lath_select(lath_held(lath_splat(UINT32_MAX)), low, high);
}
#endif

#ifndef LATH_HAS_STORE_LOW_HALVES
LATH_INLINE void lath_store_low_halves(uint32_t *out, lath_u64v lanes) {
    *(lath_half_vector *)out = __builtin_convertvector(lanes, lath_half_vector);
}
#endif

#ifndef LATH_HAS_LOAD_WORDS
/* The eight bytes at each place. Plain loads beat a gather instruction. */
LATH_INLINE lath_u64v lath_load_words(const uint8_t *const places[LATH_LANES]) {
    lath_u64v words = {0};
    for (int lane = 0; lane < LATH_LANES; lane++) words[lane] = lath_load64(places[lane]);
    return words;
}
#endif

#ifndef LATH_HAS_EXPAND
/* Fills 64 bytes with items of `size` bytes, 1, 4 or 8: the next of `from` where the mask has a one, else
 * zero. The mask has no spare ones. `from` may overlap `out` from below. */
LATH_INLINE void lath_expand(uint8_t *out, const uint8_t *from, uint64_t mask, size_t size) {
    if (mask == lath_low_bits(64 / size)) {
        memmove(out, from, 64);
        return;
    }
    uint8_t items[64];
    for (size_t i = 0; i < 64 / size; i++, mask >>= 1) {
        uint64_t item = 0;
        memcpy(&item, from, size);
        item &= 0 - (mask & 1);
        memcpy(items + i * size, &item, size);
        from += (mask & 1) * size;
    }
    memcpy(out, items, 64);
}
#endif

#ifndef LATH_HAS_SMALL_LOOKUP
/* Fills 64 bytes with items of `size` bytes, 4 or 8, from a table of 128. Indices wrap around. */
LATH_INLINE void lath_small_lookup(uint8_t *out, const uint8_t *table, const uint32_t *indices, size_t size) {
#pragma GCC unroll 16
    for (size_t i = 0; i < 64 / size; i++)
        memcpy(out + i * size, table + lath_scalar(indices[i] % (128 / size)) * size, size);
}
#endif

#endif
