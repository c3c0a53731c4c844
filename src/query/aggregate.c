#include "query/summary.h"

#include "column/type_name.h"

enum { MAX_DECIMAL_PLACES = 76 };

const char *lath_statistic_name(lath_statistic statistic) {
    static const char *const names[] = {"count", "sum", "min", "max", "mean"};
    return names[statistic];
}

static bool needs_sum(lath_statistic statistic) {
    return statistic == LATH_STATISTIC_SUM || statistic == LATH_STATISTIC_MEAN;
}

static bool is_number(const lath_type *type) {
    if (lath_type_is_decimal(type)) return type->scale >= 0 && type->scale <= MAX_DECIMAL_PLACES;
    return type->id <= LATH_TYPE_FLOAT64;
}

static lath_status check_item(const lath_field *field, lath_statistic statistic, lath_error *err) {
    if (needs_sum(statistic) ? is_number(&field->type) : !lath_type_is_nested(&field->type)) return LATH_OK;
    return lath_fail(err, LATH_USAGE, "cannot take the %s of column \"%s\", whose type is %s%s%s",
                     lath_statistic_name(statistic), lath_excerpt_of(field->name).text,
                     lath_type_name(&field->type).text, field->text_cause ? "\n  " : "",
                     field->text_cause ? field->text_cause : "");
}

static lath_status check_query(const lath_field *schema, const lath_query *query, lath_error *err) {
    if (!query->key_count && !query->item_count)
        return lath_fail(err, LATH_USAGE, "nothing to group by or to compute\n  pass --by, --count or --sum");
    for (size_t i = 0; i < query->key_count; i++) {
        const lath_field *field = &schema->children[query->keys[i]];
        if (lath_type_is_nested(&field->type))
            return lath_fail(err, LATH_USAGE, "cannot group by column \"%s\", whose type is %s",
                             lath_excerpt_of(field->name).text, lath_type_name(&field->type).text);
    }
    for (const lath_query_item *item = query->items; item < query->items + query->item_count; item++)
        if (item->statistic != LATH_STATISTIC_COUNT)
            LATH_TRY(check_item(&schema->children[item->column], item->statistic, err));
    return LATH_OK;
}

static lath_status count_rows(lath_buffer *layer, lath_row_groups groups, size_t rows, lath_error *err) {
    LATH_TRY(lath_layer_cover(layer, groups.limit, sizeof(uint64_t), err));
    uint64_t *counts = (uint64_t *)layer->data;
    for (size_t row = 0; row < rows; row++) counts[groups.of_row[row]]++;
    return LATH_OK;
}

static lath_status append(lath_sink *sink, lath_turn turn, const lath_batch *batch, lath_error *err) {
    lath_summary *summary = (lath_summary *)sink;
    lath_summary_worker *worker = &summary->workers[turn.worker];
    lath_row_groups groups;
    LATH_TRY(lath_grouping_assign(&summary->grouping, turn.worker, batch, &worker->scratch, &groups, err));
    if (summary->counts_rows) LATH_TRY(count_rows(&worker->row_counts, groups, batch->rows, err));
    for (size_t i = 0; i < summary->measure_count; i++) {
        const lath_measure *measure = &summary->measures[i];
        LATH_TRY(lath_tally_add(&measure->tallies[turn.worker], measure->field, measure->keep,
                                &batch->columns[measure->column], groups, &worker->scratch, err));
    }
    return LATH_OK;
}

static lath_status finish(lath_sink *sink, lath_error *err) {
    lath_summary *summary = (lath_summary *)sink;
    LATH_TRY(lath_grouping_finish(&summary->grouping, summary->crew, err));
    for (size_t i = 0; i < summary->measure_count; i++)
        lath_measure_finish(&summary->measures[i], summary->grouping.workers);
    return lath_result_open(summary, err);
}

static void close_sink(lath_sink *sink) {
    lath_summary *summary = (lath_summary *)sink;
    lath_result_free(summary->result);
    for (size_t w = 0; summary->workers && w < summary->grouping.workers; w++) {
        for (size_t i = 0; i < summary->measure_count; i++) lath_tally_free(&summary->measures[i].tallies[w]);
        lath_query_scratch_free(&summary->workers[w].scratch);
        lath_buffer_free(&summary->workers[w].row_counts);
    }
    lath_grouping_free(&summary->grouping);
    lath_arena_free(&summary->arena);
    lath_free(summary);
}

/* Items on one column share its measure, and so one pass over its values. */
static lath_status plan_item(lath_summary *summary, size_t index, lath_error *err) {
    lath_query_item item = summary->query.items[index];
    if (item.statistic == LATH_STATISTIC_COUNT) {
        summary->counts_rows = true;
        return LATH_OK;
    }
    lath_measure *measure = summary->measures, *end = measure + summary->measure_count;
    while (measure < end && measure->column != item.column) measure++;
    if (measure == end) {
        *measure = (lath_measure){.field = &summary->grouping.schema->children[item.column],
                                  .column = item.column,
                                  .tallies = lath_arena_alloc(&summary->arena, summary->grouping.workers,
                                                              sizeof *measure->tallies)};
        if (!measure->tallies) return lath_fail_memory(err);
        summary->measure_count++;
    }
    measure->keep |= needs_sum(item.statistic) ? LATH_KEEP_SUM : LATH_KEEP_EXTREMES;
    summary->measure_of_item[index] = measure;
    return LATH_OK;
}

static lath_status plan(lath_summary *summary, const lath_field *schema, lath_error *err) {
    const lath_query *query = &summary->query;
    lath_arena *arena = &summary->arena;
    size_t workers = lath_crew_workers(summary->crew);
    LATH_TRY(lath_grouping_init(&summary->grouping, schema, query->keys, query->key_count, workers, err));
    unsigned *forms = lath_arena_alloc(arena, schema->child_count, sizeof *forms);
    summary->workers = lath_arena_alloc(arena, workers, sizeof *summary->workers);
    summary->measures = lath_arena_alloc(arena, query->item_count, sizeof *summary->measures);
    summary->measure_of_item = (lath_measure **)lath_arena_alloc(arena, query->item_count, sizeof(void *));
    if (!forms || !summary->workers || !summary->measures || !summary->measure_of_item)
        return lath_fail_memory(err);
    for (size_t i = 0; i < schema->child_count; i++)
        forms[i] = LATH_FORM_SPANS | LATH_FORM_SCALED | LATH_FORM_DICTIONARY;
    summary->sink.forms = forms;
    for (size_t i = 0; i < query->item_count; i++) LATH_TRY(plan_item(summary, i, err));
    return LATH_OK;
}

lath_status lath_aggregate_open(const lath_field *schema, const lath_query *query, lath_crew *crew,
                                lath_sink **out, lath_error *err) {
    static const lath_sink_ops ops = {.append = append, .finish = finish, .close = close_sink};
    *out = NULL;
    LATH_TRY(check_query(schema, query, err));
    lath_summary *summary = lath_alloc(1, sizeof *summary);
    if (!summary) return lath_fail_memory(err);
    *summary = (lath_summary){.sink.ops = &ops, .query = *query, .crew = crew};
    lath_status status = plan(summary, schema, err);
    if (status == LATH_OK) *out = &summary->sink;
    else close_sink(&summary->sink);
    return status;
}

lath_source *lath_aggregate_result(lath_sink *sink) { return ((lath_summary *)sink)->result; }
