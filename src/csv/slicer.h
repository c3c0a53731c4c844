/* Reads CSV bytes through a small window and splits them a slice at a time. */
#ifndef LATH_CSV_SLICER_H
#define LATH_CSV_SLICER_H

#include "base/input.h"
#include "column/type.h"
#include "kernels/split.h"
#include "text/cursor.h"

enum { LATH_CSV_SLICE = 32 << 10, LATH_CSV_MAX_ROW = 256 << 20 };

/* Rows with more columns are so few to a slice that a look at each costs little. */
enum { LATH_CSV_GAUGED_COLUMNS = 32 };

/* Tells a line that has the header's bytes. All zero matches none. */
typedef struct lath_csv_header_print {
    size_t size;
    uint64_t ending, hash;             /* the ending is its last 8 bytes */
    bool may_be_data, is_below_titles; /* with either, a repeat is a fault, and is not dropped */
    /* With quotes and spaces, up to 255. The first is 0, since a byte-order mark may lengthen it. */
    uint8_t name_bytes[LATH_CSV_GAUGED_COLUMNS];
} lath_csv_header_print;

/* What it takes to cut an input into rows. */
typedef struct lath_csv_layout {
    lath_input *input;
    lath_split_rules rules;
    size_t columns;
    const char *const *names; /* NULL until the header is read */
    lath_csv_header_print header;
    size_t slice_bytes;
    uint64_t end;         /* where the data stop; UINT64_MAX for the input's own end */
    uint64_t labels_from; /* rows before this are unlikely to be the last, so their labels are not read */
} lath_csv_layout;

/* A fault in the data. Its line counts from where reading began, which only the caller can place. */
typedef struct lath_csv_fault {
    lath_status status; /* LATH_OK when there is none */
    uint64_t line;
    size_t column; /* SIZE_MAX for the whole row */
    lath_error cause;
} lath_csv_fault;

/* Returns the fault as an error, with its place. */
lath_status lath_csv_report(const lath_csv_fault *fault, const lath_csv_layout *layout, uint64_t first_line,
                            lath_error *err);

/* All zero before the first seek. */
typedef struct lath_csv_slicer {
    lath_csv_layout layout;
    uint64_t offset; /* of `text` in the input */
    uint8_t *text;   /* the caller may change what it is going to consume */
    size_t loaded;   /* bytes at `text` */
    bool at_end;     /* they are the last, and end in a line end */
    lath_split split;
    uint64_t read_ahead_limit;
    lath_buffer window, ends, drops;
} lath_csv_slicer;

/* `limit` is about how far the caller will go. */
void lath_csv_slicer_seek(lath_csv_slicer *slicer, const lath_csv_layout *layout, uint64_t offset,
                          uint64_t limit);
void lath_csv_slicer_free(lath_csv_slicer *slicer);

/* Loads more than `size` bytes, or all that are left. */
lath_status lath_csv_slicer_load(lath_csv_slicer *slicer, size_t size, lath_error *err);

/* Splits a slice, or more if that holds no whole row. It finds no line only at the input's end, where
 * nothing is loaded, or when the first row is faulty or over `max_row` bytes. */
lath_status lath_csv_slicer_split(lath_csv_slicer *slicer, size_t max_row, lath_error *err);

/* Says why the split found no line in the loaded bytes. */
void lath_csv_slicer_explain(const lath_csv_slicer *slicer, lath_csv_fault *fault);

static inline void lath_csv_slicer_consume(lath_csv_slicer *slicer, size_t size) {
    slicer->offset += size;
    slicer->text += size;
    slicer->loaded -= size;
}

/* Moves past the next line end, quoted or not, or else to `limit` or the input's end. */
lath_status lath_csv_slicer_skip_line(lath_csv_slicer *slicer, uint64_t limit, lath_error *err);

/* One line of a split, with any number of fields. */
typedef struct lath_csv_line {
    uint32_t start, end, next; /* `end` is at its line end, `next` after it */
    const uint32_t *ends;
    size_t fields;
} lath_csv_line;

/* The line after `previous`, which is all zero for the first. Call it at most `line_count` times. */
lath_csv_line lath_csv_next_line(const lath_csv_slicer *slicer, lath_csv_line previous);

/* A field without its spaces and quotes, but with any escapes. */
static inline lath_bytes lath_csv_peek_field(const lath_csv_slicer *slicer, lath_csv_line line,
                                             size_t field) {
    uint32_t start = field ? line.ends[field - 1] + 1 : line.start;
    lath_bytes text = lath_trim((lath_bytes){slicer->text + start, line.ends[field] - start});
    bool is_quoted = text.size >= 2 && text.data[0] == slicer->layout.rules.quote;
    return is_quoted ? (lath_bytes){text.data + 1, text.size - 2} : text;
}

typedef enum lath_csv_line_kind {
    LATH_LINE_DATA,
    LATH_LINE_BLANK,
    LATH_LINE_BARE_SEPARATORS,
    LATH_LINE_COMMENT
} lath_csv_line_kind;

lath_csv_line_kind lath_csv_kind_of(lath_bytes line, const lath_split_rules *rules);

#endif
