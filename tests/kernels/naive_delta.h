/* DELTA_BINARY_PACKED a bit at a time, from Encodings.md of apache/parquet-format:
 *
 *   <values per block> <miniblocks per block> <count> <zigzag first value>    all ULEB128
 *   then for each block: <zigzag minimum delta> <a width byte per miniblock> <miniblocks>
 *
 * Values are held as int64 and wrap at `bits`, which is 32 or 64. */
#ifndef LATH_TESTS_KERNELS_NAIVE_DELTA_H
#define LATH_TESTS_KERNELS_NAIVE_DELTA_H

#include "kernels/naive_bits.h"
#include "support/test.h"

enum { MAX_VALUES = 6400, MAX_STREAM_BYTES = 16 * MAX_VALUES };

typedef struct delta_shape {
    size_t block, miniblocks;
} delta_shape;

typedef struct delta_column {
    unsigned bits;
    size_t count;
    int64_t values[MAX_VALUES];
} delta_column;

typedef struct delta_stream {
    size_t size;
    size_t unpadded_size; /* up to the last byte that holds part of a value */
    uint8_t bytes[MAX_STREAM_BYTES];
} delta_stream;

static inline int64_t wrap(uint64_t value, unsigned bits) {
    return bits == 32 ? (int32_t)value : (int64_t)value;
}

/* Neighbouring values' difference; `i` is at least 1. */
static inline int64_t delta_at(const delta_column *column, size_t i) {
    return wrap((uint64_t)column->values[i] - (uint64_t)column->values[i - 1], column->bits);
}

static inline void put_varint(delta_stream *stream, uint64_t value) {
    for (; value >= 128; value /= 128) stream->bytes[stream->size++] = 128 + value % 128;
    stream->bytes[stream->size++] = (uint8_t)value;
}

static inline void put_zigzag(delta_stream *stream, int64_t value) {
    put_varint(stream, value < 0 ? 2 * ~(uint64_t)value + 1 : 2 * (uint64_t)value);
}

/* Returns the width. Padding bits are those of `filler`. */
static inline unsigned put_miniblock(delta_stream *stream, const delta_column *column, size_t first,
                                     size_t length, int64_t min_delta, uint8_t filler) {
    size_t used = LATH_MIN(length, column->count - first);
    unsigned width = 0;
    for (size_t i = 0; i < used; i++)
        while (width < 64 && ((uint64_t)delta_at(column, first + i) - (uint64_t)min_delta) >> width) width++;
    uint8_t *body = memset(stream->bytes + stream->size, filler, length * width / 8);
    for (size_t i = 0; i < used; i++)
        naive_put_bits(body, i * width, width, (uint64_t)delta_at(column, first + i) - (uint64_t)min_delta);
    stream->unpadded_size = stream->size + (used * width + 7) / 8;
    stream->size += length * width / 8;
    return width;
}

/* `filler` goes wherever a reader must accept anything: padding, and the widths of unneeded miniblocks. */
static inline void naive_encode(delta_stream *stream, const delta_column *column, delta_shape shape,
                                uint8_t filler) {
    stream->size = 0;
    put_varint(stream, shape.block);
    put_varint(stream, shape.miniblocks);
    put_varint(stream, column->count);
    put_zigzag(stream, column->count ? column->values[0] : 0);
    stream->unpadded_size = stream->size;
    size_t length = shape.block / shape.miniblocks;
    for (size_t first = 1; first < column->count; first += shape.block) {
        int64_t min_delta = INT64_MAX;
        for (size_t i = first; i < first + shape.block && i < column->count; i++)
            min_delta = LATH_MIN(min_delta, delta_at(column, i));
        put_zigzag(stream, min_delta);
        uint8_t *widths = memset(stream->bytes + stream->size, filler, shape.miniblocks);
        stream->size += shape.miniblocks;
        for (size_t m = 0; m < shape.miniblocks && first + m * length < column->count; m++)
            widths[m] = (uint8_t)put_miniblock(stream, column, first + m * length, length, min_delta, filler);
    }
}

static inline uint64_t get_varint(const uint8_t **next) {
    uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint8_t byte = *(*next)++;
        value += (uint64_t)(byte % 128) << shift;
        if (byte < 128) return value;
    }
}

static inline uint64_t get_zigzag(const uint8_t **next) {
    uint64_t coded = get_varint(next);
    return coded % 2 ? ~(coded / 2) : coded / 2;
}

/* Reads a well-formed stream into a column whose `bits` is set. Returns the stream's end. */
static inline const uint8_t *naive_decode(delta_column *column, const uint8_t *next) {
    size_t block = get_varint(&next), miniblocks = get_varint(&next);
    CHECK(miniblocks && block && block % 128 == 0, "blocks of %zu in %zu", block, miniblocks);
    size_t length = block / miniblocks;
    column->count = get_varint(&next);
    CHECK(column->count <= MAX_VALUES, "a count of %zu", column->count);
    uint64_t value = get_zigzag(&next);
    column->values[0] = wrap(value, column->bits);
    for (size_t done = 1; done < column->count;) {
        uint64_t min_delta = get_zigzag(&next);
        const uint8_t *widths = next;
        next += miniblocks;
        for (size_t m = 0; m < miniblocks && done < column->count; m++) {
            CHECK(widths[m] <= column->bits, "a width of %u", widths[m]);
            for (size_t i = 0; i < length && done < column->count; i++) {
                value += min_delta + naive_get_bits(next, i * widths[m], widths[m]);
                column->values[done++] = wrap(value, column->bits);
            }
            next += length * widths[m] / 8;
        }
    }
    return next;
}

#endif
