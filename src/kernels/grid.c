#include "kernels/grid.h"

#include "base/padded.h"
#include "kernels/isa/simd.h"

LATH_INLINE lath_u64v needs_escape(lath_u64v bytes, bool json) {
    lath_u64v quotes = lath_bytes_eq(bytes, '"');
    if (!json) return quotes;
    return quotes | lath_bytes_eq(bytes, '\\') | lath_bytes_eq(bytes & LATH_EACH_BYTE(0xE0), 0);
}

/* Every separator that a reader might try counts, not only the one in use. */
LATH_INLINE lath_u64v needs_csv_quotes(lath_u64v bytes) {
    return lath_bytes_eq(bytes, '"') | lath_bytes_eq(bytes, '\n') | lath_bytes_eq(bytes, '\r') |
           lath_bytes_eq(bytes, '\t') | lath_bytes_eq(bytes, ',') | lath_bytes_eq(bytes, ';') |
           lath_bytes_eq(bytes, '|');
}

/* Unquoted, these would pass for a null, for padding or for a comment. */
LATH_INLINE bool starts_misleadingly(const uint8_t *cell, size_t size) {
    return (size == 0) | (cell[0] == ' ') | (cell[0] == '#') |
           ((size == 2) & (lath_load16(cell) == ('\\' | 'N' << 8)));
}

LATH_INLINE uint8_t *write_escape(uint8_t *out, uint8_t byte, bool json) {
    static const uint8_t letters[' '] = {
        ['\b'] = 'b', ['\t'] = 't', ['\n'] = 'n', ['\f'] = 'f', ['\r'] = 'r'};
    *out++ = json ? '\\' : '"';
    uint8_t letter = json && byte < ' ' ? letters[byte] : byte;
    if (!json || letter) {
        *out = letter;
        return out + 1;
    }
    const uint8_t code[] = {'u', '0', '0', (uint8_t)('0' + byte / 16),
                            (uint8_t) "0123456789abcdef"[byte % 16]};
    memcpy(out, code, sizeof code);
    return out + sizeof code;
}

/* Returns the end of the copy, and says whether it holds a byte that CSV must quote. */
LATH_INLINE uint8_t *copy_escaped(uint8_t *out, const uint8_t *from, size_t left, bool json, bool *special) {
    uint64_t seen = 0;
    do {
        size_t taken = LATH_MIN(left, LATH_VECTOR_BYTES), copied = 0;
        uint64_t inside = lath_low_bits(taken);
        lath_u64v bytes = lath_load(from);
        lath_store(out, bytes);
        seen |= lath_byte_bits(needs_csv_quotes(bytes)) & inside;
        /* After each escape, the rest of the vector is copied again to its new place. */
        for (uint64_t marks = lath_byte_bits(needs_escape(bytes, json)) & inside; marks; marks &= marks - 1) {
            size_t at = (size_t)__builtin_ctzll(marks);
            out = write_escape(out + at - copied, from[at], json);
            copied = at + 1;
            lath_store(out, lath_load(from + copied));
        }
        out += taken - copied;
        from += taken;
        left -= taken;
    } while (left);
    *special = seen != 0;
    return out;
}

LATH_INLINE size_t quote_cells(const uint8_t *from, lath_span *spans, size_t count, uint8_t *text, size_t at,
                               bool json) {
    for (size_t i = 0; i < count; i++) {
        const uint8_t *cell = from + spans[i].start;
        size_t size = spans[i].end - spans[i].start, start = at + !json;
        bool special;
        text[start] = '"';
        uint8_t *end = copy_escaped(text + start + 1, cell, size, json, &special);
        *end++ = '"';
        at = (size_t)(end - text);
        bool bare = !json && !(special | starts_misleadingly(cell, size));
        spans[i] = (lath_span){(uint32_t)(start + bare), (uint32_t)(at - bare)};
    }
    return at;
}

static size_t quote_csv(const uint8_t *from, lath_span *spans, size_t count, uint8_t *text, size_t at) {
    return quote_cells(from, spans, count, text, at, false);
}

static size_t quote_json(const uint8_t *from, lath_span *spans, size_t count, uint8_t *text, size_t at) {
    return quote_cells(from, spans, count, text, at, true);
}

static uint64_t total_size(const lath_span *spans, size_t count) {
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++) total += spans[i].end - spans[i].start;
    return total;
}

static void fill_nulls(const uint8_t *validity, size_t first, size_t count, lath_span cell,
                       lath_span *spans) {
    const lath_u64v filler = lath_splat(lath_load64(&cell)), lane_bits = lath_splat(1)
                                                                         << lath_lane_numbers(8);
    for (size_t i = 0; i < count; i += LATH_LANES) {
        uint64_t valid = (uint64_t)lath_load16(validity + (first + i) / 8) >> (first + i) % 8;
        lath_u64v is_null = (lath_u64v)((lane_bits & valid) == 0);
        lath_store(spans + i, lath_select(is_null, filler, lath_load(spans + i)));
    }
}

/* Once the cells lie together, one search covers many of them. */
static size_t quote_values(const uint8_t *from, lath_span *spans, size_t count, uint8_t *text, size_t at) {
    uint8_t *end = text + at;
    bool misleads = false;
    for (size_t i = 0; i < count; i++) {
        const lath_span span = spans[i];
        uint8_t first = from[span.start];
        if (LATH_UNLIKELY(first <= '#' || first == '\\'))
            misleads |=
                span.end > span.start && starts_misleadingly(from + span.start, span.end - span.start);
        end = lath_copy_padded(end, from + span.start, span.end - span.start);
    }
    lath_u64v special = {0};
    lath_store(end, special);
    for (const uint8_t *next = text + at; next < end; next += LATH_VECTOR_BYTES)
        special |= needs_csv_quotes(lath_load(next));
    if (misleads || lath_byte_bits(special)) return quote_csv(from, spans, count, text, at);
    for (size_t i = 0; i < count; i++) {
        spans[i] = (lath_span){(uint32_t)at, (uint32_t)at + spans[i].end - spans[i].start};
        at = spans[i].end;
    }
    return at;
}

static uint8_t *join(const lath_grid *grid, uint8_t *out) {
    const lath_grid cells = *grid; /* the stores below could alias the original */
    for (size_t row = 0; row < cells.rows; row++) {
        const lath_span *span = cells.spans + row;
        for (size_t column = 0; column < cells.columns; column++, span += cells.stride) {
            out = lath_copy_padded(out, cells.text + span->start, span->end - span->start);
            *out++ = cells.followers[column];
        }
    }
    return out;
}

const struct lath_grids_table LATH_ISA(lath_grids) = {quote_csv,  quote_values, quote_json,
                                                      total_size, fill_nulls,   join};
