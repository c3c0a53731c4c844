#include "query/median.h"

#include "query/layer.h"

enum {
    CACHED_KEYS = 1 << 15,  /* a census of fewer is as quick as a list */
    LISTED_ROWS_PER_KEY = 8 /* so that memory still grows with the distinct values, not with the rows */
};

typedef struct lath_median_list {
    lath_buffer words, groups; /* int64 and uint32, for each row */
    lath_buffer places;        /* uint64 by group: how many rows it has, and later where the next goes */
    int64_t least, greatest;
    uint8_t own_lines[LATH_PADDING];
} median_list;

typedef struct middle {
    int64_t low, high;
} middle;

lath_status lath_medians_init(lath_medians *medians, lath_census *census, const lath_level *groups,
                              lath_error *err) {
    *medians = (lath_medians){census, groups, .lists = lath_alloc(groups->workers, sizeof *medians->lists)};
    return medians->lists ? LATH_OK : lath_fail_memory(err);
}

static void free_list(median_list *list) {
    lath_buffer_free(&list->words);
    lath_buffer_free(&list->groups);
    lath_buffer_free(&list->places);
}

void lath_medians_free(lath_medians *medians) {
    for (size_t w = 0; medians->lists && w < medians->groups->workers; w++) free_list(&medians->lists[w]);
    lath_free(medians->lists);
    lath_buffer_free(&medians->words);
    lath_buffer_free(&medians->starts);
    lath_buffer_free(&medians->found);
}

static size_t rows_of(const median_list *list) { return list->words.size / sizeof(int64_t); }

lath_status lath_medians_add(lath_medians *medians, size_t worker, const lath_column *column,
                             lath_query_scratch *scratch, lath_error *err) {
    median_list *list = &medians->lists[worker];
    size_t keys = lath_census_worker_keys(medians->census, worker);
    if (keys < CACHED_KEYS || rows_of(list) > keys * LISTED_ROWS_PER_KEY)
        return lath_census_add(medians->census, worker, column, scratch, err);
    lath_row_set valid;
    LATH_TRY(lath_valid_rows(column, scratch, &valid, err));
    if (!valid.count) return LATH_OK;
    lath_ordered values;
    LATH_TRY(lath_ordered_read(medians->census->values.field, column, valid, scratch, &values, err));
    LATH_TRY(lath_buffer_append(&list->words, values.words, valid.count * sizeof *values.words, err));
    lath_row_groups groups = lath_level_groups(medians->groups, worker);
    if (medians->census->groups) {
        LATH_TRY(lath_rows_pick(valid, groups.of_row, &scratch->groups, &groups.of_row, err));
        LATH_TRY(lath_buffer_append(&list->groups, groups.of_row, valid.count * sizeof *groups.of_row, err));
    }
    return lath_layer_count_rows(&list->places, groups, valid.count, err);
}

/* Bringing each group's words together */

static lath_status allot_places(lath_medians *medians, const lath_ranking *ranking, size_t count,
                                lath_error *err) {
    uint64_t *starts = lath_scratch_array(&medians->starts, count + 1, sizeof *starts, err), end = 0;
    if (!starts) return LATH_NO_MEMORY;
    for (size_t rank = 0; rank < count; rank++) {
        starts[rank] = end;
        lath_members members = lath_ranking_members(ranking, rank);
        for (const lath_member *member = members.first; member < members.end; member++) {
            uint64_t *place = (uint64_t *)lath_layer_item(&medians->lists[member->worker].places,
                                                          member->group, sizeof *place);
            if (!place) continue;
            end += *place;
            *place = end - *place;
        }
    }
    starts[count] = end;
    LATH_TRY(lath_buffer_reserve(&medians->found, count * sizeof(middle), err));
    return lath_buffer_reserve(&medians->words, end * sizeof(int64_t), err);
}

static lath_status place_words(void *context, size_t owner, size_t worker, lath_error *err) {
    (void)worker, (void)err;
    const lath_medians *medians = context;
    median_list *list = &medians->lists[owner];
    const int64_t *words = (const int64_t *)list->words.data;
    const uint32_t *groups = (const uint32_t *)list->groups.data;
    uint64_t *places = (uint64_t *)list->places.data;
    int64_t *out = (int64_t *)medians->words.data, least = INT64_MAX, greatest = INT64_MIN;
    for (size_t i = 0, rows = rows_of(list); i < rows; i++) {
        out[places[groups ? groups[i] : LATH_NULL_GROUP]++] = words[i];
        least = LATH_MIN(least, words[i]);
        greatest = LATH_MAX(greatest, words[i]);
    }
    list->least = least;
    list->greatest = greatest;
    return LATH_OK;
}

/* Selecting */

/* Moves the words below `pivot`, or up to it, to the front, without a branch. Returns how many they are. */
LATH_INLINE size_t move_lesser(int64_t *words, size_t count, int64_t pivot, bool or_equal) {
    size_t lesser = 0;
    for (size_t i = 0; i < count; i++) {
        int64_t word = words[i];
        words[i] = words[lesser];
        words[lesser] = word;
        lesser += or_equal ? word <= pivot : word < pivot;
    }
    return lesser;
}

/* The word of row `row`, were the listed words and the census's rows sorted together. */
static int64_t select_word(const lath_census *census, lath_entries entries, int64_t *words, size_t count,
                           uint64_t row) {
    for (uint64_t random = count; count;) {
        random = random * 6364136223846793005U + 1442695040888963407U; /* Knuth's MMIX generator */
        int64_t pivot = words[(random >> 16) % count];
        size_t below = move_lesser(words, count, pivot, false);
        if (row < below + lath_census_rows_below(census, entries, pivot, false)) {
            count = below;
            continue;
        }
        size_t up_to = below + move_lesser(words + below, count - below, pivot, true);
        if (row < up_to + lath_census_rows_below(census, entries, pivot, true)) return pivot;
        words += up_to;
        count -= up_to;
        row -= up_to;
    }
    return lath_census_value(census, lath_census_entry_of_row(census, entries, row)).word;
}

typedef struct selection {
    const lath_medians *medians;
    size_t groups, per_task;
} selection;

static lath_status select_middles(void *context, size_t task, size_t worker, lath_error *err) {
    (void)worker, (void)err;
    const selection *s = context;
    const lath_census *census = s->medians->census;
    const uint64_t *starts = (const uint64_t *)s->medians->starts.data;
    for (size_t rank = task * s->per_task; rank < LATH_MIN((task + 1) * s->per_task, s->groups); rank++) {
        int64_t *words = (int64_t *)s->medians->words.data + starts[rank];
        size_t count = starts[rank + 1] - starts[rank];
        if (!count) continue;
        lath_entries entries = lath_census_entries(census, rank);
        uint64_t rows = count + lath_census_rows_below(census, entries, INT64_MAX, true);
        middle *found = (middle *)s->medians->found.data + rank;
        found->low = select_word(census, entries, words, count, (rows - 1) / 2);
        found->high = rows % 2 ? found->low : select_word(census, entries, words, count, rows / 2);
    }
    return LATH_OK;
}

lath_status lath_medians_finish(lath_medians *medians, const lath_ranking *ranking, size_t count,
                                lath_crew *crew, lath_error *err) {
    enum { TASKS = 256 };
    size_t workers = medians->groups->workers;
    for (size_t w = 0; w < workers; w++) medians->has_listed |= rows_of(&medians->lists[w]) > 0;
    if (!medians->has_listed) return LATH_OK;
    LATH_TRY(allot_places(medians, ranking, count, err));
    LATH_TRY(lath_crew_share(crew, 0, workers, place_words, medians, err));
    medians->least = INT64_MAX;
    medians->greatest = INT64_MIN;
    for (median_list *list = medians->lists; list < medians->lists + workers; list++) {
        medians->least = LATH_MIN(medians->least, list->least);
        medians->greatest = LATH_MAX(medians->greatest, list->greatest);
        free_list(list);
    }
    LATH_TRY(lath_crew_share(crew, 0, TASKS, select_middles, &(selection){medians, count, count / TASKS + 1},
                             err));
    lath_buffer_free(&medians->words);
    return LATH_OK;
}

bool lath_medians_get(const lath_medians *medians, size_t group_rank, lath_quantile *out) {
    const uint64_t *starts = (const uint64_t *)medians->starts.data;
    if (!medians->has_listed || starts[group_rank] == starts[group_rank + 1]) return false;
    middle found = ((const middle *)medians->found.data)[group_rank];
    *out =
        (lath_quantile){{.word = found.low}, {.word = found.high}, found.low == found.high ? 0 : LATH_MEDIAN};
    return true;
}
