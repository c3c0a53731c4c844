#include "pipeline/pass.h"

#include "column/select.h"
#include "pipeline/filter.h"
#include "query/where.h"
#include <limits.h>

lath_status lath_columns_choose(const lath_field *schema, const char *list, lath_arena *arena,
                                lath_columns *out, lath_error *err) {
    if (list) return lath_schema_find_list(schema, list, arena, &out->positions, &out->count, err);
    *out = (lath_columns){lath_arena_alloc(arena, schema->child_count, sizeof(size_t)), schema->child_count};
    if (!out->positions) return lath_fail_memory(err);
    for (size_t i = 0; i < out->count; i++) out->positions[i] = i;
    return LATH_OK;
}

lath_status lath_columns_distinct(const lath_field *schema, lath_columns columns, lath_arena *arena,
                                  lath_columns *out, size_t **places, lath_error *err) {
    size_t *rank = lath_arena_alloc(arena, schema->child_count, sizeof *rank); /* from 1; 0 is unseen */
    *out = (lath_columns){lath_arena_alloc(arena, columns.count, sizeof(size_t)), 0};
    *places = lath_arena_alloc(arena, columns.count, sizeof **places);
    if (!rank || !out->positions || !*places) return lath_fail_memory(err);
    for (size_t i = 0; i < columns.count; i++) {
        size_t position = columns.positions[i];
        if (!rank[position]) {
            out->positions[out->count++] = position;
            rank[position] = out->count;
        }
        (*places)[i] = rank[position] - 1;
    }
    return LATH_OK;
}

lath_status lath_columns_add_tested(const lath_field *schema, const char *where, lath_arena *arena,
                                    lath_columns *columns, lath_error *err) {
    if (!where) return LATH_OK;
    bool *missing = lath_arena_alloc(arena, schema->child_count, sizeof *missing);
    lath_columns all = {lath_arena_alloc(arena, columns->count + schema->child_count, sizeof(size_t)), 0};
    if (!missing || !all.positions) return lath_fail_memory(err);
    LATH_TRY(lath_where_columns(where, schema, missing, err));
    for (; all.count < columns->count; all.count++) {
        all.positions[all.count] = columns->positions[all.count];
        missing[all.positions[all.count]] = false;
    }
    for (size_t i = 0; i < schema->child_count; i++)
        if (missing[i]) all.positions[all.count++] = i;
    *columns = all;
    return LATH_OK;
}

lath_status lath_columns_check_where(const lath_field *schema, const char *where, lath_error *err) {
    lath_arena arena = {0};
    lath_status status = where ? lath_where_bind(where, schema, &arena, &(lath_predicate){0}, err) : LATH_OK;
    lath_arena_free(&arena);
    return status;
}

typedef struct pass_state {
    lath_pass pass;
    size_t *places;     /* for each of the sink's columns, its place in the source's batches */
    lath_column *views; /* a row of the sink's columns for each worker, if batches must be reshaped */
    uint64_t rows_left; /* under a limit; only one worker at a time touches it */
    bool limited, discarded;
    lath_filter *filter; /* or NULL */
} pass_state;

/* Applies the limit. A filter has put the columns in order already. */
static void reshape(pass_state *state, size_t worker, lath_batch *batch) {
    if (state->limited) {
        batch->rows = (size_t)LATH_MIN(batch->rows, state->rows_left);
        state->rows_left -= batch->rows;
    }
    size_t count = state->pass.columns.count;
    lath_column *views = state->views + worker * count;
    for (size_t i = 0; i < count; i++) {
        const lath_column *column = &batch->columns[state->filter ? i : state->places[i]];
        views[i] = column->length > batch->rows ? lath_column_head(column, batch->rows) : *column;
    }
    batch->columns = views;
}

static lath_status work_piece(void *context, lath_turn turn, lath_error *err) {
    pass_state *state = context;
    lath_source *source = state->pass.source;
    lath_sink *sink = state->pass.sink;
    LATH_TRY(source->ops->start_piece(source, turn, err));
    if (sink && sink->expect && source->outline_piece && !state->filter) {
        lath_outline outline = source->outline_piece(source, turn.piece);
        outline.rows = (size_t)LATH_MIN(outline.rows, state->rows_left);
        sink->expect(sink, turn, outline);
    }
    while (state->rows_left) {
        lath_batch batch = {0};
        LATH_TRY(source->ops->next_batch(source, turn, &batch, err));
        if (!batch.rows) break;
        if (state->filter) LATH_TRY(lath_filter_apply(state->filter, turn.worker, &batch, err));
        else if (state->views) reshape(state, turn.worker, &batch);
        if (sink && batch.rows) LATH_TRY(sink->ops->append(sink, turn, &batch, err));
    }
    return sink && sink->ops->seal ? sink->ops->seal(sink, turn, err) : LATH_OK;
}

static lath_status commit_piece(void *context, lath_turn turn, bool *last, lath_error *err) {
    pass_state *state = context;
    lath_source *source = state->pass.source;
    lath_sink *sink = state->pass.sink;
    lath_piece_verdict verdict = {.last = !state->rows_left};
    if (state->rows_left && source->ops->commit_piece)
        LATH_TRY(source->ops->commit_piece(source, turn, &verdict, err));
    *last = verdict.last;
    state->discarded |= verdict.discard;
    return sink && sink->ops->commit && !state->discarded ? sink->ops->commit(sink, turn, err) : LATH_OK;
}

/* Only the pieces before it tell how many of a piece's rows fit a limit. */
static lath_status run_one_by_one(pass_state *state, size_t pieces, lath_error *err) {
    bool last = !state->rows_left;
    for (lath_turn turn = {0}; turn.piece < pieces && !last; turn.piece++) {
        LATH_TRY(lath_crew_report(state->pass.crew, turn.piece, pieces, err));
        LATH_TRY(work_piece(state, turn, err));
        LATH_TRY(commit_piece(state, turn, &last, err));
    }
    return LATH_OK;
}

/* A filter may pass over many pieces before it meets the limit, so all workers look for rows. The sink gets
 * them when their piece is committed. */

static lath_status hold_piece(void *context, lath_turn turn, lath_error *err) {
    pass_state *state = context;
    lath_source *source = state->pass.source;
    LATH_TRY(source->ops->start_piece(source, turn, err));
    for (bool is_full = false; !is_full;) {
        lath_batch batch = {0};
        LATH_TRY(source->ops->next_batch(source, turn, &batch, err));
        if (!batch.rows) break;
        LATH_TRY(lath_filter_hold(state->filter, turn, &batch, state->pass.limit, &is_full, err));
    }
    return LATH_OK;
}

static lath_status commit_held_piece(void *context, lath_turn turn, bool *last, lath_error *err) {
    pass_state *state = context;
    lath_sink *sink = state->pass.sink;
    lath_held_rows held = lath_filter_release(state->filter, turn.slot);
    for (size_t i = 0; i < held.count && state->rows_left; i++) {
        lath_batch batch = held.batches[i];
        reshape(state, turn.worker, &batch);
        LATH_TRY(sink->ops->append(sink, turn, &batch, err));
    }
    if (sink->ops->seal) LATH_TRY(sink->ops->seal(sink, turn, err));
    return commit_piece(state, turn, last, err);
}

static unsigned forms_taken(const lath_sink *sink, size_t column) {
    if (!sink) return LATH_FORM_SPANS | LATH_FORM_SCALED | LATH_FORM_DICTIONARY;
    return sink->forms ? sink->forms[column] : LATH_FORM_ARROW;
}

static lath_status plan_scan(pass_state *state, lath_arena *arena, lath_scan *scan, lath_error *err) {
    const lath_pass *pass = &state->pass;
    lath_columns scanned;
    LATH_TRY(
        lath_columns_distinct(pass->source->schema, pass->columns, arena, &scanned, &state->places, err));
    size_t delivered = scanned.count;
    LATH_TRY(lath_columns_add_tested(pass->source->schema, pass->where, arena, &scanned, err));
    unsigned *forms = lath_arena_alloc(arena, scanned.count, sizeof *forms);
    if (!forms) return lath_fail_memory(err);
    for (size_t i = 0; i < scanned.count; i++) forms[i] = i < delivered ? UINT_MAX : forms_taken(NULL, i);
    for (size_t i = 0; i < pass->columns.count; i++) forms[state->places[i]] &= forms_taken(pass->sink, i);
    const lath_sink *sink = pass->sink;
    bool is_reshaped = state->limited || delivered != pass->columns.count;
    *scan = (lath_scan){pass->purpose, scanned.count, scanned.positions, forms, .crew = pass->crew};
    if (sink) {
        scan->last_rows = pass->where ? 0 : sink->last_rows;
        scan->is_printed = sink->prints;
        scan->is_stored = sink->stores;
        scan->shows_cuts = sink->shows_cuts;
        scan->takes_strips = sink->takes_strips && !is_reshaped && !state->filter;
    }
    if (state->filter)
        LATH_TRY(lath_filter_init(state->filter, pass, state->places, scan, forms, arena, err));
    if (!is_reshaped) return LATH_OK;
    state->views =
        lath_arena_alloc(arena, lath_crew_workers(pass->crew) * pass->columns.count, sizeof *state->views);
    return state->views ? LATH_OK : lath_fail_memory(err);
}

static lath_status run_pieces(pass_state *state, size_t pieces, lath_error *err) {
    if (state->limited && (!state->filter || !state->rows_left)) return run_one_by_one(state, pieces, err);
    lath_ordered_work work = {pieces, state, state->limited ? hold_piece : work_piece,
                              state->limited ? commit_held_piece : commit_piece};
    return lath_crew_run_ordered(state->pass.crew, &work, err);
}

static lath_status run(pass_state *state, lath_arena *arena, bool *again, lath_error *err) {
    lath_source *source = state->pass.source;
    lath_sink *sink = state->pass.sink;
    lath_scan *scan = lath_arena_alloc(arena, 1, sizeof *scan);
    if (!scan) return lath_fail_memory(err);
    LATH_TRY(plan_scan(state, arena, scan, err));
    size_t pieces = 0;
    LATH_TRY(source->ops->begin(source, scan, &pieces, err));
    if (sink) sink->may_commit_early = source->accepts_every_piece;
    LATH_TRY(run_pieces(state, pieces, err));
    *again = false;
    if (state->rows_left && source->ops->end) LATH_TRY(source->ops->end(source, again, err));
    return sink && !*again ? sink->ops->finish(sink, err) : LATH_OK;
}

lath_status lath_pass_run(const lath_pass *pass, lath_arena *arena, bool *again, lath_error *err) {
    int64_t row_count = pass->source->row_count;
    pass_state state = {.pass = *pass};
    state.limited = pass->limit < (row_count < 0 ? UINT64_MAX : (uint64_t)row_count);
    state.rows_left = state.limited ? pass->limit : UINT64_MAX;
    if (!pass->where) return run(&state, arena, again, err);
    state.filter = lath_arena_alloc(arena, 1, sizeof *state.filter); /* the source borrows its predicate */
    if (!state.filter) return lath_fail_memory(err);
    lath_status status = run(&state, arena, again, err);
    lath_filter_free(state.filter);
    return status;
}

lath_status lath_pass_survey(lath_source *source, lath_columns columns, lath_crew *crew, lath_arena *arena,
                             lath_error *err) {
    lath_pass survey = lath_survey_of(source, columns, crew);
    bool again = false;
    return lath_pass_run(&survey, arena, &again, err);
}
