#include "kernels/delta.h"

#include "base/varint.h"
#include "kernels/packed_lanes.h"

/* Every miniblock is a whole number of groups, and a group of vectors. */
enum { GROUP = 32 };

static const char cut_short[] = "the delta stream is cut short";

static const char *start(lath_delta_decoder *decoder, const uint8_t *bytes, size_t size) {
    const uint8_t *end = bytes + size;
    uint64_t block, miniblocks, count, first;
    if (!lath_varint_read(&bytes, end, &block) || !lath_varint_read(&bytes, end, &miniblocks) ||
        !lath_varint_read(&bytes, end, &count) || !lath_varint_read(&bytes, end, &first))
        return cut_short;
    if (!block || block % 128 || block > INT32_MAX) return "the delta block size is not a multiple of 128";
    if (!miniblocks || block % miniblocks || block / miniblocks % GROUP)
        return "the delta miniblock size is not a multiple of 32";
    *decoder = (lath_delta_decoder){
        .values_left = count,
        .next = bytes,
        .end = end,
        .last_value = (uint64_t)lath_unzigzag(first),
        .miniblocks_per_block = (uint32_t)miniblocks,
        .miniblock_values = (uint32_t)(block / miniblocks),
        .first_pending = count > 0,
    };
    return NULL;
}

/* Unpacks, adds the minimum and sums, all in registers. `carry` holds the value before the first in every
 * lane. It takes each vector's total by itself, so it waits for one addition and not for the scan. */
LATH_INLINE lath_u64v sum_packed(const uint8_t *packed, unsigned width, size_t count, uint64_t min_delta,
                                 lath_u64v carry, uint8_t *out, size_t size, bool spills) {
    lath_unpacker unpacker;
    lath_unpacker_init(&unpacker, width, size);
    lath_u64v minimum = lath_lanes_splat(min_delta, size);
    for (const uint8_t *end = out + count * size; out < end;)
        for (size_t step = 0; step < GROUP / lath_step_values(size); step++) {
            for (size_t v = 0; v < lath_step_vectors(size); v++, out += LATH_VECTOR_BYTES) {
                lath_u64v deltas =
                    lath_lanes_add(lath_unpack(&unpacker, packed, v, size, spills), minimum, size);
                lath_u64v sums = lath_scan(deltas, size);
                lath_store(out, lath_lanes_add(sums, carry, size));
                carry = lath_lanes_add(carry, lath_last_lane(sums, size), size);
            }
            packed += lath_step_values(size) / 8 * width;
        }
    return carry;
}

/* Width 0: the values rise by `min_delta` each. */
LATH_INLINE lath_u64v sum_constant(size_t count, uint64_t min_delta, lath_u64v carry, uint8_t *out,
                                   size_t size) {
    lath_u64v steps = lath_scan(lath_lanes_splat(min_delta, size), size),
              stride = lath_last_lane(steps, size);
    lath_u64v values = lath_lanes_add(carry, steps, size);
    for (const uint8_t *end = out + count * size; out < end;)
        for (size_t v = 0; v < GROUP * size / LATH_VECTOR_BYTES; v++, out += LATH_VECTOR_BYTES) {
            lath_store(out, values);
            values = lath_lanes_add(values, stride, size);
        }
    return lath_lanes_add(carry, lath_lanes_splat(min_delta * count, size), size);
}

/* Whole groups, with LATH_UNPACK_SLACK readable bytes after them. */
LATH_INLINE lath_u64v sum_groups(const uint8_t *packed, unsigned width, size_t count, uint64_t min_delta,
                                 lath_u64v carry, uint8_t *out, size_t size) {
    if (!width) return sum_constant(count, min_delta, carry, out, size);
    if (lath_width_spills(width, size))
        return sum_packed(packed, width, count, min_delta, carry, out, size, true);
    return sum_packed(packed, width, count, min_delta, carry, out, size, false);
}

/* The `width` bits at bit `first`, with no read at or past `end`. */
LATH_INLINE uint64_t read_bits(const uint8_t *packed, const uint8_t *end, size_t first, unsigned width) {
    const uint8_t *at = packed + first / 8;
    lath_u128 bits = 0;
    if (LATH_LIKELY(end - at >= (ptrdiff_t)sizeof bits)) memcpy(&bits, at, sizeof bits);
    else
        for (const uint8_t *byte = end; byte > at; byte--) bits = bits << 8 | byte[-1];
    return (uint64_t)(bits >> first % 8) & lath_low_bits(width);
}

/* Values [first, first + count) of the current run, wherever they start and stop. */
LATH_INLINE uint64_t sum_ragged(const lath_delta_decoder *d, unsigned width, size_t first, size_t count,
                                uint64_t value, uint8_t *out, size_t size) {
    for (size_t at = first, stop = first + count; at < stop;) {
        /* Some writers give int32 deltas more than 32 bits. */
        if (at % GROUP || stop - at < GROUP || width > 8 * size) {
            value += d->min_delta + read_bits(d->next, d->end, at++ * width, width);
            memcpy(out, &value, size);
            out += size;
            continue;
        }
        const uint8_t *packed = d->next + at / 8 * width;
        size_t bytes = (size_t)GROUP / 8 * width;
        uint8_t padded[GROUP * sizeof(uint64_t) + LATH_UNPACK_SLACK];
        if ((size_t)(d->end - packed) < bytes + LATH_UNPACK_SLACK) packed = memcpy(padded, packed, bytes);
        value = sum_groups(packed, width, GROUP, d->min_delta, lath_lanes_splat(value, size), out, size)[0];
        at += GROUP;
        out += GROUP * size;
    }
    return value;
}

LATH_INLINE bool start_block(lath_delta_decoder *d) {
    uint64_t min_delta;
    if (!lath_varint_read(&d->next, d->end, &min_delta)) return false;
    if ((size_t)(d->end - d->next) < d->miniblocks_per_block) return false;
    d->min_delta = (uint64_t)lath_unzigzag(min_delta);
    d->widths = d->next;
    d->next += d->miniblocks_per_block;
    d->miniblocks_left = d->miniblocks_per_block;
    return true;
}

/* Miniblocks lie back to back, so neighbours of one width decode as one. The run ends at another width,
 * at the block's end, or where `room` has no place for a whole further miniblock. */
LATH_INLINE uint32_t run_miniblocks(const lath_delta_decoder *d, size_t room) {
    uint32_t run = 1;
    while (run < d->miniblocks_left && d->widths[run] == d->widths[0] &&
           (size_t)(run + 1) * d->miniblock_values <= room)
        run++;
    return run;
}

LATH_INLINE const char *decode_as(lath_delta_decoder *decoder, uint8_t *out, size_t count, size_t size) {
    if (count > decoder->values_left) return "the delta stream has too few values";
    /* A local copy stays in registers; stores to `out` could alias the caller's. */
    lath_delta_decoder d = *decoder;
    d.values_left -= count;
    if (d.first_pending && count) {
        d.first_pending = false;
        memcpy(out, &d.last_value, size);
        out += size;
        count--;
    }
    lath_u64v carry = lath_lanes_splat(d.last_value, size);
    while (count) {
        if (!d.miniblocks_left && !start_block(&d)) return cut_short;
        unsigned width = d.widths[0];
        if (width > 64) return "a delta miniblock is over 64 bits wide";
        size_t first = d.values_taken, available = (size_t)(d.end - d.next);
        uint32_t run = run_miniblocks(&d, first + count);
        size_t run_values = (size_t)run * d.miniblock_values, run_bytes = run_values / 8 * width;
        size_t taken = LATH_MIN(run_values - first, count);

        if (LATH_LIKELY((first | taken) % GROUP == 0 && width <= 8 * size &&
                        run_bytes + LATH_UNPACK_SLACK <= available))
            carry = sum_groups(d.next + first / 8 * width, width, taken, d.min_delta, carry, out, size);
        else if (lath_bitmap_bytes((first + taken) * width) > available) return cut_short;
        else carry = lath_lanes_splat(sum_ragged(&d, width, first, taken, carry[0], out, size), size);

        out += taken * size;
        count -= taken;
        d.values_taken = (uint32_t)(first + taken);
        /* Some writers leave out the last miniblock's padding. */
        if (d.values_taken == run_values || (!count && !d.values_left)) {
            d.next += LATH_MIN(run_bytes, available);
            d.widths += run;
            d.miniblocks_left -= run;
            d.values_taken = 0;
        }
    }
    d.last_value = carry[0];
    *decoder = d;
    return NULL;
}

static const char *decode(lath_delta_decoder *decoder, size_t value_size, void *out, size_t count) {
    return value_size == 4 ? decode_as(decoder, out, count, 4) : decode_as(decoder, out, count, 8);
}

static const char *skip(lath_delta_decoder *decoder, size_t value_size, size_t count) {
    uint64_t dropped[4 * LATH_DELTA_BLOCK + 1];
    const char *fault = NULL;
    while (count && !fault) {
        size_t step = LATH_COUNT_OF(dropped) - 1 + decoder->first_pending - decoder->values_taken % GROUP;
        step = LATH_MIN(step, count);
        fault = decode(decoder, value_size, dropped, step);
        count -= step;
    }
    return fault;
}

static void start_encoding(lath_delta_encoder *encoder, size_t value_size, uint64_t total, uint8_t *out) {
    out = lath_varint_write(out, LATH_DELTA_BLOCK);
    out = lath_varint_write(out, LATH_DELTA_MINIBLOCKS);
    out = lath_varint_write(out, total);
    encoder->next = total ? out : lath_varint_write(out, 0);
    encoder->values_left = total;
    encoder->value_size = value_size;
    encoder->held = 0;
}

LATH_INLINE int64_t signed_value(uint64_t bits, size_t size) {
    return size == 4 ? (int32_t)bits : (int64_t)bits;
}

/* Writes the block of the `count` values after the one at `values`. All 129 places are readable; past
 * `count` they must repeat a delta of the block, so as not to change its minimum. */
LATH_INLINE uint8_t *encode_block(const uint8_t *values, size_t count, uint8_t *out, size_t size) {
    const size_t group_vectors = GROUP * size / LATH_VECTOR_BYTES;
    lath_u64v deltas[LATH_DELTA_BLOCK / LATH_LANES],
        least = lath_lanes_splat(lath_low_bits(8 * size - 1), size);
    for (size_t v = 0; v < LATH_DELTA_MINIBLOCKS * group_vectors; v++) {
        const uint8_t *before = values + v * LATH_VECTOR_BYTES;
        deltas[v] = lath_lanes_sub(lath_load(before + size), lath_load(before), size);
        least = lath_min(least, deltas[v], size);
    }
    int64_t min_delta = INT64_MAX;
    for (size_t lane = 0; lane < LATH_VECTOR_BYTES / size; lane++)
        min_delta = LATH_MIN(min_delta, signed_value(lath_lanes_get(least, lane, size), size));
    for (size_t i = count; i < LATH_DELTA_BLOCK; i++) memcpy((uint8_t *)deltas + i * size, &min_delta, size);

    uint8_t *widths = lath_varint_write(out, lath_zigzag(min_delta));
    out = widths + LATH_DELTA_MINIBLOCKS;
    for (size_t m = 0; m < LATH_DELTA_MINIBLOCKS; m++) {
        lath_u64v *group = deltas + m * group_vectors, lane_bits = {0};
        for (size_t v = 0; v < group_vectors; v++) {
            group[v] = lath_lanes_sub(group[v], lath_lanes_splat((uint64_t)min_delta, size), size);
            lane_bits |= group[v];
        }
        uint64_t bits = 0;
        for (size_t lane = 0; lane < LATH_LANES; lane++) bits |= lane_bits[lane];
        widths[m] = (uint8_t)lath_bit_width(size == 4 ? (uint32_t)(bits | bits >> 32) : bits);
    }
    for (size_t m = 0; m < LATH_DELTA_MINIBLOCKS; m++) {
        if (widths[m]) lath_pack(deltas + m * group_vectors, size, GROUP, widths[m], out);
        out += (size_t)GROUP / 8 * widths[m];
    }
    return out;
}

/* Fills a last, short block by repeating its first delta. */
LATH_INLINE void pad_block(lath_delta_encoder *e, size_t size) {
    uint64_t delta = lath_value_load(e->block + size, size) - lath_value_load(e->block, size);
    uint64_t value = lath_value_load(e->block + (e->held - 1) * size, size);
    for (size_t i = e->held; i <= LATH_DELTA_BLOCK; i++) {
        value += delta;
        memcpy(e->block + i * size, &value, size);
    }
}

LATH_INLINE void encode_as(lath_delta_encoder *e, const uint8_t *values, size_t count, size_t size) {
    if (!count) return;
    if (!e->held)
        e->next = lath_varint_write(e->next, lath_zigzag(signed_value(lath_value_load(values, size), size)));
    e->values_left -= count;
    for (size_t at = 0; at < count;) {
        const uint8_t *block = e->block;
        size_t taken = LATH_MIN(LATH_DELTA_BLOCK + 1 - e->held, count - at);
        if (at && taken == LATH_DELTA_BLOCK) block = values + (at - 1) * size; /* all in the caller's array */
        else memcpy(e->block + e->held * size, values + at * size, taken * size);
        at += taken;
        e->held += taken;
        if (e->held <= LATH_DELTA_BLOCK) {
            if (e->values_left || e->held == 1) return;
            pad_block(e, size);
        }
        e->next = encode_block(block, e->held - 1, e->next, size);
        memcpy(e->block, values + (at - 1) * size, size);
        e->held = 1;
    }
}

static void encode(lath_delta_encoder *encoder, const void *values, size_t count) {
    if (encoder->value_size == 4) encode_as(encoder, values, count, 4);
    else encode_as(encoder, values, count, 8);
}

const struct lath_delta_table LATH_ISA(lath_delta) = {start, decode, skip, start_encoding, encode};
