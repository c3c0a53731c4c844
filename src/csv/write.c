#include "csv/write.h"

#include "base/ascii.h"
#include "text/text_sink.h"

#define BOM "\xEF\xBB\xBF"

/* The entries of a dictionary up to this size are formatted once for each block, instead of its rows. */
enum { SMALL_DICTIONARY = 128 };

typedef struct csv_sink {
    lath_text_sink base;
    bool excel;
    bool is_all_text; /* so a row may look like the header */
    bool header_written;
    bool blank_row_open; /* the last row so far is bare separators, and its line break is held back */
    uint8_t followers[]; /* for each column: the separator, or the line break */
} csv_sink;

/* In the two functions below, `cell` comes from the quoting kernel, which leaves the bytes they use. */

static void force_quotes(const uint8_t *text, lath_span *cell) {
    if (text[cell->start] != '"') *cell = (lath_span){cell->start - 1, cell->end + 1};
}

/* A spreadsheet runs a cell that starts like a formula, quoted or not, unless an apostrophe comes first. */
static void disarm_formula(uint8_t *text, lath_span *cell) {
    const uint8_t *first = text + cell->start + (text[cell->start] == '"');
    while (*first == ' ') first++;
    if (!*first || !strchr("=+-@\t\r\n", *first)) return;
    force_quotes(text, cell);
    text[cell->start--] = '\'';
    text[cell->start] = '"';
}

/* Whether a reader might take the name for a value, and so the header for data, or for a label above the
 * header, a `sep=` line or a BOM. It errs on the side of yes. */
static bool name_misleads(const char *name) {
    static const char *const words[] = {"true", "false", "nan", "inf", "infinity", "na", "n/a", "null"};
    for (size_t i = 0; i < LATH_COUNT_OF(words); i++)
        if (lath_ascii_same(name, words[i])) return true;
    bool might_be_date = strpbrk(name, "0123456789") && strpbrk(name, " -/");
    return might_be_date || strchr(name, ':') || strspn(name, "0123456789+-.") ||
           lath_ascii_take(&name, "sep=") || lath_ascii_take(&name, BOM);
}

static lath_grid grid_of(const csv_sink *sink, const lath_span *spans, size_t rows) {
    return (lath_grid){NULL, spans,          lath_grid_stride(rows), sink->base.schema->child_count,
                       rows, sink->followers};
}

static lath_status format_header(const csv_sink *sink, lath_text_worker *worker, lath_buffer *out,
                                 lath_error *err) {
    const lath_field *schema = sink->base.schema;
    lath_formatter *formatter = &worker->formatter;
    lath_span *spans;
    LATH_TRY(lath_text_worker_grid(worker, (lath_slice){.field = schema, .count = 1}, &spans, err));
    for (size_t i = 0; i < schema->child_count; i++) {
        const char *name = schema->children[i].name;
        lath_span *cell = spans + i * lath_grid_stride(1);
        LATH_TRY(lath_format_literal(formatter, name, cell, err));
        LATH_TRY(lath_format_quote(formatter, LATH_QUOTE_CSV, NULL, cell, 1, err));
        if (name_misleads(name)) force_quotes(formatter->text.data, cell);
        if (sink->excel) disarm_formula(formatter->text.data, cell);
    }
    if (sink->excel) LATH_TRY(lath_buffer_append(out, BOM, strlen(BOM), err));
    /* Alone on the first line, this would state the separator even in quotes. */
    const char *only_name = schema->child_count == 1 ? schema->children[0].name : "";
    if (lath_ascii_take(&only_name, "sep=")) LATH_TRY(lath_buffer_append(out, "\n", 1, err));
    return lath_format_join(formatter, grid_of(sink, spans, 1), out, err);
}

/* The types that a reader finds without a schema, and in which `""` is therefore a null. */
static bool reads_back_typed(const lath_type *type) {
    return type->id >= LATH_TYPE_BOOL && type->id <= LATH_TYPE_TIMESTAMP;
}

static lath_status format_quoted(const csv_sink *sink, lath_formatter *formatter, lath_slice slice,
                                 lath_span *spans, lath_error *err) {
    const uint8_t *borrowed;
    LATH_TRY(lath_format_bare(formatter, slice, spans, &borrowed, err));
    bool free_text = slice.field->type.id >= LATH_TYPE_STRING;
    if (!free_text && slice.column->form != LATH_FORM_SPELLED) return LATH_OK;
    LATH_TRY(lath_format_quote(formatter, free_text ? LATH_QUOTE_CSV : LATH_QUOTE_CSV_VALUES, borrowed, spans,
                               slice.count, err));
    if (sink->excel && free_text)
        for (size_t i = 0; i < slice.count; i++) disarm_formula(formatter->text.data, &spans[i]);
    return LATH_OK;
}

static lath_status format_column(const csv_sink *sink, lath_formatter *formatter, lath_slice slice,
                                 lath_span *spans, lath_error *err) {
    const lath_column *dictionary =
        slice.column->form == LATH_FORM_DICTIONARY ? slice.column->dictionary : NULL;
    if (dictionary && dictionary->length &&
        dictionary->length <= LATH_MIN(slice.count / 2, SMALL_DICTIONARY)) {
        lath_span entries[SMALL_DICTIONARY + LATH_PADDING / sizeof(lath_span)];
        LATH_TRY(format_quoted(sink, formatter, (lath_slice){slice.field, dictionary, 0, dictionary->length},
                               entries, err));
        const uint32_t *indexes = (const uint32_t *)slice.column->values + slice.first;
        for (size_t i = 0; i < slice.count; i++) spans[i] = entries[indexes[i]];
    } else {
        LATH_TRY(format_quoted(sink, formatter, slice, spans, err));
    }
    lath_format_nulls(slice, (lath_span){0, 0}, spans);
    return LATH_OK;
}

/* The column that gets `""` in a row of nulls, or SIZE_MAX if none needs to or can. One with values is
 * preferred, because a column of nothing but `""` reads as text. */
static size_t null_row_column(lath_slice rows) {
    size_t chosen = SIZE_MAX;
    const lath_column *columns = rows.column->children;
    for (size_t i = 0; i < rows.field->child_count; i++) {
        if (!columns[i].null_count) return SIZE_MAX;
        if (!reads_back_typed(&rows.field->children[i].type)) continue;
        if (chosen == SIZE_MAX || (columns[chosen].null_count == columns[chosen].length &&
                                   columns[i].null_count < columns[i].length))
            chosen = i;
    }
    return chosen;
}

/* Readers drop blank lines, and bare separators at the end of a file. */
static lath_status mark_null_rows(lath_formatter *formatter, lath_slice rows, lath_span *spans,
                                  lath_error *err) {
    size_t marked = null_row_column(rows), columns = rows.field->child_count,
           stride = lath_grid_stride(rows.count);
    if (marked == SIZE_MAX) return LATH_OK;
    lath_span quotes;
    LATH_TRY(lath_format_literal(formatter, "\"\"", &quotes, err));
    for (size_t row = 0; row < rows.count; row++) {
        size_t nulls = 0;
        while (nulls < columns && !spans[nulls * stride + row].end) nulls++;
        if (nulls == columns) spans[marked * stride + row] = quotes;
    }
    return LATH_OK;
}

/* Readers drop a row that has the header's very bytes, even after a BOM. Quotes around one more cell make it
 * differ. */
static void mark_if_like_header(const lath_field *schema, const uint8_t *text, lath_span *cells,
                                size_t stride) {
    lath_span *unquoted = NULL;
    for (size_t i = 0; i < schema->child_count; i++) {
        const char *name = schema->children[i].name;
        lath_bytes cell = lath_span_bytes(text, cells[i * stride]);
        if (!cell.size) return;
        if (!i && cell.size > strlen(BOM) && !memcmp(cell.data, BOM, strlen(BOM)))
            cell = (lath_bytes){cell.data + strlen(BOM), cell.size - strlen(BOM)};
        if (*cell.data == '"') continue;
        if (*cell.data != (uint8_t)*name || !lath_bytes_are(cell, name) || name_misleads(name)) return;
        unquoted = &cells[i * stride];
    }
    if (unquoted) force_quotes(text, unquoted);
}

static lath_status format_rows(const lath_text_sink *base, lath_text_worker *worker, lath_slice rows,
                               lath_buffer *out, lath_error *err) {
    const csv_sink *sink = (const csv_sink *)base;
    lath_span *spans;
    LATH_TRY(lath_text_worker_grid(worker, rows, &spans, err));
    for (size_t i = 0; i < rows.field->child_count; i++)
        LATH_TRY(format_column(sink, &worker->formatter, lath_slice_member(rows, i),
                               spans + i * lath_grid_stride(rows.count), err));
    for (size_t row = 0; sink->is_all_text && row < rows.count; row++)
        mark_if_like_header(rows.field, worker->formatter.text.data, spans + row,
                            lath_grid_stride(rows.count));
    LATH_TRY(mark_null_rows(&worker->formatter, rows, spans, err));
    return lath_format_join(&worker->formatter, grid_of(sink, spans, rows.count), out, err);
}

/* The header waits for the first commit, so that a job that fails at once prints nothing. */
static lath_status write_header(csv_sink *sink, size_t worker, lath_error *err) {
    if (sink->header_written) return LATH_OK;
    sink->header_written = true;
    lath_buffer header = {0};
    lath_status status = format_header(sink, &sink->base.workers[worker], &header, err);
    if (status == LATH_OK) status = lath_output_write(sink->base.output, header.data, header.size, err);
    lath_buffer_free(&header);
    return status;
}

static bool ends_in_blank_row(const csv_sink *sink, const lath_buffer *rows) {
    size_t columns = sink->base.schema->child_count, start = rows->size - columns;
    return !memcmp(rows->data + start, sink->followers, columns) && (!start || rows->data[start - 1] == '\n');
}

static lath_status commit(lath_sink *base, lath_turn turn, lath_error *err) {
    csv_sink *sink = (csv_sink *)base;
    lath_buffer *rows = &sink->base.slots[turn.slot];
    if (!rows->size) return LATH_OK;
    LATH_TRY(write_header(sink, turn.worker, err));
    if (sink->blank_row_open) LATH_TRY(lath_output_write(sink->base.output, "\n", 1, err));
    sink->blank_row_open = ends_in_blank_row(sink, rows);
    rows->size -= sink->blank_row_open;
    return lath_text_sink_commit(base, turn, err);
}

/* Where no column can take `""`, only `\N` keeps a last row of nulls. Other readers take it for text, so
 * no other row gets it. */
static lath_status finish(lath_sink *base, lath_error *err) {
    csv_sink *sink = (csv_sink *)base;
    LATH_TRY(write_header(sink, 0, err));
    return sink->blank_row_open ? lath_output_write(sink->base.output, "\\N\n", 3, err) : LATH_OK;
}

lath_status lath_csv_sink_open(const lath_field *schema, const lath_csv_sink_options *options,
                               lath_output *output, lath_crew *crew, lath_sink **out, lath_error *err) {
    static const lath_sink_ops ops = {.append = lath_text_sink_append,
                                      .seal = lath_text_sink_seal,
                                      .commit = commit,
                                      .finish = finish,
                                      .close = lath_text_sink_close};
    *out = NULL;
    size_t columns = schema->child_count;
    csv_sink *sink = lath_alloc(1, sizeof *sink + columns);
    if (!sink) return lath_fail_memory(err);
    sink->base =
        (lath_text_sink){.sink.ops = &ops, .schema = schema, .output = output, .format_rows = format_rows};
    sink->excel = options->flavor == LATH_FLAVOR_EXCEL;
    sink->is_all_text = columns > 1;
    for (size_t i = 0; i < columns; i++) sink->is_all_text &= schema->children[i].type.id >= LATH_TYPE_STRING;
    memset(sink->followers, options->flavor == LATH_FLAVOR_TSV ? '\t' : ',', columns);
    if (columns) sink->followers[columns - 1] = '\n';
    return lath_text_sink_start(&sink->base, crew, true, out, err);
}
