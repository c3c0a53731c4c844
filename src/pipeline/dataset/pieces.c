#include "pipeline/dataset/pieces.h"

#include <pthread.h>

enum { MOST_FILES_PER_PIECE = 128 };

typedef struct large_file {
    lath_visit visit;
    lath_held_notes notes;
    size_t assigned, committed; /* pieces */
    bool is_over;               /* its last piece is committed; a stream may have been assigned more */
} large_file;

typedef struct assignment {
    large_file *large;
    size_t piece;      /* of the large file */
    size_t first, end; /* else these members; none after the last */
    lath_status status;
    lath_error error;

    lath_outline outline;
    bool has_rows, is_void;
    lath_held_notes notes;
} assignment;

typedef struct worker {
    lath_adapter adapter;
    lath_visit visit; /* to a small file */
    size_t piece;     /* of that file */
    size_t next_member;
    lath_strip_place place;
} worker;

struct lath_pieces {
    lath_dataset *dataset;
    const lath_dataset_plan *plan;
    lath_crew *solo; /* as small files see the crew */
    worker *workers;
    assignment *assignments; /* piece p is at p % slot_count */
    large_file *large_files; /* one more than there are slots; a closed visit marks a free one */
    size_t worker_count, slot_count;

    pthread_mutex_t lock; /* for the rest, and for a large file's counts */
    size_t assigned, next_member;
    large_file *current; /* that may have pieces left */
};

static assignment *assignment_of(const lath_pieces *p, lath_turn turn) {
    return &p->assignments[turn.piece % p->slot_count];
}

static size_t end_of_run(const lath_dataset *d, size_t first) {
    size_t end = first, limit = LATH_MIN(lath_end_of_read(d), first + MOST_FILES_PER_PIECE);
    for (float share = 0; end < limit && share < 1 && !lath_member_is_large(&d->members[end]); end++)
        share += d->members[end].share;
    return end;
}

/* Assigning, under the lock */

static lath_status open_large(lath_pieces *p, lath_error *err) {
    large_file *large = p->large_files;
    while (large->visit.member) large++;
    large->assigned = large->committed = 0;
    large->is_over = false;
    p->current = large;
    lath_status status = lath_visit_open(&large->visit, p->plan, &p->dataset->members[p->next_member++],
                                         p->plan->scan.crew, &large->notes, err);
    if (status != LATH_OK) large->visit.pieces = 0;
    return status;
}

/* A large file with nothing to read still gets a piece, whose commit closes it. */
static void assign(lath_pieces *p, assignment *a) {
    const lath_dataset *d = p->dataset;
    a->status = LATH_OK;
    a->has_rows = a->is_void = false;
    if (!p->current && p->next_member < lath_end_of_read(d) &&
        lath_member_is_large(&d->members[p->next_member]))
        a->status = open_large(p, &a->error);
    a->large = p->current;
    a->first = p->next_member;
    a->end = p->next_member = a->large ? a->first : end_of_run(d, a->first);
    if (!a->large) return;
    a->piece = a->large->assigned++;
    if (a->large->assigned >= a->large->visit.pieces) p->current = NULL;
}

/* On a worker */

static lath_turn turn_within(const assignment *a, lath_turn turn) {
    return (lath_turn){a->piece, turn.worker, turn.slot};
}

static bool has_piece(const assignment *a) { return a->piece < a->large->visit.pieces; }

/* A file's last strip brings the columns that the file lacks. */
static void outline_strip(const lath_pieces *p, assignment *a) {
    const lath_visit *visit = &a->large->visit;
    if (visit->source->outline_piece) a->outline = visit->source->outline_piece(visit->source, a->piece);
    lath_strip *strip = &a->outline.strip;
    if (strip->count && strip->first + strip->count == visit->scan.column_count)
        strip->count = p->plan->scan.column_count - strip->first;
}

lath_outline lath_pieces_outline(const lath_pieces *p, size_t piece) {
    return assignment_of(p, (lath_turn){.piece = piece})->outline;
}

lath_status lath_pieces_start(lath_pieces *p, lath_turn turn, lath_error *err) {
    pthread_mutex_lock(&p->lock);
    while (p->assigned <= turn.piece) assign(p, &p->assignments[p->assigned++ % p->slot_count]);
    pthread_mutex_unlock(&p->lock);
    assignment *a = assignment_of(p, turn);
    if (a->status != LATH_OK) *err = a->error;
    LATH_TRY(a->status);
    p->workers[turn.worker].next_member = a->first;
    a->outline = (lath_outline){.is_guess = true};
    if (!a->large || !has_piece(a)) return LATH_OK;
    if (a->large->visit.scan.takes_strips) outline_strip(p, a);
    p->workers[turn.worker].place = (lath_strip_place){a->outline.strip.first, 0};
    lath_source *source = a->large->visit.source;
    return source->ops->start_piece(source, turn_within(a, turn), err);
}

/* Starts the next piece of the worker's small file, or else ends the file. */
static lath_status advance(worker *w, assignment *a, bool is_last, lath_error *err) {
    lath_source *source = w->visit.source;
    if (!is_last && w->piece < w->visit.pieces)
        return source->ops->start_piece(source, (lath_turn){.piece = w->piece}, err);
    LATH_TRY(lath_visit_end(&w->visit, &a->is_void, err));
    lath_visit_close(&w->visit);
    return LATH_OK;
}

static lath_status next_of_small(lath_pieces *p, worker *w, assignment *a, lath_batch *out, lath_error *err) {
    *out = (lath_batch){0};
    while (w->visit.member || w->next_member < a->end) {
        lath_piece_verdict verdict = {0};
        if (w->visit.member) {
            lath_source *source = w->visit.source;
            LATH_TRY(source->ops->next_batch(source, (lath_turn){.piece = w->piece}, out, err));
            if (out->rows) return LATH_OK;
            LATH_TRY(source->ops->commit_piece(source, (lath_turn){.piece = w->piece++}, &verdict, err));
        } else {
            w->piece = 0;
            LATH_TRY(lath_visit_open(&w->visit, p->plan, &p->dataset->members[w->next_member++], p->solo,
                                     &a->notes, err));
        }
        LATH_TRY(advance(w, a, verdict.last, err));
    }
    return LATH_OK;
}

static lath_status next_of_strip(const lath_pieces *p, worker *w, const assignment *a, lath_turn turn,
                                 lath_batch *out, lath_error *err) {
    enum { BATCH_ROWS = 4096 };
    const lath_visit *visit = &a->large->visit;
    size_t column = w->place.column;
    if (column == a->outline.strip.first + a->outline.strip.count) return LATH_OK;
    if (column < visit->scan.column_count)
        LATH_TRY(visit->source->ops->next_batch(visit->source, turn_within(a, turn), out, err));
    else out->rows = LATH_MIN(a->outline.rows - w->place.row, BATCH_ROWS);
    if (!out->rows) return LATH_OK;
    lath_strip_advance(&w->place, out->rows, a->outline.rows);
    return lath_adapt_in_strip(&w->adapter, p->plan, visit, column, out, err);
}

lath_status lath_pieces_next(lath_pieces *p, lath_turn turn, lath_batch *out, lath_error *err) {
    assignment *a = assignment_of(p, turn);
    worker *w = &p->workers[turn.worker];
    const lath_visit *visit = a->large ? &a->large->visit : &w->visit;
    *out = (lath_batch){0};
    if (a->large && a->outline.strip.count) return next_of_strip(p, w, a, turn, out, err);
    if (!a->large) {
        lath_status status = next_of_small(p, w, a, out, err);
        if (status != LATH_OK) lath_visit_close(&w->visit);
        LATH_TRY(status);
    } else if (has_piece(a))
        LATH_TRY(visit->source->ops->next_batch(visit->source, turn_within(a, turn), out, err));
    if (!out->rows) return LATH_OK;
    a->has_rows = true;
    return lath_adapt(&w->adapter, p->plan, visit, out, err);
}

/* In order */

static lath_status gather_evidence(lath_dataset *d, size_t index, lath_error *err) {
    lath_csv_table *table = &d->members[index].csv.table;
    lath_shape *shape = d->members[index].shape;
    for (size_t i = 0; table->columns && i < table->layout.columns; i++) {
        LATH_TRY(lath_csv_pool_add(&d->pool, shape->joints[i], &table->columns[i], index, err));
        if (lath_dataset_is_described(d))
            lath_csv_gather(&shape->columns[i], &shape->deciders[i], &table->columns[i], index);
    }
    lath_free(table->columns);
    table->columns = NULL;
    return LATH_OK;
}

static lath_status commit_large(lath_pieces *p, assignment *a, lath_turn turn, lath_error *err) {
    lath_dataset *d = p->dataset;
    large_file *large = a->large;
    lath_source *source = large->visit.source;
    /* Rows from past the end come from a wrong guess at where a row starts. */
    lath_piece_verdict verdict = {.last = true, .discard = a->has_rows};
    if (has_piece(a) && !large->is_over) {
        if (d->options.rejects) lath_rejects_name_file(d->options.rejects, large->visit.member->file.path);
        LATH_TRY(source->ops->commit_piece(source, turn_within(a, turn), &verdict, err));
    }
    a->is_void = verdict.discard;

    pthread_mutex_lock(&p->lock);
    large->is_over |= verdict.last;
    if (large->is_over && p->current == large) p->current = NULL;
    bool is_done = ++large->committed == large->assigned && p->current != large;
    pthread_mutex_unlock(&p->lock);
    if (!is_done) return LATH_OK;

    size_t member = (size_t)(large->visit.member - d->members);
    LATH_TRY(lath_visit_end(&large->visit, &a->is_void, err));
    LATH_TRY(lath_digest_add(&d->digest, &large->notes, err));
    pthread_mutex_lock(&p->lock);
    lath_visit_close(&large->visit);
    pthread_mutex_unlock(&p->lock);
    return gather_evidence(d, member, err);
}

lath_status lath_pieces_commit(lath_pieces *p, lath_turn turn, lath_piece_verdict *verdict, lath_error *err) {
    assignment *a = assignment_of(p, turn);
    if (a->large) LATH_TRY(commit_large(p, a, turn, err));
    for (size_t member = a->first; member < a->end; member++)
        LATH_TRY(gather_evidence(p->dataset, member, err));
    *verdict = (lath_piece_verdict){.last = !a->large && a->first == a->end, .discard = a->is_void};
    return lath_digest_add(&p->dataset->digest, &a->notes, err);
}

/* Opening and closing */

static size_t count_pieces(const lath_dataset *d) {
    size_t count = 0;
    for (size_t first = lath_first_read(d); first < lath_end_of_read(d);
         first = end_of_run(d, first), count++)
        if (lath_member_is_large(&d->members[first])) return SIZE_MAX;
    return count;
}

lath_status lath_pieces_open(lath_dataset *dataset, const lath_dataset_plan *plan, lath_pieces **out,
                             size_t *count, lath_error *err) {
    lath_pieces *p = *out = lath_alloc(1, sizeof *p);
    if (!p) return lath_fail_memory(err);
    size_t workers = lath_crew_workers(plan->scan.crew), slots = lath_crew_slots(plan->scan.crew);
    *p = (lath_pieces){.dataset = dataset,
                       .plan = plan,
                       .next_member = lath_first_read(dataset),
                       .workers = lath_alloc(workers, sizeof *p->workers),
                       .assignments = lath_alloc(slots, sizeof *p->assignments),
                       .large_files = lath_alloc(slots + 1, sizeof *p->large_files)};
    pthread_mutex_init(&p->lock, NULL);
    if (!p->workers || !p->assignments || !p->large_files) return lath_fail_memory(err);
    p->worker_count = workers;
    p->slot_count = slots;
    *count = count_pieces(dataset);
    return lath_crew_open(1, &p->solo, err);
}

void lath_pieces_close(lath_pieces *p) {
    if (!p) return;
    for (size_t i = 0; i < p->worker_count; i++) {
        lath_visit_close(&p->workers[i].visit);
        lath_adapter_free(&p->workers[i].adapter);
    }
    for (size_t i = 0; i < p->slot_count; i++) lath_buffer_free(&p->assignments[i].notes.texts);
    for (size_t i = 0; p->slot_count && i <= p->slot_count; i++) {
        lath_visit_close(&p->large_files[i].visit);
        lath_buffer_free(&p->large_files[i].notes.texts);
    }
    pthread_mutex_destroy(&p->lock);
    lath_crew_close(p->solo);
    lath_free(p->workers);
    lath_free(p->assignments);
    lath_free(p->large_files);
    lath_free(p);
}
