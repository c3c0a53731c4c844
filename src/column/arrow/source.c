/* The producer's batches are cut and joined into pieces of the usual size, by whichever worker needs the next
 * piece. Each worker then imports its own. */
#include "column/arrow/source.h"

#include "base/file.h"
#include "base/holders.h"
#include "column/arrow/foreign.h"
#include "kernels/bitmap.h"
#include <inttypes.h>
#include <pthread.h>

enum {
    PIECE_ROWS = 128 << 10,
    PIECE_BYTES = 16 << 20,
    ARRAY_BYTES = 256, /* about what an array takes besides its rows, which bounds those in a piece */
    BATCH_ROWS = 4096,
    BATCH_BYTES = 4 << 20,
    COLUMN_LIMIT = 32 << 20, /* a batch that passes it is imported again in smaller ones */
};

/* One of the producer's batches. */
typedef struct arrival {
    lath_holders holders;
    struct ArrowArray array;
    double row_bytes;
    uint64_t number; /* from 1 */
} arrival;

typedef struct segment {
    arrival *arrival; /* held */
    int64_t first, rows;
} segment;

typedef struct piece {
    lath_buffer segments;
    size_t done; /* segments */
    bool is_last;
} piece;

typedef struct worker {
    lath_importer importer;
    lath_column *columns;
    size_t batch_rows;
} worker;

typedef struct arrow_source {
    lath_source base;
    struct ArrowArrayStream *stream;
    const char *name;
    double piece_bytes;
    lath_arena arena;
    lath_foreign root;
    lath_scan scan;
    worker *workers;
    piece *pieces; /* piece p is at p % piece_count */
    size_t worker_count, piece_count;

    pthread_mutex_t lock; /* guards the stream and the rest */
    segment uncut;
    uint64_t arrivals;
    int64_t rows_fetched;
    size_t pieces_cut;
    bool has_ended;
    lath_status failure; /* of the last piece that was cut */
    lath_error error;
} arrow_source;

static void release_arrival(arrival *a) {
    if (!a || !lath_let_go(&a->holders)) return;
    if (a->array.release) a->array.release(&a->array);
    lath_free(a);
}

static size_t segment_count(const piece *p) { return p->segments.size / sizeof(segment); }
static segment *next_segment(const piece *p) { return (segment *)p->segments.data + p->done; }

static void empty_piece(piece *p) {
    for (; p->done < segment_count(p); p->done++) release_arrival(next_segment(p)->arrival);
    p->segments.size = p->done = 0;
}

static lath_status fail_stream(const arrow_source *s, int code, lath_error *err) {
    const char *cause = s->stream->get_last_error(s->stream);
    return lath_fail(err, LATH_IO, "the producer failed: %s",
                     lath_excerpt_of(cause && *cause ? cause : strerror(code)).text);
}

static lath_status blame_column(const arrow_source *s, uint64_t batch, size_t index, lath_status status,
                                lath_error *err) {
    if (status == LATH_OK) return LATH_OK;
    lath_excerpt column = lath_excerpt_of(s->base.schema->children[s->scan.columns[index]].name);
    lath_error_prefix(err, "%s, batch %" PRIu64 ", column \"%s\": ", s->name, batch, column.text);
    lath_error_locate(err, s->name, 0, column.text);
    return status;
}

static bool is_table(const arrow_source *s, const struct ArrowArray *array) {
    if (array->length < 0 || array->offset < 0 || (size_t)array->n_children != s->base.schema->child_count ||
        (array->n_children && !array->children))
        return false;
    const uint8_t *validity =
        array->null_count && array->n_buffers && array->buffers ? array->buffers[0] : NULL;
    return !validity || lath_bitmap()->count_ones(validity, (size_t)array->offset, (size_t)array->length) ==
                            (size_t)array->length;
}

static lath_status inspect(const arrow_source *s, arrival *a, lath_error *err) {
    if (!is_table(s, &a->array))
        return lath_blame(s->name,
                          lath_fail(err, LATH_CORRUPT,
                                    "batch %" PRIu64 " has null rows, or other columns than the schema",
                                    a->number),
                          err);
    a->row_bytes = 1;
    for (size_t i = 0; a->array.length && i < s->scan.column_count; i++) {
        const struct ArrowArray *column = a->array.children[s->scan.columns[i]];
        double bytes = 0;
        lath_status status = lath_foreign_inspect(&s->root.children[s->scan.columns[i]], column, &bytes, err);
        if (status == LATH_OK && column->length - a->array.offset < a->array.length)
            status = lath_fail(err, LATH_CORRUPT, "it is shorter than its batch");
        LATH_TRY(blame_column(s, a->number, i, status, err));
        a->row_bytes += bytes;
    }
    return LATH_OK;
}

static lath_status fetch(arrow_source *s, lath_error *err) {
    release_arrival(s->uncut.arrival);
    arrival *a = lath_alloc(1, sizeof *a);
    s->uncut = (segment){.arrival = a};
    if (!a) return lath_fail_memory(err);
    a->number = ++s->arrivals;
    int code = s->stream->get_next(s->stream, &a->array);
    if (code) {
        a->array.release = NULL;
        return lath_blame(s->name, fail_stream(s, code, err), err);
    }
    s->has_ended = !a->array.release;
    if (s->has_ended) return LATH_OK;
    LATH_TRY(inspect(s, a, err));
    s->rows_fetched += s->uncut.rows = a->array.length;
    return LATH_OK;
}

static lath_status cut_piece(arrow_source *s, piece *p, lath_error *err) {
    empty_piece(p);
    int64_t rows_left = PIECE_ROWS;
    for (double bytes_left = s->piece_bytes; rows_left && bytes_left > 0 && !s->has_ended;) {
        if (!s->uncut.rows) {
            LATH_TRY(fetch(s, err));
            continue;
        }
        segment part = s->uncut;
        double fitting = LATH_MIN(bytes_left / part.arrival->row_bytes + 1, (double)rows_left);
        part.rows = LATH_MIN(part.rows, (int64_t)fitting);
        LATH_TRY(lath_buffer_append(&p->segments, &part, sizeof part, err));
        lath_hold(&part.arrival->holders);
        s->uncut.first += part.rows;
        s->uncut.rows -= part.rows;
        rows_left -= part.rows;
        bytes_left -=
            (double)part.rows * part.arrival->row_bytes + ARRAY_BYTES * (double)s->base.schema->child_count;
    }
    p->is_last = s->has_ended;
    return LATH_OK;
}

static piece *piece_of(const arrow_source *s, size_t number) { return &s->pieces[number % s->piece_count]; }

static lath_status start_piece(lath_source *source, lath_turn turn, lath_error *err) {
    arrow_source *s = (arrow_source *)source;
    pthread_mutex_lock(&s->lock);
    while (s->pieces_cut <= turn.piece && s->failure == LATH_OK)
        s->failure = cut_piece(s, piece_of(s, s->pieces_cut++), &s->error);
    lath_status status = turn.piece + 1 >= s->pieces_cut ? s->failure : LATH_OK;
    if (status != LATH_OK) *err = s->error;
    bool has_more = !s->has_ended && s->failure == LATH_OK;
    pthread_mutex_unlock(&s->lock);
    if (has_more && !turn.piece) lath_crew_expect_more(s->scan.crew);
    s->workers[turn.worker].batch_rows = BATCH_ROWS;
    return status;
}

static lath_status import_rows(const arrow_source *s, worker *w, const segment *from, size_t rows,
                               lath_error *err) {
    const struct ArrowArray *table = &from->arrival->array;
    lath_picks picks = {rows, table->offset + from->first, NULL};
    lath_stock_clear(&w->importer.stock);
    w->importer.limit = rows > 1 ? COLUMN_LIMIT : INT32_MAX;
    w->importer.overfull = false;
    w->importer.batch = from->arrival->number;
    for (size_t i = 0; i < s->scan.column_count; i++) {
        size_t column = s->scan.columns[i];
        lath_status status =
            lath_foreign_import(&w->importer, &s->root.children[column], table->children[column], picks,
                                s->scan.forms[i], &w->columns[i], err);
        LATH_TRY(blame_column(s, from->arrival->number, i, status, err));
    }
    return LATH_OK;
}

static lath_status import_batch(arrow_source *s, lath_turn turn, lath_batch *out, lath_error *err) {
    worker *w = &s->workers[turn.worker];
    piece *p = piece_of(s, turn.piece);
    *out = (lath_batch){0, w->columns};
    if (p->done < segment_count(p) && !next_segment(p)->rows) {
        release_arrival(next_segment(p)->arrival);
        p->done++;
    }
    if (p->done == segment_count(p)) return LATH_OK;
    segment *from = next_segment(p);
    size_t rows = (size_t)LATH_MIN(BATCH_BYTES / from->arrival->row_bytes + 1, (double)w->batch_rows);
    rows = LATH_MIN(rows, (size_t)from->rows);
    for (lath_status status; (status = import_rows(s, w, from, rows, err)) != LATH_OK;) {
        if (!w->importer.overfull || rows == 1) return status;
        rows = w->batch_rows = LATH_MAX(rows / 8, 1);
    }
    from->first += (int64_t)rows;
    from->rows -= (int64_t)rows;
    out->rows = rows;
    return LATH_OK;
}

static lath_status next_batch(lath_source *source, lath_turn turn, lath_batch *out, lath_error *err) {
    arrow_source *s = (arrow_source *)source;
    do LATH_TRY(import_batch(s, turn, out, err));
    while (out->rows && s->scan.purpose == LATH_SCAN_SURVEY);
    return LATH_OK;
}

static lath_status commit_piece(lath_source *source, lath_turn turn, lath_piece_verdict *verdict,
                                lath_error *err) {
    (void)err;
    verdict->last = piece_of((arrow_source *)source, turn.piece)->is_last;
    return LATH_OK;
}

static lath_status end(lath_source *source, bool *again, lath_error *err) {
    (void)err;
    *again = false;
    source->row_count = ((arrow_source *)source)->rows_fetched;
    return LATH_OK;
}

static lath_status check_types(const arrow_source *s, lath_error *err) {
    for (size_t i = 0; i < s->scan.column_count; i++) {
        const lath_foreign *column = &s->root.children[s->scan.columns[i]];
        if (!column->unsupported) continue;
        lath_excerpt name = lath_excerpt_of(column->field->name);
        lath_error_set(err,
                       "%s, column \"%s\": Arrow's format \"%s\" is not supported\n  cast the column, or "
                       "leave it out with --columns",
                       s->name, name.text, lath_excerpt_of(column->unsupported).text);
        lath_error_locate(err, s->name, 0, name.text);
        return LATH_UNSUPPORTED;
    }
    return LATH_OK;
}

static lath_status begin(lath_source *source, const lath_scan *scan, size_t *pieces, lath_error *err) {
    arrow_source *s = (arrow_source *)source;
    if (s->workers)
        return lath_blame(s->name, lath_fail(err, LATH_USAGE, "a stream can be read only once"), err);
    s->scan = *scan;
    LATH_TRY(check_types(s, err));
    s->workers = lath_arena_alloc(&s->arena, lath_crew_workers(scan->crew), sizeof *s->workers);
    s->pieces = lath_arena_alloc(&s->arena, lath_crew_slots(scan->crew), sizeof *s->pieces);
    if (!s->workers || !s->pieces) return lath_fail_memory(err);
    s->worker_count = lath_crew_workers(scan->crew);
    s->piece_count = lath_crew_slots(scan->crew);
    for (size_t i = 0; i < s->worker_count; i++)
        if (!(s->workers[i].columns = lath_arena_alloc(&s->arena, scan->column_count, sizeof(lath_column))))
            return lath_fail_memory(err);
    *pieces = SIZE_MAX;
    return LATH_OK;
}

static void close_source(lath_source *source) {
    arrow_source *s = (arrow_source *)source;
    for (size_t i = 0; i < s->worker_count; i++) lath_stock_free(&s->workers[i].importer.stock);
    for (size_t i = 0; i < s->piece_count; i++) {
        empty_piece(&s->pieces[i]);
        lath_buffer_free(&s->pieces[i].segments);
    }
    release_arrival(s->uncut.arrival);
    pthread_mutex_destroy(&s->lock);
    lath_arena_free(&s->arena);
    lath_free(s);
}

static lath_status read_schema(arrow_source *s, lath_error *err) {
    struct ArrowSchema schema = {0};
    int code = s->stream->get_schema(s->stream, &schema);
    if (code) return fail_stream(s, code, err);
    lath_status status = lath_foreign_from_schema(&schema, &s->arena, &s->root, err);
    if (schema.release) schema.release(&schema);
    s->base.schema = s->root.field;
    return status;
}

lath_status lath_arrow_source_open(struct ArrowArrayStream *stream, const char *name, size_t piece_bytes,
                                   lath_source **out, lath_error *err) {
    static const lath_source_ops ops = {begin, start_piece, next_batch, commit_piece, end, close_source};
    arrow_source *s = lath_alloc(1, sizeof *s);
    if (!s) return lath_fail_memory(err);
    s->base = (lath_source){.ops = &ops, .accepts_every_piece = true, .row_count = -1};
    s->stream = stream;
    s->name = name;
    s->piece_bytes = (double)(piece_bytes ? piece_bytes : PIECE_BYTES);
    pthread_mutex_init(&s->lock, NULL);
    lath_status status = lath_blame(name, read_schema(s, err), err);
    if (status == LATH_OK) *out = &s->base;
    else close_source(&s->base);
    return status;
}
