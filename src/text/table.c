/* Workers turn values into cells. Commits gather the cells into pages, and draw each page once its widths
 * are known; the headings are drawn again only when those change. */
#include "text/table.h"

#include "column/type_name.h"
#include "text/table_layout.h"
#include "text/text_sink.h"
#include <stdio.h>

enum { PAGE_ROWS = 1000, PAGE_BYTES = 8 << 20 };

#define ELLIPSIS "\xE2\x80\xA6"
#define RULE "\xE2\x94\x80"
#define BOLD "\x1B[1m"
#define FAINT "\x1B[2m"
#define PLAIN "\x1B[0m"

typedef struct table_sink {
    lath_text_sink base;
    lath_table_sink_options options;
    locale_t utf8;
    lath_arena arena;
    const uint8_t **borrowed; /* for each worker and column, what lath_format_bare() gave */
    lath_table_column *columns;
    size_t *drawn_widths;       /* under the last headings */
    lath_buffer headings, page; /* cells, row by row */
    size_t page_rows;
    bool started;
    lath_buffer lines;
    size_t spaces; /* owed before whatever is drawn next on this line */
} table_sink;

static lath_cell_kind kind_of(const lath_type *type) {
    if (lath_type_is_number(type)) return LATH_CELL_NUMBER;
    return type->id >= LATH_TYPE_STRING ? LATH_CELL_TEXT : LATH_CELL_WHOLE;
}

static lath_status append_cells(const table_sink *sink, lath_text_worker *worker, lath_slice rows,
                                lath_buffer *out, lath_error *err) {
    size_t columns = rows.field->child_count, stride = lath_grid_stride(rows.count);
    lath_span *spans;
    LATH_TRY(lath_text_worker_grid(worker, rows, &spans, err));
    const uint8_t **borrowed = sink->borrowed + (size_t)(worker - sink->base.workers) * columns;
    for (size_t i = 0; i < columns; i++)
        LATH_TRY(lath_format_bare(&worker->formatter, lath_slice_member(rows, i), spans + i * stride,
                                  &borrowed[i], err));
    for (size_t row = 0; row < rows.count; row++) {
        for (size_t i = 0; i < columns; i++) {
            lath_span span = spans[i * stride + row];
            const uint8_t *text = borrowed[i] ? borrowed[i] : worker->formatter.text.data;
            bool valid = lath_column_is_valid(&rows.column->children[i], rows.first + row);
            lath_cell_kind kind = valid ? kind_of(&rows.field->children[i].type) : LATH_CELL_NULL;
            if (sink->options.plain && (!valid || span.start == span.end)) {
                kind = LATH_CELL_WHOLE;
                span.end = span.start;
            }
            LATH_TRY(
                lath_table_cell_append(out, lath_span_bytes(text, span), kind, sink->options.width, err));
        }
    }
    return LATH_OK;
}

static lath_status format_rows(const lath_text_sink *base, lath_text_worker *worker, lath_slice rows,
                               lath_buffer *out, lath_error *err) {
    const table_sink *sink = (const table_sink *)base;
    locale_t callers = uselocale(sink->utf8);
    lath_status status = append_cells(sink, worker, rows, out, err);
    uselocale(callers);
    return status;
}

static lath_status make_headings(table_sink *sink, lath_error *err) {
    const lath_field *schema = sink->base.schema;
    for (size_t i = 0; i < schema->child_count; i++) {
        lath_bytes name = lath_bytes_of(schema->children[i].name);
        LATH_TRY(lath_table_cell_append(&sink->headings, name, LATH_CELL_TEXT, sink->options.width, err));
    }
    lath_buffer *type = &sink->lines;
    for (size_t i = 0; i < schema->child_count; i++) {
        LATH_TRY(lath_type_name_append(&schema->children[i], type, err));
        if (sink->options.provisional) LATH_TRY(lath_buffer_append(type, "?", 1, err));
        LATH_TRY(lath_table_cell_append(&sink->headings, (lath_bytes){type->data, type->size}, LATH_CELL_TEXT,
                                        sink->options.width, err));
        type->size = 0;
    }
    return LATH_OK;
}

static lath_status draw_bytes(table_sink *sink, const char *bytes, size_t size, lath_error *err) {
    if (!size) return LATH_OK;
    LATH_TRY(lath_buffer_reserve(&sink->lines, sink->spaces, err));
    memset(sink->lines.data + sink->lines.size, ' ', sink->spaces);
    sink->lines.size += sink->spaces;
    sink->spaces = 0;
    return lath_buffer_append(&sink->lines, bytes, size, err);
}

static lath_status draw(table_sink *sink, const char *text, lath_error *err) {
    return draw_bytes(sink, text, strlen(text), err);
}

/* `style` may be NULL. */
static lath_status set_style(table_sink *sink, const char *style, lath_error *err) {
    return style && sink->options.color ? lath_buffer_append(&sink->lines, style, strlen(style), err)
                                        : LATH_OK;
}

static lath_status end_line(table_sink *sink, const char *style, lath_error *err) {
    sink->spaces = 0;
    if (style) LATH_TRY(set_style(sink, PLAIN, err));
    return draw(sink, "\n", err);
}

static lath_status draw_cell(table_sink *sink, size_t index, const lath_table_cell *cell, lath_error *err) {
    const lath_table_column *column = &sink->columns[index];
    size_t size = cell->size, width = cell->width;
    bool shortened = cell->cut || width > column->width;
    if (shortened) size = lath_table_cell_head(cell, column->width - 1, &width);

    size_t spare = column->width - width - shortened, after = spare;
    if (cell->kind == LATH_CELL_NUMBER) after = column->fraction - cell->fraction;
    else if (lath_type_is_number(&sink->base.schema->children[index].type)) after = 0;
    sink->spaces += spare - after;
    if (cell->kind == LATH_CELL_NULL) LATH_TRY(set_style(sink, FAINT, err));
    LATH_TRY(draw_bytes(sink, cell->text, size, err));
    if (shortened) LATH_TRY(draw(sink, ELLIPSIS, err));
    if (cell->kind == LATH_CELL_NULL) LATH_TRY(set_style(sink, PLAIN, err));
    sink->spaces += after;
    return LATH_OK;
}

/* Draws the row that starts at `*cell` and steps past it; with NULL, draws the rule under the headings. */
static lath_status draw_row(table_sink *sink, const lath_table_cell **cell, const char *style,
                            lath_error *err) {
    LATH_TRY(set_style(sink, style, err));
    for (size_t i = 0; i < sink->base.schema->child_count; i++) {
        size_t width = sink->columns[i].width;
        if (width && cell) LATH_TRY(draw_cell(sink, i, *cell, err));
        for (size_t drawn = 0; !cell && drawn < width; drawn++) LATH_TRY(draw(sink, RULE, err));
        bool first_left_out = !width && sink->columns[i - 1].width;
        if (first_left_out) LATH_TRY(draw(sink, ELLIPSIS, err));
        if (width || first_left_out) sink->spaces += LATH_TABLE_GAP;
        if (cell) *cell = lath_table_cell_next(*cell);
    }
    return end_line(sink, style, err);
}

static lath_status draw_headings(table_sink *sink, lath_error *err) {
    const lath_table_cell *cell = (const lath_table_cell *)sink->headings.data;
    if (sink->started) LATH_TRY(end_line(sink, NULL, err));
    LATH_TRY(draw_row(sink, &cell, BOLD, err));
    if (!sink->options.plain) LATH_TRY(draw_row(sink, &cell, FAINT, err));
    return draw_row(sink, NULL, FAINT, err);
}

static void admit_rows(table_sink *sink, const lath_buffer *cells, size_t rows) {
    const lath_table_cell *cell = (const lath_table_cell *)cells->data;
    for (size_t row = 0; row < rows; row++)
        for (size_t i = 0; i < sink->base.schema->child_count; i++, cell = lath_table_cell_next(cell))
            lath_table_column_admit(&sink->columns[i], cell);
}

/* Returns whether any width has changed. */
static bool fit_page(table_sink *sink) {
    size_t count = sink->base.schema->child_count;
    admit_rows(sink, &sink->headings, sink->options.plain ? 1 : 2);
    admit_rows(sink, &sink->page, sink->page_rows);
    lath_table_fit(sink->columns, count, sink->options.width);
    bool changed = false;
    for (size_t i = 0; i < count; i++) {
        changed |= sink->drawn_widths[i] != sink->columns[i].width;
        sink->drawn_widths[i] = sink->columns[i].width;
    }
    return changed;
}

static lath_status draw_page(table_sink *sink, lath_error *err) {
    if (!sink->started) LATH_TRY(make_headings(sink, err));
    if (fit_page(sink)) LATH_TRY(draw_headings(sink, err));
    sink->started = true;
    const lath_table_cell *cell = (const lath_table_cell *)sink->page.data;
    for (size_t row = 0; row < sink->page_rows; row++) LATH_TRY(draw_row(sink, &cell, NULL, err));
    sink->page.size = sink->page_rows = 0;
    return LATH_OK;
}

static lath_status write_lines(table_sink *sink, lath_error *err) {
    size_t size = sink->lines.size;
    sink->lines.size = 0;
    return size ? lath_output_write(sink->base.output, sink->lines.data, size, err) : LATH_OK;
}

static lath_status write_page(table_sink *sink, lath_error *err) {
    locale_t callers = uselocale(sink->utf8);
    lath_status status = draw_page(sink, err);
    uselocale(callers);
    return status == LATH_OK ? write_lines(sink, err) : status;
}

static lath_status commit(lath_sink *base, lath_turn turn, lath_error *err) {
    table_sink *sink = (table_sink *)base;
    lath_buffer *cells = &sink->base.slots[turn.slot];
    for (size_t at = 0; at < cells->size;) {
        const lath_table_cell *end = (const lath_table_cell *)(cells->data + at);
        for (size_t i = 0; i < sink->base.schema->child_count; i++) end = lath_table_cell_next(end);
        size_t size = (size_t)((const uint8_t *)end - cells->data) - at;
        LATH_TRY(lath_buffer_append(&sink->page, cells->data + at, size, err));
        at += size;
        if (++sink->page_rows == PAGE_ROWS || sink->page.size >= PAGE_BYTES) LATH_TRY(write_page(sink, err));
    }
    cells->size = 0;
    return LATH_OK;
}

static lath_status draw_footnote(table_sink *sink, const char *text, lath_error *err) {
    LATH_TRY(set_style(sink, FAINT, err));
    LATH_TRY(draw(sink, text, err));
    return end_line(sink, FAINT, err);
}

static lath_status finish(lath_sink *base, lath_error *err) {
    table_sink *sink = (table_sink *)base;
    LATH_TRY(write_page(sink, err));
    size_t count = sink->base.schema->child_count, left_out = 0;
    for (size_t i = 0; i < count; i++) left_out += !sink->columns[i].width;
    if (left_out) {
        char text[80];
        (void)snprintf(text, sizeof text, ELLIPSIS " %zu of %zu columns not shown", left_out, count);
        LATH_TRY(draw_footnote(sink, text, err));
    }
    if (sink->options.provisional) LATH_TRY(draw_footnote(sink, "? judged from the first rows", err));
    return write_lines(sink, err);
}

static void close_sink(lath_sink *base) {
    table_sink *sink = (table_sink *)base;
    if (sink->utf8) freelocale(sink->utf8);
    lath_arena_free(&sink->arena);
    lath_buffer_free(&sink->headings);
    lath_buffer_free(&sink->page);
    lath_buffer_free(&sink->lines);
    lath_text_sink_close(base);
}

lath_status lath_table_sink_open(const lath_field *schema, const lath_table_sink_options *options,
                                 lath_output *output, lath_crew *crew, lath_sink **out, lath_error *err) {
    static const lath_sink_ops ops = {
        .append = lath_text_sink_append, .commit = commit, .finish = finish, .close = close_sink};
    *out = NULL;
    table_sink *sink = lath_alloc(1, sizeof *sink);
    if (!sink) return lath_fail_memory(err);
    sink->base =
        (lath_text_sink){.sink.ops = &ops, .schema = schema, .output = output, .format_rows = format_rows};
    sink->options = *options;
    size_t count = schema->child_count;
    sink->columns = lath_arena_alloc(&sink->arena, count, sizeof *sink->columns);
    sink->drawn_widths = lath_arena_alloc(&sink->arena, count, sizeof *sink->drawn_widths);
    sink->borrowed = lath_arena_alloc(&sink->arena, count * lath_crew_workers(crew), sizeof *sink->borrowed);
    if (sink->columns && sink->drawn_widths && sink->borrowed &&
        lath_table_locale_open(&sink->utf8, err) == LATH_OK)
        return lath_text_sink_start(&sink->base, crew, true, out, err);
    close_sink(&sink->base.sink);
    return lath_fail_memory(err);
}
