#include "query/grouping.h"

/* Adds the levels of `count` keys from `first` on. The last of them numbers those keys together. */
__attribute__((noinline)) static lath_status add_levels(lath_grouping *grouping, size_t first, size_t count,
                                                        lath_error *err) {
    if (count <= 1) {
        if (count) grouping->level_of_key[first] = grouping->level_count;
        return lath_level_init(&grouping->levels[grouping->level_count++],
                               count ? &grouping->keys[first] : NULL, grouping->workers, err);
    }
    enum { MOST_CHAINED = 8 };
    size_t on_left = count > MOST_CHAINED ? count / 2 : count - 1;
    LATH_TRY(add_levels(grouping, first, on_left, err));
    lath_level *left = lath_grouping_level(grouping);
    LATH_TRY(add_levels(grouping, first + on_left, count - on_left, err));
    lath_level *right = lath_grouping_level(grouping);
    return lath_level_init_pairs(&grouping->levels[grouping->level_count++], left, right, err);
}

lath_status lath_grouping_init(lath_grouping *grouping, const lath_field *keys, size_t key_count,
                               size_t workers, lath_error *err) {
    *grouping = (lath_grouping){.keys = keys, .workers = workers};
    grouping->levels = lath_alloc(2 * key_count + 1, sizeof *grouping->levels);
    grouping->level_of_key = lath_alloc(key_count, sizeof *grouping->level_of_key);
    if (!grouping->levels || !grouping->level_of_key) return lath_fail_memory(err);
    LATH_TRY(add_levels(grouping, 0, key_count, err));
    grouping->levels[0].by_worker[0].has_null = !key_count;
    return LATH_OK;
}

void lath_grouping_free(lath_grouping *grouping) {
    for (size_t level = 0; level < grouping->level_count; level++) lath_level_free(&grouping->levels[level]);
    lath_free(grouping->levels);
    lath_free(grouping->level_of_key);
}

lath_status lath_grouping_add_key(lath_grouping *grouping, size_t worker, size_t key,
                                  const lath_column *column, lath_query_scratch *scratch, lath_error *err) {
    lath_level *level = &grouping->levels[grouping->level_of_key[key]];
    LATH_TRY(lath_level_number_column(level, worker, column, scratch, err));
    while (level != lath_grouping_level(grouping) && (++level)->left)
        LATH_TRY(lath_level_number_pairs(level, worker, column->length, scratch, err));
    return LATH_OK;
}

lath_status lath_grouping_finish(lath_grouping *grouping, lath_crew *crew, lath_error *err) {
    for (size_t level = 0; level < grouping->level_count; level++)
        LATH_TRY(lath_level_rank(&grouping->levels[level], crew, err));
    const lath_level *last = lath_grouping_level(grouping);
    bool has_null = false;
    for (size_t w = 0; w < grouping->workers; w++) has_null |= last->by_worker[w].has_null;
    grouping->ranking = &last->ranking;
    grouping->count = last->ranking.count + has_null;
    return LATH_OK;
}

/* Takes pairs apart, from the last level down, to find a member of the group's value of one key. */
static const lath_member *member_at(const lath_grouping *grouping, const lath_level *wanted, size_t rank) {
    const lath_member *member = lath_ranking_members(grouping->ranking, rank).first;
    for (const lath_level *level = lath_grouping_level(grouping); level != wanted;) {
        bool is_left = wanted <= level->left;
        rank = is_left ? lath_pair_left(member->word) : lath_pair_right(member->word);
        level = is_left ? level->left : level->right;
        member = lath_ranking_members(&level->ranking, rank).first;
    }
    return member;
}

/* In key order the texts are scattered over memory, so all are asked for before the first is copied. */
static lath_status append_texts(const lath_level *level, const lath_member *const *members, size_t count,
                                lath_builder *builder, lath_error *err) {
    lath_bytes texts[LATH_RESULT_BATCH];
    for (size_t i = 0; i < count; i++) {
        texts[i] = lath_level_bytes(level, members[i]);
        __builtin_prefetch(texts[i].data);
    }
    for (size_t i = 0; i < count; i++) LATH_TRY(lath_ordered_append_bytes(builder, texts[i], err));
    return LATH_OK;
}

lath_status lath_grouping_append_key(const lath_grouping *grouping, size_t key, const uint32_t *ranks,
                                     size_t count, lath_builder *builder, lath_error *err) {
    const lath_level *level = &grouping->levels[grouping->level_of_key[key]];
    const lath_member *members[LATH_RESULT_BATCH];
    int64_t words[LATH_RESULT_BATCH];
    bool valid[LATH_RESULT_BATCH];
    for (size_t i = 0; i < count; i++) {
        members[i] = member_at(grouping, level, ranks[i]);
        words[i] = members[i]->word;
        valid[i] = members[i]->group != LATH_NULL_GROUP;
    }
    if (lath_ordered_as_bytes(&builder->field->type))
        return append_texts(level, members, count, builder, err);
    return lath_ordered_append_words(builder, words, valid, count, err);
}
