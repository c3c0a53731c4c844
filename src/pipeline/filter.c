#include "pipeline/filter.h"

#include "query/where.h"

typedef struct lath_filter_worker {
    lath_matcher matcher;
    lath_stock stock;
    uint8_t apart[64]; /* from the next worker's cache line */
} filter_worker;

typedef struct lath_filter_slot {
    lath_stock stock;
    lath_buffer batches;
    uint64_t rows;
} filter_slot;

static lath_status bind_to_scan(lath_filter *f, const lath_pass *pass, const lath_scan *scan,
                                lath_arena *arena, lath_error *err) {
    const lath_field *schema = pass->source->schema;
    lath_binding *bindings = lath_arena_alloc(arena, schema->child_count, sizeof *bindings);
    if (!bindings) return lath_fail_memory(err);
    for (size_t i = 0; i < scan->column_count; i++)
        bindings[scan->columns[i]].column = (lath_operand){i, &schema->children[scan->columns[i]].type};
    lath_predicate by_position;
    LATH_TRY(lath_where_bind(pass->where, schema, arena, &by_position, err));
    return lath_predicate_rebind(&by_position, bindings, arena, &f->predicate, err);
}

lath_status lath_filter_init(lath_filter *f, const lath_pass *pass, const size_t *places, lath_scan *scan,
                             unsigned *forms, lath_arena *arena, lath_error *err) {
    size_t workers = lath_crew_workers(pass->crew), slots = lath_crew_slots(pass->crew);
    f->workers = lath_arena_alloc(arena, workers, sizeof *f->workers);
    f->slots = lath_arena_alloc(arena, slots, sizeof *f->slots);
    f->fields = (const lath_field **)lath_arena_alloc(arena, pass->columns.count, sizeof *f->fields);
    bool *tested = lath_arena_alloc(arena, scan->column_count, sizeof *tested);
    if (!f->workers || !f->slots || !f->fields || !tested) return lath_fail_memory(err);
    f->worker_count = workers;
    f->slot_count = slots;
    f->column_count = pass->columns.count;
    f->places = places;
    f->forms = pass->sink->forms;
    for (size_t i = 0; i < workers; i++) f->workers[i].matcher.predicate = &f->predicate;
    for (size_t i = 0; i < f->column_count; i++)
        f->fields[i] = &pass->source->schema->children[pass->columns.positions[i]];

    LATH_TRY(bind_to_scan(f, pass, scan, arena, err));
    scan->predicate = &f->predicate;
    lath_predicate_mark_columns(&f->predicate, tested);
    for (size_t i = 0; i < scan->column_count; i++) {
        forms[i] |= LATH_FORM_SPANS | LATH_FORM_DICTIONARY; /* only rows that pass are worth expanding */
        if (tested[i] && forms[i] & LATH_FORM_SPELLED) forms[i] |= LATH_FORM_ALSO_PARSED;
    }
    return LATH_OK;
}

void lath_filter_free(lath_filter *f) {
    for (size_t i = 0; i < f->worker_count; i++) {
        lath_matcher_free(&f->workers[i].matcher);
        lath_stock_free(&f->workers[i].stock);
    }
    for (size_t i = 0; i < f->slot_count; i++) {
        lath_stock_free(&f->slots[i].stock);
        lath_buffer_free(&f->slots[i].batches);
    }
}

static lath_status take_rows(const lath_filter *f, const lath_batch *batch, lath_rows rows, bool copies,
                             lath_stock *stock, lath_batch *out, lath_error *err) {
    lath_column *columns = lath_stock_alloc(stock, f->column_count * sizeof *columns, err);
    if (!columns) return LATH_NO_MEMORY;
    for (size_t i = 0; rows.count && i < f->column_count; i++) {
        const lath_column *column = &batch->columns[f->places[i]];
        if (copies) LATH_TRY(lath_take_copy(f->fields[i], column, rows, stock, &columns[i], err));
        else
            LATH_TRY(
                lath_take(f->fields[i], column, rows, f->forms ? f->forms[i] : 0, stock, &columns[i], err));
    }
    *out = (lath_batch){rows.count, columns};
    return LATH_OK;
}

lath_status lath_filter_apply(lath_filter *f, size_t worker, lath_batch *batch, lath_error *err) {
    filter_worker *w = &f->workers[worker];
    lath_rows rows;
    LATH_TRY(lath_matcher_run(&w->matcher, batch, &rows, err));
    lath_stock_clear(&w->stock);
    return take_rows(f, batch, rows, false, &w->stock, batch, err);
}

lath_status lath_filter_hold(lath_filter *f, lath_turn turn, const lath_batch *batch, uint64_t limit,
                             bool *is_full, lath_error *err) {
    filter_slot *slot = &f->slots[turn.slot];
    lath_rows rows;
    LATH_TRY(lath_matcher_run(&f->workers[turn.worker].matcher, batch, &rows, err));
    rows.count = (size_t)LATH_MIN(rows.count, limit - slot->rows);
    slot->rows += rows.count;
    *is_full = slot->rows == limit;
    if (!rows.count) return LATH_OK;
    lath_batch copy;
    LATH_TRY(take_rows(f, batch, rows, true, &slot->stock, &copy, err));
    return lath_buffer_append(&slot->batches, &copy, sizeof copy, err);
}

lath_held_rows lath_filter_release(lath_filter *f, size_t slot) {
    filter_slot *s = &f->slots[slot];
    lath_held_rows held = {(const lath_batch *)s->batches.data, s->batches.size / sizeof(lath_batch)};
    s->rows = s->batches.size = 0;
    lath_stock_clear(&s->stock);
    return held;
}
