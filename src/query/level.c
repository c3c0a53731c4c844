#include "query/level.h"

#include "kernels/tally.h"

lath_status lath_level_init(lath_level *level, const lath_field *field, size_t workers, lath_error *err) {
    *level = (lath_level){.field = field, .by_worker = lath_alloc(workers, sizeof *level->by_worker)};
    if (!level->by_worker) return lath_fail_memory(err);
    for (; level->workers < workers; level->workers++) lath_level_forget(level, level->workers);
    return LATH_OK;
}

lath_status lath_level_init_pairs(lath_level *level, lath_level *left, lath_level *right, lath_error *err) {
    LATH_TRY(lath_level_init(level, NULL, left->workers, err));
    level->left = left;
    level->right = right;
    return LATH_OK;
}

void lath_level_forget(lath_level *level, size_t worker) {
    lath_numbering *part = &level->by_worker[worker];
    lath_key_table_free(&part->table);
    lath_buffer_free(&part->numbers);
    lath_buffer_free(&part->entry_numbers);
    lath_buffer_free(&part->unseen);
    lath_buffer_free(&part->ranks);
    bool as_bytes = level->field && lath_ordered_as_bytes(&level->field->type);
    *part = (lath_numbering){.table.width = as_bytes ? 0 : sizeof(int64_t)};
}

void lath_level_free(lath_level *level) {
    for (size_t w = 0; w < level->workers; w++) lath_level_forget(level, w);
    lath_free(level->by_worker);
    lath_ranking_free(&level->ranking);
    *level = (lath_level){0};
}

static lath_status number_values(lath_numbering *part, lath_ordered values, size_t count, uint32_t *numbers,
                                 lath_error *err) {
    LATH_TRY(values.words ? lath_key_table_add_fixed(&part->table, values.words, count, numbers, NULL, err)
                          : lath_key_table_add_text(&part->table, values.spans, values.bytes, count, numbers,
                                                    NULL, err));
    lath_tally()->increment(numbers, count);
    return LATH_OK;
}

static lath_status number_rows(lath_numbering *part, const lath_field *field, const lath_column *column,
                               lath_row_set rows, lath_query_scratch *scratch, uint32_t *numbers,
                               lath_error *err) {
    lath_ordered values;
    LATH_TRY(lath_ordered_read(field, column, rows, scratch, &values, err));
    return number_values(part, values, rows.count, numbers, err);
}

/* An entry is looked up when a row first uses it, so an unused one makes no group. */
static lath_status number_entries(lath_numbering *part, const lath_field *field, const lath_column *column,
                                  lath_row_set rows, lath_query_scratch *scratch, uint32_t *numbers,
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

    if (lath_figures()->renumber(known, entries, rows.count, numbers)) return LATH_OK;
    size_t missing = 0;
    for (size_t i = 0; i < rows.count; i++) {
        unseen[missing] = entries[i];
        missing += !numbers[i];
    }
    LATH_TRY(
        number_rows(part, field, column->dictionary, (lath_row_set){unseen, missing}, scratch, numbers, err));
    for (size_t i = 0; i < missing; i++) known[unseen[i]] = numbers[i];
    lath_figures()->renumber(known, entries, rows.count, numbers);
    return LATH_OK;
}

lath_status lath_level_number_column(lath_level *level, size_t worker, const lath_column *column,
                                     lath_query_scratch *scratch, lath_error *err) {
    lath_numbering *part = &level->by_worker[worker];
    const lath_field *field = level->field;
    lath_row_set valid;
    LATH_TRY(lath_valid_rows(column, scratch, &valid, err));
    uint32_t *numbers = lath_scratch_array(&part->numbers, column->length, sizeof *numbers, err);
    if (!numbers) return LATH_NO_MEMORY;
    uint32_t *dense = numbers;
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

lath_status lath_level_number_pairs(lath_level *level, size_t worker, size_t rows,
                                    lath_query_scratch *scratch, lath_error *err) {
    lath_numbering *part = &level->by_worker[worker];
    const uint32_t *lefts = lath_level_groups(level->left, worker).of_row;
    const uint32_t *rights = lath_level_groups(level->right, worker).of_row;
    int64_t *pairs = lath_scratch_array(&scratch->gathered, rows, sizeof *pairs, err);
    uint32_t *numbers = lath_scratch_array(&part->numbers, rows, sizeof *numbers, err);
    if (!pairs || !numbers) return LATH_NO_MEMORY;
    for (size_t i = 0; i < rows; i++) pairs[i] = lath_pair_of(lefts[i], rights[i]);
    return number_values(part, (lath_ordered){.words = pairs}, rows, numbers, err);
}

enum { RANKS_PER_TASK = 1 << 16 };

static uint32_t *ranks_of(const lath_level *level, size_t worker) {
    return (uint32_t *)level->by_worker[worker].ranks.data;
}

static lath_status list_some_ranks(void *context, size_t task, size_t worker, lath_error *err) {
    (void)worker, (void)err;
    const lath_level *level = context;
    size_t first = task * RANKS_PER_TASK, end = LATH_MIN(first + RANKS_PER_TASK, level->ranking.count + 1);
    for (size_t rank = first; rank < end; rank++) {
        lath_members members = lath_ranking_members(&level->ranking, rank);
        for (const lath_member *member = members.first; member < members.end; member++)
            ranks_of(level, member->worker)[member->group] = (uint32_t)rank;
    }
    return LATH_OK;
}

static lath_status list_ranks(lath_level *level, lath_crew *crew, lath_error *err) {
    if (ranks_of(level, 0)) return LATH_OK;
    for (lath_numbering *part = level->by_worker; part < level->by_worker + level->workers; part++)
        LATH_TRY(lath_buffer_reserve(&part->ranks, (part->table.count + 1) * sizeof(uint32_t), err));
    return lath_crew_share(crew, 0, level->ranking.count / RANKS_PER_TASK + 1, list_some_ranks, level, err);
}

/* Turns pairs of a worker's own numbers into pairs of ranks, which all workers share and which order as
 * their keys do. */
static lath_status pair_ranks(void *context, size_t owner, size_t worker, lath_error *err) {
    (void)worker, (void)err;
    const lath_level *level = context;
    const uint32_t *lefts = ranks_of(level->left, owner), *rights = ranks_of(level->right, owner);
    const lath_key_table *table = &level->by_worker[owner].table;
    int64_t *words = (int64_t *)table->values.data;
    for (size_t i = 0, count = table->count; i < count; i++)
        words[i] = lath_pair_of(lefts[lath_pair_left(words[i])], rights[lath_pair_right(words[i])]);
    return LATH_OK;
}

static lath_status share_pairs(lath_level *level, lath_crew *crew, lath_error *err) {
    if (level->left->ranking.count > INT32_MAX)
        return lath_fail(err, LATH_UNSUPPORTED, "more than 2^31 groups");
    LATH_TRY(list_ranks(level->left, crew, err));
    LATH_TRY(list_ranks(level->right, crew, err));
    return lath_crew_share(crew, 0, level->workers, pair_ranks, level, err);
}

lath_status lath_level_rank(lath_level *level, lath_crew *crew, lath_error *err) {
    if (level->left) LATH_TRY(share_pairs(level, crew, err));
    const lath_key_table **tables = (const lath_key_table **)lath_alloc(level->workers, sizeof(void *));
    if (!tables) return lath_fail_memory(err);
    for (size_t w = 0; w < level->workers; w++) {
        tables[w] = &level->by_worker[w].table;
        lath_buffer_free(&level->by_worker[w].table.slots);
        lath_buffer_free(&level->by_worker[w].table.words);
    }
    lath_status status = lath_ranking_build(&level->ranking, tables, level->workers, crew, err);
    lath_free((void *)tables);
    return status;
}
