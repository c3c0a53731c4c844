#include "parquet/read/worker.h"

/* For one leaf. A batch that passes it is read again in smaller ones. */
enum { BATCH_LIMIT = 8 << 20 };

lath_status lath_pq_worker_open(const lath_pq_pass *pass, lath_pq_worker **out, lath_error *err) {
    lath_pq_worker *w = lath_alloc(1, sizeof *w);
    if (!w) return lath_fail_memory(err);
    w->pass = pass;
    w->matcher.predicate = pass->scan.predicate;
    w->readers = lath_alloc(pass->scan.column_count, sizeof *w->readers);
    w->views = lath_alloc(pass->scan.column_count, sizeof *w->views);
    if (!w->readers || !w->views) {
        lath_pq_worker_close(w);
        return lath_fail_memory(err);
    }
    *out = w;
    return LATH_OK;
}

void lath_pq_worker_close(lath_pq_worker *w) {
    if (!w) return;
    for (size_t i = 0; w->readers && i < w->pass->scan.column_count; i++) lath_pq_column_free(&w->readers[i]);
    lath_pq_column_free(&w->roaming);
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

static lath_status aim(lath_pq_worker *w, lath_pq_column_reader *reader, size_t column, lath_error *err) {
    const lath_scan *scan = &w->pass->scan;
    lath_pq_file *file = w->pass->file;
    /* Nobody takes a survey's batches, so the cheapest forms will do. */
    unsigned forms =
        scan->purpose == LATH_SCAN_SURVEY ? LATH_FORM_SPANS | LATH_FORM_DICTIONARY : scan->forms[column];
    lath_pq_setting setting = {file, &w->space, forms, .shares = reader != &w->roaming};
    lath_status status = lath_pq_column_aim(
        reader, &file->footer.schema.root->children[scan->columns[column]], setting, &w->views[column], err);
    if (status != LATH_OK) lath_pq_column_free(reader);
    return status;
}

static bool has_whole_group(const lath_pq_worker *w) {
    lath_pq_range range = w->piece.range;
    return range.rows == (uint64_t)w->pass->file->footer.metadata.row_groups[range.group].num_rows;
}

/* Workers that took the columns in one order would wait at each shared page for the same one to decode it.
 * So each pair starts on a stretch of its own, from opposite ends. */
static void order_columns(lath_pq_worker *w, size_t index) {
    w->goes_back = index % 2;
    w->first_column = (index + w->goes_back) * w->pass->scan.column_count / w->pass->worker_count;
}

static size_t column_at(const lath_pq_worker *w, size_t step, size_t count) {
    size_t column = w->first_column + (w->goes_back ? count - 1 - step : step);
    return column < count ? column : column - count;
}

lath_status lath_pq_worker_start(lath_pq_worker *w, size_t index, lath_pq_piece piece, lath_error *err) {
    w->piece = piece;
    w->place = (lath_strip_place){piece.strip.first, 0};
    w->untested_batches = 0;
    w->is_void = false;
    w->space.own_entries = w->pass->worker_count == 1 || has_whole_group(w) ? SIZE_MAX : piece.usual_rows;
    order_columns(w, piece.strip.count ? 0 : index);
    for (size_t i = 0; !piece.strip.count && i < w->pass->scan.column_count; i++)
        if (!w->readers[i].node) LATH_TRY(aim(w, &w->readers[i], i, err));
    return LATH_OK;
}

bool lath_pq_worker_is_done(const lath_pq_worker *w) {
    return w->place.column == w->piece.strip.first + LATH_MAX(w->piece.strip.count, 1);
}

/* Returns whether any value was far. */
static bool note_int96(atomic_uint *leaves, const lath_pq_column_reader *reader) {
    unsigned seen = reader->leaf ? reader->leaf->conversion.int96_seen : 0;
    if (seen) leaves[reader->node->first_leaf] |= seen;
    bool any = seen & LATH_PQ_INT96_FAR;
    for (size_t i = 0; i < reader->node->field->child_count; i++)
        any |= note_int96(leaves, &reader->children[i]);
    return any;
}

static uint64_t next_row(const lath_pq_worker *w) { return w->piece.range.first + w->place.row; }

static lath_status read_column(lath_pq_worker *w, lath_pq_column_reader *reader, size_t skipped, size_t rows,
                               lath_error *err) {
    LATH_TRY(lath_pq_column_read(reader, w->piece.range.group, next_row(w) + skipped, rows, err));
    if (w->pass->int96_seen) w->is_void |= note_int96(w->pass->int96_seen, reader);
    return LATH_OK;
}

/* May make `*rows` fewer. */
static lath_status read_of_strip(lath_pq_worker *w, size_t *rows, lath_batch *out, lath_error *err) {
    size_t column = w->place.column;
    bool roams = has_whole_group(w);
    lath_pq_column_reader *reader = roams ? &w->roaming : &w->readers[column];
    if (!reader->node || (roams && !w->place.row)) LATH_TRY(aim(w, reader, column, err));
    /* Values that lie in one page need no copy. */
    size_t in_page = w->place.row ? lath_pq_column_rows_in_page(reader) : 0;
    if (in_page) *rows = LATH_MIN(*rows, in_page);
    *out = (lath_batch){*rows, reader->view};
    return read_column(w, reader, 0, *rows, err);
}

/* Either the columns that the predicate reads, or the others. */
static lath_status read_columns(lath_pq_worker *w, bool tested, size_t skipped, size_t rows,
                                lath_error *err) {
    for (size_t step = 0, count = w->pass->scan.column_count; step < count; step++) {
        size_t i = column_at(w, step, count);
        if (w->pass->tested[i] == tested) LATH_TRY(read_column(w, &w->readers[i], skipped, rows, err));
    }
    return LATH_OK;
}

static lath_status take_columns(lath_pq_worker *w, bool tested, lath_rows rows, lath_error *err) {
    const lath_scan *scan = &w->pass->scan;
    for (size_t i = 0; i < scan->column_count; i++)
        if (w->pass->tested[i] == tested)
            LATH_TRY(lath_take(w->readers[i].node->field, &w->views[i], rows, scan->forms[i], &w->stock,
                               &w->views[i], err));
    return LATH_OK;
}

/* The other columns are read only from the first row that passes to the last. */
static lath_status read_passing(lath_pq_worker *w, lath_rows rows, lath_error *err) {
    if (!rows.count) return LATH_OK;
    lath_stock_clear(&w->stock);
    LATH_TRY(take_columns(w, true, rows, err));
    uint32_t first = rows.list[0];
    for (size_t i = 0; i < rows.count; i++) rows.list[i] -= first;
    LATH_TRY(read_columns(w, false, first, rows.list[rows.count - 1] + 1, err));
    return take_columns(w, false, rows, err);
}

/* The pass tests the rows again, so testing them here is a loss for as long as many of them pass. */
static lath_status read_rows(lath_pq_worker *w, size_t rows, lath_batch *out, lath_error *err) {
    enum { MANY_IS_ONE_IN = 8, UNTESTED_BATCHES = 7 };
    *out = (lath_batch){rows, w->views};
    LATH_TRY(read_columns(w, true, 0, rows, err));
    if (w->untested_batches) w->untested_batches--;
    else if (w->pass->scan.predicate) {
        lath_rows passing;
        LATH_TRY(lath_matcher_run(&w->matcher, out, &passing, err));
        if (passing.count <= rows / MANY_IS_ONE_IN) {
            out->rows = passing.count;
            return read_passing(w, passing, err);
        }
        w->untested_batches = UNTESTED_BATCHES;
    }
    return read_columns(w, false, 0, rows, err);
}

static lath_status try_batch(lath_pq_worker *w, size_t *rows, lath_batch *out, lath_error *err) {
    w->space.batch_limit = *rows > 1 ? BATCH_LIMIT : INT32_MAX;
    w->space.overfull = false;
    return w->piece.strip.count ? read_of_strip(w, rows, out, err) : read_rows(w, *rows, out, err);
}

lath_status lath_pq_worker_read(lath_pq_worker *w, lath_batch *out, lath_error *err) {
    lath_pq_piece *piece = &w->piece;
    size_t rows = LATH_MIN(piece->batch_rows, piece->range.rows - w->place.row);
    for (lath_status status; (status = try_batch(w, &rows, out, err)) != LATH_OK;) {
        if (status == LATH_NO_MEMORY && !w->space.overfull)
            return status; /* which may leave things half made */
        /* Which fault is met first must not depend on the worker. */
        if (w->first_column || w->goes_back) order_columns(w, 0);
        else if (w->space.overfull && rows > 1) rows = piece->batch_rows = LATH_MAX(rows / 8, 1);
        else return status;
    }
    lath_strip_advance(&w->place, rows, piece->range.rows);
    return LATH_OK;
}
