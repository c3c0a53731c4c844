#include "query/grouping.h"

/* Level 0 is the first key. Then each further key has two: its own, and the pair of the two before. */
static size_t level_of_key(size_t key) { return key ? 2 * key - 1 : 0; }
static bool is_pair(size_t level) { return level && level % 2 == 0; }

lath_status lath_grouping_init(lath_grouping *grouping, const lath_field *keys, size_t key_count,
                               size_t workers, lath_error *err) {
    size_t level_count = key_count ? 2 * key_count - 1 : 1;
    *grouping = (lath_grouping){.keys = keys, .key_count = key_count, .workers = workers};
    grouping->levels = lath_alloc(level_count, sizeof *grouping->levels);
    if (!grouping->levels) return lath_fail_memory(err);
    grouping->level_count = level_count;
    for (size_t level = 0; level < level_count; level++) {
        const lath_field *field = key_count && !is_pair(level) ? &keys[(level + 1) / 2] : NULL;
        LATH_TRY(lath_level_init(&grouping->levels[level], field, workers, err));
    }
    grouping->levels[0].by_worker[0].has_null = !key_count;
    return LATH_OK;
}

void lath_grouping_free(lath_grouping *grouping) {
    for (size_t level = 0; level < grouping->level_count; level++) lath_level_free(&grouping->levels[level]);
    lath_free(grouping->levels);
}

lath_status lath_grouping_add_key(lath_grouping *grouping, size_t worker, size_t key,
                                  const lath_column *column, lath_query_scratch *scratch, lath_error *err) {
    lath_level *own = &grouping->levels[level_of_key(key)];
    LATH_TRY(lath_level_number_column(own, worker, column, scratch, err));
    return key ? lath_level_number_pairs(own + 1, worker, own - 1, own, column->length, scratch, err)
               : LATH_OK;
}

lath_status lath_grouping_finish(lath_grouping *grouping, lath_crew *crew, lath_error *err) {
    for (size_t index = 0; index < grouping->level_count; index++) {
        lath_level *level = &grouping->levels[index];
        LATH_TRY(is_pair(index) ? lath_level_rank_pairs(level, level - 2, level - 1, crew, err)
                                : lath_level_rank(level, crew, err));
    }
    const lath_level *last = lath_grouping_level(grouping);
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
        rank = right ? lath_pair_right(member->word) : lath_pair_left(member->word);
        member = lath_ranking_members(&grouping->levels[level].ranking, rank).first;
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
    size_t level = level_of_key(key);
    const lath_member *members[LATH_RESULT_BATCH];
    int64_t words[LATH_RESULT_BATCH];
    bool valid[LATH_RESULT_BATCH];
    for (size_t i = 0; i < count; i++) {
        members[i] = member_at(grouping, level, ranks[i]);
        words[i] = members[i]->word;
        valid[i] = members[i]->group != LATH_NULL_GROUP;
    }
    if (lath_ordered_as_bytes(&builder->field->type))
        return append_texts(&grouping->levels[level], members, count, builder, err);
    return lath_ordered_append_words(builder, words, valid, count, err);
}
