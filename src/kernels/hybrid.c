#include "kernels/hybrid.h"

#include "base/varint.h"
#include "kernels/bitmap.h"
#include "kernels/packed_lanes.h"
#include "kernels/rearrange.h"

enum { INDEX_SIZE = sizeof(uint32_t) };

static const char cut_short[] = "a page ends before its last level or value";
static const char out_of_range[] = "an index lies outside the dictionary";

/* Moves to the next run that has values. A packed run may promise more than its bytes hold. */
LATH_INLINE const char *next_run(lath_hybrid_decoder *d) {
    for (uint64_t header; !d->left;) {
        if (LATH_LIKELY(d->next < d->end && *d->next < 0x80)) header = *d->next++;
        else if (!lath_varint_read(&d->next, d->end, &header)) return cut_short;
        size_t length = LATH_MIN(header >> 1, UINT32_MAX), room = (size_t)(d->end - d->next);
        d->repeats = !(header & 1);
        size_t size = d->repeats ? (d->width + 7) / 8 : length * d->width;
        d->taken = 0;
        d->packed = d->next;
        if (!d->repeats) {
            d->left = LATH_LIKELY(size <= room) ? 8 * length : 8 * room / d->width;
        } else {
            if (size > room) return cut_short;
            d->left = length;
            d->value = lath_load32(d->next) & (uint32_t)((UINT64_C(1) << 8 * size) - 1);
            if ((uint64_t)d->value >> d->width) return "a repeated value is wider than its bit width";
        }
        d->next += LATH_MIN(size, room);
    }
    return NULL;
}

LATH_INLINE void consume(lath_hybrid_decoder *d, size_t count) {
    d->taken += count;
    d->left -= count;
}

/* At least 57 bits of the packed run, from its value `index` on. */
LATH_INLINE uint64_t packed_bits(const lath_hybrid_decoder *d, size_t index) {
    size_t bit = index * d->width;
    return lath_load64(d->packed + bit / 8) >> bit % 8;
}

static const char *skip(lath_hybrid_decoder *d, size_t count) {
    for (size_t step; count; count -= step) {
        const char *fault = next_run(d);
        if (fault) return fault;
        consume(d, step = LATH_MIN(count, d->left));
    }
    return NULL;
}

/* The readers work on a copy of the decoder, which their stores cannot alias. */

static const char *read_bits(lath_hybrid_decoder *decoder, size_t count, uint8_t *bitmap, size_t length) {
    enum { WORD = 56, LONG_RUN = 256 };
    lath_hybrid_decoder d = *decoder;
    d.width = 1;
    uint64_t partial = bitmap[length / 8] & lath_low_bits(length % 8);
    for (size_t end = length + count, step; length < end; length += step, consume(&d, step)) {
        const char *fault = next_run(&d);
        if (fault) return fault;
        step = LATH_MIN(end - length, d.left);
        if (step >= LONG_RUN) {
            if (!d.repeats) LATH_ISA(lath_bitmap).append_bits(bitmap, length, d.packed, d.taken, step);
            else LATH_ISA(lath_bitmap).append_repeated(bitmap, length, d.value, step);
            partial = bitmap[(length + step) / 8] & lath_low_bits((length + step) % 8);
            continue;
        }
        step = LATH_MIN(step, WORD);
        uint64_t bits = d.repeats ? 0 - (uint64_t)d.value : packed_bits(&d, d.taken);
        partial |= (bits & ((UINT64_C(1) << step) - 1)) << length % 8;
        lath_store64(bitmap + length / 8, partial);
        partial >>= (length % 8 + step) / 8 * 8;
    }
    *decoder = d;
    return NULL;
}

/* Gives each of eight packed values a byte, by moving apart the halves, the quarters and the eighths. */
LATH_INLINE uint64_t spread_eight(uint64_t bits, unsigned width) {
    uint64_t half = (UINT64_C(1) << 4 * width) - 1;
    uint64_t quarters = ((UINT64_C(1) << 2 * width) - 1) * UINT64_C(0x0000000100000001);
    uint64_t eighths = ((UINT64_C(1) << width) - 1) * UINT64_C(0x0001000100010001);
    bits = (bits & half) | (bits >> 4 * width & half) << 32;
    bits = (bits & quarters) | (bits >> 2 * width & quarters) << 16;
    return (bits & eighths) | (bits >> width & eighths) << 8;
}

/* `value` is a word of equal items. */
LATH_INLINE void fill(uint8_t *out, uint64_t value, size_t bytes) {
    lath_u64v lanes = lath_splat(value);
    for (size_t at = 0; at < bytes; at += LATH_VECTOR_BYTES) lath_store(out + at, lanes);
}

static const char *read_bytes(lath_hybrid_decoder *decoder, size_t count, uint8_t *out) {
    lath_hybrid_decoder d = *decoder;
    for (size_t step; count; count -= step, out += step, consume(&d, step)) {
        const char *fault = next_run(&d);
        if (fault) return fault;
        step = LATH_MIN(count, d.left);
        if (d.repeats) fill(out, LATH_EACH_BYTE(d.value), step);
        else
            for (size_t at = 0; at < step; at += 8)
                lath_store64(out + at, spread_eight(packed_bits(&d, d.taken + at), d.width));
    }
    *decoder = d;
    return NULL;
}

LATH_INLINE void unpack_run(const lath_hybrid_decoder *d, const lath_unpacker *unpacker, size_t count,
                            uint32_t *out, bool spills) {
    size_t at = 0, step = lath_step_values(INDEX_SIZE);
    for (; (d->taken + at) % 8; at++)
        out[at] = (uint32_t)(packed_bits(d, d->taken + at) & lath_low_bits(d->width));
    const uint8_t *from = d->packed + (d->taken + at) / 8 * d->width;
    for (; at < count; at += step, from += step / 8 * d->width)
        for (size_t v = 0; v < lath_step_vectors(INDEX_SIZE); v++)
            lath_store(out + at + v * 2 * LATH_LANES, lath_unpack(unpacker, from, v, INDEX_SIZE, spills));
}

LATH_INLINE const char *unpack_runs(lath_hybrid_decoder *decoder, size_t count, uint32_t *out, bool spills) {
    lath_hybrid_decoder d = *decoder;
    lath_unpacker unpacker;
    lath_unpacker_init(&unpacker, d.width, INDEX_SIZE);
    for (size_t step; count; count -= step, out += step, consume(&d, step)) {
        const char *fault = next_run(&d);
        if (fault) return fault;
        step = LATH_MIN(count, d.left);
        if (!d.repeats) unpack_run(&d, &unpacker, step, out, spills);
        else fill((uint8_t *)out, (uint64_t)d.value << 32 | d.value, step * INDEX_SIZE);
    }
    *decoder = d;
    return NULL;
}

static const char *read_indices(lath_hybrid_decoder *d, size_t count, size_t entry_count, uint32_t *out) {
    const char *fault = lath_width_spills(d->width, INDEX_SIZE) ? unpack_runs(d, count, out, true)
                                                                : unpack_runs(d, count, out, false);
    if (fault || entry_count >> d->width) return fault;
    uint32_t largest = 0;
    /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): it misses the vector stores */
    for (size_t i = 0; i < count; i++) largest = LATH_MAX(largest, out[i]);
    return count && largest >= entry_count ? out_of_range : NULL;
}

/* A long repeated run is one lookup and a fill; other indices go no further than the first-level cache. */
static const char *look_up(lath_hybrid_decoder *d, size_t count, size_t entry_count, const uint8_t *entries,
                           size_t size, uint8_t *out) {
    enum { BLOCK = 1024, LONG_RUN = 64 };
    _Alignas(64) uint32_t indices[BLOCK + LATH_PADDING / INDEX_SIZE];
    for (size_t step; count; count -= step, out += step * size) {
        const char *fault = next_run(d);
        if (fault) return fault;
        if (d->repeats && d->left >= LONG_RUN && (size == 4 || size == 8)) {
            if (d->value >= entry_count) return out_of_range;
            uint64_t entry = lath_value_load(entries + d->value * size, size);
            consume(d, step = LATH_MIN(count, d->left));
            fill(out, size == 4 ? entry << 32 | entry : entry, step * size);
            continue;
        }
        step = LATH_MIN(count, BLOCK);
        if ((fault = read_indices(d, step, entry_count, indices))) return fault;
        LATH_ISA(lath_rearrange).gather(entries, entry_count, size, indices, step, out);
    }
    return NULL;
}

const struct lath_hybrid_table LATH_ISA(lath_hybrid) = {skip, read_bits, read_bytes, read_indices, look_up};
