#include "kernels/short_number.h"

#include "kernels/sized_lanes.h"

/* A cell's lane has `size` bytes, 4 or 8. With 4, a vector takes the cells of two: the first one's in the
 * low halves of its words, and the second one's in the high halves. */

LATH_INLINE lath_u64v each_lane(uint64_t value, size_t size) {
    return lath_held(lath_lanes_splat(value, size));
}

LATH_INLINE lath_u64v negated(lath_u64v lanes, size_t size) {
    return lath_lanes_sub(lath_splat(0), lanes, size);
}

LATH_INLINE lath_u64v widen(lath_u64v lanes, size_t size, bool second) {
    return size == 8 ? lanes : second ? lanes >> 32 : lanes & each_lane(UINT32_MAX, 8);
}

/* Cells, with their last bytes in their lanes' last. */
typedef struct cell_tails {
    lath_u64v lengths;
    lath_u64v last, earlier; /* `earlier` ends one byte before the cell does */
} cell_tails;

LATH_INLINE cell_tails load_tails(const lath_span *spans, const uint64_t *words, size_t second, size_t size) {
    lath_u64v a = lath_load(words), b = lath_load(words + second);
    if (size == 8) return (cell_tails){lath_cell_lengths(spans), a, a << 8};
    lath_u64v bounds_a = lath_load(spans), bounds_b = lath_load(spans + second);
    lath_u64v starts = lath_join_halves(bounds_a, bounds_b << 32),
              ends = lath_join_halves(bounds_a >> 32, bounds_b);
    return (cell_tails){ends - starts, lath_join_halves(a >> 32, b), lath_join_halves(a >> 24, b << 8)};
}

typedef struct short_lanes {
    lath_u64v magnitude, negative; /* `negative` is all ones or zero */
    lath_u64v spare_bits;          /* eight for each whole digit but one; negative for an empty cell */
    lath_u64v flaws;               /* the top bit of any byte marks a misfit */
} short_lanes;

/* The first byte is on the left, and x stands for the bytes before the cell:
 *   last      x x x - 1 2 . 3
 *   closed    x x x x - 1 2 3
 *   leading   1 2 3 0 0 0 0 0
 *   digits    0 0 0 0 0 1 2 3 */
LATH_INLINE short_lanes read_lanes(cell_tails cells, lath_short_form form, bool has_mark, size_t size) {
    const unsigned bits = 8 * (unsigned)size, mark_at = has_mark ? bits - 8 - 8 * form.places : 0;
    const lath_u64v first_byte = each_lane(0xFF, size);
    lath_u64v closed = cells.last, wrong_mark = {0};
    if (has_mark) {
        closed = lath_select(each_lane(lath_low_bits(mark_at + 8), size), cells.earlier, cells.last);
        wrong_mark = (cells.last ^ each_lane((uint64_t)form.mark << mark_at, size)) &
                     each_lane(UINT64_C(0xFF) << mark_at, size);
    }
    closed ^= each_lane(LATH_EACH_BYTE('0'), 8);

    short_lanes n;
    lath_u64v before = each_lane(bits + 8 * has_mark, size) - (cells.lengths << 3);
    n.negative = LATH_LANEWISE(lath_shift_down(closed, before, size) & first_byte, ==,
                               each_lane('-' ^ '0', size), size);
    before += n.negative & each_lane(8, size);
    lath_u64v leading = lath_shift_down(closed, before, size), digits = lath_shift_up(leading, before, size);
    n.magnitude = size == 4 ? lath_fours_value(digits) : lath_digits_value(digits);
    n.spare_bits = lath_lanes_sub(each_lane(bits - 8 - 8 * form.places, size), before, size);

    /* A difference that is negative has the top bit set. */
    lath_u64v leading_zero =
        lath_lanes_sub(leading & first_byte, each_lane(1, size), size) & negated(n.spare_bits, size);
    lath_u64v misshapen = (n.spare_bits | negated(wrong_mark, size)) & negated(cells.lengths, size);
    n.flaws = (digits + each_lane(LATH_EACH_BYTE(0x76), 8)) | digits | leading_zero | misshapen;
    return n;
}

LATH_INLINE lath_u64v result(short_lanes n, bool as_doubles, lath_f64v power, size_t size, bool second) {
    if (as_doubles)
        return (lath_u64v)(lath_as_double(widen(n.magnitude, size, second)) / power) |
               widen(n.negative, size, second) << 63;
    lath_u64v value = lath_lanes_sub(n.magnitude ^ n.negative, n.negative, size);
    if (size == 8) return value;
    /* With its top bit flipped, a signed half widens as an unsigned one. */
    const uint64_t top = UINT64_C(1) << 31;
    return widen(value ^ each_lane(top, 4), size, second) - each_lane(top, 8);
}

/* As lath_fetch_heads(), but each cell's last eight bytes. */
LATH_INLINE void fetch_tails(const lath_cells *cells, size_t first, size_t count, uint64_t *out) {
#pragma GCC unroll 16
    for (size_t i = 0; i < count; i++)
        out[first + i] = lath_scalar(lath_load64(cells->text + cells->spans[first + i].end - 8));
}

/* The same where the cells may end sooner. */
LATH_INLINE void fetch_some_tails(const lath_cells *cells, size_t first, size_t count, uint64_t *out) {
#pragma GCC unroll 1
    for (size_t i = first; i < LATH_MIN(first + count, cells->count); i += LATH_LANES)
        fetch_tails(cells, i, LATH_LANES, out);
}

LATH_INLINE size_t parse_as(lath_cells cells, lath_short_form form, bool has_mark, bool as_doubles,
                            size_t size, uint64_t *out, lath_number_summary *summary) {
    const size_t step = LATH_VECTOR_BYTES / size, ahead = 2 * LATH_HEADS_AHEAD;
    const lath_f64v power = lath_power_of_ten(lath_splat(form.places), 3);
    lath_u64v most_spare = each_lane((uint32_t)-8, 4);
    fetch_some_tails(&cells, 0, ahead, out);
    size_t done = 0;
    for (; done < cells.count; done += step) {
        if (LATH_LIKELY(done + ahead + step <= cells.count)) fetch_tails(&cells, done + ahead, step, out);
        else fetch_some_tails(&cells, done + ahead, step, out);
        size_t second = size == 4 && done + LATH_LANES < cells.count ? LATH_LANES : 0;
        short_lanes n =
            read_lanes(load_tails(cells.spans + done, out + done, second, size), form, has_mark, size);
        if (LATH_UNLIKELY(lath_share_bits(n.flaws, each_lane(LATH_EACH_BYTE(0x80), 8)))) break;
        most_spare = lath_max(most_spare, n.spare_bits, 4);
        lath_store(out + done, result(n, as_doubles, power, size, false));
        if (size == 4) lath_store(out + done + second, result(n, as_doubles, power, size, true));
    }
    int32_t most = -8;
    for (size_t half = 0; half < 2 * LATH_LANES; half++) most = LATH_MAX(most, ((lath_i32v)most_spare)[half]);
    summary->whole_digits = (uint32_t)(most + 8) / 8;
    summary->places = summary->whole_digits ? form.places : 0;
    return done;
}

LATH_INLINE size_t parse_in_lanes(const lath_cells *cells, lath_short_form form, size_t size, uint64_t *out,
                                  lath_number_summary *summary) {
    if (form.as_doubles) return parse_as(*cells, form, true, true, size, out, summary);
    return form.places ? parse_as(*cells, form, true, false, size, out, summary)
                       : parse_as(*cells, form, false, false, size, out, summary);
}

size_t LATH_ISA(lath_parse_short)(const lath_cells *cells, lath_short_form form, uint64_t *out,
                                  lath_number_summary *summary) {
    bool fits_half = LATH_LANES > 1 && cells->longest <= 4U + (form.places > 0);
    return fits_half ? parse_in_lanes(cells, form, 4, out, summary)
                     : parse_in_lanes(cells, form, 8, out, summary);
}
