#include "column/arrow/sink.h"

#include "column/arrow/join.h"

enum {
    /* Each slab wastes a part of its last huge page, but a stream must give its memory back soon. */
    STREAM_SLAB_BYTES = 16 << 20,
    TABLE_SLAB_BYTES = 128 << 20,
    /* A block ends early so that no offset can overflow. In a strip that costs a copy of all its rows. */
    FULL_BLOCK = 64 << 20,
    FULL_PART = 256 << 20,
};

typedef struct worker {
    lath_block_maker maker;
    size_t expected_rows; /* of the next block: what the source says, else about as many as in the last one */
    lath_strip_place place;
} worker;

typedef struct slot {
    lath_outline outline;
    lath_block_list blocks; /* of single columns, for a strip */
} slot;

typedef struct block_sink {
    lath_sink base;
    const lath_field *schema;
    lath_outlet *outlet;
    bool has_begun;
    lath_arena arena;
    worker *workers;
    slot *slots;
    size_t worker_count, slot_count;
    lath_block_list parts; /* the committed columns of rows that still lack others */
} block_sink;

static size_t with_spare(size_t rows) {
    enum { SPARE_IS_ONE_IN = 40 };
    return rows + rows / SPARE_IS_ONE_IN;
}

static void expect(lath_sink *base, lath_turn turn, lath_outline outline) {
    block_sink *sink = (block_sink *)base;
    worker *own = &sink->workers[turn.worker];
    sink->slots[turn.slot].outline = outline;
    if (!outline.is_guess) own->expected_rows = outline.rows;
    else if (!own->expected_rows) own->expected_rows = with_spare(outline.rows);
    own->place = (lath_strip_place){outline.strip.first, 0};
}

static lath_status seal(lath_sink *base, lath_turn turn, lath_error *err) {
    block_sink *sink = (block_sink *)base;
    worker *own = &sink->workers[turn.worker];
    size_t rows = own->maker.rows.length;
    own->expected_rows = with_spare(rows);
    return rows ? lath_block_maker_seal(&own->maker, &sink->slots[turn.slot].blocks, err) : LATH_OK;
}

static lath_status add_rows(worker *own, const lath_field *field, const lath_column *rows, size_t expected,
                            lath_error *err) {
    if (!own->maker.rows.length)
        LATH_TRY(
            lath_block_maker_start(&own->maker, field, rows, expected >= rows->length ? expected : 0, err));
    return lath_builder_append_column(&own->maker.rows, rows, 0, rows->length, err);
}

static lath_status append_to_strip(block_sink *sink, lath_turn turn, const lath_column *column,
                                   lath_error *err) {
    worker *own = &sink->workers[turn.worker];
    size_t rows = sink->slots[turn.slot].outline.rows;
    LATH_TRY(add_rows(own, &sink->schema->children[own->place.column], column, rows - own->place.row, err));
    lath_strip_advance(&own->place, column->length, rows);
    bool goes_on = own->place.row && !lath_block_maker_exceeds(&own->maker, FULL_PART);
    return goes_on ? LATH_OK : seal(&sink->base, turn, err);
}

static lath_status append(lath_sink *base, lath_turn turn, const lath_batch *batch, lath_error *err) {
    block_sink *sink = (block_sink *)base;
    if (sink->slots[turn.slot].outline.strip.count) return append_to_strip(sink, turn, batch->columns, err);
    worker *own = &sink->workers[turn.worker];
    if (own->maker.rows.length && lath_block_maker_exceeds(&own->maker, FULL_BLOCK))
        LATH_TRY(seal(base, turn, err));
    lath_column table = {.length = batch->rows, .children = batch->columns};
    return add_rows(own, sink->schema, &table, own->expected_rows, err);
}

static lath_status begin_once(lath_sink *base, lath_error *err) {
    block_sink *sink = (block_sink *)base;
    if (sink->has_begun) return LATH_OK;
    sink->has_begun = true;
    return sink->outlet->begin(sink->outlet, sink->schema, err);
}

/* Leaves the slot with whole blocks if its strip has the last columns, and else with none. */
static lath_status join_strip(block_sink *sink, slot *s, lath_error *err) {
    while (s->blocks.first) lath_block_list_push(&sink->parts, lath_block_list_pop(&s->blocks));
    if (s->outline.strip.first + s->outline.strip.count < sink->schema->child_count) return LATH_OK;
    return lath_block_join(sink->schema, s->outline.rows, &sink->parts, &s->blocks, err);
}

static lath_status commit(lath_sink *base, lath_turn turn, lath_error *err) {
    block_sink *sink = (block_sink *)base;
    slot *s = &sink->slots[turn.slot];
    LATH_TRY(begin_once(base, err));
    if (s->outline.strip.count) LATH_TRY(join_strip(sink, s, err));
    for (lath_block *block; (block = lath_block_list_pop(&s->blocks));)
        LATH_TRY(sink->outlet->take(sink->outlet, block, err));
    return LATH_OK;
}

static void close_sink(lath_sink *base) {
    block_sink *sink = (block_sink *)base;
    for (size_t i = 0; i < sink->worker_count; i++) lath_block_maker_free(&sink->workers[i].maker);
    for (size_t i = 0; i < sink->slot_count; i++) lath_block_list_clear(&sink->slots[i].blocks);
    lath_block_list_clear(&sink->parts);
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
    /* Strips make blocks as long as a narrow table's, which are too large for a stream to hold. */
    sink->base = (lath_sink){.ops = &ops,
                             .forms = forms,
                             .stores = true,
                             .takes_strips = !outlet->is_irrevocable,
                             .expect = expect};
    sink->schema = schema;
    sink->outlet = outlet;
    sink->worker_count = lath_crew_workers(crew);
    sink->slot_count = lath_crew_slots(crew);
    for (size_t i = 0; i < sink->worker_count; i++)
        sink->workers[i].maker.slab_bytes = outlet->is_irrevocable ? STREAM_SLAB_BYTES : TABLE_SLAB_BYTES;
    *out = &sink->base;
    return LATH_OK;
}
