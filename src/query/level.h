/* Numbers the distinct values of a column, or the distinct pairs of two other levels' numbers. Each worker
 * has a numbering of its own, in which null is LATH_NULL_GROUP, until ranking joins them. */
#ifndef LATH_QUERY_LEVEL_H
#define LATH_QUERY_LEVEL_H

#include "query/ordered.h"
#include "query/ranking.h"

/* One worker's part of a level. */
typedef struct lath_numbering {
    lath_key_table table;
    lath_buffer numbers;       /* of the batch's rows */
    lath_buffer entry_numbers; /* of the dictionary's entries; 0 until a row uses one */
    lath_buffer unseen;
    lath_buffer ranks; /* of each number, when a pair needs them */
    uint64_t dictionary_id;
    bool has_null;
    uint8_t own_lines[LATH_PADDING]; /* keeps the next worker's off this one's cache lines */
} lath_numbering;

/* All zero is ready to be freed. */
typedef struct lath_level {
    const lath_field *field;         /* NULL for pairs */
    struct lath_level *left, *right; /* that pairs are of; borrowed */
    size_t workers;
    lath_numbering *by_worker;
    lath_ranking ranking;
} lath_level;

lath_status lath_level_init(lath_level *level, const lath_field *field, size_t workers, lath_error *err);
lath_status lath_level_init_pairs(lath_level *level, lath_level *left, lath_level *right, lath_error *err);
void lath_level_free(lath_level *level);

/* Frees one worker's numbering, and leaves it empty. */
void lath_level_forget(lath_level *level, size_t worker);

/* The group of each row of a batch, in a worker's own numbering. */
typedef struct lath_row_groups {
    const uint32_t *of_row; /* valid until the worker's next batch; may be NULL if `limit` is 1 */
    size_t limit;           /* above all of the worker's group numbers so far */
} lath_row_groups;

static inline lath_row_groups lath_level_groups(const lath_level *level, size_t worker) {
    const lath_numbering *part = &level->by_worker[worker];
    return (lath_row_groups){(const uint32_t *)part->numbers.data, part->table.count + 1};
}

/* Each numbers a batch, whose groups the call above then gives. */
lath_status lath_level_number_column(lath_level *level, size_t worker, const lath_column *column,
                                     lath_query_scratch *scratch, lath_error *err);
lath_status lath_level_number_pairs(lath_level *level, size_t worker, size_t rows,
                                    lath_query_scratch *scratch, lath_error *err);

/* Builds the ranking, after which nothing more can be numbered. Pairs need a crew, and both their sides
 * ranked; the words of their members are then pairs of ranks. Otherwise `crew` may be NULL. */
lath_status lath_level_rank(lath_level *level, lath_crew *crew, lath_error *err);

static inline int64_t lath_pair_of(uint32_t left, uint32_t right) {
    return (int64_t)((uint64_t)left << 32 | right);
}
static inline uint32_t lath_pair_left(int64_t pair) { return (uint32_t)((uint64_t)pair >> 32); }
static inline uint32_t lath_pair_right(int64_t pair) { return (uint32_t)pair; }

/* The key of a member, where keys are bytes. That of the null key has NULL `data`. */
static inline lath_bytes lath_level_bytes(const lath_level *level, const lath_member *member) {
    lath_column view = lath_key_table_view(&level->by_worker[member->worker].table);
    return member->group == LATH_NULL_GROUP ? (lath_bytes){0} : lath_column_text(&view, member->group - 1);
}

static inline lath_value lath_level_value(const lath_level *level, size_t rank) {
    const lath_member *member = lath_ranking_members(&level->ranking, rank).first;
    if (level->by_worker[0].table.width) return (lath_value){.word = member->word};
    return (lath_value){.bytes = lath_level_bytes(level, member)};
}

#endif
