/* agg: the input to the group-by sink, and then its groups to the destination. */
#include "column/select.h"
#include "pipeline/commands.h"
#include "query/challenge.h"
#include "query/key_part.h"

typedef struct agg_plan {
    lath_run *run;
    lath_buffer uses;  /* size_t: the position in the input of each key, then of each item's column */
    lath_buffer items; /* lath_query_item, whose column is its index in `uses` until that is complete */
    lath_buffer parts; /* lath_key_part, for each key */
    lath_query query;
} agg_plan;

static size_t use_count(const agg_plan *plan) { return LATH_ITEM_COUNT(plan->uses, size_t); }

static lath_status use_columns(agg_plan *plan, const lath_field *schema, const char *list, lath_error *err) {
    lath_columns found;
    LATH_TRY(lath_columns_choose(schema, list, &plan->run->arena, &found, err));
    return lath_buffer_append(&plan->uses, found.positions, found.count * sizeof(size_t), err);
}

/* A list of keys, unless all of it is one column's name. */
static lath_status use_keys(agg_plan *plan, const lath_field *schema, const char *list, lath_error *err) {
    size_t column = 0;
    bool is_one_name = lath_schema_find_exact(schema, list, &column);
    lath_finder finder = {schema, .arena = &plan->run->arena};
    do {
        size_t size = is_one_name ? strlen(list) : strcspn(list, ",");
        const char *key = lath_arena_text(&plan->run->arena, list, size);
        if (!key) return lath_fail_memory(err);
        lath_key_part part;
        LATH_TRY(lath_key_find(&finder, key, &plan->run->arena, &column, &part, err));
        LATH_TRY(lath_buffer_append(&plan->uses, &column, sizeof column, err));
        LATH_TRY(lath_buffer_append(&plan->parts, &part, sizeof part, err));
        list += size;
    } while (*list++);
    return LATH_OK;
}

static lath_status add_items(agg_plan *plan, const lath_field *schema, lath_wanted_statistic wanted,
                             lath_error *err) {
    lath_query_item item = {wanted.statistic, use_count(plan)};
    if (!wanted.columns) return lath_buffer_append(&plan->items, &item, sizeof item, err);
    LATH_TRY(use_columns(plan, schema, wanted.columns, err));
    for (; item.column < use_count(plan); item.column++)
        LATH_TRY(lath_buffer_append(&plan->items, &item, sizeof item, err));
    return LATH_OK;
}

/* Scans each column once, however many keys and items use it. */
static lath_status plan_query(void *context, const lath_field *schema, lath_columns *scanned,
                              lath_error *err) {
    agg_plan *plan = context;
    const lath_job *job = plan->run->job;
    plan->uses.size = plan->items.size = plan->parts.size = 0;
    for (size_t i = 0; i < LATH_ITEM_COUNT(job->keys, const char *); i++)
        LATH_TRY(use_keys(plan, schema, LATH_ITEMS(job->keys, const char *const)[i], err));
    size_t key_count = use_count(plan);
    for (size_t i = 0; i < LATH_ITEM_COUNT(job->statistics, lath_wanted_statistic); i++)
        LATH_TRY(add_items(plan, schema, LATH_ITEMS(job->statistics, const lath_wanted_statistic)[i], err));

    size_t *places = NULL;
    lath_columns uses = {LATH_ITEMS(plan->uses, size_t), use_count(plan)};
    LATH_TRY(lath_columns_distinct(schema, uses, &plan->run->arena, scanned, &places, err));
    lath_query_item *items = LATH_ITEMS(plan->items, lath_query_item);
    plan->query = (lath_query){.keys = places,
                               .key_count = key_count,
                               .items = items,
                               .item_count = LATH_ITEM_COUNT(plan->items, lath_query_item),
                               .key_parts = LATH_ITEMS(plan->parts, lath_key_part),
                               .sort = job->sort,
                               .top = job->limit,
                               .stays_here = !plan->run->relay};
    for (size_t i = 0; i < plan->query.item_count; i++)
        items[i].column = items[i].statistic == LATH_STATISTIC_COUNT ? 0 : places[items[i].column];
    return job->format == LATH_FORMAT_1BRC ? lath_challenge_check(&plan->query, err) : LATH_OK;
}

static lath_status open_groups(void *context, const lath_field *schema, lath_sink **out, lath_error *err) {
    agg_plan *plan = context;
    return lath_aggregate_open(schema, &plan->query, plan->run->crew, out, err);
}

static lath_status aggregate(agg_plan *plan, lath_error *err) {
    lath_run *run = plan->run;
    lath_delivery delivery = lath_run_delivery(run);
    delivery.purpose = LATH_SCAN_SUMMARY;
    delivery.context = plan;
    delivery.choose = plan_query;
    delivery.open_sink = open_groups;
    lath_sink *groups = NULL;
    LATH_TRY(lath_deliver(&delivery, &groups, err));
    lath_status status = run->destination.format == LATH_FORMAT_1BRC
                             ? lath_challenge_write(groups, run->destination.output, err)
                             : lath_run_write_result(run, lath_aggregate_result(groups), err);
    groups->ops->close(groups);
    return status;
}

lath_status lath_run_agg(lath_run *run, lath_error *err) {
    agg_plan plan = {.run = run};
    lath_status status = aggregate(&plan, err);
    lath_buffer_free(&plan.uses);
    lath_buffer_free(&plan.items);
    lath_buffer_free(&plan.parts);
    return status;
}
