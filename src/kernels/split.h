/* Finds the fields of CSV text, 64 bytes at a time, and turns them into columns of spans. */
#ifndef LATH_KERNELS_SPLIT_H
#define LATH_KERNELS_SPLIT_H

#include "kernels/cells.h"
#include "kernels/isa/dispatch.h"

/* A byte that the dialect lacks is '\n', which is safe to compare with any byte inside a line. */
enum { LATH_NO_BYTE = '\n' };

typedef struct lath_split_rules {
    uint8_t delimiter, quote, escape, comment;
    bool spaced; /* one space after a delimiter belongs to it */
} lath_split_rules;

typedef enum lath_split_fault { LATH_SPLIT_OK, LATH_SPLIT_BAD_UTF8, LATH_SPLIT_AFTER_QUOTE } lath_split_fault;

/* The caller gives each array room for each byte that it could list, and 64 more. */
typedef struct lath_split {
    uint32_t *ends;  /* each delimiter and line end outside quotes; of CR LF, the CR */
    uint32_t *drops; /* each byte that only escapes the next: the first of "", or an escape */
    size_t columns;  /* set by the caller: the fields that a line should have, or 0 */
    size_t end_count, drop_count;
    size_t line_count;    /* of the `ends` */
    size_t regular_count; /* of the first lines, which are known to have that many */
    size_t stray_count;   /* quotes inside unquoted fields */
    bool has_quotes, has_cr, has_backslash, has_comments, has_inner_lines;
    bool ends_quoted;
    lath_split_fault fault; /* the arrays stop before it */
    size_t fault_at;
} lath_split;

typedef struct lath_cell_sizes {
    uint32_t longest;
    bool has_empty;
} lath_cell_sizes;

/* All read LATH_PADDING bytes past their text or spans. */
struct lath_splitter_table {
    /* `text` starts a row. Whether it is UTF-8 is for the caller to check. */
    void (*split)(const uint8_t *text, size_t size, const lath_split_rules *rules, lath_split *out);
    /* These two take one of the `ends` in each of `rows` rows, `columns` apart: is each a line end, and
     * the spans from just after each to the next end, measured. */
    bool (*all_end_lines)(const uint8_t *text, uint8_t delimiter, const uint32_t *ends, size_t columns,
                          size_t rows);
    lath_cell_sizes (*cells_after)(const uint32_t *ends, size_t columns, size_t rows, lath_span *out);
    lath_cell_sizes (*measure)(const lath_span *spans, size_t count);
    void (*flag_filled)(const lath_span *spans, size_t count, bool *out);
    /* Line ends as an editor counts them, quoted or not. */
    size_t (*count_lines)(const uint8_t *text, size_t size);
};
LATH_KERNEL_FAMILY(lath_splitter)

/* The start of the next line, given a line end. */
static inline uint32_t lath_after_line_end(const uint8_t *text, uint32_t end) {
    return end + 1 + (lath_load16(text + end) == ('\r' | '\n' << 8));
}

static inline bool lath_is_line_end(uint8_t byte) { return (byte == '\n') | (byte == '\r'); }

#endif
