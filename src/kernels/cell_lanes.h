/* One cell in each 64-bit lane. For the parsing kernels only. */
#ifndef LATH_KERNELS_CELL_LANES_H
#define LATH_KERNELS_CELL_LANES_H

#include "kernels/cells.h"
#include "kernels/isa/pairs.h"

LATH_INLINE lath_u64v lath_cell_lengths(const lath_span *spans) {
    lath_u64v bounds = lath_load(spans);
    return (bounds >> 32) - (bounds & lath_held(lath_splat(UINT32_MAX)));
}

/* The eight bytes at `text` plus each cell's start, or its end. */
LATH_INLINE lath_u64v lath_words_at_starts(const uint8_t *text, const lath_span *spans) {
    const uint8_t *places[LATH_LANES];
    for (int lane = 0; lane < LATH_LANES; lane++) places[lane] = text + lath_scalar(spans[lane].start);
    return lath_load_words(places);
}

LATH_INLINE lath_u64v lath_words_at_ends(const uint8_t *text, const lath_span *spans) {
    const uint8_t *places[LATH_LANES];
    for (int lane = 0; lane < LATH_LANES; lane++) places[lane] = text + lath_scalar(spans[lane].end);
    return lath_load_words(places);
}

/* The work on a vector of cells is one long chain, and the processor can only overlap so many of them.
 * So each cell's first eight bytes are fetched into its result's place some way ahead, by the scalar units.
 */
enum { LATH_HEADS_AHEAD = 32 };

LATH_INLINE void lath_fetch_heads(const lath_cells *cells, size_t first, size_t count, uint64_t *out) {
    for (size_t i = 0; i < count && first + i < cells->count; i += LATH_LANES)
        for (size_t k = 0; k < LATH_LANES; k++)
            out[first + i + k] = lath_scalar(lath_load64(cells->text + cells->spans[first + i + k].start));
}

/* The heads of the vector at `first`, after lath_fetch_heads() of the first LATH_HEADS_AHEAD cells. */
LATH_INLINE lath_u64v lath_next_heads(const lath_cells *cells, size_t first, uint64_t *out) {
    lath_fetch_heads(cells, first + LATH_HEADS_AHEAD, LATH_LANES, out);
    return lath_load(out + first);
}

/* The top bit of each lane that is not zero. */
LATH_INLINE lath_u64v lath_any_bit(lath_u64v lanes) { return lanes | -lanes; }

/* The top bit of each byte that passes 0x7F when its `headroom` byte is added. With 0x76 there, those
 * are the bytes above 9. */
LATH_INLINE lath_u64v lath_bytes_over(lath_u64v bytes, uint64_t headroom) {
    return ((bytes + headroom) | bytes) & LATH_EACH_BYTE(0x80);
}

/* Appends the numbers of the cells whose lane has its top bit set; `first` is that of lane 0. */
LATH_INLINE uint32_t *lath_list_misfits(uint32_t *misfits, lath_u64v flagged, size_t first) {
    for (uint64_t bits = lath_lane_bits(flagged); LATH_UNLIKELY(bits); bits &= bits - 1)
        *misfits++ = (uint32_t)first + (uint32_t)__builtin_ctzll(bits);
    return misfits;
}

/* The largest of lanes that are each below 2^31. */
LATH_INLINE uint32_t lath_largest_lane(lath_u64v lanes) {
    uint32_t largest = 0;
    for (int lane = 0; lane < LATH_LANES; lane++) largest = LATH_MAX(largest, (uint32_t)lanes[lane]);
    return largest;
}

#endif
