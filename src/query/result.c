/* The groups as a source. Workers' shares are combined as each batch is made, so no merged copy exists. */
#include "query/summary.h"

#include <stdatomic.h>
#include <stdio.h>

enum { PIECE_ROWS = 16 * LATH_RESULT_BATCH, SUFFIX_ROOM = 32 };

/* Some consecutive groups. */
typedef struct group_range {
    const lath_ranking *ranking;
    size_t first, count;
} group_range;

typedef struct result_reader {
    group_range left;       /* of the current piece */
    lath_builder *builders; /* by result column */
    lath_column *views;     /* by scanned column */
    uint8_t own_lines[LATH_PADDING];
} result_reader;

/* Lies in the summary's arena. */
typedef struct result {
    lath_source source;
    lath_summary *summary;
    lath_field schema;
    lath_scan scan;
    result_reader *readers;
} result;

static lath_members group_at(group_range groups, size_t i) {
    return lath_ranking_members(groups.ranking, groups.first + i);
}

static void prefetch(const lath_measure *measure, group_range groups) {
    lath_measure_prefetch(measure,
                          (lath_members){group_at(groups, 0).first, group_at(groups, groups.count - 1).end});
}

/* Takes the next batch off a range. */
static group_range take_batch(group_range *left) {
    group_range batch = {left->ranking, left->first, LATH_MIN(left->count, LATH_RESULT_BATCH)};
    left->first += batch.count;
    left->count -= batch.count;
    return batch;
}

static size_t piece_count(const lath_summary *summary) {
    return (summary->grouping.count + PIECE_ROWS - 1) / PIECE_ROWS;
}

static group_range groups_of_piece(const lath_summary *summary, size_t piece) {
    size_t first = piece * PIECE_ROWS;
    return (group_range){summary->grouping.ranking, first,
                         LATH_MIN(summary->grouping.count - first, PIECE_ROWS)};
}

static lath_status append_counts(const lath_summary *summary, group_range groups, lath_builder *builder,
                                 lath_error *err) {
    uint64_t counts[LATH_RESULT_BATCH];
    for (size_t i = 0; i < groups.count; i++) {
        lath_members group = group_at(groups, i);
        counts[i] = 0;
        for (const lath_member *member = group.first; member < group.end; member++) {
            const uint64_t *count =
                lath_layer_item(&summary->workers[member->worker].row_counts, member->group, sizeof *count);
            if (count) counts[i] += *count;
        }
    }
    return lath_builder_append_values(builder, counts, NULL, groups.count, err);
}

static lath_status append_extremes(const lath_measure *measure, bool greatest, group_range groups,
                                   lath_builder *builder, lath_error *err) {
    if (lath_ordered_as_bytes(&measure->field->type)) {
        for (size_t i = 0; i < groups.count; i++)
            LATH_TRY(lath_ordered_append_bytes(
                builder, lath_measure_extreme_bytes(measure, group_at(groups, i), greatest), err));
        return LATH_OK;
    }
    int64_t words[LATH_RESULT_BATCH];
    bool valid[LATH_RESULT_BATCH];
    for (size_t i = 0; i < groups.count; i++)
        valid[i] = lath_measure_extreme_word(measure, group_at(groups, i), greatest, &words[i]);
    return lath_ordered_append_words(builder, words, valid, groups.count, err);
}

static lath_status append_sums(const lath_measure *measure, bool mean, group_range groups,
                               lath_builder *builder, lath_error *err) {
    const lath_type *type = &builder->field->type;
    size_t width = lath_type_width(type);
    uint8_t values[LATH_RESULT_BATCH * LATH_MAX_DECIMAL_WIDTH];
    bool valid[LATH_RESULT_BATCH];
    for (size_t i = 0; i < groups.count; i++) {
        lath_members group = group_at(groups, i);
        lath_total total = lath_measure_total(measure, group);
        valid[i] = total.count != 0;
        if (type->id == LATH_TYPE_FLOAT64) {
            double value =
                valid[i] ? lath_measure_quotient(measure, group, &total, mean ? total.count : 1) : 0;
            memcpy(values + i * width, &value, sizeof value);
        } else if (!measure->end_bin && width <= sizeof total.sum) {
            memcpy(values + i * width, &total.sum, sizeof total.sum); /* the next overwrites any excess */
        } else {
            lath_exact sum;
            lath_measure_exact_sum(measure, group, &total, &sum);
            memcpy(values + i * width, lath_exact_integer(&sum), width);
        }
    }
    return lath_builder_append_values(builder, values, valid, groups.count, err);
}

static lath_status append_column(const lath_summary *summary, size_t column, group_range groups,
                                 lath_builder *builder, lath_error *err) {
    if (column < summary->query.key_count)
        return lath_grouping_append_key(&summary->grouping, column, groups.first, groups.count, builder, err);
    size_t item = column - summary->query.key_count;
    const lath_measure *measure = summary->measure_of_item[item];
    if (!measure) return append_counts(summary, groups, builder, err);
    prefetch(measure, groups);
    switch (summary->query.items[item].statistic) {
    case LATH_STATISTIC_SUM: return append_sums(measure, false, groups, builder, err);
    case LATH_STATISTIC_MEAN: return append_sums(measure, true, groups, builder, err);
    case LATH_STATISTIC_MIN: return append_extremes(measure, false, groups, builder, err);
    default: return append_extremes(measure, true, groups, builder, err);
    }
}

static lath_status begin(lath_source *source, const lath_scan *scan, size_t *pieces, lath_error *err) {
    (void)err;
    result *self = (result *)source;
    self->scan = *scan;
    *pieces = piece_count(self->summary);
    return LATH_OK;
}

static lath_status start_piece(lath_source *source, lath_turn turn, lath_error *err) {
    (void)err;
    result *self = (result *)source;
    self->readers[turn.worker].left = groups_of_piece(self->summary, turn.piece);
    return LATH_OK;
}

static lath_status next_batch(lath_source *source, lath_turn turn, lath_batch *out, lath_error *err) {
    result *self = (result *)source;
    result_reader *reader = &self->readers[turn.worker];
    group_range groups = take_batch(&reader->left);
    *out = (lath_batch){groups.count, reader->views};
    for (size_t i = 0; groups.count && i < self->scan.column_count; i++) {
        size_t column = self->scan.columns[i];
        lath_builder *builder = &reader->builders[column];
        if (builder->field) lath_builder_clear(builder);
        else LATH_TRY(lath_builder_init(builder, &self->schema.children[column], err));
        LATH_TRY(append_column(self->summary, column, groups, builder, err));
        reader->views[i] = lath_builder_view(builder);
    }
    return LATH_OK;
}

static void leave_open(lath_source *source) { (void)source; }

void lath_result_free(lath_source *source) {
    const result *self = (result *)source;
    for (size_t w = 0; self && w < self->summary->grouping.workers; w++)
        for (size_t i = 0; i < self->schema.child_count; i++)
            lath_builder_free(&self->readers[w].builders[i]);
}

/* A look at every group's sum, before any is given out. */
typedef struct sum_survey {
    const lath_summary *summary;
    const lath_measure *measure;
    int digits;
    atomic_bool past_int64;
} sum_survey;

static lath_status survey_batch(sum_survey *survey, group_range groups, lath_error *err) {
    const lath_measure *measure = survey->measure;
    prefetch(measure, groups);
    for (size_t i = 0; i < groups.count; i++) {
        lath_total total = lath_measure_total(measure, group_at(groups, i));
        if (!measure->end_bin && total.sum == (int64_t)total.sum) continue;
        atomic_store_explicit(&survey->past_int64, true, memory_order_relaxed);
        lath_exact sum;
        lath_measure_exact_sum(measure, group_at(groups, i), &total, &sum);
        if (!lath_exact_fits(&sum, survey->digits))
            return lath_fail(err, LATH_UNSUPPORTED, "a sum of column \"%s\" has more than %d digits",
                             lath_excerpt_of(measure->field->name).text, survey->digits);
    }
    return LATH_OK;
}

static lath_status survey_sums(void *context, size_t piece, size_t worker, lath_error *err) {
    (void)worker;
    sum_survey *survey = context;
    for (group_range left = groups_of_piece(survey->summary, piece); left.count;)
        LATH_TRY(survey_batch(survey, take_batch(&left), err));
    return LATH_OK;
}

static lath_status type_of_sum(const lath_summary *summary, const lath_measure *measure, lath_type *out,
                               lath_error *err) {
    const lath_type *type = &measure->field->type;
    *out = (lath_type){.id = LATH_TYPE_FLOAT64};
    if (lath_type_is_float(type)) return LATH_OK;
    bool widest = type->id == LATH_TYPE_DECIMAL256;
    sum_survey survey = {summary, measure, widest ? 76 : 38, false};
    LATH_TRY(lath_crew_share(summary->crew, 0, piece_count(summary), survey_sums, &survey, err));
    *out = (lath_type){.id = LATH_TYPE_INT64};
    if (survey.past_int64 || lath_type_is_decimal(type))
        *out = (lath_type){.id = widest ? LATH_TYPE_DECIMAL256 : LATH_TYPE_DECIMAL128,
                           .precision = survey.digits,
                           .scale = measure->places};
    return LATH_OK;
}

static lath_status describe_item(const lath_summary *summary, size_t item, lath_field *out, lath_error *err) {
    const lath_measure *measure = summary->measure_of_item[item];
    lath_statistic statistic = summary->query.items[item].statistic;
    out->nullable = statistic != LATH_STATISTIC_COUNT;
    switch (statistic) {
    case LATH_STATISTIC_COUNT: out->type.id = LATH_TYPE_INT64; return LATH_OK;
    case LATH_STATISTIC_SUM: return type_of_sum(summary, measure, &out->type, err);
    case LATH_STATISTIC_MEAN: out->type.id = LATH_TYPE_FLOAT64; return LATH_OK;
    default: out->type = measure->field->type; return LATH_OK;
    }
}

static bool is_taken(const lath_field *fields, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++)
        if (!strcmp(fields[i].name, name)) return true;
    return false;
}

/* Joins the parts that are not NULL. A repeat gets the first free of _2, _3, ... */
static lath_status name_field(lath_field *fields, size_t index, const char *statistic, const char *column,
                              lath_arena *arena, lath_error *err) {
    size_t room = (statistic ? strlen(statistic) : 0) + (column ? strlen(column) : 0) + SUFFIX_ROOM;
    char *name = lath_arena_alloc(arena, room, 1);
    if (!name) return lath_fail_memory(err);
    size_t size = (size_t)snprintf(name, room, "%s%s%s", statistic ? statistic : "",
                                   statistic && column ? "_" : "", column ? column : "");
    for (size_t n = 2; is_taken(fields, index, name); n++)
        (void)snprintf(name + size, room - size, "_%zu", n);
    fields[index].name = name;
    return LATH_OK;
}

static lath_status describe(lath_summary *summary, lath_field *fields, lath_error *err) {
    const lath_query *query = &summary->query;
    for (size_t i = 0; i < query->key_count; i++) {
        const lath_field *key = &summary->grouping.schema->children[query->keys[i]];
        fields[i] = (lath_field){.type = key->type, .nullable = key->nullable};
        LATH_TRY(name_field(fields, i, NULL, key->name, &summary->arena, err));
    }
    for (size_t i = 0; i < query->item_count; i++) {
        const lath_measure *measure = summary->measure_of_item[i];
        LATH_TRY(describe_item(summary, i, &fields[query->key_count + i], err));
        LATH_TRY(name_field(fields, query->key_count + i, lath_statistic_name(query->items[i].statistic),
                            measure ? measure->field->name : NULL, &summary->arena, err));
    }
    return LATH_OK;
}

lath_status lath_result_open(lath_summary *summary, lath_error *err) {
    static const lath_source_ops ops = {
        .begin = begin, .start_piece = start_piece, .next_batch = next_batch, .close = leave_open};
    lath_arena *arena = &summary->arena;
    size_t columns = summary->query.key_count + summary->query.item_count,
           workers = summary->grouping.workers;
    result *self = lath_arena_alloc(arena, 1, sizeof *self);
    lath_field *fields = lath_arena_alloc(arena, columns, sizeof *fields);
    result_reader *readers = lath_arena_alloc(arena, workers, sizeof *readers);
    if (!self || !fields || !readers) return lath_fail_memory(err);
    for (size_t w = 0; w < workers; w++) {
        readers[w].builders = lath_arena_alloc(arena, columns, sizeof(lath_builder));
        readers[w].views = lath_arena_alloc(arena, columns, sizeof(lath_column));
        if (!readers[w].builders || !readers[w].views) return lath_fail_memory(err);
    }
    LATH_TRY(describe(summary, fields, err));
    *self = (result){
        .source = {.ops = &ops, .schema = &self->schema, .row_count = (int64_t)summary->grouping.count},
        .summary = summary,
        .schema = {.name = "", .type.id = LATH_TYPE_STRUCT, .children = fields, .child_count = columns},
        .readers = readers};
    summary->result = &self->source;
    return LATH_OK;
}
