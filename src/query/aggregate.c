#include "query/summary.h"

#include "column/type_name.h"
#include "query/key_part.h"

const char *lath_statistic_name(lath_statistic statistic) {
    static const char *const names[] = {"count", "sum", "min", "max", "mean", "std", "distinct", "median"};
    return names[statistic];
}

/* 0 for those that come from a census instead of a tally. */
static unsigned kept_for(lath_statistic statistic) {
    switch (statistic) {
    case LATH_STATISTIC_SUM:
    case LATH_STATISTIC_MEAN: return LATH_KEEP_SUM;
    case LATH_STATISTIC_STD: return LATH_KEEP_SUM | LATH_KEEP_SQUARES;
    case LATH_STATISTIC_MIN:
    case LATH_STATISTIC_MAX: return LATH_KEEP_EXTREMES;
    default: return 0;
    }
}

static bool needs_numbers(lath_statistic statistic) {
    return kept_for(statistic) & LATH_KEEP_SUM || statistic == LATH_STATISTIC_MEDIAN;
}

/* A column that is text only for lack of values would be all nulls as numbers. */
static const lath_field no_numbers = {.name = "", .type.id = LATH_TYPE_NULL, .nullable = true};

static const lath_field *field_of(const lath_field *schema, lath_query_item item) {
    const lath_field *field = &schema->children[item.column];
    return field->is_untyped && needs_numbers(item.statistic) ? &no_numbers : field;
}

static lath_status check_item(const lath_field *field, lath_statistic statistic, lath_error *err) {
    const lath_type *type = &field->type;
    bool suits = !lath_type_is_nested(type);
    if (kept_for(statistic) & LATH_KEEP_SUM) suits = lath_type_adds_up(type);
    if (statistic == LATH_STATISTIC_MEDIAN) suits = lath_type_adds_up(type) || lath_type_is_temporal(type);
    if (statistic == LATH_STATISTIC_MIN || statistic == LATH_STATISTIC_MAX)
        LATH_TRY(lath_field_check_order(field, err));
    if (suits) return LATH_OK;
    return lath_fail_type(
        field, statistic == LATH_STATISTIC_DISTINCT ? "distinct count" : lath_statistic_name(statistic), err);
}

static lath_status check_query(const lath_field *schema, const lath_query *query, lath_error *err) {
    for (size_t i = 0; i < query->key_count; i++) {
        const lath_field *field = &schema->children[query->keys[i]];
        if (lath_type_is_nested(&field->type))
            return lath_fail(err, LATH_USAGE, "cannot group by column \"%s\", whose type is %s",
                             lath_excerpt_of(field->name).text, lath_type_name(&field->type).text);
    }
    for (size_t i = 0; i < query->item_count; i++) {
        lath_query_item item = query->items[i];
        if (item.statistic != LATH_STATISTIC_COUNT)
            LATH_TRY(check_item(field_of(schema, item), item.statistic, err));
    }
    return LATH_OK;
}

static lath_key_part part_of_key(const lath_query *query, size_t key) {
    return query->key_parts ? query->key_parts[key] : (lath_key_part){LATH_PART_NONE, false};
}

static lath_status add_key(lath_summary *summary, size_t worker, size_t key, const lath_batch *batch,
                           lath_error *err) {
    lath_summary_worker *own = &summary->workers[worker];
    size_t position = summary->query.keys[key];
    lath_key_part part = part_of_key(&summary->query, key);
    lath_column column = batch->columns[position];
    if (part.of_date)
        LATH_TRY(lath_key_part_take(&summary->schema->children[position], part, &batch->columns[position],
                                    &own->scratch, &own->key_part, &column, err));
    return lath_grouping_add_key(&summary->grouping, worker, key, &column, &own->scratch, err);
}

static lath_status count_rows(lath_summary *summary, size_t worker, const lath_batch *batch,
                              lath_row_groups groups, lath_error *err) {
    lath_buffer *counts = &summary->workers[worker].row_counts;
    if (!summary->counter) return lath_layer_count_rows(counts, groups, batch->rows, err);
    return lath_layer_count_nulls(counts, groups, &batch->columns[summary->counter->column], err);
}

static lath_status append(lath_sink *sink, lath_turn turn, const lath_batch *batch, lath_error *err) {
    lath_summary *summary = (lath_summary *)sink;
    size_t worker = turn.worker;
    lath_summary_worker *own = &summary->workers[worker];
    for (size_t key = 0; key < summary->query.key_count; key++)
        LATH_TRY(add_key(summary, worker, key, batch, err));
    lath_row_groups groups = lath_level_groups(lath_grouping_level(&summary->grouping), worker);
    const lath_column nulls = {.length = batch->rows, .null_count = batch->rows};
    if (summary->counts_rows) LATH_TRY(count_rows(summary, worker, batch, groups, err));
    for (size_t i = 0; i < summary->measure_count; i++) {
        const lath_measure *measure = &summary->measures[i];
        const lath_column *column = measure->field == &no_numbers ? &nulls : &batch->columns[measure->column];
        if (measure->keep)
            LATH_TRY(lath_tally_add(&measure->tallies[worker], measure->field, measure->keep, column, groups,
                                    &own->scratch, err));
        if (summary->medians[i].lists)
            LATH_TRY(lath_medians_add(&summary->medians[i], worker, column, &own->scratch, err));
        else if (lath_census_is_open(&summary->censuses[i]))
            LATH_TRY(lath_census_add(&summary->censuses[i], worker, column, &own->scratch, err));
    }
    return LATH_OK;
}

static lath_status finish(lath_sink *sink, lath_error *err) {
    lath_summary *summary = (lath_summary *)sink;
    LATH_TRY(lath_grouping_finish(&summary->grouping, summary->crew, err));
    for (size_t i = 0; i < summary->measure_count; i++) {
        lath_measure_finish(&summary->measures[i], summary->grouping.workers);
        if (lath_census_is_open(&summary->censuses[i]))
            LATH_TRY(lath_census_finish(&summary->censuses[i], summary->crew, err));
        if (summary->medians[i].lists)
            LATH_TRY(lath_medians_finish(&summary->medians[i], summary->grouping.ranking,
                                         summary->grouping.count, summary->crew, err));
    }
    return lath_result_finish(summary->result, err);
}

static void close_sink(lath_sink *sink) {
    lath_summary *summary = (lath_summary *)sink;
    lath_result_free(summary->result);
    for (size_t w = 0; summary->workers && w < summary->grouping.workers; w++) {
        for (size_t i = 0; i < summary->measure_count; i++) lath_tally_free(&summary->measures[i].tallies[w]);
        lath_query_scratch_free(&summary->workers[w].scratch);
        lath_buffer_free(&summary->workers[w].row_counts);
        lath_buffer_free(&summary->workers[w].key_part);
    }
    for (size_t i = 0; i < summary->measure_count; i++) {
        lath_medians_free(&summary->medians[i]);
        lath_census_free(&summary->censuses[i]);
    }
    lath_grouping_free(&summary->grouping);
    lath_arena_free(&summary->arena);
    lath_free(summary);
}

/* Items on one column share its measure, and so one pass over its values. `known` has two for each column:
 * as it is, and as no numbers. */
static lath_status plan_item(lath_summary *summary, size_t index, lath_measure **known, lath_error *err) {
    lath_query_item item = summary->query.items[index];
    if (item.statistic == LATH_STATISTIC_COUNT) {
        summary->counts_rows = true;
        return LATH_OK;
    }
    const lath_field *field = field_of(summary->schema, item);
    known += 2 * item.column + (field == &no_numbers);
    if (!*known) {
        lath_tally_state *tallies =
            lath_arena_alloc(&summary->arena, summary->grouping.workers, sizeof *tallies);
        if (!tallies) return lath_fail_memory(err);
        *known = &summary->measures[summary->measure_count++];
        **known = (lath_measure){.field = field, .column = item.column, .tallies = tallies};
    }
    lath_measure *measure = *known;
    measure->keep |= kept_for(item.statistic);
    summary->measure_of_item[index] = measure;
    lath_census *census = &summary->censuses[measure - summary->measures];
    if (kept_for(item.statistic)) return LATH_OK;
    lath_level *groups = summary->query.key_count ? lath_grouping_level(&summary->grouping) : NULL;
    if (!lath_census_is_open(census))
        LATH_TRY(lath_census_init(census, measure->field, groups, summary->grouping.workers, err));
    measure->counts_distinct |= item.statistic == LATH_STATISTIC_DISTINCT;
    census->counts_rows |= item.statistic == LATH_STATISTIC_MEDIAN;
    return LATH_OK;
}

/* A distinct count needs every row in the census. */
static lath_status plan_medians(lath_summary *summary, size_t index, lath_error *err) {
    const lath_measure *measure = &summary->measures[index];
    lath_census *census = &summary->censuses[index];
    if (!summary->query.stays_here || !census->counts_rows || measure->counts_distinct ||
        lath_ordered_as_bytes(&measure->field->type))
        return LATH_OK;
    return lath_medians_init(&summary->medians[index], census, lath_grouping_level(&summary->grouping), err);
}

static lath_status plan_keys(lath_summary *summary, lath_error *err) {
    const lath_query *query = &summary->query;
    lath_field *keys = lath_arena_alloc(&summary->arena, query->key_count, sizeof *keys);
    if (!keys) return lath_fail_memory(err);
    for (size_t key = 0; key < query->key_count; key++) {
        const lath_field *whole = &summary->schema->children[query->keys[key]];
        lath_key_part part = part_of_key(query, key);
        keys[key] = *whole;
        if (part.of_date) LATH_TRY(lath_key_part_field(whole, part, &summary->arena, &keys[key], err));
    }
    return lath_grouping_init(&summary->grouping, keys, query->key_count, lath_crew_workers(summary->crew),
                              err);
}

static lath_status plan(lath_summary *summary, const lath_field *schema, lath_error *err) {
    const lath_query *query = &summary->query;
    lath_arena *arena = &summary->arena;
    size_t workers = lath_crew_workers(summary->crew);
    LATH_TRY(plan_keys(summary, err));
    unsigned *forms = lath_arena_alloc(arena, schema->child_count, sizeof *forms);
    summary->workers = lath_arena_alloc(arena, workers, sizeof *summary->workers);
    summary->measures = lath_arena_alloc(arena, query->item_count, sizeof *summary->measures);
    summary->censuses = lath_arena_alloc(arena, query->item_count, sizeof *summary->censuses);
    summary->medians = lath_arena_alloc(arena, query->item_count, sizeof *summary->medians);
    summary->measure_of_item = (lath_measure **)lath_arena_alloc(arena, query->item_count, sizeof(void *));
    lath_measure **known = (lath_measure **)lath_arena_alloc(arena, 2 * schema->child_count, sizeof(void *));
    if (!forms || !known || !summary->workers || !summary->measures || !summary->censuses ||
        !summary->medians || !summary->measure_of_item)
        return lath_fail_memory(err);
    for (size_t i = 0; i < schema->child_count; i++) forms[i] = LATH_ORDERED_FORMS;
    summary->sink.forms = forms;
    for (size_t i = 0; i < query->item_count; i++) LATH_TRY(plan_item(summary, i, known, err));
    for (size_t i = 0; i < summary->measure_count; i++) LATH_TRY(plan_medians(summary, i, err));
    for (size_t i = 0; i < summary->measure_count && !summary->counter; i++)
        if (summary->measures[i].keep && summary->measures[i].field != &no_numbers)
            summary->counter = &summary->measures[i];
    return lath_result_open(summary, err);
}

lath_status lath_aggregate_open(const lath_field *schema, const lath_query *query, lath_crew *crew,
                                lath_sink **out, lath_error *err) {
    static const lath_sink_ops ops = {.append = append, .finish = finish, .close = close_sink};
    *out = NULL;
    LATH_TRY(check_query(schema, query, err));
    lath_summary *summary = lath_alloc(1, sizeof *summary);
    if (!summary) return lath_fail_memory(err);
    *summary = (lath_summary){.sink.ops = &ops, .query = *query, .crew = crew, .schema = schema};
    lath_status status = plan(summary, schema, err);
    if (status == LATH_OK) *out = &summary->sink;
    else close_sink(&summary->sink);
    return status;
}

lath_source *lath_aggregate_result(lath_sink *sink) { return ((lath_summary *)sink)->result; }
