#include "csv/read.h"

#include "csv/cuts.h"
#include "csv/open.h"
#include "csv/pass.h"
#include "csv/sample.h"
#include "csv/schema.h"
#include "csv/totals.h"
#include <inttypes.h>

static void free_pass(pass *p) {
    for (size_t i = 0; p->readers && i < p->reader_count; i++) lath_csv_reader_free(&p->readers[i]);
    for (size_t i = 0; p->pieces && i < p->piece_count; i++) lath_csv_piece_free(&p->pieces[i]);
    lath_free(p->readers);
    lath_free(p->pieces);
    lath_free(p->columns);
    lath_free(p->evidence);
    *p = (pass){0};
}

/* Adds the columns that nobody asked for, but on whose values the others or the schema depend. */
static lath_status plan_columns(const lath_csv_table *table, const lath_scan *scan, pass *p,
                                lath_error *err) {
    bool *is_planned = lath_alloc(table->layout.columns, sizeof *is_planned), needs_all = false;
    if (!is_planned) return lath_fail_memory(err);
    size_t count = scan->column_count;
    for (size_t i = 0; i < count; i++) {
        p->columns[i] = scan->columns[i];
        is_planned[scan->columns[i]] = true;
        needs_all |= lath_csv_awaits_file_mark(&table->columns[scan->columns[i]]);
    }
    for (size_t i = 0; i < table->layout.columns; i++) {
        const lath_csv_column *column = &table->columns[i];
        bool may_be_dropped = i >= table->named_columns && !column->evidence.seen;
        if (!is_planned[i] && !column->is_final && (needs_all || may_be_dropped)) p->columns[count++] = i;
    }
    lath_free(is_planned);
    p->plan = (lath_csv_plan){count, scan->purpose == LATH_SCAN_SURVEY ? 0 : scan->column_count, p->columns,
                              scan->forms, scan->purpose == LATH_SCAN_PREVIEW};
    for (size_t i = 0; i < count; i++) p->evidence[i] = table->columns[p->columns[i]].evidence;
    return LATH_OK;
}

static lath_status refuse_totals(const csv_source *s, lath_error *err) {
    return s->pass.purpose == LATH_SCAN_SUMMARY ? lath_csv_refuse_totals(&s->table, &s->progress.tail, err)
                                                : LATH_OK;
}

static size_t count_pieces(const csv_source *s) {
    uint64_t size, start = s->table.data.offset;
    if (!s->table.layout.columns) return 0;
    if (s->progress.is_surveyed) return s->progress.starts.size / sizeof(uint64_t);
    if (!lath_input_size(s->table.layout.input, &size)) return SIZE_MAX;
    size = LATH_MIN(size, s->table.layout.end);
    return size > start ? lath_csv_piece_at(s->sizing, size - start - 1) + 1 : 1;
}

/* Row groups follow the pieces. Other processes and other files of a dataset reckon with whole ones too. */
static lath_csv_piece_kind wanted_pieces(const csv_source *s, const lath_scan *scan) {
    bool is_encoded =
        scan->purpose == LATH_SCAN_ROWS && scan->column_count && !scan->is_printed && !scan->is_stored;
    if (is_encoded || s->relay || s->bookmark) return LATH_WHOLE_PIECES;
    return scan->shows_cuts ? LATH_GROWING_PIECES : LATH_FITTED_PIECES;
}

static lath_status begin(lath_source *source, const lath_scan *scan, size_t *pieces, lath_error *err) {
    csv_source *s = (csv_source *)source;
    pass *p = &s->pass;
    free_pass(p);
    p->purpose = scan->purpose;
    p->crew = scan->crew;
    p->asked_count = scan->column_count;
    p->next = s->table.data;
    p->leader_start = p->next.offset;
    p->reader_count = lath_crew_workers(scan->crew);
    p->piece_count = lath_crew_slots(scan->crew);
    p->readers = lath_alloc(p->reader_count, sizeof *p->readers);
    p->pieces = lath_alloc(p->piece_count, sizeof *p->pieces);
    p->columns = lath_alloc(s->table.layout.columns, sizeof *p->columns);
    p->evidence = lath_alloc(s->table.layout.columns, sizeof *p->evidence);
    if (!p->readers || !p->pieces || !p->columns || !p->evidence) return lath_fail_memory(err);
    LATH_TRY(plan_columns(&s->table, scan, p, err));
    LATH_TRY(refuse_totals(s, err));
    if (!s->progress.is_surveyed) s->progress.starts.size = 0;
    lath_csv_size_pieces(&s->sizing, wanted_pieces(s, scan), &s->table, &s->progress);
    *pieces = count_pieces(s);
    return lath_input_rewind(s->table.layout.input, err);
}

static lath_status start_at(csv_source *s, lath_turn turn, uint64_t start, lath_error *err) {
    pass *p = &s->pass;
    return lath_csv_reader_start(&p->readers[turn.worker], &s->table, &p->plan, &p->pieces[turn.slot], start,
                                 lath_csv_cut_of(s, turn.piece + 1), err);
}

static lath_status start_piece(lath_source *source, lath_turn turn, lath_error *err) {
    csv_source *s = (csv_source *)source;
    uint64_t start;
    /* Until it hears of a second piece, one thread would both decode a stream and parse it. */
    if (!turn.piece && !s->table.is_sampled_whole && count_pieces(s) == SIZE_MAX)
        lath_crew_expect_more(s->pass.crew);
    if (s->progress.is_surveyed) start = ((const uint64_t *)s->progress.starts.data)[turn.piece];
    else if (atomic_load(&s->pass.committed) == turn.piece) start = s->pass.next.offset;
    else
        LATH_TRY(lath_csv_guess_start(&s->pass.readers[turn.worker].rows, &s->table,
                                      lath_csv_cut_of(s, turn.piece), lath_csv_cut_of(s, turn.piece + 1),
                                      &start, err));
    return start_at(s, turn, start, err);
}

static void make_leader(pass *p, size_t piece, uint64_t start) {
    p->leader_start = start;
    atomic_store(&p->leader, piece);
}

/* A piece that started at the right place will not be read again, so a stream need not hold what the leader
 * has passed. The next piece looks at the byte before its cut. */
static void release_passed_bytes(csv_source *s, lath_turn turn, bool is_done) {
    pass *p = &s->pass;
    const lath_csv_range *range = &p->pieces[turn.slot].range;
    if (atomic_load(&p->leader) != turn.piece || range->start != p->leader_start || range->fault.status)
        return;
    lath_input_release(s->table.layout.input, LATH_MIN(range->end, range->limit - 1));
    if (is_done) make_leader(p, turn.piece + 1, range->end);
}

static lath_status next_batch(lath_source *source, lath_turn turn, lath_batch *out, lath_error *err) {
    pass *p = &((csv_source *)source)->pass;
    lath_csv_reader *reader = &p->readers[turn.worker];
    bool delivers = p->purpose != LATH_SCAN_SURVEY && !atomic_load(&p->is_void);
    *out = (lath_batch){0};
    LATH_TRY(delivers ? lath_csv_reader_next(reader, out, err) : lath_csv_reader_survey(reader, err));
    if (p->purpose != LATH_SCAN_PREVIEW) release_passed_bytes((csv_source *)source, turn, !out->rows);
    return LATH_OK;
}

static lath_status hand_over_rejects(csv_source *s, const lath_buffer *rejects, lath_error *err) {
    const lath_csv_rejects *taker = &s->table.options.rejects;
    lath_csv_reject reject;
    for (size_t at = 0; at < rejects->size; at += sizeof reject + reject.size) {
        memcpy(&reject, rejects->data + at, sizeof reject);
        uint64_t line = s->pass.next.line + reject.line;
        if (line <= s->progress.rejected_through) continue;
        s->progress.rejected_through = line;
        lath_error reason;
        lath_error_set(&reason, "expected %zu fields, found %zu", s->table.layout.columns, reject.fields);
        LATH_TRY(taker->callback(taker->context, line, reason.message,
                                 (lath_bytes){rejects->data + at + sizeof reject, reject.size}, err));
    }
    return LATH_OK;
}

/* A piece that began at a wrong guess is read again from where the rows before it really end. */
static lath_status verify_start(csv_source *s, lath_turn turn, lath_error *err) {
    pass *p = &s->pass;
    lath_csv_piece *piece = &p->pieces[turn.slot];
    uint64_t limit = piece->range.limit;
    if (LATH_MIN(piece->range.start, limit) == LATH_MIN(p->next.offset, limit)) return LATH_OK;
    LATH_TRY(start_at(s, turn, p->next.offset, err));
    piece->is_void = true;
    return lath_csv_reader_survey(&p->readers[turn.worker], err);
}

static lath_status commit_piece(lath_source *source, lath_turn turn, lath_piece_verdict *verdict,
                                lath_error *err) {
    csv_source *s = (csv_source *)source;
    pass *p = &s->pass;
    const lath_csv_piece *piece = &p->pieces[turn.slot];
    const lath_csv_range *range = &piece->range;
    LATH_TRY(verify_start(s, turn, err));
    if (range->fault.status) return lath_csv_report(&range->fault, &s->table.layout, p->next.line, err);
    if (piece->is_void && s->progress.is_surveyed)
        return lath_fail(err, LATH_IO, "%s: the input changed while it was read",
                         lath_input_name(s->table.layout.input));
    if (piece->is_void) atomic_store(&p->is_void, true);

    LATH_TRY(hand_over_rejects(s, &range->rejects, err));
    if (!s->progress.is_surveyed)
        LATH_TRY(lath_buffer_append(&s->progress.starts, &p->next.offset, sizeof p->next.offset, err));
    for (size_t i = 0; i < p->plan.count; i++) {
        const lath_csv_column *column = &s->table.columns[p->columns[i]];
        if (!column->is_final)
            lath_csv_merge(&p->evidence[i], lath_csv_piece_evidence(piece) + i, p->next.line, &column->rules);
    }
    lath_csv_tail_append(&p->tail, &range->tail, p->next.line);
    p->row_count += range->row_count;
    p->next = (lath_csv_place){LATH_MAX(p->next.offset, range->end), p->next.line + range->lines};
    *verdict = (lath_piece_verdict){.last = range->reached_input_end, .discard = atomic_load(&p->is_void)};
    /* The next piece looks at the byte before its cut. */
    lath_input_release(s->table.layout.input, range->limit - 1);
    if (atomic_load(&p->leader) <= turn.piece) make_leader(p, turn.piece + 1, p->next.offset);
    atomic_store(&p->committed, turn.piece + 1);
    return LATH_OK;
}

/* The table gets what the pass found, and the pass keeps what it was read with. */
static void swap_evidence(csv_source *s) {
    pass *p = &s->pass;
    for (size_t i = 0; i < p->plan.count; i++) {
        lath_csv_column *column = &s->table.columns[p->columns[i]];
        lath_csv_evidence used = column->evidence;
        column->evidence = p->evidence[i];
        p->evidence[i] = used;
    }
}

/* Sets `*changed` if a delivered column was read in another way than it now is. */
static lath_status conclude_columns(csv_source *s, bool *changed, lath_error *err) {
    pass *p = &s->pass;
    size_t open_count = 0;
    lath_csv_share_decimal_mark(&s->table);
    size_t asked_count = 0;
    for (size_t i = 0; i < p->plan.count; i++) {
        size_t index = p->columns[i];
        if (s->table.columns[index].is_final) continue;
        LATH_TRY(lath_csv_conclude(&s->table, index, err));
        *changed |=
            i < p->plan.delivered &&
            !lath_csv_same_reading(&p->evidence[i].reading, &s->table.columns[index].evidence.reading);
        p->columns[open_count++] = index;
        if (i < p->asked_count) asked_count = open_count;
    }
    const lath_field *before = s->base.schema;
    LATH_TRY(lath_csv_make_schema(&s->table, &s->base.schema, err));
    *changed |= !lath_csv_schemas_agree(before, s->base.schema);
    lath_csv_note_text_columns(&s->table, s->base.schema, p->columns, asked_count);
    return LATH_OK;
}

static void note_odd_rows(const csv_source *s) {
    const char *file = lath_input_name(s->table.layout.input);
    uint64_t repeats = s->progress.tail.repeated_headers;
    if (repeats)
        lath_note(&s->table.options.notes,
                  "%s: dropped %" PRIu64 " repeat%s of the header; to keep every row, pass --no-header", file,
                  repeats, repeats == 1 ? "" : "s");
    lath_csv_note_totals(&s->table, &s->progress.tail);
}

static lath_status conclude_rows(csv_source *s, bool *changed, lath_error *err) {
    s->progress.tail = s->pass.tail;
    LATH_TRY(lath_csv_complete_tail(&s->table, &s->progress.tail, err));
    bool drops_rows = lath_csv_drop_empty_tail(&s->table, &s->progress.tail);
    *changed |= drops_rows;
    s->progress.is_surveyed = true;
    s->base.provisional = false;
    s->base.row_count = (int64_t)(s->pass.row_count - (drops_rows ? s->progress.tail.empty_rows : 0));
    LATH_TRY(refuse_totals(s, err));
    note_odd_rows(s);
    return LATH_OK;
}

static lath_status end(lath_source *source, bool *again, lath_error *err) {
    csv_source *s = (csv_source *)source;
    *again = atomic_load(&s->pass.is_void);
    if (s->pass.purpose == LATH_SCAN_PREVIEW) return LATH_OK;
    swap_evidence(s);
    if (!s->bookmark) LATH_TRY(conclude_columns(s, again, err));
    return s->progress.is_surveyed ? LATH_OK : conclude_rows(s, again, err);
}

static void close_source(lath_source *source) {
    csv_source *s = (csv_source *)source;
    free_pass(&s->pass);
    if (s->bookmark) *s->bookmark = (lath_csv_bookmark){s->table, s->progress};
    else {
        lath_csv_table_free(&s->table);
        lath_buffer_free(&s->progress.starts);
    }
    lath_free(s);
}

const lath_source_ops lath_csv_ops = {begin, start_piece, next_batch, commit_piece, end, close_source};

lath_status lath_csv_resume(lath_csv_bookmark *bookmark, lath_source **out, lath_error *err) {
    csv_source *s = lath_alloc(1, sizeof *s);
    if (!s) return lath_fail_memory(err);
    s->base = (lath_source){.ops = &lath_csv_ops, .row_count = -1};
    s->table = bookmark->table;
    s->sizing.shortest = lath_csv_piece_bytes(&s->table);
    s->progress = bookmark->progress;
    s->bookmark = bookmark;
    *out = &s->base;
    return LATH_OK;
}

static lath_outline outline_piece(const lath_source *source, size_t piece) {
    const csv_source *s = (const csv_source *)source;
    uint64_t start = lath_csv_cut_of(s, piece), end = lath_csv_cut_of(s, piece + 1), size;
    bool is_known = s->table.row_bytes && lath_input_size(s->table.layout.input, &size) && size > start;
    return (lath_outline){is_known ? (LATH_MIN(size, end) - start) / s->table.row_bytes : 0,
                          .is_guess = true};
}

static lath_status load(csv_source *s, lath_input *input, const lath_csv_options *options, lath_error *err) {
    s->base = (lath_source){
        .ops = &lath_csv_ops, .provisional = true, .row_count = -1, .outline_piece = outline_piece};
    LATH_TRY(lath_csv_table_open(&s->table, input, options, err));
    s->sizing.shortest = lath_csv_piece_bytes(&s->table);
    LATH_TRY(lath_csv_describe_dialect(&s->table, &s->dialect, err));
    return lath_csv_make_schema(&s->table, &s->base.schema, err);
}

lath_status lath_csv_open(lath_input *input, const lath_csv_options *options, lath_source **out,
                          lath_error *err) {
    *out = NULL;
    csv_source *s = lath_alloc(1, sizeof *s);
    if (!s) return lath_fail_memory(err);
    lath_status status = load(s, input, options, err);
    if (status == LATH_OK) *out = &s->base;
    else close_source(&s->base);
    return status;
}

const char *lath_csv_dialect_text(const lath_source *source) { return ((const csv_source *)source)->dialect; }

lath_csv_spelling lath_csv_column_spelling(const lath_source *source, size_t column) {
    return lath_csv_needed_spelling(&((const csv_source *)source)->table.columns[column]);
}
