#include "kernels/split.h"

#include "kernels/cell_lanes.h"

/* What one block tells the next; each is the bit that shifts in at the bottom, unless it says otherwise. */
typedef struct carries {
    uint64_t quoted; /* all ones or zero */
    uint64_t after_cr, after_delimiter, after_closing, field_start, line_start, escaped, escaped_cr;
    bool in_comment;
} carries;

typedef struct masks {
    uint64_t any_line_end, any_cr; /* escaped ones too, which still end a comment */
    uint64_t delimiters, cr, lf, quotes, comment_marks, spaces;
    uint64_t quoted, after_closing, drops;
} masks;

LATH_INLINE uint64_t shift_in(uint64_t mask, uint64_t *carry) {
    uint64_t shifted = mask << 1 | *carry;
    *carry = mask >> 63;
    return shifted;
}

LATH_INLINE uint64_t lowest_bit(uint64_t mask) { return mask & -mask; }

/* An escape takes the meaning from a following quote, delimiter, line end or escape. Before anything
 * else it is text, so that `C:\dir` loses nothing. */
LATH_INLINE void apply_escapes(masks *m, uint64_t escapes, carries *carry) {
    uint64_t escaped = carry->escaped, active = 0;
    for (uint64_t left = escapes & ~escaped; left; left &= ~(active | active << 1))
        active |= lowest_bit(left);
    escaped = shift_in(active, &carry->escaped);
    m->drops = escaped & (m->delimiters | m->cr | m->lf | m->quotes | escapes);
    m->delimiters &= ~escaped;
    m->lf &= ~(escaped | shift_in(m->cr & escaped, &carry->escaped_cr));
    m->cr &= ~escaped;
    m->quotes &= ~escaped;
}

/* Makes plain text of the line from the bit `first` on. */
LATH_INLINE void blank_comment(masks *m, uint64_t first, carries *carry) {
    uint64_t line_end = lowest_bit(m->any_line_end & -first), comment = line_end - first;
    m->cr |= line_end & m->any_cr;
    m->lf |= (line_end | (line_end & m->any_cr) << 1) & m->any_line_end & ~m->any_cr;
    carry->escaped_cr &= ~line_end >> 63;
    m->drops &= ~(comment | line_end);
    m->delimiters &= ~comment;
    m->quotes &= ~comment;
    m->comment_marks &= ~comment;
    carry->in_comment = !line_end;
}

/* A byte is quoted when the quotes up to and including it are odd in number. That is wrong after a quote
 * inside an unquoted field or a comment, so the first such one is struck out and the rest counted again:
 *   text       5" disk,"a,""b"
 *   quotes     010000001001101
 *   quoted     011111110001001   the first quote opens, but starts no field
 *   corrected  000000001110110 */
LATH_INLINE void find_quoted(masks *m, carries *carry, lath_split *out) {
    for (;;) {
        uint64_t line_starts = (m->cr | m->lf) << 1 | carry->line_start;
        uint64_t before_fields =
            m->delimiters | m->cr | m->lf | (m->spaces & (m->delimiters << 1 | carry->after_delimiter));
        m->quoted = lath_prefix_xor(m->quotes) ^ carry->quoted;
        uint64_t closing = m->quotes & ~m->quoted;
        m->after_closing = closing << 1 | carry->after_closing;
        uint64_t strays =
            m->quotes & m->quoted & ~(before_fields << 1 | carry->field_start | m->after_closing);
        uint64_t first = lowest_bit(strays | (m->comment_marks & line_starts & ~m->quoted));
        if (LATH_LIKELY(!first)) {
            carry->line_start = (m->cr | m->lf) >> 63;
            carry->after_delimiter = m->delimiters >> 63;
            carry->field_start = before_fields >> 63;
            carry->after_closing = closing >> 63;
            carry->quoted = (uint64_t)((int64_t)m->quoted >> 63);
            return;
        }
        if (first & m->comment_marks) {
            blank_comment(m, first, carry);
            out->has_comments = true;
        } else {
            m->quotes ^= first;
            out->stray_count++;
        }
    }
}

typedef struct block_ends {
    uint64_t fields, lines, after_quote_faults;
} block_ends;

/* `is_unusual` is a constant: whether the rules have an escape, a comment or spaces. */
LATH_INLINE block_ends find_ends(lath_block block, uint64_t in_text, uint32_t at,
                                 const lath_split_rules *rules, bool is_unusual, carries *carry,
                                 lath_split *out) {
    masks m = {.cr = lath_block_eq(block, '\r'), .lf = lath_block_eq(block, '\n')};
    const uint64_t not_lf = ~m.lf;
    m.any_line_end = m.cr | m.lf;
    m.any_cr = m.cr;
    m.delimiters = lath_block_eq(block, rules->delimiter) & not_lf;
    m.quotes = lath_block_eq(block, rules->quote) & not_lf & in_text;
    out->has_backslash |= lath_block_eq(block, '\\') != 0;

    if (is_unusual) {
        m.comment_marks = lath_block_eq(block, rules->comment) & not_lf;
        m.spaces = rules->spaced ? lath_block_eq(block, ' ') : 0;
        apply_escapes(&m, lath_block_eq(block, rules->escape) & not_lf, carry);
        if (carry->in_comment) blank_comment(&m, 1, carry);
    }
    find_quoted(&m, carry, out);

    uint64_t drops = (m.drops | (m.quotes & m.after_closing)) & in_text;
    if (drops) {
        lath_store_positions(out->drops + out->drop_count, drops, at - 1);
        out->drop_count += (size_t)__builtin_popcountll(drops);
    }
    out->has_quotes |= m.quotes != 0;
    out->has_cr |= (m.cr & in_text) != 0;
    out->has_inner_lines |= (m.any_line_end & (m.quoted | ~(m.cr | m.lf))) != 0;
    uint64_t lines = (m.cr | (m.lf & ~shift_in(m.cr, &carry->after_cr))) & ~m.quoted;
    return (block_ends){lines | (m.delimiters & ~m.quoted), lines,
                        m.after_closing & ~(m.delimiters | m.cr | m.lf | m.quotes)};
}

LATH_INLINE void store_ends(lath_split *out, uint64_t fields, uint64_t lines, uint32_t at) {
    lath_store_positions(out->ends + out->end_count, fields, at);
    out->end_count += (size_t)__builtin_popcountll(fields);
    out->line_count += (size_t)__builtin_popcountll(lines);
}

/* Checks that every `columns`th end is a line's, which spares a look at the text for each row. */
typedef struct rhythm {
    uint64_t beats; /* every `columns`th bit, from bit 0 */
    uint64_t faults;
} rhythm;

LATH_INLINE rhythm start_rhythm(size_t columns) {
    if (columns - 1 >= 64) return (rhythm){.faults = 1};
    uint64_t beats = 1;
    for (size_t period = columns; period < 64; period *= 2) beats |= beats << period;
    return (rhythm){beats, 0};
}

LATH_INLINE void follow_rhythm(rhythm *r, uint64_t fields, uint64_t lines, const lath_split *out) {
#ifdef LATH_HAS_DEPOSIT
    size_t before_line_end = (out->line_count + 1) * out->columns - 1 - out->end_count;
    r->faults |= lines ^ lath_deposit_bits(r->beats << before_line_end % 64, fields);
#else
    (void)fields, (void)lines, (void)out;
    r->faults = 1;
#endif
}

LATH_INLINE void split_plain_block(const uint8_t *text, size_t at, uint8_t delimiter, bool takes_cr,
                                   uint64_t *after_cr, rhythm *r, lath_split *out) {
    lath_block block = lath_block_load(text + at);
    uint64_t lines = lath_block_eq(block, '\n'), delimiters = lath_block_eq(block, delimiter);
    if (takes_cr) {
        uint64_t cr = lath_block_eq(block, '\r');
        delimiters &= ~lines;
        lines = cr | (lines & ~shift_in(cr, after_cr));
        out->has_cr |= cr != 0;
    }
    follow_rhythm(r, lines | delimiters, lines, out);
    store_ends(out, lines | delimiters, lines, (uint32_t)at);
}

/* Takes text from `at` for as long as it holds no quote or backslash, nor a CR unless the constant
 * `takes_cr` allows it. Returns where it stopped. */
LATH_INLINE size_t split_plain(const uint8_t *text, size_t at, size_t size, const lath_split_rules *rules,
                               bool takes_cr, rhythm *r, lath_split *out) {
    enum { BLOCKS = 4 };
    uint8_t quote = rules->quote == LATH_NO_BYTE ? '\\' : rules->quote;
    uint64_t after_cr = 0;
    for (; at + 64 * BLOCKS <= size && !lath_has_any(text + at, BLOCKS, quote, '\\', takes_cr ? quote : '\r');
         at += 64 * BLOCKS)
        for (size_t i = 0; i < BLOCKS; i++)
            split_plain_block(text, at + 64 * i, rules->delimiter, takes_cr, &after_cr, r, out);
    return at;
}

/* Takes the plain text at the start, and returns its size. Inlined, its loops would run out of registers. */
__attribute__((noinline)) static size_t split_plain_start(const uint8_t *text, size_t size,
                                                          lath_split_rules rules, lath_split *result) {
    lath_split out = *result;
    rhythm r = start_rhythm(out.columns);
    size_t at =
        split_plain(text, split_plain(text, 0, size, &rules, false, &r, &out), size, &rules, true, &r, &out);
    out.regular_count = r.faults ? 0 : out.line_count;
    *result = out;
    return at;
}

LATH_INLINE void split_as(const uint8_t *text, size_t size, lath_split_rules rules, bool is_unusual,
                          lath_split *result) {
    *result = (lath_split){.ends = result->ends, .drops = result->drops, .columns = result->columns};
    size_t at = is_unusual ? 0 : split_plain_start(text, size, rules, result);
    lath_split out = *result;
    uint8_t before = at ? text[at - 1] : '\n';
    carries carry = {.after_cr = before == '\r',
                     .field_start = before == rules.delimiter || lath_is_line_end(before),
                     .line_start = 1};
    for (; at < size && !out.fault; at += 64) {
        uint64_t wanted = lath_low_bits(size - at);
        block_ends ends =
            find_ends(lath_block_load(text + at), wanted, (uint32_t)at, &rules, is_unusual, &carry, &out);
        uint64_t fault = lowest_bit(ends.after_quote_faults & wanted);
        if (LATH_UNLIKELY(fault)) {
            out.fault = LATH_SPLIT_AFTER_QUOTE;
            out.fault_at = at + (size_t)__builtin_ctzll(fault);
            wanted = fault - 1;
        }
        store_ends(&out, ends.fields & wanted, ends.lines & wanted, (uint32_t)at);
    }
    out.ends_quoted = carry.quoted != 0;
    *result = out;
}

static void split(const uint8_t *text, size_t size, const lath_split_rules *rules, lath_split *out) {
    if (rules->escape != LATH_NO_BYTE || rules->comment != LATH_NO_BYTE || rules->spaced)
        split_as(text, size, *rules, true, out);
    else split_as(text, size, *rules, false, out);
}

LATH_INLINE bool any_is_delimiter(const uint8_t *text, uint8_t delimiter, const uint32_t *ends,
                                  size_t columns, size_t rows) {
    for (size_t row = 0; row < rows; row++)
        if (LATH_UNLIKELY(text[ends[row * columns]] == delimiter)) return true;
    return false;
}

static bool all_end_lines(const uint8_t *text, uint8_t delimiter, const uint32_t *ends, size_t columns,
                          size_t rows) {
    enum { STEP = 8 };
    for (; rows >= STEP; rows -= STEP, ends += STEP * columns)
        if (any_is_delimiter(text, delimiter, ends, columns, STEP)) return false;
    return !any_is_delimiter(text, delimiter, ends, columns, rows);
}

/* Measures spans, or with `first_byte` 1, neighbouring ends: loaded as one word, two of those are a span but
 * for the delimiter. The spans are then also stored. */
LATH_INLINE lath_cell_sizes measure_words(const void *words, size_t count, uint64_t first_byte,
                                          lath_span *out) {
    /* Each lane's low half is minus a length, so its top bit is set unless the cell is empty. Two vectors a
     * turn halve the chain of minimums. */
    const uint8_t *bytes = words;
    lath_u64v least = {0}, filled = lath_splat(UINT64_MAX);
    size_t i = 0;
    for (; i + 2 * LATH_LANES <= count; i += 2 * LATH_LANES) {
        lath_u64v a = lath_load(bytes + 8 * i) + first_byte,
                  b = lath_load(bytes + 8 * (i + LATH_LANES)) + first_byte;
        if (first_byte) {
            lath_store(out + i, a);
            lath_store(out + i + LATH_LANES, b);
        }
        a -= a >> 32;
        b -= b >> 32;
        least = lath_min_low(least, lath_min_low(a, b));
        filled &= a & b;
    }
    lath_cell_sizes sizes = {lath_largest_lane(-least), lath_lane_bits(~filled << 32) != 0};
    for (; i < count; i++) {
        uint64_t span = lath_load64(bytes + 8 * i) + first_byte;
        if (first_byte) lath_store64(out + i, span);
        uint32_t length = (uint32_t)((span >> 32) - span);
        sizes.longest = LATH_MAX(sizes.longest, length);
        sizes.has_empty |= !length;
    }
    return sizes;
}

static lath_cell_sizes measure(const lath_span *spans, size_t count) {
    return measure_words(spans, count, 0, NULL);
}

LATH_INLINE void copy_spans(const uint32_t *restrict ends, size_t columns, size_t rows,
                            lath_span *restrict out) {
#pragma GCC unroll 4
    for (size_t row = 0; row < rows; row++) lath_store64(out + row, lath_load64(ends + row * columns) + 1);
}

/* Narrow tables have the most rows for their bytes, and with a known stride their loop is vectorised. */
static lath_cell_sizes cells_after(const uint32_t *ends, size_t columns, size_t rows, lath_span *out) {
    if (columns == 2) return measure_words(ends, rows, 1, out);
    if (columns == 4) copy_spans(ends, 4, rows, out);
    else copy_spans(ends, columns, rows, out);
    return measure(out, rows);
}

static void flag_filled(const lath_span *restrict spans, size_t count, bool *restrict out) {
    for (size_t i = 0; i < count; i++) out[i] = spans[i].start != spans[i].end;
}

static size_t count_lines(const uint8_t *text, size_t size) {
    size_t lines = 0;
    uint64_t after_cr = 0;
    for (size_t at = 0; at < size; at += 64) {
        lath_block block = lath_block_load(text + at);
        uint64_t cr = lath_block_eq(block, '\r');
        uint64_t ends = cr | (lath_block_eq(block, '\n') & ~shift_in(cr, &after_cr));
        lines += (size_t)__builtin_popcountll(ends & lath_low_bits(size - at));
    }
    return lines;
}

const struct lath_splitter_table LATH_ISA(lath_splitter) = {split,   all_end_lines, cells_after,
                                                            measure, flag_filled,   count_lines};
