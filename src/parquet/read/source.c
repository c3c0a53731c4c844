#include "parquet/read.h"

#include "parquet/annotation.h"
#include "parquet/arrow_schema.h"
#include "parquet/read/column.h"
#include "parquet/read/plan.h"

/* For one leaf. A batch that passes it is read again in smaller ones. */
enum { BATCH_LIMIT = 32 << 20 };

typedef struct worker {
    lath_pq_workspace space;
    lath_pq_column_reader *readers;
    lath_column *views;
    lath_pq_piece piece; /* what is left of it */
} worker;

typedef struct parquet_source {
    lath_source base;
    lath_scan scan;
    lath_pq_plan plan;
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
    lath_free(w->readers);
    lath_free(w->views);
    lath_free(w);
}

static lath_status init_worker(parquet_source *s, worker *w, lath_error *err) {
    const lath_scan *scan = &s->scan;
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

static void end_pass(parquet_source *s) {
    for (size_t i = 0; s->workers && i < s->worker_count; i++)
        free_worker(s->workers[i], s->scan.column_count);
    lath_free((void *)s->workers);
    lath_free(s->void_slots);
    s->workers = NULL;
    s->void_slots = NULL;
    lath_pq_plan_free(&s->plan);
}

static lath_status begin(lath_source *source, const lath_scan *scan, size_t *pieces, lath_error *err) {
    parquet_source *s = (parquet_source *)source;
    const lath_pq_footer *footer = &s->file.footer;
    end_pass(s);
    s->scan = *scan;
    s->worker_count = lath_crew_workers(scan->crew);
    s->workers = (worker **)lath_alloc(s->worker_count, sizeof *s->workers);
    s->void_slots = lath_alloc(lath_crew_slots(scan->crew), sizeof *s->void_slots);
    if (!s->workers || !s->void_slots) return lath_fail_memory(err);
    for (size_t group = 0; group < footer->metadata.row_groups_count; group++) {
        lath_pq_range whole = {group, 0, (uint64_t)footer->metadata.row_groups[group].num_rows};
        LATH_TRY(lath_pq_plan_add(&s->plan, footer, scan, whole, err));
    }
    *pieces = s->plan.pieces;
    return LATH_OK;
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
    s->workers[turn.worker]->piece = lath_pq_plan_piece(&s->plan, turn.piece);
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

static lath_status read_columns(parquet_source *s, worker *w, size_t slot, size_t rows, lath_error *err) {
    w->space.batch_limit = rows > 1 ? BATCH_LIMIT : INT32_MAX;
    w->space.overfull = false;
    for (size_t i = 0; i < s->scan.column_count; i++) {
        LATH_TRY(lath_pq_column_read(&w->readers[i], w->piece.range.group, w->piece.range.first, rows, err));
        if (s->base.provisional && note_int96(s, &w->readers[i])) s->void_slots[slot] = true;
    }
    return LATH_OK;
}

static lath_status read_batch(parquet_source *s, lath_turn turn, lath_batch *out, lath_error *err) {
    worker *w = s->workers[turn.worker];
    lath_pq_piece *piece = &w->piece;
    size_t rows = LATH_MIN(piece->batch_rows, piece->range.rows);
    for (lath_status status; rows && (status = read_columns(s, w, turn.slot, rows, err)) != LATH_OK;) {
        if (!w->space.overfull || rows == 1) return status;
        rows = piece->batch_rows = LATH_MAX(rows / 8, 1);
    }
    piece->range.first += rows;
    piece->range.rows -= rows;
    *out = (lath_batch){rows, w->views};
    return LATH_OK;
}

static lath_status next_batch(lath_source *source, lath_turn turn, lath_batch *out, lath_error *err) {
    parquet_source *s = (parquet_source *)source;
    do LATH_TRY(read_batch(s, turn, out, err));
    while (out->rows && (s->scan.purpose == LATH_SCAN_SURVEY || s->void_slots[turn.slot]));
    return LATH_OK;
}

static lath_status commit_piece(lath_source *source, lath_turn turn, lath_piece_verdict *verdict,
                                lath_error *err) {
    parquet_source *s = (parquet_source *)source;
    (void)err;
    *verdict = (lath_piece_verdict){turn.piece + 1 == s->plan.pieces, s->void_slots[turn.slot]};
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
    return lath_arrow_schema_apply(schema, &footer->arena, err);
}

lath_status lath_parquet_open(lath_input *input, const lath_parquet_options *options, lath_source **out,
                              lath_error *err) {
    static const lath_source_ops ops = {begin, start_piece, next_batch, commit_piece, end, close_source};
    *out = NULL;
    parquet_source *s = lath_alloc(1, sizeof *s);
    if (!s) return lath_fail_memory(err);
    s->base.ops = &ops;
    s->file.input = input;
    lath_status status = open_file(s, options, err);
    if (status == LATH_OK) *out = &s->base;
    else close_source(&s->base);
    return status;
}
