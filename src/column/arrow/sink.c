#include "column/arrow/sink.h"

/* Each slab wastes a part of its last huge page, but a stream must give its memory back soon. */
enum { STREAM_SLAB_BYTES = 16 << 20, TABLE_SLAB_BYTES = 128 << 20 };

typedef struct worker {
    lath_block_maker maker;
    size_t expected_rows; /* of the piece: what the source says, else about as many as in the last one */
} worker;

typedef struct block_sink {
    lath_sink base;
    const lath_field *schema;
    lath_outlet *outlet;
    bool has_begun;
    lath_arena arena;
    worker *workers;
    lath_block_list *slots;
    size_t worker_count, slot_count;
} block_sink;

static void expect(lath_sink *base, lath_turn turn, size_t rows) {
    ((block_sink *)base)->workers[turn.worker].expected_rows = rows;
}

static lath_status seal(lath_sink *base, lath_turn turn, lath_error *err) {
    enum { SPARE_IS_ONE_IN = 40 };
    block_sink *sink = (block_sink *)base;
    worker *own = &sink->workers[turn.worker];
    size_t rows = own->maker.rows.length;
    own->expected_rows = rows + rows / SPARE_IS_ONE_IN;
    return rows ? lath_block_maker_seal(&own->maker, &sink->slots[turn.slot], err) : LATH_OK;
}

static lath_status append(lath_sink *base, lath_turn turn, const lath_batch *batch, lath_error *err) {
    block_sink *sink = (block_sink *)base;
    worker *own = &sink->workers[turn.worker];
    lath_block_maker *maker = &own->maker;
    lath_column table = {.length = batch->rows, .children = batch->columns};
    size_t slab_bytes = sink->outlet->is_irrevocable ? STREAM_SLAB_BYTES : TABLE_SLAB_BYTES;
    if (!maker->rows.field) LATH_TRY(lath_block_maker_init(maker, sink->schema, slab_bytes, err));
    if (lath_block_maker_is_full(maker)) LATH_TRY(seal(base, turn, err));
    if (!maker->rows.length && own->expected_rows >= batch->rows)
        LATH_TRY(lath_block_maker_expect(maker, &table, own->expected_rows, err));
    return lath_builder_append_column(&maker->rows, &table, 0, batch->rows, err);
}

static lath_status begin_once(lath_sink *base, lath_error *err) {
    block_sink *sink = (block_sink *)base;
    if (sink->has_begun) return LATH_OK;
    sink->has_begun = true;
    return sink->outlet->begin(sink->outlet, sink->schema, err);
}

static lath_status commit(lath_sink *base, lath_turn turn, lath_error *err) {
    block_sink *sink = (block_sink *)base;
    LATH_TRY(begin_once(base, err));
    for (lath_block *block; (block = lath_block_list_pop(&sink->slots[turn.slot]));)
        LATH_TRY(sink->outlet->take(sink->outlet, block, err));
    return LATH_OK;
}

static void close_sink(lath_sink *base) {
    block_sink *sink = (block_sink *)base;
    for (size_t i = 0; i < sink->worker_count; i++) lath_block_maker_free(&sink->workers[i].maker);
    for (size_t i = 0; i < sink->slot_count; i++) lath_block_list_clear(&sink->slots[i]);
    lath_arena_free(&sink->arena);
    lath_free(sink);
}

lath_status lath_block_sink_open(const lath_field *schema, lath_outlet *outlet, const lath_crew *crew,
                                 lath_sink **out, lath_error *err) {
    static const lath_sink_ops ops = {append, seal, commit, begin_once, close_sink};
    block_sink *sink = lath_alloc(1, sizeof *sink);
    if (!sink) return lath_fail_memory(err);
    unsigned *forms = lath_arena_alloc(&sink->arena, schema->child_count, sizeof *forms);
    sink->workers = lath_arena_alloc(&sink->arena, lath_crew_workers(crew), sizeof *sink->workers);
    sink->slots = lath_arena_alloc(&sink->arena, lath_crew_slots(crew), sizeof *sink->slots);
    if (!forms || !sink->workers || !sink->slots) {
        close_sink(&sink->base);
        return lath_fail_memory(err);
    }
    for (size_t i = 0; i < schema->child_count; i++) forms[i] = LATH_FORM_SPANS | LATH_FORM_DICTIONARY;
    sink->base = (lath_sink){.ops = &ops, .forms = forms, .stores = true, .expect = expect};
    sink->schema = schema;
    sink->outlet = outlet;
    sink->worker_count = lath_crew_workers(crew);
    sink->slot_count = lath_crew_slots(crew);
    *out = &sink->base;
    return LATH_OK;
}
