#include "csv/piece.h"

#include "csv/deliver.h"
#include "csv/encoded.h"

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
        lath_csv_clear_tally(&evidence[i]);
    }
    LATH_TRY(lath_buffer_reserve(&reader->columns, plan->count * sizeof(lath_column), err));
    while (reader->builders.size < plan->count * sizeof(lath_builder))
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

static lath_status prepare(lath_csv_reader *r, bool delivers, lath_csv_workspace *w, lath_error *err) {
    size_t cells = r->rows.count + LATH_SPARE_CELLS, words = lath_csv_aligned(8 * cells), output = 0;
    for (size_t i = 0; delivers && i < r->plan->delivered; i++) {
        const lath_type *type = &r->table->columns[r->plan->columns[i]].evidence.reading.type;
        size_t one_form =
            lath_csv_aligned(lath_csv_value_size(type) * cells) + lath_csv_aligned(lath_bitmap_bytes(cells));
        bool has_two = r->plan->forms[i] & LATH_FORM_ALSO_PARSED;
        output += has_two ? 2 * one_form + lath_csv_aligned(sizeof(lath_column)) : one_form;
    }
    LATH_TRY(lath_buffer_reserve(&r->output, output, err));
    LATH_TRY(lath_buffer_reserve(&r->scratch, (9 + LATH_CSV_MAX_VALUE / 8) * words, err));
    uint8_t *scratch = r->scratch.data;
    *w = (lath_csv_workspace){.parse.rows = &r->rows, .output = r->output.data};
    w->spans = lath_csv_cut(&scratch, words);
    w->is_text = lath_csv_cut(&scratch, cells);
    w->parse.valid = lath_csv_cut(&scratch, cells);
    w->parse.misfits = lath_csv_cut(&scratch, 4 * cells);
    w->parse.pending = lath_csv_cut(&scratch, 4 * cells);
    w->parse.repeats = lath_csv_cut(&scratch, 4 * cells);
    w->parse.trimmed_spans = lath_csv_cut(&scratch, words);
    w->parse.pending_spans = lath_csv_cut(&scratch, words);
    w->parse.pending_values = lath_csv_cut(&scratch, words);
    w->values = scratch;
    return LATH_OK;
}

typedef enum delivery { AS_NOTHING, AS_TEXT, AS_SPELLED, AS_VALUES } delivery;

static delivery choose_delivery(const lath_csv_reader *r, size_t position, const lath_csv_reading *reading) {
    if (reading->type.id == LATH_TYPE_STRING) return AS_TEXT;
    bool keeps_spelling = r->plan->is_preview || !reading->spelling.date_order;
    return r->plan->forms[position] & LATH_FORM_SPELLED && keeps_spelling &&
                   reading->type.id != LATH_TYPE_NULL
               ? AS_SPELLED
               : AS_VALUES;
}

/* Text is looked at again at even steps through the input, however it is cut into pieces. */
static bool is_spot_check_due(const lath_csv_reader *r) {
    enum { STEP = 1 << 20 };
    uint64_t at = r->rows.slicer.offset - r->table->data.offset;
    /* The sample counts the start as well, so one slice of it is enough. */
    return at < STEP ? !at : at % STEP < r->table->layout.slice_bytes;
}

static bool needs_parsing(const lath_csv_reader *r, const lath_csv_column *column,
                          const lath_csv_evidence *evidence, bool keeps_values) {
    const lath_type *stated = column->rules.stated_type;
    if (keeps_values) return true;
    if (stated) return stated->id != LATH_TYPE_STRING;
    return !column->is_final && !r->plan->is_preview && (!evidence->is_settled_text || is_spot_check_due(r));
}

/* One code among numbers lets their text be ordered, and spot checks would miss it. */
static bool awaits_code(const lath_csv_reader *r, const lath_csv_column *column,
                        const lath_csv_evidence *evidence) {
    return evidence->is_settled_text &&
           (evidence->seen & (LATH_SEEN_NUMBER | LATH_SEEN_CODE)) == LATH_SEEN_NUMBER && !column->is_final &&
           !r->plan->is_preview;
}

/* Parses the cells just taken, into the output if `keeps_values`. Returns whether the batch can go on. */
static bool parse_column(lath_csv_reader *r, size_t position, bool keeps_values, bool takes_scaled,
                         lath_csv_workspace *w) {
    size_t index = r->plan->columns[position], cells = r->rows.count + LATH_SPARE_CELLS;
    const lath_csv_column *column = &r->table->columns[index];
    const lath_csv_reading *reading = &column->evidence.reading;
    lath_csv_parse *p = &w->parse;
    p->rules = &column->rules;
    p->evidence = lath_csv_piece_evidence(r->piece) + position;
    p->is_final = column->is_final;
    p->scale =
        takes_scaled && column->evidence.places <= LATH_MAX_SCALED_PLACES ? (int)column->evidence.places : -1;
    p->values = keeps_values && !lath_csv_is_narrow(&reading->type)
                    ? lath_csv_cut(&w->output, cells * lath_csv_value_size(&reading->type))
                    : w->values;
    lath_csv_parse_cells(p);
    if (p->faulty_row != SIZE_MAX)
        lath_csv_record_misfit(r, index, p->evidence, p->in.cells.spans[p->faulty_row]);
    r->piece->is_void |= position < r->plan->delivered &&
                         (p->is_incomplete || !lath_csv_same_reading(reading, &p->evidence->reading));
    return !r->piece->is_void && p->faulty_row == SIZE_MAX;
}

static lath_status read_column(lath_csv_reader *r, size_t position, bool delivers, lath_csv_workspace *w,
                               lath_error *err) {
    size_t index = r->plan->columns[position], cells = r->rows.count + LATH_SPARE_CELLS;
    const lath_csv_column *column = &r->table->columns[index];
    const lath_csv_reading *reading = &column->evidence.reading;
    lath_csv_evidence *evidence = lath_csv_piece_evidence(r->piece) + position;
    lath_column *out = (lath_column *)r->columns.data + position;
    if (lath_csv_is_encoded(&reading->type))
        return lath_csv_deliver_encoded(r, position, w, delivers ? out : NULL, err);
    delivery how = delivers ? choose_delivery(r, position, reading) : AS_NOTHING;
    unsigned forms = delivers ? r->plan->forms[position] : 0;
    bool keeps_values = how == AS_VALUES || (how == AS_SPELLED && forms & LATH_FORM_ALSO_PARSED);
    bool parses = needs_parsing(r, column, evidence, keeps_values);
    if (!parses && !how && !awaits_code(r, column, evidence)) return LATH_OK;

    lath_csv_gauge *gauge = &r->rows.gauge;
    lath_span *spans = w->spans;
    if (index && index == gauge->column) spans = (lath_span *)gauge->spans.data;
    else if (how == AS_TEXT || how == AS_SPELLED) spans = lath_csv_cut(&w->output, cells * sizeof *spans);
    w->parse.in =
        lath_csv_take_cells(&r->rows, index, &r->table->options, spans, how == AS_TEXT ? w->is_text : NULL);
    lath_csv_gauge_offer(gauge, &r->rows.slicer, index, w->parse.in.longest_field);
    bool takes_scaled = keeps_values && (how == AS_SPELLED || forms & LATH_FORM_SCALED);
    if (parses && !parse_column(r, position, keeps_values, takes_scaled, w)) return LATH_OK;
    if (awaits_code(r, column, evidence)) lath_csv_look_for_codes(&w->parse.in.cells, evidence);

    if (how == AS_TEXT) return lath_csv_deliver_text(r, position, w, out, err);
    if (keeps_values) *out = lath_csv_deliver_values(&reading->type, w);
    if (how != AS_SPELLED) return LATH_OK;
    const lath_column *parsed =
        keeps_values ? memcpy(lath_csv_cut(&w->output, sizeof *out), out, sizeof *out) : NULL;
    *out = lath_csv_deliver_spelled(r, evidence, spans, w);
    out->parsed = parsed;
    return LATH_OK;
}

static lath_status read_slice(lath_csv_reader *r, bool delivers, lath_error *err) {
    LATH_TRY(lath_csv_rows_next(&r->rows, err));
    if (!r->rows.count) return LATH_OK;
    lath_csv_workspace w;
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
