/* Sorts the groups by a column of the result. Each worker computes the column for a stretch of groups, and
 * the ranking, which keeps ties in the order of the stretches, sorts them together. */
#include "query/summary.h"

/* The groups of one stretch that can still reach the top. */
typedef struct stretch {
    lath_key_table table; /* only its values, which may repeat */
    lath_buffer ranks;    /* uint32: the group of each value */
    lath_buffer nulls;    /* uint32: the groups with no value */
    lath_buffer leaders;  /* int64: a heap of the best words so far, the worst of them first */
    lath_builder builder;
    lath_query_scratch scratch;
} stretch;

typedef struct sorter {
    const lath_summary *summary;
    size_t column, wanted;
    const lath_field *field;
    bool descending;
    stretch *stretches;
    const lath_key_table **tables;
    lath_ranking ranking;
} sorter;

/* Up to this many, a heap that turns most groups away is cheaper than sorting them. */
enum { MAX_LEADERS = 1 << 14 };

/* Whether a word is among the `wanted` least so far. It loses ties, since its key is later. */
static bool joins_leaders(lath_buffer *leaders, size_t wanted, int64_t word) {
    int64_t *heap = (int64_t *)leaders->data;
    size_t count = leaders->size / sizeof *heap, at = count;
    if (count < wanted) {
        for (leaders->size += sizeof *heap; at && heap[(at - 1) / 2] < word; at = (at - 1) / 2)
            heap[at] = heap[(at - 1) / 2];
    } else {
        if (word >= heap[0]) return false;
        at = 0;
        for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
            child += child + 1 < count && heap[child + 1] > heap[child];
            if (heap[child] <= word) break;
            heap[at] = heap[child];
        }
    }
    heap[at] = word;
    return true;
}

static lath_status keep_value(const sorter *s, stretch *own, lath_ordered values, size_t i, uint32_t rank,
                              lath_error *err) {
    lath_key_table *table = &own->table;
    if (values.words) {
        int64_t word = values.words[i];
        if (s->wanted <= MAX_LEADERS &&
            !joins_leaders(&own->leaders, s->wanted, s->descending ? ~word : word))
            return LATH_OK;
        LATH_TRY(lath_buffer_append(&table->values, &word, sizeof word, err));
    } else {
        lath_span span = values.spans[i];
        LATH_TRY(lath_buffer_append(&table->bytes, values.bytes + span.start, span.end - span.start, err));
        if (table->bytes.size > INT32_MAX)
            return lath_fail(err, LATH_UNSUPPORTED, "more than 2 GiB of text to sort");
        LATH_TRY(lath_buffer_append(&table->values, &(uint32_t){(uint32_t)table->bytes.size},
                                    sizeof(uint32_t), err));
    }
    table->count++;
    return lath_buffer_append(&own->ranks, &rank, sizeof rank, err);
}

static lath_status keep_batch(const sorter *s, stretch *own, lath_group_list groups, lath_error *err) {
    lath_builder_clear(&own->builder);
    LATH_TRY(lath_summary_append(s->summary, s->column, groups, &own->builder, err));
    lath_column column = lath_builder_view(&own->builder);
    for (size_t row = 0; column.null_count && row < column.length; row++)
        if (!lath_column_is_valid(&column, row))
            LATH_TRY(lath_buffer_append(&own->nulls, &groups.ranks[row], sizeof(uint32_t), err));
    lath_row_set valid;
    lath_ordered values = {0};
    LATH_TRY(lath_valid_rows(&column, &own->scratch, &valid, err));
    if (valid.count) LATH_TRY(lath_ordered_read(s->field, &column, valid, &own->scratch, &values, err));
    for (size_t i = 0; i < valid.count; i++)
        LATH_TRY(keep_value(s, own, values, i, groups.ranks[valid.rows ? valid.rows[i] : i], err));
    return LATH_OK;
}

static lath_status keep_stretch(void *context, size_t index, size_t worker, lath_error *err) {
    (void)worker;
    const sorter *s = context;
    stretch *own = &s->stretches[index];
    s->tables[index] = &own->table;
    LATH_TRY(lath_builder_init(&own->builder, s->field, err));
    LATH_TRY(lath_buffer_reserve(&own->leaders, LATH_MIN(s->wanted, MAX_LEADERS) * sizeof(int64_t), err));
    if (!lath_ordered_as_bytes(&s->field->type)) own->table.width = sizeof(int64_t);
    else LATH_TRY(lath_buffer_append(&own->table.values, &(uint32_t){0}, sizeof(uint32_t), err));

    const lath_grouping *grouping = &s->summary->grouping;
    size_t end = grouping->count * (index + 1) / grouping->workers;
    uint32_t ranks[LATH_RESULT_BATCH];
    for (size_t first = grouping->count * index / grouping->workers; first < end; first += LATH_RESULT_BATCH)
        LATH_TRY(keep_batch(s, own, lath_groups_from(first, end, ranks), err));
    return LATH_OK;
}

static lath_status sort_groups(sorter *s, lath_buffer *order, lath_error *err) {
    size_t workers = s->summary->grouping.workers;
    LATH_TRY(lath_crew_share(s->summary->crew, 0, workers, keep_stretch, s, err));
    LATH_TRY(lath_ranking_build(&s->ranking, s->tables, workers, s->summary->crew, err));
    uint32_t *next = lath_scratch_array(order, s->wanted, sizeof *next, err);
    if (!next) return LATH_NO_MEMORY;
    const uint32_t *end = next + s->wanted;
    for (size_t i = 0, count = s->ranking.count; i < count && next < end; i++) {
        lath_members ties = lath_ranking_members(&s->ranking, s->descending ? count - 1 - i : i);
        for (const lath_member *tie = ties.first; tie < ties.end && next < end; tie++)
            *next++ = ((const uint32_t *)s->stretches[tie->worker].ranks.data)[tie->group - 1];
    }
    for (const stretch *part = s->stretches; part < s->stretches + workers; part++)
        for (size_t at = 0; at < part->nulls.size && next < end; at += sizeof *next)
            *next++ = lath_load32(part->nulls.data + at);
    order->size = s->wanted * sizeof *next;
    return LATH_OK;
}

lath_status lath_summary_sort(const lath_summary *summary, size_t column, const lath_field *field,
                              bool descending, lath_buffer *order, lath_error *err) {
    size_t workers = summary->grouping.workers, groups = summary->grouping.count;
    sorter s = {.summary = summary,
                .column = column,
                .wanted = summary->query.top ? (size_t)LATH_MIN(summary->query.top, groups) : groups,
                .field = field,
                .descending = descending,
                .stretches = lath_alloc(workers, sizeof *s.stretches),
                .tables = (const lath_key_table **)lath_alloc(workers, sizeof(void *))};
    lath_status status = s.stretches && s.tables ? sort_groups(&s, order, err) : lath_fail_memory(err);
    for (size_t w = 0; s.stretches && w < workers; w++) {
        stretch *part = &s.stretches[w];
        lath_key_table_free(&part->table);
        lath_buffer_free(&part->ranks);
        lath_buffer_free(&part->nulls);
        lath_buffer_free(&part->leaders);
        lath_builder_free(&part->builder);
        lath_query_scratch_free(&part->scratch);
    }
    lath_ranking_free(&s.ranking);
    lath_free(s.stretches);
    lath_free((void *)s.tables);
    return status;
}
