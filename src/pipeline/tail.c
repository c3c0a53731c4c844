/* tail: a sink that keeps the last rows it is given, and passes them to the destination when it finishes. */
#include "column/builder.h"
#include "pipeline/commands.h"

enum { CHUNK_ROWS = 4096, CHUNK_TEXT_BYTES = 4 << 20 };

typedef struct chunk {
    struct chunk *next;
    lath_builder rows; /* of the schema, as one struct column */
} chunk;

/* The last rows so far, and at most a chunk more. */
typedef struct queue {
    chunk *first, *last, *spare;
    uint64_t rows;
} queue;

typedef struct tail_sink {
    lath_sink base;
    const lath_field *schema;
    lath_sink *destination;
    queue committed;
    size_t slot_count;
    queue slots[];
} tail_sink;

static void free_chunks(chunk *next) {
    for (chunk *c = next; c; c = next) {
        next = c->next;
        lath_builder_free(&c->rows);
        lath_free(c);
    }
}

static lath_status add_chunk(queue *q, const lath_field *schema, lath_error *err) {
    bool is_new = !q->spare;
    chunk *c = is_new ? lath_alloc(1, sizeof *c) : q->spare;
    if (!c) return lath_fail_memory(err);
    q->spare = c->next;
    c->next = NULL;
    *(q->last ? &q->last->next : &q->first) = c;
    q->last = c;
    return is_new ? lath_builder_init(&c->rows, schema, err) : LATH_OK;
}

static void drop_first_chunk(queue *q) {
    chunk *c = q->first;
    q->first = c->next;
    if (!q->first) q->last = NULL;
    q->rows -= c->rows.length;
    lath_builder_clear(&c->rows);
    c->next = q->spare;
    q->spare = c;
}

static size_t text_bytes(const lath_builder *builder) {
    size_t size = builder->bytes.size;
    for (size_t i = 0; i < builder->field->child_count; i++) size += text_bytes(&builder->children[i]);
    return size;
}

/* Adds the end of `table`: as many rows as could be among the last `wanted`. */
static lath_status add_rows(queue *q, const lath_field *schema, lath_column table, uint64_t wanted,
                            lath_error *err) {
    size_t count = (size_t)LATH_MIN(table.length, wanted);
    if (!count) return LATH_OK;
    while (q->first && q->rows - q->first->rows.length + count >= wanted) drop_first_chunk(q);
    if (!q->last || q->last->rows.length >= CHUNK_ROWS || text_bytes(&q->last->rows) >= CHUNK_TEXT_BYTES)
        LATH_TRY(add_chunk(q, schema, err));
    q->rows += count;
    return lath_builder_append_column(&q->last->rows, &table, table.length - count, count, err);
}

static lath_status append(lath_sink *base, lath_turn turn, const lath_batch *batch, lath_error *err) {
    tail_sink *sink = (tail_sink *)base;
    lath_column table = {.length = batch->rows, .children = batch->columns};
    return add_rows(&sink->slots[turn.slot], sink->schema, table, base->last_rows, err);
}

static lath_status commit(lath_sink *base, lath_turn turn, lath_error *err) {
    tail_sink *sink = (tail_sink *)base;
    for (queue *slot = &sink->slots[turn.slot]; slot->first; drop_first_chunk(slot))
        LATH_TRY(add_rows(&sink->committed, sink->schema, lath_builder_view(&slot->first->rows),
                          base->last_rows, err));
    return LATH_OK;
}

static lath_status finish(lath_sink *base, lath_error *err) {
    tail_sink *sink = (tail_sink *)base;
    queue *kept = &sink->committed, *cut = &sink->slots[0];
    for (size_t piece = 0; kept->first; drop_first_chunk(kept)) {
        lath_column table = lath_builder_view(&kept->first->rows);
        if (kept->rows > base->last_rows) {
            LATH_TRY(add_rows(cut, sink->schema, table, base->last_rows - (kept->rows - table.length), err));
            table = lath_builder_view(&cut->first->rows);
        }
        LATH_TRY(lath_sink_send_piece(sink->destination, piece++, &(lath_batch){table.length, table.children},
                                      err));
    }
    return sink->destination->ops->finish(sink->destination, err);
}

static void close_sink(lath_sink *base) {
    tail_sink *sink = (tail_sink *)base;
    if (sink->destination) sink->destination->ops->close(sink->destination);
    for (size_t i = 0; i <= sink->slot_count; i++) {
        queue *q = i < sink->slot_count ? &sink->slots[i] : &sink->committed;
        free_chunks(q->first);
        free_chunks(q->spare);
    }
    lath_free(sink);
}

static lath_status open_sink(void *context, const lath_field *schema, lath_sink **out, lath_error *err) {
    static const lath_sink_ops ops = {
        .append = append, .commit = commit, .finish = finish, .close = close_sink};
    lath_run *run = context;
    size_t slots = lath_crew_slots(run->crew);
    unsigned *forms = lath_arena_alloc(&run->arena, schema->child_count, sizeof *forms);
    tail_sink *sink = forms ? lath_alloc(1, sizeof *sink + slots * sizeof(queue)) : NULL;
    if (!sink) return lath_fail_memory(err);
    for (size_t i = 0; i < schema->child_count; i++) forms[i] = LATH_FORM_SPANS | LATH_FORM_DICTIONARY;
    *sink = (tail_sink){{&ops, forms, .last_rows = run->job->limit}, schema, .slot_count = slots};
    lath_status status = lath_destination_sink(&run->destination, schema, run->crew, &sink->destination, err);
    if (status == LATH_OK) *out = &sink->base;
    else close_sink(&sink->base);
    return status;
}

lath_status lath_run_tail(lath_run *run, lath_error *err) {
    if (!run->job->limit) return lath_run_copy(run, err);
    lath_delivery delivery = lath_run_delivery(run);
    delivery.open_sink = open_sink;
    return lath_run_deliver(delivery, err);
}
