/* The groups as a source: the names of its columns, and the order of its rows. */
#include "query/summary.h"

#include "base/ascii.h"
#include "column/names.h"
#include "column/select.h"

enum { PIECE_ROWS = 16 * LATH_RESULT_BATCH };

typedef struct result_reader {
    size_t next, end;       /* rows of the current piece */
    lath_builder *builders; /* by result column */
    lath_column *views;     /* by scanned column */
    uint8_t own_lines[LATH_PADDING];
} result_reader;

/* Lies in the summary's arena. */
typedef struct result {
    lath_source source;
    lath_summary *summary;
    lath_field schema, *fields;
    size_t sort_column;
    bool descending;
    lath_buffer order; /* the rank of each row, if the query sorts */
    lath_scan scan;
    result_reader *readers;
} result;

static lath_status begin(lath_source *source, const lath_scan *scan, size_t *pieces, lath_error *err) {
    (void)err;
    result *self = (result *)source;
    self->scan = *scan;
    *pieces = ((size_t)source->row_count + PIECE_ROWS - 1) / PIECE_ROWS;
    return LATH_OK;
}

static lath_status start_piece(lath_source *source, lath_turn turn, lath_error *err) {
    (void)err;
    result_reader *reader = &((result *)source)->readers[turn.worker];
    reader->next = turn.piece * PIECE_ROWS;
    reader->end = LATH_MIN(reader->next + PIECE_ROWS, (size_t)source->row_count);
    return LATH_OK;
}

static lath_status next_batch(lath_source *source, lath_turn turn, lath_batch *out, lath_error *err) {
    result *self = (result *)source;
    result_reader *reader = &self->readers[turn.worker];
    uint32_t ranks[LATH_RESULT_BATCH];
    lath_group_list groups = lath_groups_from(reader->next, reader->end, ranks);
    if (self->order.data) groups.ranks = (const uint32_t *)self->order.data + reader->next;
    reader->next += groups.count;
    *out = (lath_batch){groups.count, reader->views};
    for (size_t i = 0; groups.count && i < self->scan.column_count; i++) {
        size_t column = self->scan.columns[i];
        lath_builder *builder = &reader->builders[column];
        if (builder->field) lath_builder_clear(builder);
        else LATH_TRY(lath_builder_init(builder, &self->schema.children[column], err));
        LATH_TRY(lath_summary_append(self->summary, column, groups, builder, err));
        reader->views[i] = lath_builder_view(builder);
    }
    return LATH_OK;
}

void lath_result_free(lath_source *source) {
    result *self = (result *)source;
    if (!self) return;
    lath_buffer_free(&self->order);
    for (size_t w = 0; w < self->summary->grouping.workers; w++)
        for (size_t i = 0; i < self->schema.child_count; i++)
            lath_builder_free(&self->readers[w].builders[i]);
}

static const char *name_item(lath_summary *summary, size_t item) {
    const lath_measure *measure = summary->measure_of_item[item];
    const char *statistic = lath_statistic_name(summary->query.items[item].statistic);
    if (!measure) return statistic;
    return lath_join_names(&summary->arena, statistic, "_", summary->schema->children[measure->column].name);
}

static lath_status describe(lath_summary *summary, lath_field *fields, lath_error *err) {
    const lath_query *query = &summary->query;
    size_t keys = query->key_count, columns = keys + query->item_count;
    const char **names = (const char **)lath_arena_alloc(&summary->arena, columns, sizeof *names);
    if (!names) return lath_fail_memory(err);
    for (size_t i = 0; i < keys; i++) {
        const lath_field *key = &summary->grouping.keys[i];
        fields[i] = (lath_field){.type = key->type, .nullable = key->nullable};
        names[i] = key->name;
    }
    for (size_t i = 0; i < query->item_count; i++) {
        fields[keys + i].nullable =
            summary->measure_of_item[i] && query->items[i].statistic != LATH_STATISTIC_DISTINCT;
        if (!(names[keys + i] = name_item(summary, i))) return lath_fail_memory(err);
    }
    LATH_TRY(lath_make_names_distinct(names, columns, &summary->arena, err));
    for (size_t i = 0; i < columns; i++) fields[i].name = names[i];
    return LATH_OK;
}

/* For one who sorts by `b` and means `sum_b`. */
static void suggest_made_name(const lath_field *schema, const char *text, lath_error *err) {
    for (size_t i = 0; i < schema->child_count; i++) {
        const char *name = schema->children[i].name, *joint = strchr(name, '_');
        if (!joint || !lath_ascii_same(joint + 1, text)) continue;
        lath_error_set(err, "no column \"%s\"\n  did you mean \"%s\"?", lath_excerpt_of(text).text,
                       lath_excerpt_of(name).text);
        return;
    }
}

/* A column whose own name ends in :desc wins. */
static lath_status find_sort_column(result *self, const char *text, lath_error *err) {
    if (lath_schema_find_exact(&self->schema, text, &self->sort_column)) return LATH_OK;
    const char *colon = strrchr(text, ':');
    self->descending = colon && lath_ascii_same(colon, ":desc");
    if (self->descending || (colon && lath_ascii_same(colon, ":asc")))
        text = lath_arena_text(&self->summary->arena, text, (size_t)(colon - text));
    if (!text) return lath_fail_memory(err);
    lath_status status = lath_schema_find(&self->schema, text, &self->sort_column, err);
    if (status == LATH_OK) return status;
    suggest_made_name(&self->schema, text, err);
    lath_error_prefix(err, "--sort takes a column of the result: ");
    return status;
}

lath_status lath_result_open(lath_summary *summary, lath_error *err) {
    static const lath_source_ops ops = {.begin = begin, .start_piece = start_piece, .next_batch = next_batch};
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
        .source = {.ops = &ops, .schema = &self->schema, .row_count = -1},
        .summary = summary,
        .schema = {.name = "", .type.id = LATH_TYPE_STRUCT, .children = fields, .child_count = columns},
        .fields = fields,
        .readers = readers};
    summary->result = &self->source;
    return summary->query.sort ? find_sort_column(self, summary->query.sort, err) : LATH_OK;
}

lath_status lath_result_finish(lath_source *source, lath_error *err) {
    result *self = (result *)source;
    const lath_summary *summary = self->summary;
    for (size_t i = 0; i < summary->query.item_count; i++)
        LATH_TRY(lath_summary_type(summary, i, &self->fields[summary->query.key_count + i].type, err));
    source->row_count = (int64_t)summary->grouping.count;
    if (!summary->query.sort) return LATH_OK;
    LATH_TRY(lath_summary_sort(summary, self->sort_column, &self->fields[self->sort_column], self->descending,
                               &self->order, err));
    source->row_count = (int64_t)(self->order.size / sizeof(uint32_t));
    return LATH_OK;
}
