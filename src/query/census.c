#include "query/census.h"

#include "query/layer.h"

typedef struct lath_census_counts {
    lath_buffer rows; /* uint64, by number in the last level */
    uint8_t own_lines[LATH_PADDING];
} census_counts;

lath_status lath_census_init(lath_census *census, const lath_field *field, lath_level *groups, size_t workers,
                             lath_error *err) {
    *census = (lath_census){.groups = groups, .counts = lath_alloc(workers, sizeof *census->counts)};
    if (!census->counts) return lath_fail_memory(err);
    LATH_TRY(lath_level_init(&census->values, field, workers, err));
    return groups ? lath_level_init_pairs(&census->pairs, groups, &census->values, err) : LATH_OK;
}

void lath_census_free(lath_census *census) {
    for (size_t w = 0; w < census->values.workers; w++) lath_buffer_free(&census->counts[w].rows);
    lath_free(census->counts);
    lath_level_free(&census->values);
    lath_level_free(&census->pairs);
    lath_buffer_free(&census->starts);
    lath_buffer_free(&census->rows_before);
    *census = (lath_census){0};
}

const uint64_t *lath_census_worker_rows(const lath_census *census, size_t worker) {
    return lath_layer_item(&census->counts[worker].rows, LATH_NULL_GROUP + 1, sizeof(uint64_t));
}

lath_buffer *lath_census_row_layer(const lath_census *census, size_t worker) {
    return &census->counts[worker].rows;
}

void lath_census_forget(lath_census *census, size_t worker) {
    lath_level_forget(&census->values, worker);
    lath_buffer_free(&census->counts[worker].rows);
}

static const lath_level *last_level(const lath_census *census) {
    return census->groups ? &census->pairs : &census->values;
}

size_t lath_census_worker_keys(const lath_census *census, size_t worker) {
    return last_level(census)->by_worker[worker].table.count;
}

lath_status lath_census_add(lath_census *census, size_t worker, const lath_column *column,
                            lath_query_scratch *scratch, lath_error *err) {
    LATH_TRY(lath_level_number_column(&census->values, worker, column, scratch, err));
    if (census->groups)
        LATH_TRY(lath_level_number_pairs(&census->pairs, worker, column->length, scratch, err));
    if (!census->counts_rows) return LATH_OK;
    return lath_layer_count_rows(&census->counts[worker].rows, lath_level_groups(last_level(census), worker),
                                 column->length, err);
}

static int64_t pair_at(const lath_census *census, size_t entry) {
    return lath_ranking_members(&census->pairs.ranking, entry).first->word;
}

static lath_status list_starts(lath_census *census, lath_error *err) {
    size_t pairs = census->pairs.ranking.count, count = census->groups->ranking.count + 2;
    uint32_t *starts = lath_scratch_array(&census->starts, count, sizeof *starts, err);
    if (!starts) return LATH_NO_MEMORY;
    for (size_t group = 0, entry = 0; group < count; group++) {
        while (entry < pairs && lath_pair_left(pair_at(census, entry)) < group) entry++;
        starts[group] = (uint32_t)entry;
    }
    return LATH_OK;
}

enum { ENTRIES_PER_TASK = 1 << 16 };

/* In the order of their values, the workers' counts are scattered over memory. */
static lath_status gather_rows(void *context, size_t task, size_t worker, lath_error *err) {
    (void)worker, (void)err;
    const lath_census *census = context;
    const lath_ranking *ranking = &last_level(census)->ranking;
    uint64_t *rows = (uint64_t *)census->rows_before.data + 1;
    size_t end = LATH_MIN((task + 1) * ENTRIES_PER_TASK, ranking->count);
    for (size_t entry = task * ENTRIES_PER_TASK; entry < end; entry++) {
        lath_members members = lath_ranking_members(ranking, entry);
        uint64_t sum = 0;
        for (const lath_member *member = members.first; member < members.end; member++)
            sum += ((const uint64_t *)census->counts[member->worker].rows.data)[member->group];
        rows[entry] = sum;
    }
    return LATH_OK;
}

static lath_status accumulate_rows(lath_census *census, lath_crew *crew, lath_error *err) {
    size_t entries = last_level(census)->ranking.count, tasks = entries / ENTRIES_PER_TASK + 1;
    uint64_t *before = lath_scratch_array(&census->rows_before, entries + 1, sizeof *before, err);
    if (!before) return LATH_NO_MEMORY;
    if (crew) LATH_TRY(lath_crew_share(crew, 0, tasks, gather_rows, census, err));
    for (size_t task = 0; !crew && task < tasks; task++) LATH_TRY(gather_rows(census, task, 0, err));
    before[0] = 0;
    for (size_t entry = 0; entry < entries; entry++) before[entry + 1] += before[entry];
    return LATH_OK;
}

lath_status lath_census_finish(lath_census *census, lath_crew *crew, lath_error *err) {
    LATH_TRY(lath_level_rank(&census->values, crew, err));
    if (census->groups) {
        LATH_TRY(lath_level_rank(&census->pairs, crew, err));
        LATH_TRY(list_starts(census, err));
    }
    return census->counts_rows ? accumulate_rows(census, crew, err) : LATH_OK;
}

lath_entries lath_census_entries(const lath_census *census, size_t group_rank) {
    size_t null_rank = census->values.ranking.count;
    if (!census->groups) return (lath_entries){0, null_rank};
    const uint32_t *starts = (const uint32_t *)census->starts.data + group_rank;
    bool ends_in_null = starts[1] > starts[0] && lath_pair_right(pair_at(census, starts[1] - 1)) == null_rank;
    return (lath_entries){starts[0], starts[1] - starts[0] - ends_in_null};
}

lath_value lath_census_value(const lath_census *census, size_t entry) {
    return lath_level_value(&census->values,
                            census->groups ? lath_pair_right(pair_at(census, entry)) : entry);
}

uint64_t lath_census_rows(const lath_census *census, size_t entry) {
    const uint64_t *before = (const uint64_t *)census->rows_before.data;
    return before[entry + 1] - before[entry];
}

size_t lath_census_entry_of_row(const lath_census *census, lath_entries entries, uint64_t row) {
    const uint64_t *before = (const uint64_t *)census->rows_before.data;
    size_t entry = entries.first;
    for (size_t left = entries.count; left > 1; left -= left / 2)
        if (before[entry + left / 2] - before[entries.first] <= row) entry += left / 2;
    return entry;
}

uint64_t lath_census_rows_below(const lath_census *census, lath_entries entries, int64_t word,
                                bool or_equal) {
    const uint64_t *before = (const uint64_t *)census->rows_before.data;
    size_t low = entries.first;
    for (size_t high = low + entries.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        int64_t value = lath_census_value(census, middle).word;
        if (value < word || (or_equal && value == word)) low = middle + 1;
        else high = middle;
    }
    return before[low] - before[entries.first];
}

lath_quantile lath_census_quantile(const lath_census *census, lath_entries entries, unsigned quarters) {
    const uint64_t *before = (const uint64_t *)census->rows_before.data;
    uint64_t place = (before[entries.first + entries.count] - before[entries.first] - 1) * quarters,
             row = before[entries.first] + place / 4;
    size_t entry = lath_census_entry_of_row(census, entries, place / 4);
    lath_value low = lath_census_value(census, entry);
    if (place % 4 == 0 || row + 1 < before[entry + 1]) return (lath_quantile){low, low, 0};
    return (lath_quantile){low, lath_census_value(census, entry + 1), (unsigned)(place % 4)};
}
