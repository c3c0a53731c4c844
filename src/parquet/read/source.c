#include "parquet/read.h"

#include "column/matcher.h"
#include "parquet/annotation.h"
#include "parquet/arrow_schema.h"
#include "parquet/read/column.h"
#include "parquet/read/prune.h"

/* For one leaf. A batch that passes it is read again in smaller ones. */
enum { BATCH_LIMIT = 8 << 20 };

typedef struct worker {
    lath_pq_workspace space;
    lath_pq_column_reader *readers;
    lath_column *views;
    lath_pq_piece piece; /* what is left of it */
    size_t first_column;
    bool goes_back; /* through the columns */
    /* With a predicate. */
    lath_matcher matcher;
    lath_stock stock;
    size_t untested_batches; /* still to come */
} worker;

typedef struct parquet_source {
    lath_source base;
    lath_scan scan;
    lath_pq_plan plan;
    lath_part part;
    size_t first_piece; /* of that part */
    bool prunes;
    bool *tested;     /* for each scanned column, whether the predicate reads it */
    worker **workers; /* each is made on its own thread, when it first gets a piece */
    size_t worker_count;
    bool *void_slots;        /* whose piece has an INT96 value beyond nanoseconds */
    atomic_uint *int96_seen; /* for each leaf */
    lath_pq_file file;
} parquet_source;

static void free_worker(worker *w, size_t columns) {
    if (!w) return;
    for (size_t i = 0; w->readers && i < columns; i++) lath_pq_column_free(&w->readers[i]);
    lath_pq_workspace *space = &w->space;
    lath_buffer *buffers[] = {&space->stored,     &space->dictionary_page, &space->physical,
                              &space->lengths,    &space->prefixes,        &space->definition,
                              &space->repetition, &space->sibling_offsets};
    for (size_t i = 0; i < LATH_COUNT_OF(buffers); i++) lath_buffer_free(buffers[i]);
    lath_codec_context_free(&space->codecs);
    lath_matcher_free(&w->matcher);
    lath_stock_free(&w->stock);
    lath_free(w->readers);
    lath_free(w->views);
    lath_free(w);
}

static lath_status init_worker(parquet_source *s, worker *w, lath_error *err) {
    const lath_scan *scan = &s->scan;
    w->matcher.predicate = scan->predicate;
    w->readers = lath_alloc(scan->column_count, sizeof *w->readers);
    w->views = lath_alloc(scan->column_count, sizeof *w->views);
    if (!w->readers || !w->views) return lath_fail_memory(err);
    for (size_t i = 0; i < scan->column_count; i++) {
        /* Nobody takes a survey's batches, so the cheapest forms will do. */
        unsigned forms =
            scan->purpose == LATH_SCAN_SURVEY ? LATH_FORM_SPANS | LATH_FORM_DICTIONARY : scan->forms[i];
        LATH_TRY(lath_pq_column_init(&w->readers[i], &s->file,
                                     &s->file.footer.schema.root->children[scan->columns[i]], &w->space,
                                     forms, &w->views[i], err));
    }
    return LATH_OK;
}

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
    for (size_t i = 0; s->workers && i < s->worker_count; i++)
        free_worker(s->workers[i], s->scan.column_count);
    lath_free((void *)s->workers);
    lath_free(s->void_slots);
    lath_free(s->tested);
    s->tested = NULL;
    s->workers = NULL;
    s->void_slots = NULL;
    lath_pq_plan_free(&s->plan);
}

/* The unit of such a column depends on all of its values, so none may be passed over. */
static bool scans_int96_nanoseconds(const parquet_source *s) {
    const lath_pq_schema *schema = &s->file.footer.schema;
    for (size_t i = 0; s->base.provisional && i < s->scan.column_count; i++) {
        const lath_pq_node *node = &schema->root->children[s->scan.columns[i]];
        for (size_t leaf = node->first_leaf; leaf < node->first_leaf + node->leaf_count; leaf++)
            if (schema->leaves[leaf].physical == LATH_PQ_INT96 &&
                schema->leaves[leaf].node->field->type.unit == LATH_NANOSECONDS)
                return true;
    }
    return false;
}

static lath_status plan_rows(parquet_source *s, lath_error *err) {
    const lath_pq_footer *footer = &s->file.footer;
    if (s->scan.predicate && s->prunes)
        return lath_pq_plan_pruned(&s->plan, s->file.input, footer, &s->scan, s->tested, err);
    uint64_t all = (uint64_t)footer->rows,
             unwanted = s->scan.last_rows ? all - LATH_MIN(all, s->scan.last_rows) : 0;
    for (size_t group = 0; group < footer->metadata.row_groups_count; group++) {
        uint64_t rows = (uint64_t)footer->metadata.row_groups[group].num_rows,
                 first = LATH_MIN(rows, unwanted);
        unwanted -= first;
        LATH_TRY(
            lath_pq_plan_add(&s->plan, footer, &s->scan, (lath_pq_range){group, first, rows - first}, err));
    }
    return LATH_OK;
}

static lath_status begin(lath_source *source, const lath_scan *scan, size_t *pieces, lath_error *err) {
    parquet_source *s = (parquet_source *)source;
    end_pass(s);
    s->scan = *scan;
    s->worker_count = lath_crew_workers(scan->crew);
    s->workers = (worker **)lath_alloc(s->worker_count, sizeof *s->workers);
    s->void_slots = lath_alloc(lath_crew_slots(scan->crew), sizeof *s->void_slots);
    s->tested = lath_alloc(scan->column_count, sizeof *s->tested);
    if (!s->workers || !s->void_slots || !s->tested) return lath_fail_memory(err);
    if (scans_int96_nanoseconds(s)) s->scan.predicate = NULL;
    if (s->scan.predicate) lath_predicate_mark_columns(scan->predicate, s->tested);
    LATH_TRY(make_shelves(&s->file, err));
    if (s->part.index < s->part.count) LATH_TRY(plan_rows(s, err));
    *pieces = s->plan.pieces;
    s->first_piece = lath_part_narrow(s->part, pieces);
    return LATH_OK;
}

static size_t count_rows(const lath_source *source, size_t piece) {
    return (size_t)lath_pq_plan_piece(&((const parquet_source *)source)->plan, piece).range.rows;
}

/* Workers that took the columns in one order would wait at each shared page for the same one to decode it.
 * So each pair starts on a stretch of its own, from opposite ends. */
static void order_columns(const parquet_source *s, worker *w, size_t index) {
    w->goes_back = index % 2;
    w->first_column = (index + w->goes_back) * s->scan.column_count / s->worker_count;
}

static size_t column_at(const worker *w, size_t step, size_t count) {
    size_t column = w->first_column + (w->goes_back ? count - 1 - step : step);
    return column < count ? column : column - count;
}

static lath_status start_piece(lath_source *source, lath_turn turn, lath_error *err) {
    parquet_source *s = (parquet_source *)source;
    if (!s->workers[turn.worker]) {
        worker *w = lath_alloc(1, sizeof *w);
        lath_status status = w ? init_worker(s, w, err) : lath_fail_memory(err);
        if (status != LATH_OK) {
            free_worker(w, s->scan.column_count);
            return status;
        }
        s->workers[turn.worker] = w;
    }
    worker *w = s->workers[turn.worker];
    w->piece = lath_pq_plan_piece(&s->plan, s->first_piece + turn.piece);
    w->untested_batches = 0;
    order_columns(s, w, turn.worker);
    lath_pq_range range = w->piece.range;
    bool is_alone = s->worker_count == 1 ||
                    range.rows == (uint64_t)s->file.footer.metadata.row_groups[range.group].num_rows;
    w->space.own_entries = is_alone ? SIZE_MAX : w->piece.usual_rows;
    s->void_slots[turn.slot] = false;
    return LATH_OK;
}

/* Returns whether any value was far. */
static bool note_int96(parquet_source *s, const lath_pq_column_reader *reader) {
    unsigned seen = reader->leaf ? reader->leaf->conversion.int96_seen : 0;
    if (seen) s->int96_seen[reader->node->first_leaf] |= seen;
    bool any = seen & LATH_PQ_INT96_FAR;
    for (size_t i = 0; i < reader->node->field->child_count; i++) any |= note_int96(s, &reader->children[i]);
    return any;
}

/* Either the columns that the predicate reads, or the others. */
static lath_status read_columns(parquet_source *s, worker *w, size_t slot, bool tested, size_t skipped,
                                size_t rows, lath_error *err) {
    lath_pq_range range = w->piece.range;
    for (size_t step = 0; step < s->scan.column_count; step++) {
        size_t i = column_at(w, step, s->scan.column_count);
        if (s->tested[i] != tested) continue;
        LATH_TRY(lath_pq_column_read(&w->readers[i], range.group, range.first + skipped, rows, err));
        if (s->base.provisional && note_int96(s, &w->readers[i])) s->void_slots[slot] = true;
    }
    return LATH_OK;
}

static lath_status take_columns(parquet_source *s, worker *w, bool tested, lath_rows rows, lath_error *err) {
    for (size_t i = 0; i < s->scan.column_count; i++)
        if (s->tested[i] == tested)
            LATH_TRY(lath_take(w->readers[i].node->field, &w->views[i], rows, s->scan.forms[i], &w->stock,
                               &w->views[i], err));
    return LATH_OK;
}

/* The other columns are read only from the first row that passes to the last. */
static lath_status read_passing(parquet_source *s, worker *w, size_t slot, lath_rows rows, lath_error *err) {
    if (!rows.count) return LATH_OK;
    lath_stock_clear(&w->stock);
    LATH_TRY(take_columns(s, w, true, rows, err));
    uint32_t first = rows.list[0];
    for (size_t i = 0; i < rows.count; i++) rows.list[i] -= first;
    LATH_TRY(read_columns(s, w, slot, false, first, rows.list[rows.count - 1] + 1, err));
    return take_columns(s, w, false, rows, err);
}

/* The pass tests the rows again, so testing them here is a loss for as long as many of them pass. */
static lath_status read_rows(parquet_source *s, worker *w, size_t slot, size_t rows, size_t *kept,
                             lath_error *err) {
    enum { MANY_IS_ONE_IN = 8, UNTESTED_BATCHES = 7 };
    w->space.batch_limit = rows > 1 ? BATCH_LIMIT : INT32_MAX;
    w->space.overfull = false;
    *kept = rows;
    LATH_TRY(read_columns(s, w, slot, true, 0, rows, err));
    if (w->untested_batches) w->untested_batches--;
    else if (s->scan.predicate) {
        lath_rows passing;
        LATH_TRY(lath_matcher_run(&w->matcher, &(lath_batch){rows, w->views}, &passing, err));
        if (passing.count <= rows / MANY_IS_ONE_IN) {
            *kept = passing.count;
            return read_passing(s, w, slot, passing, err);
        }
        w->untested_batches = UNTESTED_BATCHES;
    }
    return read_columns(s, w, slot, false, 0, rows, err);
}

static lath_status read_batch(parquet_source *s, lath_turn turn, lath_batch *out, lath_error *err) {
    worker *w = s->workers[turn.worker];
    lath_pq_piece *piece = &w->piece;
    size_t rows = LATH_MIN(piece->batch_rows, piece->range.rows), kept = 0;
    for (lath_status status; rows && (status = read_rows(s, w, turn.slot, rows, &kept, err)) != LATH_OK;) {
        /* Which fault is met first must not depend on the worker. */
        if (w->first_column || w->goes_back) order_columns(s, w, 0);
        else if (w->space.overfull && rows > 1) rows = piece->batch_rows = LATH_MAX(rows / 8, 1);
        else return status;
    }
    piece->range.first += rows;
    piece->range.rows -= rows;
    *out = (lath_batch){kept, w->views};
    return LATH_OK;
}

static lath_status next_batch(lath_source *source, lath_turn turn, lath_batch *out, lath_error *err) {
    parquet_source *s = (parquet_source *)source;
    do {
        LATH_TRY(read_batch(s, turn, out, err));
        if (s->scan.purpose == LATH_SCAN_SURVEY || s->void_slots[turn.slot]) out->rows = 0;
    } while (!out->rows && s->workers[turn.worker]->piece.range.rows);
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

static lath_status open_file(parquet_source *s, const lath_parquet_options *options, lath_error *err) {
    lath_pq_footer *footer = &s->file.footer;
    LATH_TRY(lath_pq_footer_read(s->file.input, footer, err));
    const lath_pq_schema *schema = &footer->schema;
    s->int96_seen = lath_arena_alloc(&footer->arena, schema->leaf_count, sizeof *s->int96_seen);
    if (!s->int96_seen) return lath_fail_memory(err);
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
    s->base.count_rows = count_rows;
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
    const lath_pq_node *node = &footer->schema.root->children[column];
    for (size_t i = 0; i < footer->metadata.row_groups_count; i++) {
        const lath_pq_row_group *group = &footer->metadata.row_groups[i];
        if (!group->num_rows || node->field->type.id == LATH_TYPE_NULL) continue;
        if (lath_type_is_nested(&node->field->type)) return false;
        if (group->columns[node->first_leaf].meta_data.statistics.null_count != group->num_rows) return false;
    }
    return true;
}
