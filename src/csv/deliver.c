#include "csv/deliver.h"

#include "column/type_name.h"
#include "csv/encoded.h"
#include "csv/schema.h"
#include "kernels/bitmap.h"
#include "text/cursor.h"

static void set_validity(lath_column *column, const bool *valid, lath_csv_workspace *w) {
    uint8_t *bitmap = lath_csv_cut(&w->output, lath_bitmap_bytes(column->length));
    column->null_count = column->length - lath_bitmap_append_bools(bitmap, 0, valid, column->length);
    column->validity = column->null_count ? bitmap : NULL;
}

LATH_INLINE void narrow_to(uint8_t *restrict out, const uint64_t *restrict values, size_t count,
                           size_t width) {
    for (size_t i = 0; i < count; i++) {
        if (width == 1) out[i] = (uint8_t)values[i];
        else if (width == 2) ((uint16_t *)out)[i] = (uint16_t)values[i];
        else ((uint32_t *)out)[i] = (uint32_t)values[i];
    }
}

lath_column lath_csv_deliver_values(const lath_type *type, lath_csv_workspace *w) {
    const lath_csv_parse *p = &w->parse;
    size_t count = p->in.cells.count, width = lath_type_width(type);
    lath_column column = {.length = count, .values = p->values};
    if (type->id == LATH_TYPE_NULL) return (lath_column){.length = count, .null_count = count};
    if (lath_csv_is_narrow(type)) {
        uint8_t *out = lath_csv_cut(&w->output, count * LATH_MAX(width, 1));
        const uint64_t *values = (const uint64_t *)p->values;
        column.values = out;
        if (width == 4) narrow_to(out, values, count, 4);
        else if (width == 2) narrow_to(out, values, count, 2);
        else narrow_to(width ? out : (uint8_t *)w->is_text, values, count, 1);
        if (!width) lath_bitmap_append_bools(out, 0, w->is_text, count);
    }
    if (p->scale >= 0) {
        column.form = LATH_FORM_SCALED;
        column.scale = p->scale;
    }
    if (p->has_nulls) set_validity(&column, p->valid, w);
    return column;
}

lath_column lath_csv_deliver_spelled(lath_csv_reader *r, const lath_csv_evidence *evidence, lath_span *spans,
                                     lath_csv_workspace *w) {
    uint8_t *text = r->rows.slicer.text, mark = evidence->reading.spelling.decimal_mark == ',' ? ',' : '.';
    lath_column column = {.form = LATH_FORM_SPELLED, .length = r->rows.count, .values = spans, .bytes = text};
    if (w->parse.in.has_empty) {
        lath_splitter()->flag_filled(spans, column.length, w->is_text);
        set_validity(&column, w->is_text, w);
    }
    if (!r->plan->is_preview && (mark == ',' || evidence->seen & LATH_SEEN_GROUPS))
        for (size_t i = 0; i < column.length; i++)
            spans[i].end = spans[i].start + (uint32_t)lath_number_normalise(
                                                text + spans[i].start, spans[i].end - spans[i].start, mark);
    return column;
}

/* What to say of a cell that does not fit the stated type. */
static const char *problem_of_misfit(lath_bytes cell, const lath_csv_rules *rules) {
    lath_csv_rules unstated = *rules;
    unstated.stated_type = NULL;
    lath_csv_value value;
    lath_csv_examine(cell, &unstated, &value);
    if (value.seen & LATH_SEEN_SHORT_YEAR) return lath_csv_short_year_problem;
    const char *problem = value.seen & LATH_SEEN_TEXT ? lath_csv_problem_of_word(value.text) : NULL;
    return problem ? problem : "needs another --type for the column; if it means no value, pass it to --null";
}

void lath_csv_record_misfit(lath_csv_reader *r, size_t index, const lath_csv_evidence *evidence,
                            lath_span cell) {
    const lath_csv_column *column = &r->table->columns[index];
    lath_csv_fault *fault = &r->piece->range.fault;
    uint64_t line = lath_csv_rows_line_at(&r->rows, cell.start);
    if (fault->status && (fault->line < line || (fault->line == line && fault->column < index))) return;
    *fault = (lath_csv_fault){.status = LATH_CORRUPT, .line = line, .column = index};
    /* The parser trims the cells of some slices, and the message must not depend on which. */
    lath_bytes text = lath_trim(lath_span_bytes(r->rows.slicer.text, cell));
    lath_excerpt found = lath_excerpt_bytes(text.data, text.size);
    if (evidence->reading.verdict == LATH_MISFIT)
        lath_error_set(&fault->cause, "\"%s\" %s", found.text, evidence->reading.problem);
    else if (!column->rules.stated_type)
        lath_error_set(&fault->cause, "found \"%s\", so the input changed while it was read", found.text);
    else
        lath_error_set(&fault->cause, "expected %s, found \"%s\"\n  it %s",
                       lath_type_name(&evidence->reading.type).text, found.text,
                       problem_of_misfit(text, &column->rules));
}

static lath_status start_builder(lath_csv_reader *r, size_t position, const lath_field *field,
                                 lath_builder **out, lath_error *err) {
    *out = (lath_builder *)r->builders.data + position;
    if (!(*out)->field) return lath_builder_init(*out, field, err);
    lath_builder_clear(*out);
    return LATH_OK;
}

lath_status lath_csv_deliver_text(lath_csv_reader *r, size_t position, lath_csv_workspace *w,
                                  lath_column *out, lath_error *err) {
    static const lath_field text_field = {.name = "text", .type.id = LATH_TYPE_STRING};
    const lath_cells *cells = &w->parse.in.cells;
    *out = (lath_column){
        .form = LATH_FORM_SPANS, .length = cells->count, .values = cells->spans, .bytes = cells->text};
    if (w->parse.in.has_empty) set_validity(out, w->is_text, w);
    if (r->plan->forms[position] & LATH_FORM_SPANS) return LATH_OK;
    lath_builder *builder;
    LATH_TRY(start_builder(r, position, &text_field, &builder, err));
    LATH_TRY(lath_builder_append_column(builder, out, 0, out->length, err));
    *out = lath_builder_view(builder);
    return LATH_OK;
}

lath_status lath_csv_deliver_encoded(lath_csv_reader *r, size_t position, lath_csv_workspace *w,
                                     lath_column *out, lath_error *err) {
    size_t index = r->plan->columns[position];
    const lath_field *field = r->table->columns[index].rules.stated_field;
    const lath_cells cells =
        lath_csv_take_cells(&r->rows, index, &r->table->options, w->spans, w->is_text).cells;
    lath_builder *builder;
    LATH_TRY(start_builder(r, position, field, &builder, err));
    for (size_t row = 0; row < cells.count; row++) {
        lath_span span = cells.spans[row];
        lath_bytes cell = lath_span_bytes(cells.text, span);
        bool is_null = !cell.size && (field->type.id != LATH_TYPE_BINARY || !w->is_text[row]);
        lath_status status = is_null ? lath_builder_append_null(builder, err)
                                     : lath_csv_append_encoded(builder, cell, &r->bytes, err);
        if (status == LATH_CORRUPT) {
            lath_csv_record_misfit(r, index, lath_csv_piece_evidence(r->piece) + position, span);
            return LATH_OK;
        }
        LATH_TRY(status);
    }
    if (out) *out = lath_builder_view(builder);
    return LATH_OK;
}
