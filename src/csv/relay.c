#include "csv/relay.h"

#include "csv/cuts.h"
#include "csv/pass.h"
#include "csv/schema.h"

/* Evidence */

static void save_evidence(const lath_csv_evidence *evidence, lath_wire_out *out) {
    lath_csv_evidence plain = *evidence;
    plain.reading.problem = plain.witness.problem = plain.reading.type.time_zone = NULL;
    lath_wire_put(out, &plain, sizeof plain);
    lath_wire_put_text(out, evidence->reading.type.time_zone);
    lath_wire_put_text(out, evidence->reading.problem);
    lath_wire_put_text(out, evidence->witness.problem);
}

/* Problems are compared by their addresses, so a text that this process has too must become its `own`. */
static lath_status load_text(lath_wire_in *in, const char *own, lath_arena *arena, const char **out,
                             lath_error *err) {
    const char *text = lath_wire_get_text(in);
    if (!text) *out = NULL;
    else *out = own && strcmp(own, text) == 0 ? own : lath_arena_text(arena, text, strlen(text));
    return text && !*out ? lath_fail_memory(err) : LATH_OK;
}

static lath_status load_evidence(lath_csv_evidence *e, const lath_csv_rules *rules, lath_wire_in *in,
                                 lath_arena *arena, lath_error *err) {
    lath_wire_get(in, e, sizeof *e);
    lath_wire_require_bool(in, &e->is_settled_text);
    lath_wire_require_bool(in, &e->witness.exists);
    lath_csv_evidence judged = *e;
    judged.reading = (lath_csv_reading){0};
    lath_csv_judge(&judged, rules);
    lath_type_id id = e->reading.type.id;
    lath_wire_require(in, id == judged.reading.type.id || id == LATH_TYPE_STRING || id == LATH_TYPE_NULL);
    lath_wire_require(in, e->witness.size <= sizeof e->witness.text);
    LATH_TRY(load_text(in, judged.reading.type.time_zone, arena, &e->reading.type.time_zone, err));
    LATH_TRY(load_text(in, judged.reading.problem, arena, &e->reading.problem, err));
    LATH_TRY(load_text(in, e->reading.problem, arena, &e->witness.problem, err));
    return lath_wire_read(in, err);
}

/* Between passes */

void lath_csv_column_save(const lath_csv_column *column, lath_wire_out *out) {
    lath_wire_put_number(out, column->is_final);
    lath_wire_put_number(out, column->rules.file_marks);
    lath_wire_put_number(out, column->rules.order_hint);
    save_evidence(&column->evidence, out);
}

lath_status lath_csv_column_load(lath_csv_column *column, lath_wire_in *in, lath_arena *arena,
                                 lath_error *err) {
    column->is_final = lath_wire_get_number(in, true);
    column->rules.file_marks = (uint32_t)lath_wire_get_number(in, UINT32_MAX);
    column->rules.order_hint = (lath_date_order)lath_wire_get_number(in, LATH_MONTH_FIRST);
    return load_evidence(&column->evidence, &column->rules, in, arena, err);
}

void lath_csv_cuts_save(const lath_csv_table *table, const lath_csv_progress *progress, lath_wire_out *out) {
    lath_wire_put_number(out, lath_csv_piece_bytes(table));
    lath_wire_put_number(out, table->layout.end);
    lath_wire_put_number(out, progress->is_surveyed);
    lath_wire_put_block(out, progress->starts.data, progress->starts.size);
}

lath_status lath_csv_cuts_load(lath_csv_table *table, lath_csv_progress *progress, lath_wire_in *in,
                               lath_error *err) {
    lath_wire_require(in, lath_wire_get_number(in, UINT64_MAX) == lath_csv_piece_bytes(table));
    table->layout.end = lath_wire_get_number(in, table->layout.end);
    progress->is_surveyed = lath_wire_get_number(in, true);
    size_t count;
    const uint64_t *starts = lath_wire_get_items(in, sizeof *starts, SIZE_MAX, &count);
    if (count) LATH_TRY(lath_buffer_append(&progress->starts, starts, count * sizeof *starts, err));
    return lath_wire_read(in, err);
}

void lath_csv_save(lath_source *source, lath_wire_out *out) {
    csv_source *s = (csv_source *)source;
    lath_csv_size_pieces(&s->sizing, LATH_WHOLE_PIECES, &s->table, &s->progress);
    lath_csv_cuts_save(&s->table, &s->progress, out);
    for (size_t i = 0; i < s->table.layout.columns; i++) lath_csv_column_save(&s->table.columns[i], out);
}

lath_status lath_csv_load(lath_source *source, lath_wire_in *in, lath_error *err) {
    csv_source *s = (csv_source *)source;
    LATH_TRY(lath_csv_cuts_load(&s->table, &s->progress, in, err));
    for (size_t i = 0; i < s->table.layout.columns; i++)
        LATH_TRY(lath_csv_column_load(&s->table.columns[i], in, &s->table.arena, err));
    return lath_csv_make_schema(&s->table, &source->schema, err);
}

/* Logging */

static lath_status find_start(csv_source *s, lath_csv_place *start, lath_error *err) {
    size_t first = s->first_piece;
    if (!first) *start = s->table.data;
    if (start->line) return LATH_OK;
    if (!s->progress.is_surveyed)
        return lath_csv_guess_start(&s->pass.readers->rows, &s->table, lath_csv_cut_of(s, first),
                                    lath_csv_cut_of(s, first + 1), &start->offset, err);
    start->offset = ((const uint64_t *)s->progress.starts.data)[first];
    return LATH_OK;
}

static lath_status begin_part(lath_source *source, const lath_scan *scan, size_t *pieces, lath_error *err) {
    csv_source *s = (csv_source *)source;
    lath_csv_reach *reach = &s->relay->reach;
    LATH_TRY(lath_csv_ops.begin(source, scan, pieces, err));
    s->first_piece = lath_part_narrow(s->relay->part, pieces);
    reach->has_pieces = *pieces > 0;
    if (!reach->has_pieces) return LATH_OK;
    LATH_TRY(find_start(s, &reach->start, err));
    s->pass.next = reach->start;
    atomic_store(&s->pass.committed, s->first_piece);
    return LATH_OK;
}

static lath_status start_piece_of_part(lath_source *source, lath_turn turn, lath_error *err) {
    turn.piece += ((csv_source *)source)->first_piece;
    return lath_csv_ops.start_piece(source, turn, err);
}

static void save_piece(const csv_source *s, const lath_csv_piece *piece, lath_wire_out *out) {
    lath_csv_range range = piece->range;
    lath_wire_put_number(out, piece->is_void);
    lath_wire_put_number(out, range.reached_input_end);
    lath_wire_put_number(out, range.start);
    lath_wire_put_number(out, range.end);
    lath_wire_put_number(out, range.lines);
    lath_wire_put_number(out, range.row_count);
    lath_wire_put(out, &range.tail, sizeof range.tail);
    lath_wire_put_block(out, range.rejects.data, range.rejects.size);
    for (size_t i = 0; i < s->pass.plan.count; i++)
        if (!s->table.columns[s->pass.columns[i]].is_final)
            save_evidence(lath_csv_piece_evidence(piece) + i, out);
}

static lath_status log_piece(lath_source *source, lath_turn turn, lath_piece_verdict *verdict,
                             lath_error *err) {
    csv_source *s = (csv_source *)source;
    turn.piece += s->first_piece;
    LATH_TRY(lath_csv_ops.commit_piece(source, turn, verdict, err));
    s->relay->reach.end = s->pass.next;
    s->relay->reach.ends_input = verdict->last;
    save_piece(s, &s->pass.pieces[turn.slot], &s->relay->log);
    lath_wire_align(&s->relay->log);
    return lath_wire_written(&s->relay->log, err);
}

static lath_status end_part(lath_source *source, bool *again, lath_error *err) {
    (void)err;
    *again = atomic_load(&((csv_source *)source)->pass.is_void);
    return LATH_OK;
}

static void relay_by(csv_source *s, lath_csv_relay *relay, lath_source_ops ops) {
    s->relay = relay;
    s->relay_ops = ops;
    s->base.ops = &s->relay_ops;
}

void lath_csv_log_to(lath_source *source, lath_csv_relay *relay) {
    lath_source_ops ops = lath_csv_ops;
    ops.begin = begin_part;
    ops.start_piece = start_piece_of_part;
    ops.commit_piece = log_piece;
    ops.end = end_part;
    relay_by((csv_source *)source, relay, ops);
}

/* Replaying */

static lath_status start_nothing(lath_source *source, lath_turn turn, lath_error *err) {
    (void)source, (void)turn, (void)err;
    return LATH_OK;
}

static lath_status read_nothing(lath_source *source, lath_turn turn, lath_batch *out, lath_error *err) {
    (void)source, (void)turn, (void)err;
    *out = (lath_batch){0};
    return LATH_OK;
}

static lath_status load_rejects(lath_csv_range *range, lath_wire_in *in, lath_error *err) {
    lath_wire_in rows = lath_wire_get_block(in);
    while (rows.at < rows.size && !rows.failed) {
        lath_csv_reject reject;
        lath_wire_get(&rows, &reject, sizeof reject);
        if (lath_wire_require(&rows, range->sets_rows_aside && reject.size <= rows.size - rows.at))
            rows.at += reject.size;
    }
    LATH_TRY(lath_wire_read(&rows, err));
    return rows.size ? lath_buffer_append(&range->rejects, rows.data, rows.size, err) : LATH_OK;
}

static lath_status load_piece(csv_source *s, lath_turn turn, lath_wire_in *in, lath_error *err) {
    lath_csv_piece *piece = &s->pass.pieces[turn.slot];
    lath_csv_range *range = &piece->range;
    lath_csv_range_reset(range, 0, lath_csv_cut_of(s, turn.piece + 1),
                         s->table.options.rejects.callback != NULL);
    piece->is_void = lath_wire_get_number(in, true);
    range->reached_input_end = lath_wire_get_number(in, true);
    range->start = lath_wire_get_number(in, UINT64_MAX);
    range->end = lath_wire_get_number(in, UINT64_MAX);
    range->lines = lath_wire_get_number(in, UINT64_MAX);
    range->row_count = lath_wire_get_number(in, UINT64_MAX);
    lath_wire_get(in, &range->tail, sizeof range->tail);
    lath_wire_require(in, range->tail.last_rows <= LATH_CSV_LAST_ROWS);
    LATH_TRY(load_rejects(range, in, err));
    LATH_TRY(lath_buffer_reserve(&piece->evidence, s->pass.plan.count * sizeof(lath_csv_evidence), err));
    for (size_t i = 0; i < s->pass.plan.count; i++) {
        const lath_csv_column *column = &s->table.columns[s->pass.columns[i]];
        if (!column->is_final)
            LATH_TRY(
                load_evidence(lath_csv_piece_evidence(piece) + i, &column->rules, in, &s->table.arena, err));
    }
    lath_wire_skip_gap(in);
    return lath_wire_read(in, err);
}

static lath_status replay_piece(lath_source *source, lath_turn turn, lath_piece_verdict *verdict,
                                lath_error *err) {
    csv_source *s = (csv_source *)source;
    LATH_TRY(load_piece(s, turn, &s->relay->replayed, err));
    return lath_csv_ops.commit_piece(source, turn, verdict, err);
}

void lath_csv_replay(lath_source *source, lath_csv_relay *relay) {
    lath_source_ops ops = lath_csv_ops;
    ops.start_piece = start_nothing;
    ops.next_batch = read_nothing;
    ops.commit_piece = replay_piece;
    relay->replayed = lath_wire_view(&relay->log.bytes);
    relay_by((csv_source *)source, relay, ops);
}
