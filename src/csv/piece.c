#include "csv/piece.h"

#include "column/type_name.h"
#include "csv/parse.h"
#include "kernels/bitmap.h"
#include "text/parse_binary.h"

void lath_csv_piece_free(lath_csv_piece *piece) {
    lath_buffer_free(&piece->range.rejects);
    lath_buffer_free(&piece->evidence);
}

lath_status lath_csv_reader_start(lath_csv_reader *reader, const lath_csv_table *table,
                                  const lath_csv_plan *plan, lath_csv_piece *piece, uint64_t start,
                                  uint64_t limit, lath_error *err) {
    reader->table = table;
    reader->plan = plan;
    reader->piece = piece;
    piece->is_void = false;
    lath_csv_range_reset(&piece->range, start, limit, table->options.rejects.callback != NULL);
    lath_csv_rows_start(&reader->rows, &table->layout, &piece->range);

    LATH_TRY(lath_buffer_reserve(&piece->evidence, plan->count * sizeof(lath_csv_evidence), err));
    lath_csv_evidence *evidence = lath_csv_piece_evidence(piece);
    for (size_t i = 0; i < plan->count; i++) {
        evidence[i] = table->columns[plan->columns[i]].evidence;
        evidence[i].witness.exists = false;
    }
    LATH_TRY(lath_buffer_reserve(&reader->columns, plan->delivered * sizeof(lath_column), err));
    while (reader->builders.size < plan->delivered * sizeof(lath_builder))
        LATH_TRY(lath_buffer_append(&reader->builders, &(lath_builder){0}, sizeof(lath_builder), err));
    return LATH_OK;
}

void lath_csv_reader_free(lath_csv_reader *reader) {
    for (size_t i = 0; i < reader->builders.size / sizeof(lath_builder); i++)
        lath_builder_free((lath_builder *)reader->builders.data + i);
    lath_buffer_free(&reader->builders);
    lath_buffer_free(&reader->scratch);
    lath_buffer_free(&reader->output);
    lath_buffer_free(&reader->columns);
    lath_buffer_free(&reader->bytes);
    lath_csv_rows_free(&reader->rows);
    *reader = (lath_csv_reader){0};
}

/* The arrays for one slice. Those that a batch keeps are cut from the output, one after the other;
 * the rest serve each column in turn, and so stay in cache. */
typedef struct workspace {
    lath_csv_parse parse;
    lath_span *spans;
    uint8_t *values;
    bool *is_text;
    uint8_t *output;
} workspace;

static size_t aligned(size_t size) { return (size + 63) / 64 * 64; }

static void *cut(uint8_t **from, size_t size) {
    *from += aligned(size);
    return *from - aligned(size);
}

static lath_status prepare(lath_csv_reader *r, bool delivers, workspace *w, lath_error *err) {
    size_t cells = r->rows.count + LATH_SPARE_CELLS, words = aligned(8 * cells), output = 0;
    for (size_t i = 0; delivers && i < r->plan->delivered; i++)
        output += aligned(lath_csv_value_size(&r->table->columns[r->plan->columns[i]].evidence.reading.type) *
                          cells) +
                  aligned(lath_bitmap_bytes(cells));
    LATH_TRY(lath_buffer_reserve(&r->output, output, err));
    LATH_TRY(lath_buffer_reserve(&r->scratch, (7 + LATH_CSV_MAX_VALUE / 8) * words, err));
    uint8_t *scratch = r->scratch.data;
    *w = (workspace){.parse.rows = &r->rows, .output = r->output.data};
    w->spans = cut(&scratch, words);
    w->is_text = cut(&scratch, cells);
    w->parse.valid = cut(&scratch, cells);
    w->parse.misfits = cut(&scratch, 4 * cells);
    w->parse.pending = cut(&scratch, 4 * cells);
    w->parse.pending_spans = cut(&scratch, words);
    w->parse.pending_values = cut(&scratch, words);
    w->values = scratch;
    return LATH_OK;
}

static void set_validity(lath_column *column, const bool *valid, workspace *w) {
    uint8_t *bitmap = cut(&w->output, lath_bitmap_bytes(column->length));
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

static bool is_narrow(const lath_type *type) { return lath_type_width(type) < sizeof(int64_t); }

static lath_column deliver_values(const lath_type *type, workspace *w) {
    const lath_csv_parse *p = &w->parse;
    size_t count = p->in.cells.count, width = lath_type_width(type);
    lath_column column = {.length = count, .values = p->values};
    if (type->id == LATH_TYPE_NULL) return (lath_column){.length = count, .null_count = count};
    if (is_narrow(type)) {
        uint8_t *out = cut(&w->output, count * LATH_MAX(width, 1));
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

/* Decimal commas and thousands marks go, so that the next reader agrees. */
static lath_column deliver_spelled(lath_csv_reader *r, const lath_csv_evidence *evidence, lath_span *spans,
                                   workspace *w) {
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

/* The earliest fault of a slice is kept, whichever column has it. */
static void record_fault(lath_csv_reader *r, size_t index, const lath_csv_evidence *evidence,
                         lath_span cell) {
    const lath_csv_column *column = &r->table->columns[index];
    lath_csv_fault *fault = &r->piece->range.fault;
    uint64_t line = lath_csv_rows_line_at(&r->rows, cell.start);
    if (fault->status && (fault->line < line || (fault->line == line && fault->column < index))) return;
    *fault = (lath_csv_fault){.status = LATH_CORRUPT, .line = line, .column = index};
    lath_excerpt found = lath_excerpt_bytes(r->rows.slicer.text + cell.start, cell.end - cell.start);
    if (evidence->reading.verdict == LATH_MISFIT)
        lath_error_set(&fault->cause, "\"%s\" %s", found.text, evidence->reading.problem);
    else if (!column->rules.stated_type)
        lath_error_set(&fault->cause, "found \"%s\", so the input changed while it was read", found.text);
    else
        lath_error_set(&fault->cause,
                       "expected %s, found \"%s\"\n  to read it as null, pass it to --null; or give the "
                       "column another --type",
                       lath_type_name(&evidence->reading.type).text, found.text);
}

static lath_status start_builder(lath_csv_reader *r, size_t position, lath_builder **out, lath_error *err) {
    static const lath_field text_field = {.name = "text", .type.id = LATH_TYPE_BINARY};
    *out = (lath_builder *)r->builders.data + position;
    if (!(*out)->field) return lath_builder_init(*out, &text_field, err);
    lath_builder_clear(*out);
    return LATH_OK;
}

/* For a sink that takes no spans. */
static lath_status flatten(lath_csv_reader *r, size_t position, lath_column *column, lath_error *err) {
    lath_builder *builder;
    LATH_TRY(start_builder(r, position, &builder, err));
    LATH_TRY(lath_builder_append_column(builder, column, 0, column->length, err));
    *column = lath_builder_view(builder);
    return LATH_OK;
}

/* Undoes the escapes with which lath writes binary values. In a builder, values of one size lie as those
 * of a fixed binary column do. */
static lath_status decode_binary(lath_csv_reader *r, size_t position, lath_column *column, lath_error *err) {
    const lath_csv_evidence *evidence = lath_csv_piece_evidence(r->piece) + position;
    size_t fixed = lath_type_width(&evidence->reading.type);
    const lath_column cells = *column;
    lath_builder *builder;
    LATH_TRY(start_builder(r, position, &builder, err));
    for (size_t row = 0; row < cells.length; row++) {
        lath_bytes cell = lath_column_text(&cells, row);
        bool is_valid = lath_column_is_valid(&cells, row) && (cell.size || !fixed);
        LATH_TRY(lath_buffer_reserve(&r->bytes, LATH_MAX(cell.size, fixed), err));
        size_t size = lath_binary_read(cell, fixed, r->bytes.data);
        if (is_valid && fixed && size != fixed)
            record_fault(r, r->plan->columns[position], evidence, ((const lath_span *)cells.values)[row]);
        LATH_TRY(lath_builder_append_text(builder, is_valid ? r->bytes.data : NULL, size, err));
        if (is_valid || !fixed) continue;
        memset(r->bytes.data, 0, fixed);
        LATH_TRY(lath_buffer_append(&builder->bytes, r->bytes.data, fixed, err));
    }
    *column = lath_builder_view(builder);
    if (evidence->reading.type.id == LATH_TYPE_FIXED_BINARY) column->values = column->bytes;
    return LATH_OK;
}

static bool is_binary(const lath_type *type) {
    return type->id == LATH_TYPE_BINARY || type->id == LATH_TYPE_FIXED_BINARY;
}

static lath_status deliver_text(lath_csv_reader *r, size_t position, const lath_type *type, workspace *w,
                                lath_column *out, lath_error *err) {
    const lath_cells *cells = &w->parse.in.cells;
    *out = (lath_column){
        .form = LATH_FORM_SPANS, .length = cells->count, .values = cells->spans, .bytes = cells->text};
    if (w->parse.in.has_empty) set_validity(out, w->is_text, w);
    if (is_binary(type)) return decode_binary(r, position, out, err);
    return r->plan->forms[position] & LATH_FORM_SPANS ? LATH_OK : flatten(r, position, out, err);
}

typedef enum delivery { AS_NOTHING, AS_TEXT, AS_SPELLED, AS_VALUES } delivery;

static delivery choose_delivery(const lath_csv_reader *r, size_t position, const lath_csv_reading *reading) {
    if (reading->type.id == LATH_TYPE_STRING || is_binary(&reading->type)) return AS_TEXT;
    bool keeps_spelling = r->plan->is_preview || !reading->spelling.date_order;
    return r->plan->forms[position] & LATH_FORM_SPELLED && keeps_spelling &&
                   reading->type.id != LATH_TYPE_NULL
               ? AS_SPELLED
               : AS_VALUES;
}

static bool needs_parsing(const lath_csv_reader *r, const lath_csv_column *column,
                          const lath_csv_evidence *evidence, delivery how) {
    const lath_type *stated = column->rules.stated_type;
    if (how == AS_VALUES) return true;
    if (stated) return stated->id != LATH_TYPE_STRING && !is_binary(stated);
    return !column->is_final && !r->plan->is_preview && !lath_csv_is_settled_text(evidence);
}

static lath_status read_column(lath_csv_reader *r, size_t position, bool delivers, workspace *w,
                               lath_error *err) {
    size_t index = r->plan->columns[position], cells = r->rows.count + LATH_SPARE_CELLS;
    const lath_csv_column *column = &r->table->columns[index];
    const lath_csv_reading *reading = &column->evidence.reading;
    lath_csv_evidence *evidence = lath_csv_piece_evidence(r->piece) + position;
    delivery how = delivers ? choose_delivery(r, position, reading) : AS_NOTHING;
    bool parses = needs_parsing(r, column, evidence, how);
    if (!parses && !how) return LATH_OK;

    lath_csv_parse *p = &w->parse;
    lath_span *spans =
        how == AS_TEXT || how == AS_SPELLED ? cut(&w->output, cells * sizeof *spans) : w->spans;
    p->in =
        lath_csv_take_cells(&r->rows, index, &r->table->options, spans, how == AS_TEXT ? w->is_text : NULL);
    if (parses) {
        bool takes_scaled = how == AS_VALUES && r->plan->forms[position] & LATH_FORM_SCALED;
        p->rules = &column->rules;
        p->evidence = evidence;
        p->is_final = column->is_final;
        p->scale = takes_scaled && column->evidence.places <= LATH_MAX_SCALED_PLACES
                       ? (int)column->evidence.places
                       : -1;
        p->values = how == AS_VALUES && !is_narrow(&reading->type)
                        ? cut(&w->output, cells * lath_csv_value_size(&reading->type))
                        : w->values;
        lath_csv_parse_cells(p);
        if (p->faulty_row != SIZE_MAX) record_fault(r, index, evidence, spans[p->faulty_row]);
        r->piece->is_void |= position < r->plan->delivered &&
                             (p->is_incomplete || !lath_csv_same_reading(reading, &evidence->reading));
        if (r->piece->is_void || p->faulty_row != SIZE_MAX) return LATH_OK;
    }
    lath_column *out = (lath_column *)r->columns.data + position;
    if (how == AS_TEXT) return deliver_text(r, position, &reading->type, w, out, err);
    if (how)
        *out = how == AS_SPELLED ? deliver_spelled(r, evidence, spans, w) : deliver_values(&reading->type, w);
    return LATH_OK;
}

static lath_status read_slice(lath_csv_reader *r, bool delivers, lath_error *err) {
    LATH_TRY(lath_csv_rows_next(&r->rows, err));
    if (!r->rows.count) return LATH_OK;
    workspace w;
    LATH_TRY(prepare(r, delivers, &w, err));
    for (size_t i = 0; i < r->plan->count; i++)
        LATH_TRY(read_column(r, i, delivers && i < r->plan->delivered && !r->piece->is_void, &w, err));
    return LATH_OK;
}

lath_status lath_csv_reader_survey(lath_csv_reader *reader, lath_error *err) {
    do LATH_TRY(read_slice(reader, false, err));
    while (reader->rows.count);
    return LATH_OK;
}

lath_status lath_csv_reader_next(lath_csv_reader *reader, lath_batch *out, lath_error *err) {
    *out = (lath_batch){0};
    LATH_TRY(read_slice(reader, true, err));
    if (reader->piece->is_void) return lath_csv_reader_survey(reader, err);
    if (!reader->piece->range.fault.status)
        *out = (lath_batch){reader->rows.count, (const lath_column *)reader->columns.data};
    return LATH_OK;
}
