#include "query/grouping.h"

#include "kernels/tally.h"

/* One worker's part of a level. */
typedef struct numbering {
    lath_key_table table;
    lath_buffer numbers;       /* of the batch's rows */
    lath_buffer entry_numbers; /* of the dictionary's entries; 0 until a row uses one */
    lath_buffer unseen;
    uint64_t dictionary_id;
    bool has_null;
    uint32_t *ranks;                 /* of each number, when a pair needs them */
    uint8_t own_lines[LATH_PADDING]; /* keeps the next worker's off this one's cache lines */
} numbering;

/* Level 0 is the first key. Then each further key has two: its own, and the pair of the two before. */
typedef struct lath_key_level {
    numbering *by_worker;
    lath_ranking ranking;
} key_level;

static size_t level_of_key(size_t key) { return key ? 2 * key - 1 : 0; }
static bool is_pair(size_t level) { return level && level % 2 == 0; }
static int64_t pair_of(uint32_t left, uint32_t right) { return (int64_t)((uint64_t)left << 32 | right); }
static uint32_t left_of(int64_t pair) { return (uint32_t)((uint64_t)pair >> 32); }
static uint32_t right_of(int64_t pair) { return (uint32_t)pair; }

static const lath_field *key_field(const lath_grouping *grouping, size_t key) {
    return &grouping->schema->children[grouping->keys[key]];
}

lath_status lath_grouping_init(lath_grouping *grouping, const lath_field *schema, const size_t *keys,
                               size_t key_count, size_t workers, lath_error *err) {
    *grouping = (lath_grouping){.schema = schema, .keys = keys, .key_count = key_count, .workers = workers};
    size_t level_count = key_count ? 2 * key_count - 1 : 1;
    grouping->levels = lath_alloc(level_count, sizeof *grouping->levels);
    if (!grouping->levels) return lath_fail_memory(err);
    for (size_t level = 0; level < level_count; level++) {
        numbering *parts = lath_alloc(workers, sizeof *parts);
        if (!parts) return lath_fail_memory(err);
        grouping->levels[grouping->level_count++].by_worker = parts;
        bool text = key_count && !is_pair(level) &&
                    lath_ordered_as_bytes(&key_field(grouping, (level + 1) / 2)->type);
        for (size_t w = 0; w < workers; w++) parts[w].table.width = text ? 0 : sizeof(int64_t);
    }
    grouping->levels[0].by_worker[0].has_null = !key_count;
    return LATH_OK;
}

void lath_grouping_free(lath_grouping *grouping) {
    for (size_t level = 0; level < grouping->level_count; level++) {
        for (size_t w = 0; w < grouping->workers; w++) {
            numbering *part = &grouping->levels[level].by_worker[w];
            lath_key_table_free(&part->table);
            lath_buffer_free(&part->numbers);
            lath_buffer_free(&part->entry_numbers);
            lath_buffer_free(&part->unseen);
            lath_free(part->ranks);
        }
        lath_free(grouping->levels[level].by_worker);
        lath_ranking_free(&grouping->levels[level].ranking);
    }
    lath_free(grouping->levels);
}

static lath_status number_values(numbering *part, lath_ordered values, size_t count, uint32_t *numbers,
                                 lath_error *err) {
    LATH_TRY(values.words ? lath_key_table_add_fixed(&part->table, values.words, count, numbers, NULL, err)
                          : lath_key_table_add_text(&part->table, values.spans, values.bytes, count, numbers,
                                                    NULL, err));
    lath_tally()->increment(numbers, count);
    return LATH_OK;
}

static lath_status number_rows(numbering *part, const lath_field *field, const lath_column *column,
                               lath_rows rows, lath_query_scratch *scratch, uint32_t *numbers,
                               lath_error *err) {
    lath_ordered values;
    LATH_TRY(lath_ordered_read(field, column, rows, scratch, &values, err));
    return number_values(part, values, rows.count, numbers, err);
}

/* An entry is looked up when a row first uses it, so an unused one makes no group. */
static lath_status number_entries(numbering *part, const lath_field *field, const lath_column *column,
                                  lath_rows rows, lath_query_scratch *scratch, uint32_t *numbers,
                                  lath_error *err) {
    const uint32_t *entries;
    LATH_TRY(lath_rows_pick(rows, column->values, &scratch->entries, &entries, err));
    uint32_t *known =
        lath_scratch_array(&part->entry_numbers, column->dictionary->length, sizeof *known, err);
    uint32_t *unseen = lath_scratch_array(&part->unseen, rows.count, sizeof *unseen, err);
    if (!known || !unseen) return LATH_NO_MEMORY;
    if (part->dictionary_id != column->dictionary_id)
        memset(known, 0, column->dictionary->length * sizeof *known);
    part->dictionary_id = column->dictionary_id;

    size_t missing = 0;
    for (size_t i = 0; i < rows.count; i++) {
        uint32_t entry = entries[i], number = known[entry];
        numbers[i] = number;
        unseen[missing] = entry;
        missing += !number;
    }
    if (!missing) return LATH_OK;
    LATH_TRY(
        number_rows(part, field, column->dictionary, (lath_rows){unseen, missing}, scratch, numbers, err));
    for (size_t i = 0; i < missing; i++) known[unseen[i]] = numbers[i];
    for (size_t i = 0; i < rows.count; i++) numbers[i] = known[entries[i]];
    return LATH_OK;
}

static lath_status number_column(numbering *part, const lath_field *field, const lath_column *column,
                                 lath_query_scratch *scratch, lath_error *err) {
    lath_rows valid;
    LATH_TRY(lath_valid_rows(column, scratch, &valid, err));
    uint32_t *numbers = (uint32_t *)part->numbers.data, *dense = numbers;
    if (column->null_count) {
        part->has_null = true;
        memset(numbers, LATH_NULL_GROUP, column->length * sizeof *numbers);
        if (!valid.count) return LATH_OK;
        dense = lath_scratch_array(&scratch->groups, valid.count, sizeof *dense, err);
        if (!dense) return LATH_NO_MEMORY;
    }
    LATH_TRY(column->form == LATH_FORM_DICTIONARY
                 ? number_entries(part, field, column, valid, scratch, dense, err)
                 : number_rows(part, field, column, valid, scratch, dense, err));
    for (size_t i = 0; valid.rows && i < valid.count; i++) numbers[valid.rows[i]] = dense[i];
    return LATH_OK;
}

static lath_status number_pairs(lath_grouping *grouping, size_t level, size_t worker, size_t rows,
                                lath_query_scratch *scratch, lath_error *err) {
    const uint32_t *left = (const uint32_t *)grouping->levels[level - 2].by_worker[worker].numbers.data;
    const uint32_t *right = (const uint32_t *)grouping->levels[level - 1].by_worker[worker].numbers.data;
    int64_t *pairs = lath_scratch_array(&scratch->gathered, rows, sizeof *pairs, err);
    if (!pairs) return LATH_NO_MEMORY;
    for (size_t i = 0; i < rows; i++) pairs[i] = pair_of(left[i], right[i]);
    numbering *part = &grouping->levels[level].by_worker[worker];
    return number_values(part, (lath_ordered){.words = pairs}, rows, (uint32_t *)part->numbers.data, err);
}

lath_status lath_grouping_assign(lath_grouping *grouping, size_t worker, const lath_batch *batch,
                                 lath_query_scratch *scratch, lath_row_groups *out, lath_error *err) {
    for (size_t level = 0; level < grouping->level_count; level++) {
        numbering *part = &grouping->levels[level].by_worker[worker];
        uint32_t *numbers = lath_scratch_array(&part->numbers, batch->rows, sizeof *numbers, err);
        if (!numbers) return LATH_NO_MEMORY;
        size_t key = (level + 1) / 2;
        if (!grouping->key_count) memset(numbers, LATH_NULL_GROUP, batch->rows * sizeof *numbers);
        else if (is_pair(level)) LATH_TRY(number_pairs(grouping, level, worker, batch->rows, scratch, err));
        else
            LATH_TRY(number_column(part, key_field(grouping, key), &batch->columns[grouping->keys[key]],
                                   scratch, err));
        *out = (lath_row_groups){numbers, part->table.count + 1};
    }
    return LATH_OK;
}

static lath_status list_ranks(key_level *level, size_t workers, lath_error *err) {
    for (size_t w = 0; w < workers; w++) {
        numbering *part = &level->by_worker[w];
        part->ranks = lath_alloc(part->table.count + 1, sizeof *part->ranks);
        if (!part->ranks) return lath_fail_memory(err);
    }
    for (size_t rank = 0; rank <= level->ranking.count; rank++) {
        lath_members members = lath_ranking_members(&level->ranking, rank);
        for (const lath_member *member = members.first; member < members.end; member++)
            level->by_worker[member->worker].ranks[member->group] = (uint32_t)rank;
    }
    return LATH_OK;
}

/* Turns pairs of a worker's own numbers into pairs of ranks, which all workers share and which order as
 * their keys do. */
static lath_status rank_pairs(key_level *pairs, size_t workers, lath_error *err) {
    key_level *left = pairs - 2, *right = pairs - 1;
    if (left->ranking.count > INT32_MAX) return lath_fail(err, LATH_UNSUPPORTED, "more than 2^31 groups");
    LATH_TRY(list_ranks(left, workers, err));
    LATH_TRY(list_ranks(right, workers, err));
    for (size_t w = 0; w < workers; w++) {
        const uint32_t *left_ranks = left->by_worker[w].ranks, *right_ranks = right->by_worker[w].ranks;
        int64_t *words = (int64_t *)pairs->by_worker[w].table.values.data;
        for (size_t i = 0, count = pairs->by_worker[w].table.count; i < count; i++)
            words[i] = pair_of(left_ranks[left_of(words[i])], right_ranks[right_of(words[i])]);
    }
    return LATH_OK;
}

static lath_status rank_level(key_level *level, lath_crew *crew, lath_error *err) {
    size_t workers = lath_crew_workers(crew);
    const lath_key_table **tables = (const lath_key_table **)lath_alloc(workers, sizeof(void *));
    if (!tables) return lath_fail_memory(err);
    for (size_t w = 0; w < workers; w++) {
        tables[w] = &level->by_worker[w].table;
        lath_buffer_free(&level->by_worker[w].table.slots);
        lath_buffer_free(&level->by_worker[w].table.words);
    }
    lath_status status = lath_ranking_build(&level->ranking, tables, crew, err);
    lath_free((void *)tables);
    return status;
}

lath_status lath_grouping_finish(lath_grouping *grouping, lath_crew *crew, lath_error *err) {
    for (size_t level = 0; level < grouping->level_count; level++) {
        if (is_pair(level)) LATH_TRY(rank_pairs(&grouping->levels[level], grouping->workers, err));
        LATH_TRY(rank_level(&grouping->levels[level], crew, err));
    }
    const key_level *last = &grouping->levels[grouping->level_count - 1];
    bool has_null = false;
    for (size_t w = 0; w < grouping->workers; w++) has_null |= last->by_worker[w].has_null;
    grouping->ranking = &last->ranking;
    grouping->count = last->ranking.count + has_null;
    return LATH_OK;
}

/* Takes pairs apart, from the last level down, to find a member of the group's value of one key. */
static const lath_member *member_at(const lath_grouping *grouping, size_t wanted_level, size_t rank) {
    size_t level = grouping->level_count - 1;
    const lath_member *member = lath_ranking_members(grouping->ranking, rank).first;
    while (level != wanted_level) {
        bool right = wanted_level == level - 1;
        level -= right ? 1 : 2;
        rank = right ? right_of(member->word) : left_of(member->word);
        member = lath_ranking_members(&grouping->levels[level].ranking, rank).first;
    }
    return member;
}

/* In key order the texts are scattered over memory, so all are asked for before the first is copied. */
static lath_status append_texts(const key_level *level, const lath_member *const *members, size_t count,
                                lath_builder *builder, lath_error *err) {
    lath_bytes texts[LATH_RESULT_BATCH];
    for (size_t i = 0; i < count; i++) {
        lath_column view = lath_key_table_view(&level->by_worker[members[i]->worker].table);
        uint32_t group = members[i]->group;
        texts[i] = group == LATH_NULL_GROUP ? (lath_bytes){0} : lath_column_text(&view, group - 1);
        __builtin_prefetch(texts[i].data);
    }
    for (size_t i = 0; i < count; i++) LATH_TRY(lath_ordered_append_bytes(builder, texts[i], err));
    return LATH_OK;
}

lath_status lath_grouping_append_key(const lath_grouping *grouping, size_t key, size_t first, size_t count,
                                     lath_builder *builder, lath_error *err) {
    size_t level = level_of_key(key);
    const lath_member *members[LATH_RESULT_BATCH];
    int64_t words[LATH_RESULT_BATCH];
    bool valid[LATH_RESULT_BATCH];
    for (size_t i = 0; i < count; i++) {
        members[i] = member_at(grouping, level, first + i);
        words[i] = members[i]->word;
        valid[i] = members[i]->group != LATH_NULL_GROUP;
    }
    if (lath_ordered_as_bytes(&builder->field->type))
        return append_texts(&grouping->levels[level], members, count, builder, err);
    return lath_ordered_append_words(builder, words, valid, count, err);
}
