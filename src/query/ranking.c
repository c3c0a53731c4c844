/* The workers deal their keys into buckets, and each bucket is then sorted by itself. Text is sorted as words
 * of seven bytes, going deeper on a tie. */
#include "query/ranking.h"

#include "base/padded.h"
#include "query/member_sort.h"

enum {
    MAX_FIRST_SPLIT_BITS = 10,
    BUCKET_BITS = 12, /* the first split aims at buckets of this size, which sort in cache */
    PREFETCHED = 128,
    TEXT_STEP = 7,
    PARALLEL_MEMBERS = 1 << 14,
};

/* Marks, while sorting, a member whose key equals that of the one before. */
#define REPEAT (UINT32_C(1) << 31)

typedef struct range {
    size_t first, count;
    size_t depth; /* bytes that the texts share; their words start there */
} range;

typedef struct worker_state {
    int64_t low, high; /* of the words of this worker's table */
    uint32_t places[1 << MAX_FIRST_SPLIT_BITS];
    lath_buffer spare, pending;
} worker_state;

typedef struct sorter {
    const lath_key_table *const *tables;
    size_t workers, total, depth;
    bool text;
    lath_buckets first_split;
    worker_state *states;
    lath_member *members;
    uint32_t *starts;
    uint32_t bucket_starts[(1 << MAX_FIRST_SPLIT_BITS) + 1], bucket_ranks[1 << MAX_FIRST_SPLIT_BITS];
} sorter;

static lath_bytes text_of(const sorter *s, size_t worker, uint32_t group) {
    lath_column view = lath_key_table_view(s->tables[worker]);
    return lath_column_text(&view, group - 1);
}

/* Seven bytes, then how many there are, or 8 if more follow. */
static int64_t text_word(lath_bytes text, size_t depth) {
    size_t left = text.size - depth;
    uint64_t bytes = lath_leading_word(text.data + depth, LATH_MIN(left, TEXT_STEP));
    return (int64_t)(bytes | LATH_MIN(left, TEXT_STEP + 1)) ^ INT64_MIN;
}

static bool text_goes_on(int64_t word) { return (word & 0xFF) > TEXT_STEP; }

static inline int64_t word_of(const sorter *s, size_t worker, uint32_t group, size_t depth) {
    if (s->text) return text_word(text_of(s, worker, group), depth);
    return ((const int64_t *)s->tables[worker]->values.data)[group - 1];
}

/* Where two texts that agree up to `depth` first differ, or `most` if that is sooner. */
static size_t first_difference(lath_bytes a, lath_bytes b, size_t depth, size_t most) {
    most = LATH_MIN(most, LATH_MIN(a.size, b.size));
    for (; depth < most; depth += 8) {
        uint64_t difference = lath_load64(a.data + depth) ^ lath_load64(b.data + depth);
        if (difference) return LATH_MIN(depth + (size_t)__builtin_ctzll(difference) / 8, most);
    }
    return most;
}

/* Gives texts that tie up to `depth` their next words, past all that they share. Returns where those start.
 */
static size_t go_deeper(const sorter *s, lath_member *members, size_t count, size_t depth) {
    lath_bytes first = text_of(s, members->worker, members->group);
    size_t shared = SIZE_MAX;
    for (size_t i = 1; i < count && shared > depth; i++)
        shared = first_difference(first, text_of(s, members[i].worker, members[i].group), depth, shared);
    for (size_t i = 0; i < count; i++)
        members[i].word = word_of(s, members[i].worker, members[i].group, shared);
    return shared;
}

static bool ties_with_next(const lath_member *member) {
    return member[0].word == member[1].word && text_goes_on(member->word);
}

/* Texts lie scattered, each behind its offset. Most ties are small, so many are fetched at once. */
static void prefetch_ties(const sorter *s, const lath_member *members, size_t count) {
    const lath_member *tied[PREFETCHED + 1];
    size_t tied_count = 0;
    for (size_t i = 0, was_tied = 0; i < count; i++) {
        size_t is_tied = i + 1 < count && ties_with_next(members + i);
        tied[tied_count] = members + i;
        tied_count += is_tied | was_tied;
        was_tied = is_tied;
    }
    for (size_t i = 0; i < tied_count; i++)
        __builtin_prefetch(text_of(s, tied[i]->worker, tied[i]->group).data);
}

/* Sorts a range by its words. Ties are repeats, unless their text goes on: those wait in `pending`. */
static lath_status sort_range(const sorter *s, range whole, worker_state *state, size_t *repeats,
                              lath_error *err) {
    lath_member *members = s->members + whole.first;
    lath_sort_members(members, whole.count, (lath_member *)state->spare.data);
    for (size_t first = 0, end = 1, fetched = 0; first < whole.count; first = end++) {
        if (s->text && first >= fetched) {
            fetched = LATH_MIN(first + PREFETCHED, whole.count);
            prefetch_ties(s, members + first, fetched - first);
        }
        while (end < whole.count && members[end].word == members[first].word) end++;
        if (end - first > 1 && s->text && text_goes_on(members[first].word)) {
            range tie = {whole.first + first, end - first,
                         go_deeper(s, members + first, end - first, whole.depth + TEXT_STEP)};
            LATH_TRY(lath_buffer_append(&state->pending, &tie, sizeof tie, err));
        } else {
            for (size_t i = first + 1; i < end; i++) members[i].group |= REPEAT;
            *repeats += end - first - 1;
        }
    }
    return LATH_OK;
}

static lath_status sort_bucket(void *context, size_t bucket, size_t worker, lath_error *err) {
    sorter *s = context;
    worker_state *state = &s->states[worker];
    range next = {s->bucket_starts[bucket], s->bucket_starts[bucket + 1] - s->bucket_starts[bucket],
                  s->depth};
    size_t count = next.count, repeats = 0;
    LATH_TRY(lath_buffer_reserve(&state->spare, count * sizeof(lath_member), err));
    LATH_TRY(sort_range(s, next, state, &repeats, err));
    while (state->pending.size) {
        state->pending.size -= sizeof next;
        memcpy(&next, state->pending.data + state->pending.size, sizeof next);
        LATH_TRY(sort_range(s, next, state, &repeats, err));
    }
    s->bucket_ranks[bucket] = (uint32_t)(count - repeats);
    return LATH_OK;
}

static lath_status list_starts(void *context, size_t bucket, size_t worker, lath_error *err) {
    (void)worker, (void)err;
    const sorter *s = context;
    uint32_t *start = s->starts + s->bucket_ranks[bucket];
    for (uint32_t i = s->bucket_starts[bucket], end = s->bucket_starts[bucket + 1]; i < end; i++) {
        if (s->members[i].group & REPEAT) s->members[i].group ^= REPEAT;
        else *start++ = i;
    }
    return LATH_OK;
}

static lath_status find_bounds(void *context, size_t table, size_t worker, lath_error *err) {
    (void)worker, (void)err;
    const sorter *s = context;
    int64_t low = INT64_MAX, high = INT64_MIN;
    for (uint32_t group = 1, last = (uint32_t)s->tables[table]->count; group <= last; group++) {
        int64_t word = word_of(s, table, group, s->depth);
        low = LATH_MIN(low, word);
        high = LATH_MAX(high, word);
    }
    s->states[table].low = low;
    s->states[table].high = high;
    return LATH_OK;
}

/* How many bytes all texts start with. It stops as soon as that is none. */
static size_t shared_prefix(const sorter *s) {
    lath_bytes prefix = {NULL, SIZE_MAX};
    for (size_t w = 0; w < s->workers; w++) {
        for (uint32_t group = 1; prefix.size && group <= s->tables[w]->count; group++) {
            lath_bytes text = text_of(s, w, group);
            if (!prefix.data) prefix = text;
            prefix.size = first_difference(prefix, text, 0, SIZE_MAX);
        }
    }
    return prefix.size;
}

static lath_buckets plan_first_split(const sorter *s) {
    int64_t low = INT64_MAX, high = INT64_MIN;
    for (size_t w = 0; w < s->workers; w++) {
        low = LATH_MIN(low, s->states[w].low);
        high = LATH_MAX(high, s->states[w].high);
    }
    return lath_plan_buckets(low, high,
                             LATH_MIN(lath_bit_width(s->total >> BUCKET_BITS) + 1, MAX_FIRST_SPLIT_BITS));
}

/* Counts a table's keys by bucket, or with `members` moves them to their places. */
LATH_INLINE void visit_keys(const sorter *s, size_t table, lath_member *members) {
    uint32_t *places = s->states[table].places;
    lath_buckets by = s->first_split;
    for (uint32_t group = 1, last = (uint32_t)s->tables[table]->count; group <= last; group++) {
        int64_t word = word_of(s, table, group, s->depth);
        uint32_t place = places[lath_bucket_of(by, word)]++;
        if (members) members[place] = (lath_member){word, (uint32_t)table, group};
    }
}

static lath_status count_keys(void *context, size_t table, size_t worker, lath_error *err) {
    (void)worker, (void)err;
    visit_keys(context, table, NULL);
    return LATH_OK;
}

static lath_status place_keys(void *context, size_t table, size_t worker, lath_error *err) {
    (void)worker, (void)err;
    const sorter *s = context;
    visit_keys(s, table, s->members);
    return LATH_OK;
}

/* Turns a count into the place where its items start, and moves `*end` past them. */
static void allot(uint32_t *count, uint32_t *end) {
    *end += *count;
    *count = *end - *count;
}

static lath_status run_tasks(sorter *s, lath_crew *crew, size_t count, lath_task *task, lath_error *err) {
    if (crew && s->total >= PARALLEL_MEMBERS) return lath_crew_share(crew, 0, count, task, s, err);
    for (size_t i = 0; i < count; i++) LATH_TRY(task(s, i, 0, err));
    return LATH_OK;
}

static lath_status sort_keys(sorter *s, lath_crew *crew, size_t *distinct, lath_error *err) {
    if (s->text) s->depth = shared_prefix(s);
    LATH_TRY(run_tasks(s, crew, s->workers, find_bounds, err));
    s->first_split = plan_first_split(s);
    LATH_TRY(run_tasks(s, crew, s->workers, count_keys, err));
    size_t buckets = s->first_split.count;
    uint32_t members = 0, ranks = 0;
    for (size_t b = 0; b < buckets; b++) {
        for (size_t w = 0; w < s->workers; w++) allot(&s->states[w].places[b], &members);
        s->bucket_starts[b + 1] = members;
    }
    LATH_TRY(run_tasks(s, crew, s->workers, place_keys, err));
    LATH_TRY(run_tasks(s, crew, buckets, sort_bucket, err));
    for (size_t b = 0; b < buckets; b++) allot(&s->bucket_ranks[b], &ranks);
    *distinct = ranks;
    return run_tasks(s, crew, buckets, list_starts, err);
}

lath_status lath_ranking_build(lath_ranking *ranking, const lath_key_table *const *tables, size_t workers,
                               lath_crew *crew, lath_error *err) {
    sorter s = {.tables = tables, .workers = workers, .text = !tables[0]->width};
    for (size_t w = 0; w < s.workers; w++) s.total += tables[w]->count;
    if (s.total + s.workers > UINT32_MAX) return lath_fail(err, LATH_UNSUPPORTED, "more than 2^32 groups");
    LATH_TRY(lath_buffer_reserve(&ranking->members, (s.total + s.workers) * sizeof *s.members, err));
    LATH_TRY(lath_buffer_reserve(&ranking->starts, (s.total + 2) * sizeof *s.starts, err));
    s.members = (lath_member *)ranking->members.data;
    s.starts = (uint32_t *)ranking->starts.data;
    s.states = lath_alloc(s.workers, sizeof *s.states);
    if (!s.states) return lath_fail_memory(err);

    lath_status status = s.total ? sort_keys(&s, crew, &ranking->count, err) : LATH_OK;
    for (uint32_t w = 0; w < s.workers; w++) {
        s.members[s.total + w] = (lath_member){0, w, LATH_NULL_GROUP};
        lath_buffer_free(&s.states[w].spare);
        lath_buffer_free(&s.states[w].pending);
    }
    lath_free(s.states);
    s.starts[ranking->count] = (uint32_t)s.total;
    s.starts[ranking->count + 1] = (uint32_t)(s.total + s.workers);
    return status;
}

void lath_ranking_free(lath_ranking *ranking) {
    lath_buffer_free(&ranking->members);
    lath_buffer_free(&ranking->starts);
}
