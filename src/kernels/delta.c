/* The decoder, and the table that offers it with the encoder. */
#include "kernels/delta.h"

#include "base/varint.h"
#include "kernels/delta_encode.h"
#include "kernels/packed_lanes.h"

enum { GROUP = LATH_GROUP_VALUES };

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
        .value = (uint64_t)lath_unzigzag(first),
        .miniblocks_per_block = (uint32_t)miniblocks,
        .miniblock_values = (uint32_t)(block / miniblocks),
    };
    return NULL;
}

/* Gives each delta's place the value before it. Batches of whole groups then stay in step with the groups of
 * deltas, and no store to an aligned output spans two cache lines. */
LATH_INLINE lath_u64v values_before(lath_running_sums *running, lath_u64v deltas, size_t size) {
    return lath_lanes_sub(lath_running_sums_add(running, deltas, size), deltas, size);
}

typedef enum packing { PACKED, SPILLING, FULL_WIDTH } packing;

/* Unpacks, adds the minimum and sums, all in registers. `carry` holds the first value in every lane. */
LATH_INLINE lath_u64v sum_packed(const uint8_t *packed, unsigned width, size_t count, uint64_t min_delta,
                                 lath_u64v carry, uint8_t *out, size_t size, packing how) {
    lath_unpacker unpacker;
    lath_unpacker_init(&unpacker, width, size);
    lath_u64v minimum = lath_lanes_splat(min_delta, size);
    lath_running_sums running = {.sums = carry};
    for (const uint8_t *end = out + count * size; out < end;)
        for (size_t step = 0; step < GROUP / lath_step_values(size); step++) {
            for (size_t v = 0; v < lath_step_vectors(size); v++, out += LATH_VECTOR_BYTES) {
                lath_u64v excess = how == FULL_WIDTH
                                       ? lath_load(packed + v * LATH_VECTOR_BYTES)
                                       : lath_unpack(&unpacker, packed, v, size, how == SPILLING);
                lath_store(out, values_before(&running, lath_lanes_add(excess, minimum, size), size));
            }
            packed += lath_step_values(size) / 8 * width;
        }
    return lath_last_lane(running.sums, size);
}

/* Width 0: the values rise by `min_delta` each. */
LATH_INLINE lath_u64v sum_constant(size_t count, uint64_t min_delta, lath_u64v carry, uint8_t *out,
                                   size_t size) {
    lath_running_sums running = {.sums = carry};
    lath_u64v values = values_before(&running, lath_lanes_splat(min_delta, size), size);
    lath_u64v stride = lath_lanes_splat(min_delta * (LATH_VECTOR_BYTES / size), size);
    for (const uint8_t *end = out + count * size; out < end;)
        for (size_t v = 0; v < lath_group_vectors(size); v++, out += LATH_VECTOR_BYTES) {
            lath_store(out, values);
            values = lath_lanes_add(values, stride, size);
        }
    return lath_lanes_add(carry, lath_lanes_splat(min_delta * count, size), size);
}

/* How many bytes sum_groups() may read past the packed ones. The fewer, the less of a stream's end is copied.
 */
LATH_INLINE size_t slack(unsigned width, size_t size) {
    return width % (8 * size) ? LATH_UNPACK_REACH - lath_step_values(size) / 8 * width : 0;
}

LATH_INLINE lath_u64v sum_groups(const uint8_t *packed, unsigned width, size_t count, uint64_t min_delta,
                                 lath_u64v carry, uint8_t *out, size_t size) {
    if (!width) return sum_constant(count, min_delta, carry, out, size);
    if (width == 8 * size) return sum_packed(packed, width, count, min_delta, carry, out, size, FULL_WIDTH);
    if (lath_width_spills(width, size))
        return sum_packed(packed, width, count, min_delta, carry, out, size, SPILLING);
    return sum_packed(packed, width, count, min_delta, carry, out, size, PACKED);
}

/* The `width` bits at bit `first`, with no read at or past `end`. */
LATH_INLINE uint64_t read_bits(const uint8_t *packed, const uint8_t *end, size_t first, unsigned width) {
    const uint8_t *at = packed + first / 8;
    if (LATH_LIKELY(end - at >= 8 && width <= 57)) return lath_load64(at) >> first % 8 & lath_low_bits(width);
    lath_u128 bits = 0;
    if (end - at >= (ptrdiff_t)sizeof bits) memcpy(&bits, at, sizeof bits);
    else
        for (const uint8_t *byte = end; byte > at; byte--) bits = bits << 8 | byte[-1];
    return (uint64_t)(bits >> first % 8) & lath_low_bits(width);
}

LATH_INLINE bool start_block(lath_delta_decoder *d) {
    const uint8_t *widths = d->next;
    uint64_t min_delta;
    if (!lath_varint_read(&widths, d->end, &min_delta)) return false;
    if ((size_t)(d->end - widths) < d->miniblocks_per_block) return false;
    d->min_delta = (uint64_t)lath_unzigzag(min_delta);
    d->widths = widths;
    d->next = widths + d->miniblocks_per_block;
    d->miniblocks_left = d->miniblocks_per_block;
    return true;
}

LATH_INLINE void pass_miniblocks(lath_delta_decoder *d, uint32_t miniblocks, size_t bytes) {
    d->next += bytes;
    d->widths += miniblocks;
    d->miniblocks_left -= miniblocks;
}

/* Miniblocks lie back to back, so neighbours of one width decode as one. The run ends at another width,
 * at the block's end, or where the `room` for whole miniblocks does. */
LATH_INLINE uint32_t run_miniblocks(const lath_delta_decoder *d, size_t room) {
    uint32_t run = 1, most = (uint32_t)LATH_MIN(d->miniblocks_left, room);
    while (run < most && d->widths[run] == d->widths[0]) run++;
    return run;
}

/* Decodes whole miniblocks, at most `room`, and returns how many values that gave. It leaves the end of
 * the input and every fault to decode_part(). */
LATH_INLINE size_t decode_runs(lath_delta_decoder *decoder, uint8_t *out, size_t room, size_t size) {
    /* A local copy stays in registers; stores to `out` could alias the caller's. */
    lath_delta_decoder d = *decoder;
    const uint8_t *const first = out;
    lath_u64v carry = lath_lanes_splat(d.value, size);
    while (room && (d.miniblocks_left || start_block(&d))) {
        unsigned width = d.widths[0];
        uint32_t run = run_miniblocks(&d, room);
        size_t values = (size_t)run * d.miniblock_values, bytes = values / 8 * width;
        if (width > 8 * size || bytes + slack(width, size) > (size_t)(d.end - d.next)) break;
        carry = sum_groups(d.next, width, values, d.min_delta, carry, out, size);
        pass_miniblocks(&d, run, bytes);
        out += values * size;
        room -= run;
    }
    d.value = carry[0];
    *decoder = d;
    return (size_t)(out - first) / size;
}

/* The next `count` values of the current miniblock, wherever they start and stop. */
LATH_INLINE void sum_ragged(lath_delta_decoder *d, unsigned width, size_t count, uint8_t *out, size_t size) {
    const uint8_t *const next = d->next, *const end = d->end;
    uint64_t value = d->value, min_delta = d->min_delta;
    for (size_t at = d->values_taken, stop = at + count; at < stop;) {
        /* Some writers give int32 deltas more than 32 bits. */
        if (at % GROUP || stop - at < GROUP || width > 8 * size) {
            memcpy(out, &value, size);
            value += min_delta + read_bits(next, end, at++ * width, width);
            out += size;
            continue;
        }
        const uint8_t *packed = next + at / 8 * width;
        size_t bytes = (size_t)GROUP / 8 * width, available = (size_t)(end - packed);
        uint8_t padded[GROUP * sizeof(uint64_t) + LATH_UNPACK_REACH];
        if (available < bytes + slack(width, size))
            packed = memcpy(padded, packed, LATH_MIN(bytes, available));
        value = sum_groups(packed, width, GROUP, min_delta, lath_lanes_splat(value, size), out, size)[0];
        at += GROUP;
        out += GROUP * size;
    }
    d->value = value;
}

/* Decodes `count` values, at least one, that do not pass the end of the current miniblock. */
LATH_INLINE const char *decode_part(lath_delta_decoder *d, uint8_t *out, size_t count, size_t size) {
    bool is_last = count == d->values_left;
    size_t deltas = d->values_taken + count - is_last; /* the last value has none after it */
    if (!deltas) {
        memcpy(out, &d->value, size);
        return NULL;
    }
    if (!d->miniblocks_left && !start_block(d)) return cut_short;
    unsigned width = d->widths[0];
    if (width > 64) return "a delta miniblock is over 64 bits wide";
    size_t available = (size_t)(d->end - d->next), bytes = (size_t)d->miniblock_values / 8 * width;
    if (lath_bitmap_bytes(deltas * width) > available) return cut_short;
    sum_ragged(d, width, count, out, size);
    d->values_taken += (uint32_t)count;
    if (d->values_taken == d->miniblock_values || is_last) {
        /* Some writers leave out the last miniblock's padding. */
        pass_miniblocks(d, 1, LATH_MIN(bytes, available));
        d->values_taken = 0;
    }
    return NULL;
}

/* Apart from their caller, these have the registers to themselves, and a short call does not prepare for
 * them. */
__attribute__((noinline)) static size_t decode_runs_32(lath_delta_decoder *d, uint8_t *out, size_t room) {
    return decode_runs(d, out, room, 4);
}
__attribute__((noinline)) static size_t decode_runs_64(lath_delta_decoder *d, uint8_t *out, size_t room) {
    return decode_runs(d, out, room, 8);
}

LATH_INLINE const char *decode_as(lath_delta_decoder *d, uint8_t *out, size_t count, size_t size) {
    if (count > d->values_left) return "the delta stream has too few values";
    for (size_t taken; count; count -= taken, out += taken * size, d->values_left -= taken) {
        if (!d->values_taken && count >= d->miniblock_values) {
            taken = (size == 4 ? decode_runs_32 : decode_runs_64)(d, out, count / d->miniblock_values);
            if (taken) continue;
        }
        taken = LATH_MIN(d->miniblock_values - d->values_taken, count);
        const char *fault = decode_part(d, out, taken, size);
        if (fault) return fault;
    }
    return NULL;
}

static const char *decode(lath_delta_decoder *decoder, size_t value_size, void *out, size_t count) {
    return value_size == 4 ? decode_as(decoder, out, count, 4) : decode_as(decoder, out, count, 8);
}

static const char *skip(lath_delta_decoder *decoder, size_t value_size, size_t count) {
    _Alignas(LATH_VECTOR_BYTES) uint64_t dropped[4 * LATH_DELTA_BLOCK];
    const char *fault = NULL;
    while (count && !fault) {
        size_t step = LATH_MIN(LATH_COUNT_OF(dropped) - decoder->values_taken % GROUP, count);
        fault = decode(decoder, value_size, dropped, step);
        count -= step;
    }
    return fault;
}

const struct lath_delta_table LATH_ISA(lath_delta) = {
    start, decode, skip, LATH_ISA(lath_delta_start_encoding), LATH_ISA(lath_delta_encode)};
