#include "parquet/read.h"

#include "parquet/annotation.h"
#include "parquet/arrow_schema.h"
#include "parquet/read/prune.h"
#include "parquet/read/statistics.h"
#include "parquet/read/worker.h"

typedef struct parquet_source {
    lath_source base;
    lath_pq_pass pass;
    lath_pq_plan plan;
    lath_part part;
    size_t first_piece; /* of that part */
    bool prunes;
    lath_pq_worker **workers; /* each is made on its own thread, when it first gets a piece */
    bool *void_slots;         /* whose piece has an INT96 value beyond nanoseconds */
    atomic_uint *int96_seen;  /* for each leaf */
    lath_pq_file file;
} parquet_source;

static lath_status make_shelves(lath_pq_file *file, lath_error *err) {
    file->shelves = lath_alloc(file->footer.schema.leaf_count, sizeof *file->shelves);
    if (!file->shelves) return lath_fail_memory(err);
    for (size_t i = 0; i < file->footer.schema.leaf_count; i++) {
        lath_pq_shelf_init(&file->shelves[i].pages);
        lath_pq_shelf_init(&file->shelves[i].dictionaries);
    }
    return LATH_OK;
}

static void free_shelves(lath_pq_file *file) {
    for (size_t i = 0; file->shelves && i < file->footer.schema.leaf_count; i++) {
        lath_pq_shelf_free(&file->shelves[i].pages);
        lath_pq_shelf_free(&file->shelves[i].dictionaries);
    }
    lath_free(file->shelves);
    file->shelves = NULL;
}

static void end_pass(parquet_source *s) {
    free_shelves(&s->file);
    for (size_t i = 0; s->workers && i < s->pass.worker_count; i++) lath_pq_worker_close(s->workers[i]);
    lath_free((void *)s->workers);
    lath_free(s->void_slots);
    lath_free(s->pass.tested);
    s->pass.tested = NULL;
    s->workers = NULL;
    s->void_slots = NULL;
    lath_pq_plan_free(&s->plan);
}

/* The unit of such a column depends on all of its values, so none may be passed over. */
static bool scans_int96_nanoseconds(const parquet_source *s) {
    const lath_pq_schema *schema = &s->file.footer.schema;
    for (size_t i = 0; s->base.provisional && i < s->pass.scan.column_count; i++) {
        const lath_pq_node *node = &schema->root->children[s->pass.scan.columns[i]];
        for (size_t leaf = node->first_leaf; leaf < node->first_leaf + node->leaf_count; leaf++)
            if (schema->leaves[leaf].physical == LATH_PQ_INT96 &&
                schema->leaves[leaf].node->field->type.unit == LATH_NANOSECONDS)
                return true;
    }
    return false;
}

static lath_status plan_rows(parquet_source *s, lath_error *err) {
    const lath_pq_footer *footer = &s->file.footer;
    if (s->pass.scan.predicate && s->prunes)
        return lath_pq_plan_pruned(&s->plan, s->file.input, footer, &s->pass.scan, s->pass.tested, err);
    uint64_t all = (uint64_t)footer->rows,
             unwanted = s->pass.scan.last_rows ? all - LATH_MIN(all, s->pass.scan.last_rows) : 0;
    for (size_t group = 0; group < footer->metadata.row_groups_count; group++) {
        uint64_t rows = (uint64_t)footer->metadata.row_groups[group].num_rows,
                 first = LATH_MIN(rows, unwanted);
        unwanted -= first;
        LATH_TRY(lath_pq_plan_add(&s->plan, footer, &s->pass.scan,
                                  (lath_pq_range){group, first, rows - first}, err));
    }
    return LATH_OK;
}

static lath_status begin(lath_source *source, const lath_scan *scan, size_t *pieces, lath_error *err) {
    parquet_source *s = (parquet_source *)source;
    end_pass(s);
    s->pass = (lath_pq_pass){&s->file, *scan, lath_alloc(scan->column_count, sizeof(bool)),
                             lath_crew_workers(scan->crew), source->provisional ? s->int96_seen : NULL};
    s->workers = (lath_pq_worker **)lath_alloc(s->pass.worker_count, sizeof *s->workers);
    s->void_slots = lath_alloc(lath_crew_slots(scan->crew), sizeof *s->void_slots);
    if (!s->workers || !s->void_slots || !s->pass.tested) return lath_fail_memory(err);
    s->pass.scan.takes_strips &= s->part.count == 1; /* a part must have whole rows */
    if (scans_int96_nanoseconds(s)) s->pass.scan.predicate = NULL;
    if (s->pass.scan.predicate) lath_predicate_mark_columns(scan->predicate, s->pass.tested);
    LATH_TRY(make_shelves(&s->file, err));
    if (s->part.index < s->part.count) LATH_TRY(plan_rows(s, err));
    *pieces = s->plan.pieces;
    s->first_piece = lath_part_narrow(s->part, pieces);
    return LATH_OK;
}

static lath_outline outline_piece(const lath_source *source, size_t index) {
    const parquet_source *s = (const parquet_source *)source;
    lath_pq_piece piece = lath_pq_plan_piece(&s->plan, s->first_piece + index);
    return (lath_outline){(size_t)piece.range.rows, .strip = piece.strip};
}

static lath_status start_piece(lath_source *source, lath_turn turn, lath_error *err) {
    parquet_source *s = (parquet_source *)source;
    if (!s->workers[turn.worker]) LATH_TRY(lath_pq_worker_open(&s->pass, &s->workers[turn.worker], err));
    return lath_pq_worker_start(s->workers[turn.worker], turn.worker,
                                lath_pq_plan_piece(&s->plan, s->first_piece + turn.piece), err);
}

static lath_status next_batch(lath_source *source, lath_turn turn, lath_batch *out, lath_error *err) {
    parquet_source *s = (parquet_source *)source;
    lath_pq_worker *w = s->workers[turn.worker];
    for (*out = (lath_batch){0}; !out->rows && !lath_pq_worker_is_done(w);) {
        LATH_TRY(lath_pq_worker_read(w, out, err));
        if (s->pass.scan.purpose == LATH_SCAN_SURVEY || w->is_void) out->rows = 0;
    }
    s->void_slots[turn.slot] = w->is_void;
    return LATH_OK;
}

static lath_status commit_piece(lath_source *source, lath_turn turn, lath_piece_verdict *verdict,
                                lath_error *err) {
    parquet_source *s = (parquet_source *)source;
    (void)err;
    *verdict =
        (lath_piece_verdict){s->first_piece + turn.piece + 1 == s->plan.pieces, s->void_slots[turn.slot]};
    return LATH_OK;
}

/* INT96 is read as nanoseconds, as it is stored, until a value lies outside the years 1677 to 2262. Then
 * its column is read again as microseconds. */
static lath_status end(lath_source *source, bool *again, lath_error *err) {
    parquet_source *s = (parquet_source *)source;
    lath_pq_footer *footer = &s->file.footer;
    const lath_pq_schema old = footer->schema;
    *again = false;
    for (size_t i = 0; i < old.leaf_count; i++) {
        *again |= s->int96_seen[i] & LATH_PQ_INT96_FAR;
        if (s->int96_seen[i] != (LATH_PQ_INT96_FAR | LATH_PQ_INT96_FINE)) continue;
        lath_status status = lath_pq_fail_int96_too_fine(err);
        lath_error_prefix(err, "%s, column \"%s\": ", lath_input_name(s->file.input),
                          lath_pq_leaf_name(&old.leaves[i]).text);
        lath_error_locate(err, lath_input_name(s->file.input), 0, lath_pq_leaf_name(&old.leaves[i]).text);
        return status;
    }
    if (!*again) return LATH_OK;
    LATH_TRY(lath_pq_footer_make_schema(footer, err));
    for (size_t i = 0; i < old.leaf_count; i++) {
        bool far = atomic_exchange(&s->int96_seen[i], 0) & LATH_PQ_INT96_FAR;
        footer->schema.leaves[i].node->field->type.unit =
            far ? LATH_MICROSECONDS : old.leaves[i].node->field->type.unit;
    }
    source->schema = footer->schema.root->field;
    return lath_arrow_schema_apply(&footer->schema, &footer->arena, err);
}

static void close_source(lath_source *source) {
    parquet_source *s = (parquet_source *)source;
    end_pass(s);
    lath_pq_footer_free(&s->file.footer);
    lath_free(s);
}

static bool is_before_parquet_mr_1_8(lath_bytes writer) {
    static const char old[] = "parquet-mr version 1.";
    size_t at = sizeof old - 1, name_size = sizeof "parquet-mr" - 1;
    if (writer.size <= at + 1) return writer.size == name_size && !memcmp(writer.data, old, name_size);
    return !memcmp(writer.data, old, at) && writer.data[at] < '8' && writer.data[at + 1] == '.';
}

static bool has_lists(const lath_pq_schema *schema) {
    for (size_t i = 0; i < schema->leaf_count; i++)
        if (schema->leaves[i].node->repetition_level) return true;
    return false;
}

static lath_status open_file(parquet_source *s, const lath_parquet_options *options, lath_error *err) {
    lath_pq_footer *footer = &s->file.footer;
    LATH_TRY(lath_pq_footer_read(s->file.input, footer, err));
    const lath_pq_schema *schema = &footer->schema;
    s->int96_seen = lath_arena_alloc(&footer->arena, schema->leaf_count, sizeof *s->int96_seen);
    if (!s->int96_seen) return lath_fail_memory(err);
    if (has_lists(schema)) {
        s->file.counted_pages =
            lath_arena_alloc(&footer->arena, 1 << LATH_PQ_COUNTED_BITS, sizeof *s->file.counted_pages);
        if (!s->file.counted_pages) return lath_fail_memory(err);
    }
    s->file.carries_prefixes = is_before_parquet_mr_1_8(footer->metadata.created_by);
    s->file.drops_nanoseconds = options->int96_microseconds;
    s->base.schema = schema->root->field;
    s->prunes = !options->no_pruning;
    s->plan.piece_bytes = options->piece_bytes;
    s->base.row_count = footer->rows;

    /* Spark has nothing finer than microseconds. */
    bool microseconds =
        options->int96_microseconds ||
        lath_pq_metadata_value(s->base.schema, "org.apache.spark.sql.parquet.row.metadata").data;
    for (size_t i = 0; i < schema->leaf_count; i++) {
        if (schema->leaves[i].physical != LATH_PQ_INT96) continue;
        if (microseconds) schema->leaves[i].node->field->type.unit = LATH_MICROSECONDS;
        else s->base.provisional = true;
    }
    s->base.accepts_every_piece = !s->base.provisional;
    return lath_arrow_schema_apply(schema, &footer->arena, err);
}

lath_status lath_parquet_open(lath_input *input, const lath_parquet_options *options, lath_source **out,
                              lath_error *err) {
    static const lath_source_ops ops = {begin, start_piece, next_batch, commit_piece, end, close_source};
    *out = NULL;
    parquet_source *s = lath_alloc(1, sizeof *s);
    if (!s) return lath_fail_memory(err);
    s->base.ops = &ops;
    s->base.outline_piece = outline_piece;
    s->file.input = input;
    s->part.count = 1;
    lath_status status = open_file(s, options, err);
    if (status == LATH_OK) *out = &s->base;
    else close_source(&s->base);
    return status;
}

void lath_parquet_narrow(lath_source *source, lath_part part) { ((parquet_source *)source)->part = part; }

bool lath_parquet_column_is_empty(const lath_source *source, size_t column) {
    const lath_pq_footer *footer = &((const parquet_source *)source)->file.footer;
    if (source->schema->children[column].type.id == LATH_TYPE_NULL) return true;
    for (size_t group = 0; group < footer->metadata.row_groups_count; group++) {
        lath_pq_chunk_guide guide = lath_pq_guide_to(NULL, footer, group, column);
        if (guide.rows && !lath_pq_chunk_has_only_nulls(&guide)) return false;
    }
    return true;
}
