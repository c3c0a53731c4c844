#include "kernels/grid.h"

#include "kernels/isa/simd.h"

/* The mask of the first `count` bytes of a vector. */
LATH_INLINE lath_u64v first_bytes(size_t count) {
    static const int64_t edge[16] = {-1, -1, -1, -1, -1, -1, -1, -1};
    return lath_load((const uint8_t *)edge + 64 - count);
}

LATH_INLINE uint64_t marked_lanes(lath_u64v marks) { return lath_lane_bits(marks | (0 - marks)); }

/* Some byte is marked. */
LATH_INLINE size_t first_marked(lath_u64v marks) {
    size_t lane = (size_t)__builtin_ctzll(marked_lanes(marks));
    return 8 * lane + (size_t)__builtin_ctzll(marks[lane]) / 8;
}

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
    if (letter) {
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
    lath_u64v seen = {0};
    do {
        size_t taken = LATH_MIN(left, LATH_VECTOR_BYTES);
        lath_u64v bytes = lath_load(from), inside = first_bytes(taken);
        lath_store(out, bytes);
        seen |= needs_csv_quotes(bytes) & inside;
        lath_u64v escapes = needs_escape(bytes, json) & inside;
        if (LATH_UNLIKELY(marked_lanes(escapes))) {
            size_t plain = first_marked(escapes);
            out = write_escape(out + plain, from[plain], json);
            taken = plain + 1;
        } else {
            out += taken;
        }
        from += taken;
        left -= taken;
    } while (left);
    *special = marked_lanes(seen) != 0;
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

enum { SHORT_CELL = 32, SHORT_STEP = LATH_VECTOR_BYTES < SHORT_CELL ? 16 : SHORT_CELL };

/* The excess of the source may overlap the target, which rules out memcpy. */
LATH_INLINE void copy_short(uint8_t *out, const uint8_t *cell) {
    typedef uint8_t step __attribute__((vector_size(SHORT_STEP), aligned(1), may_alias));
    for (size_t at = 0; at < SHORT_CELL; at += SHORT_STEP) *(step *)(out + at) = *(const step *)(cell + at);
}

/* A copy of fixed size covers nearly every cell without a branch on its length; the next one overwrites the
 * excess. */
static uint8_t *join(const lath_grid *grid, uint8_t *out) {
    const lath_grid cells = *grid; /* the stores below could alias the original */
    for (size_t row = 0; row < cells.rows; row++) {
        const lath_span *span = cells.spans + row;
        for (size_t column = 0; column < cells.columns; column++, span += cells.stride) {
            const uint8_t *cell = cells.text + span->start;
            size_t size = span->end - span->start;
            copy_short(out, cell);
            if (LATH_UNLIKELY(size > SHORT_CELL)) memcpy(out, cell, size);
            out += size;
            *out++ = cells.followers[column];
        }
    }
    return out;
}

const struct lath_grids_table LATH_ISA(lath_grids) = {quote_csv, quote_json, total_size, join};
