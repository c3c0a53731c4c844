#include "query/observer.h"

enum {
    EXACT_VALUES_IN_ALL = 1 << 21,
    MIN_EXACT_VALUES = 1 << 10,
    MAX_EXACT_VALUES = 1 << 16,
    EXACT_BYTES_PER_VALUE = 256,
    MIN_SAMPLE = 1 << 12,
    MAX_SAMPLE = 1 << 15,
};

/* The figures that hold for the ordered words or bytes of a sample hold for the values. */
static const lath_field sampled_words = {.name = "", .type.id = LATH_TYPE_INT64};
static const lath_field sampled_bytes = {.name = "", .type.id = LATH_TYPE_BINARY};

lath_status lath_observer_init(lath_observer *observer, const lath_field *field, size_t columns,
                               size_t shards, lath_error *err) {
    size_t limit = MAX_EXACT_VALUES;
    while (limit > MIN_EXACT_VALUES && limit * columns > EXACT_VALUES_IN_ALL) limit /= 2;
    unsigned sums = lath_type_adds_up(&field->type) ? LATH_KEEP_SUM | LATH_KEEP_SQUARES : 0;
    *observer = (lath_observer){.field = field,
                                .exact_limit = limit,
                                .shards = lath_alloc(shards, sizeof *observer->shards),
                                .measure = {.field = field,
                                            .keep = LATH_KEEP_EXTREMES | sums,
                                            .tallies = lath_alloc(shards, sizeof(lath_tally_state))}};
    if (!observer->shards || !observer->measure.tallies) return lath_fail_memory(err);
    observer->shard_count = shards;
    LATH_TRY(lath_census_init(&observer->census, field, NULL, shards, err));
    observer->census.counts_rows = true;
    for (size_t i = 0; i < shards; i++) {
        observer->shards[i].sample.capacity = LATH_MIN(LATH_MAX(limit, MIN_SAMPLE), MAX_SAMPLE);
        observer->census.values.by_worker[i].table.compact = limit < MAX_EXACT_VALUES;
    }
    return LATH_OK;
}

static void free_values(lath_observer *observer) {
    for (size_t i = 0; i < observer->shard_count; i++) {
        lath_tally_free(&observer->measure.tallies[i]);
        lath_sample_free(&observer->shards[i].sample);
        lath_sketch_free(&observer->shards[i].sketch);
    }
    lath_census_free(&observer->census);
}

void lath_observer_free(lath_observer *observer) {
    free_values(observer);
    lath_free(observer->measure.tallies);
    lath_free(observer->shards);
    lath_arena_free(&observer->texts);
}

/* What is too much for one shard is too much for all together, so giving up early changes nothing. */
static bool is_too_much(const lath_observer *observer, size_t values, size_t bytes) {
    return values > observer->exact_limit || bytes > observer->exact_limit * EXACT_BYTES_PER_VALUE;
}

static const lath_key_table *table_of(const lath_observer *observer, size_t shard) {
    return &observer->census.values.by_worker[shard].table;
}

static lath_status tally(lath_observer *observer, size_t shard, const lath_column *column,
                         lath_query_scratch *scratch, lath_error *err) {
    return lath_tally_add(&observer->measure.tallies[shard], observer->field, observer->measure.keep, column,
                          (lath_row_groups){.limit = 1}, scratch, err);
}

/* While there is a census, only its distinct values are tallied, at its end. Its table has other bytes in a
 * shape that is no column of their type. */
static bool is_tallied_late(const lath_type *type) {
    return lath_type_is_text(type) || !lath_ordered_as_bytes(type);
}

static lath_status tally_census(lath_observer *observer, size_t shard, lath_query_scratch *scratch,
                                lath_error *err) {
    const lath_type *type = &observer->field->type;
    lath_column distinct = lath_key_table_view(table_of(observer, shard));
    if (!is_tallied_late(type)) return LATH_OK;
    if (lath_type_is_text(type)) return tally(observer, shard, &distinct, scratch, err);
    return lath_tally_add_counted(&observer->measure.tallies[shard], type, observer->measure.keep,
                                  distinct.values, lath_census_worker_rows(&observer->census, shard),
                                  distinct.length, err);
}

static lath_status give_up_census(lath_observer *observer, size_t shard, lath_query_scratch *scratch,
                                  lath_error *err) {
    LATH_TRY(tally_census(observer, shard, scratch, err));
    LATH_TRY(lath_sketch_start(&observer->shards[shard].sketch, err));
    lath_sketch_add_table(&observer->shards[shard].sketch, table_of(observer, shard));
    lath_census_forget(&observer->census, shard);
    return LATH_OK;
}

static lath_status add_to_sketch(lath_sketch *sketch, const lath_field *field, const lath_column *column,
                                 lath_query_scratch *scratch, lath_error *err) {
    lath_row_set valid;
    lath_ordered values;
    LATH_TRY(lath_valid_rows(column, scratch, &valid, err));
    LATH_TRY(lath_ordered_read(field, column, valid, scratch, &values, err));
    lath_sketch_add(sketch, values, valid.count);
    return LATH_OK;
}

/* A type of so few values never needs estimates. */
static bool is_always_exact(const lath_type *type) {
    return type->id == LATH_TYPE_BOOL || type->id == LATH_TYPE_INT8 || type->id == LATH_TYPE_UINT8;
}

lath_status lath_observer_add(lath_observer *observer, size_t shard, const lath_column *column,
                              const uint8_t *heights, lath_query_scratch *scratch, lath_error *err) {
    const lath_field *field = observer->field;
    lath_observer_shard *own = &observer->shards[shard];
    own->rows += column->length;
    own->nulls += column->null_count;
    if (column->null_count == column->length || lath_type_is_nested(&field->type)) return LATH_OK;
    if (!is_always_exact(&field->type))
        LATH_TRY(lath_sample_add(&own->sample, field, column, heights, scratch, err));

    bool estimates = lath_sketch_is_started(&own->sketch);
    if (estimates || !is_tallied_late(&field->type)) LATH_TRY(tally(observer, shard, column, scratch, err));
    if (estimates) return add_to_sketch(&own->sketch, field, column, scratch, err);
    LATH_TRY(lath_census_add(&observer->census, shard, column, scratch, err));
    const lath_key_table *table = table_of(observer, shard);
    return is_too_much(observer, table->count, table->bytes.size)
               ? give_up_census(observer, shard, scratch, err)
               : LATH_OK;
}

/* Finishes the census, unless a shard has given up, and says whether it is small enough. */
static lath_status finish_census(lath_observer *observer, bool *is_exact, lath_error *err) {
    *is_exact = false;
    for (size_t i = 0; i < observer->shard_count; i++)
        if (lath_sketch_is_started(&observer->shards[i].sketch)) return LATH_OK;
    LATH_TRY(lath_census_finish(&observer->census, NULL, err));
    size_t count = lath_census_entries(&observer->census, 0).count, bytes = 0;
    for (size_t entry = 0; entry < count; entry++)
        bytes += lath_census_value(&observer->census, entry).bytes.size;
    *is_exact = !is_too_much(observer, count, bytes);
    return LATH_OK;
}

/* Merges the shards into the first, and puts a census of the sample in the place of the column's. */
static lath_status estimate(lath_observer *observer, lath_query_scratch *scratch, lath_profile *out,
                            lath_error *err) {
    lath_observer_shard *all = observer->shards;
    for (size_t i = 0; i < observer->shard_count; i++) {
        LATH_TRY(give_up_census(observer, i, scratch, err));
        lath_sketch_merge(&all->sketch, &observer->shards[i].sketch);
        if (i) LATH_TRY(lath_sample_merge(&all->sample, &observer->shards[i].sample, err));
    }
    const lath_field *shape = lath_ordered_as_bytes(&observer->field->type) ? &sampled_bytes : &sampled_words;
    lath_column sample = lath_sample_view(&all->sample);
    lath_census_free(&observer->census);
    LATH_TRY(lath_census_init(&observer->census, shape, NULL, 1, err));
    observer->census.counts_rows = true;
    LATH_TRY(lath_census_add(&observer->census, 0, &sample, scratch, err));
    LATH_TRY(lath_census_finish(&observer->census, NULL, err));
    uint64_t estimate = lath_sketch_estimate(&all->sketch),
             seen = lath_census_entries(&observer->census, 0).count;
    out->distinct = LATH_MIN(LATH_MAX(estimate, seen), out->count);
    out->is_estimated = true;
    return LATH_OK;
}

lath_status lath_observer_finish(lath_observer *observer, lath_query_scratch *scratch, lath_profile *out,
                                 lath_error *err) {
    *out = (lath_profile){.field = observer->field};
    for (size_t i = 0; i < observer->shard_count; i++) {
        out->count += observer->shards[i].rows - observer->shards[i].nulls;
        out->nulls += observer->shards[i].nulls;
    }
    if (!out->count || lath_type_is_nested(&observer->field->type)) return LATH_OK;
    bool is_exact;
    LATH_TRY(finish_census(observer, &is_exact, err));
    for (size_t i = 0; is_exact && i < observer->shard_count; i++)
        LATH_TRY(tally_census(observer, i, scratch, err));
    if (is_exact) out->distinct = lath_census_entries(&observer->census, 0).count;
    else LATH_TRY(estimate(observer, scratch, out, err));
    lath_measure_finish(&observer->measure, observer->shard_count);
    LATH_TRY(lath_observer_describe(observer, out, err));
    free_values(observer);
    return LATH_OK;
}
