#include "pipeline/dataset/visit.h"

#include "base/file.h"

static lath_status find_keys(lath_visit *v, const lath_dataset_plan *plan, lath_error *err) {
    const lath_dataset *d = plan->dataset;
    v->keys = lath_arena_alloc(&v->arena, plan->scan.column_count, sizeof *v->keys);
    if (!v->keys) return lath_fail_memory(err);
    for (size_t i = 0; i < plan->scan.column_count; i++) {
        size_t joint = plan->scan.columns[i];
        const lath_csv_column *reading = &plan->key_readings[i];
        bool has_values = reading->evidence.reading.verdict != LATH_NO_VALUES ||
                          lath_type_is_text(&reading->evidence.reading.type);
        if (has_values && v->member->shape->owns[joint] == SIZE_MAX)
            LATH_TRY(lath_folder_key_value(&d->keys, d->joints[joint].key, v->member->file, reading,
                                           &v->arena, &v->keys[i], err));
    }
    return LATH_OK;
}

static lath_status bind_predicate(lath_visit *v, const lath_dataset_plan *plan, lath_error *err) {
    static const _Alignas(16) uint8_t zeros[2 * LATH_PADDING] = {0};
    static const lath_column null_row = {
        .length = 1, .null_count = 1, .validity = zeros, .values = zeros, .bytes = zeros};
    const lath_shape *shape = v->member->shape;
    const size_t *places = plan->shapes[shape->index].places;
    lath_binding *bindings = lath_arena_alloc(&v->arena, plan->scan.column_count, sizeof *bindings);
    if (!bindings) return lath_fail_memory(err);
    for (size_t i = 0; i < plan->scan.column_count; i++) {
        if (places[i] == SIZE_MAX) bindings[i].constant = v->keys[i].length ? &v->keys[i] : &null_row;
        else if (!shape->is_csv)
            bindings[i].column =
                (lath_operand){places[i], &shape->schema.children[v->scan.columns[places[i]]].type};
    }
    if (!shape->is_csv) v->scan.predicate = &v->predicate;
    return lath_predicate_rebind(plan->scan.predicate, bindings, &v->arena, &v->predicate, err);
}

/* A CSV file with unsampled rows may change the types of the others, whatever the predicate says. */
static bool is_of_use(const lath_visit *v, const lath_dataset_plan *plan) {
    const lath_member *member = v->member;
    bool is_csv = member->shape->is_csv, is_sampled = member->csv.table.is_sampled_whole;
    if (is_csv && !is_sampled && plan->dataset->base.provisional) return true;
    if (plan->scan.purpose == LATH_SCAN_SURVEY) return is_csv ? !is_sampled : !plan->is_void;
    if (member < plan->dataset->members + plan->first_member) return false;
    return member->rows && !(plan->scan.predicate && lath_predicate_is_constant(&v->predicate, false));
}

static lath_status resume_csv(lath_visit *v, const lath_dataset_plan *plan, lath_held_notes *notes,
                              lath_error *err) {
    lath_csv_table *table = &v->member->csv.table;
    const lath_csv_column *readings = plan->shapes[v->member->shape->index].readings;
    table->layout.input = v->input;
    table->options.notes = lath_notes_holder(notes);
    lath_free(table->columns);
    table->columns = lath_alloc(table->layout.columns, sizeof *table->columns);
    if (!table->columns) return lath_fail_memory(err);
    for (size_t i = 0; i < table->layout.columns; i++) {
        table->columns[i] = readings[i];
        table->columns[i].is_final |= table->is_sampled_whole && !readings[i].evidence.reading.problem;
    }
    return lath_csv_resume(&v->member->csv, &v->source, err);
}

static lath_status reopen_parquet(lath_visit *v, const lath_dataset *d, lath_error *err) {
    LATH_TRY(lath_parquet_open(v->input, &d->options.parquet, &v->source, err));
    lath_buffer found = {0};
    lath_status status = lath_parquet_signature(d, v->source, &found, err);
    if (status == LATH_OK &&
        !lath_bytes_equal((lath_bytes){found.data, found.size}, v->member->shape->signature))
        status = lath_fail_changed(lath_input_name(v->input), err);
    lath_buffer_free(&found);
    return status;
}

static lath_status open_input(lath_visit *v, const lath_dataset *d, lath_error *err) {
    const lath_member *member = v->member;
    v->input = member->pipe;
    if (v->input) return LATH_OK;
    const char *encoding = member->shape->is_csv ? d->options.job->encoding : NULL;
    LATH_TRY(lath_input_open_supply(member->file.path, member->file.supply, encoding, &v->input, err));
    uint64_t size = 0;
    bool is_same = lath_input_stored_size(v->input, &size) && size == member->stored_size &&
                   lath_input_stamp(v->input) == member->stamp;
    return is_same ? LATH_OK : lath_fail_changed(lath_input_name(v->input), err);
}

lath_status lath_visit_open(lath_visit *v, const lath_dataset_plan *plan, lath_member *member,
                            lath_crew *crew, lath_held_notes *notes, lath_error *err) {
    *v = (lath_visit){.dataset = (lath_dataset *)plan->dataset,
                      .member = member,
                      .scan = plan->shapes[member->shape->index].scan};
    v->scan.crew = crew;
    v->scan.takes_strips &= lath_member_is_large(member); /* the others share their pieces */
    LATH_TRY(find_keys(v, plan, err));
    if (plan->scan.predicate) LATH_TRY(bind_predicate(v, plan, err));
    if (!is_of_use(v, plan)) return LATH_OK;
    LATH_TRY(open_input(v, plan->dataset, err));
    LATH_TRY(member->shape->is_csv ? resume_csv(v, plan, notes, err) : reopen_parquet(v, plan->dataset, err));
    lath_file_hook hook = plan->dataset->hook;
    if (hook.call)
        hook.call(hook.context, (size_t)(member - plan->dataset->members), member->shape->is_csv, v->source);
    return v->source->ops->begin(v->source, &v->scan, &v->pieces, err);
}

lath_status lath_visit_end(lath_visit *v, bool *is_void, lath_error *err) {
    if (!v->source) return LATH_OK;
    bool again = false;
    LATH_TRY(v->source->ops->end(v->source, &again, err));
    *is_void |= again;
    if (v->member->shape->is_csv && v->source->row_count >= 0) v->member->rows = v->source->row_count;
    return !again || v->member->shape->is_csv ? LATH_OK : lath_dataset_fail_int96(v->input, err);
}

lath_status lath_dataset_fail_int96(const lath_input *input, lath_error *err) {
    return lath_fail(err, LATH_UNSUPPORTED,
                     "%s: an INT96 timestamp lies outside the years that nanoseconds reach\n"
                     "  to read all inputs as microseconds, pass --int96-micros",
                     lath_input_name(input));
}

void lath_visit_close(lath_visit *v) {
    if (!v->member) return;
    lath_error change;
    if (lath_input_confirm(v->input, LATH_OK, &change) != LATH_OK &&
        !atomic_exchange(&v->dataset->has_changed, true))
        v->dataset->change = change;
    if (v->source) v->source->ops->close(v->source);
    if (v->input != v->member->pipe) lath_input_close(v->input);
    lath_csv_table *table = &v->member->csv.table;
    if (table->is_sampled_whole) {
        lath_free(table->columns);
        table->columns = NULL;
    }
    lath_arena_free(&v->arena);
    *v = (lath_visit){0};
}
