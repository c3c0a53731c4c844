/* The sink: which rows make a row group, and who encodes them.
 *
 * A long piece is a row group of its own, encoded by the worker that read it. Other pieces stay staged,
 * but for pages of text and floats that need no dictionary, and join the open row group when they are
 * committed; the crew encodes its columns in parallel once it is full. The strips of a wide table make a row
 * group together, and each of their columns is encoded as soon as it is whole. */
#include "parquet/write/write.h"

#include "kernels/utf8.h"
#include "parquet/arrow_schema.h"
#include "parquet/write/file.h"
#include "parquet/write/shred.h"

enum {
    LONG_PIECE_ROWS = 64 << 10,
    FULL_GROUP_ROWS = 512 << 10,
    /* The memory that fills a row group grows with the columns, since each chunk has fixed costs. */
    FULL_GROUP_BYTES = 20 << 20,
    FULL_GROUP_BYTES_PER_LEAF = 100 << 10,
    MAX_FULL_GROUP_BYTES = 128 << 20,
    /* Of one leaf, even with few distinct values. Only a piece that its source misjudged gets so far. */
    MAX_PIECE_TEXT = 32 << 20,
    MAX_GROUP_TEXT = 64 << 20,
    WAVE_LEAVES_PER_WORKER = 16,
    FEW_ROWS = 256,
};

/* Rows on their way into the file. For each leaf, those in the chunk come before those in the stage. */
typedef struct group {
    lath_stage *stages;
    lath_chunk *chunks;
    size_t rows;
    bool is_finished;
    lath_strip strip; /* of a piece, which then has `rows` from the start and uses no stages */
} group;

typedef struct worker {
    lath_shredder shredder;
    lath_chunk_encoder encoder;
    /* A finished piece gives its stages to the worker's next one, so that waiting slots hold none. */
    lath_stage *stages;
    bool has_used_stages;
    lath_strip_place place; /* in its strip */
} worker;

typedef struct parquet_sink {
    lath_sink sink;
    lath_arena arena;
    lath_write_plan plan;
    lath_file_writer file;
    lath_crew *crew;
    const lath_field *schema;
    uint64_t fixed_rows; /* of each row group; 0 to choose */
    worker *workers;
    group *slots, open;
    size_t worker_count, slot_count;
    /* While the open group takes rows: their piece, how many, and for each leaf where they start. */
    group *joining;
    size_t joining_rows;
    size_t expected_rows; /* of a full group, judging by the first rows; 0 before them */
    lath_stage_mark *joined;
    uint64_t *distinct; /* for each leaf, at most how many values a reader's dictionary will hold */
} parquet_sink;

static lath_status name_leaf(lath_status status, const lath_leaf_plan *leaf, lath_error *err) {
    if (status == LATH_OK) return LATH_OK;
    lath_error_prefix(err, "column \"%s\": ", lath_pq_leaf_name(leaf->stored).text);
    lath_error_locate(err, NULL, 0, lath_pq_leaf_name(leaf->stored).text);
    return status;
}

static void free_stages(const parquet_sink *sink, lath_stage *stages) {
    for (size_t i = 0; stages && i < sink->plan.leaf_count; i++) lath_stage_free(&stages[i]);
}

/* On the worker that reads a piece */

static void swap_stages(worker *own, group *piece) {
    lath_stage *stages = own->stages;
    own->stages = piece->stages;
    piece->stages = stages;
    own->has_used_stages = !own->has_used_stages;
}

static void expect(lath_sink *base, lath_turn turn, lath_outline outline) {
    parquet_sink *sink = (parquet_sink *)base;
    group *piece = &sink->slots[turn.slot];
    piece->strip = outline.strip;
    piece->rows = outline.strip.count ? outline.rows : 0;
    sink->workers[turn.worker].place = (lath_strip_place){outline.strip.first, 0};
}

/* The worker's first stages serve each column in turn, and stay in its cache. */
static lath_status append_to_strip(const parquet_sink *sink, worker *own, group *piece,
                                   const lath_batch *batch, lath_error *err) {
    const lath_pq_node *node = &sink->plan.schema.root->children[own->place.column];
    lath_strip_advance(&own->place, batch->rows, piece->rows);
    for (size_t i = 0; i < node->leaf_count; i++) {
        const lath_leaf_plan *leaf = &sink->plan.leaves[node->first_leaf + i];
        lath_stage *stage = &own->stages[i];
        lath_chunk *chunk = &piece->chunks[node->first_leaf + i];
        lath_status status = lath_shred(&own->shredder, leaf, batch->columns, batch->rows, stage, err);
        if (status == LATH_OK)
            status = own->place.row ? lath_chunk_spill(&own->encoder, leaf, stage, MAX_PIECE_TEXT, chunk, err)
                                    : lath_chunk_finish(&own->encoder, leaf, stage, chunk, err);
        LATH_TRY(name_leaf(status, leaf, err));
    }
    return LATH_OK;
}

static lath_status append(lath_sink *base, lath_turn turn, const lath_batch *batch, lath_error *err) {
    parquet_sink *sink = (parquet_sink *)base;
    worker *own = &sink->workers[turn.worker];
    group *piece = &sink->slots[turn.slot];
    if (piece->strip.count) return append_to_strip(sink, own, piece, batch, err);
    if (own->has_used_stages) swap_stages(own, piece);
    for (size_t i = 0; i < sink->plan.leaf_count; i++) {
        const lath_leaf_plan *leaf = &sink->plan.leaves[i];
        const lath_column *column = &batch->columns[leaf->steps->position];
        lath_status status = lath_shred(&own->shredder, leaf, column, batch->rows, &piece->stages[i], err);
        /* Pages cannot be made before it is known where row groups will cut them. */
        if (status == LATH_OK && !sink->fixed_rows)
            status = lath_chunk_spill(&own->encoder, leaf, &piece->stages[i], MAX_PIECE_TEXT,
                                      &piece->chunks[i], err);
        LATH_TRY(name_leaf(status, leaf, err));
    }
    piece->rows += batch->rows;
    return LATH_OK;
}

/* A large dictionary of text is better shared with other pieces than stored again in each. */
static lath_status stands_alone(parquet_sink *sink, worker *own, const group *piece, bool *out,
                                lath_error *err) {
    *out = piece->rows >= LONG_PIECE_ROWS && !sink->fixed_rows;
    for (size_t i = 0; *out && i < sink->plan.leaf_count; i++) {
        const lath_leaf_plan *leaf = &sink->plan.leaves[i];
        if (leaf->is_number || piece->chunks[i].pages.size ||
            piece->stages[i].size.values < LONG_PIECE_ROWS / 2)
            continue;
        lath_variety variety;
        LATH_TRY(lath_dictionary_probe(&own->encoder.dictionary, leaf, &piece->stages[i], &variety, err));
        *out = variety != LATH_MANY_VALUES;
    }
    return LATH_OK;
}

static lath_status seal(lath_sink *base, lath_turn turn, lath_error *err) {
    parquet_sink *sink = (parquet_sink *)base;
    worker *own = &sink->workers[turn.worker];
    group *piece = &sink->slots[turn.slot];
    if (piece->strip.count) {
        if (own->place.row) free_stages(sink, own->stages); /* a void pass left the column unfinished */
        return LATH_OK;
    }
    LATH_TRY(stands_alone(sink, own, piece, &piece->is_finished, err));
    for (size_t i = 0; i < sink->plan.leaf_count; i++) {
        const lath_leaf_plan *leaf = &sink->plan.leaves[i];
        lath_stage *stage = &piece->stages[i];
        lath_chunk *chunk = &piece->chunks[i];
        if (piece->is_finished) {
            LATH_TRY(name_leaf(lath_chunk_finish(&own->encoder, leaf, stage, chunk, err), leaf, err));
        } else if (chunk->pages.size) {
            LATH_TRY(name_leaf(lath_chunk_flush(&own->encoder, leaf, stage, chunk, err), leaf, err));
            lath_stage_free(stage); /* memory is at its peak while slots wait for the open group */
        }
    }
    if (!piece->is_finished) return LATH_OK;
    swap_stages(own, piece);
    free_stages(sink, piece->stages); /* which an earlier, short piece may have left behind */
    return LATH_OK;
}

/* In input order */

static void clear_group(const parquet_sink *sink, group *rows) {
    for (size_t i = 0; i < sink->plan.leaf_count; i++) {
        lath_stage_clear(&rows->stages[i]);
        lath_chunk_clear(&rows->chunks[i]);
    }
    rows->rows = 0;
}

static lath_status end_group(parquet_sink *sink, const group *rows, lath_error *err) {
    for (size_t i = 0; i < sink->plan.leaf_count; i++) {
        /* A reader starts a new dictionary only where the file does. */
        const lath_chunk *chunk = &rows->chunks[i];
        sink->distinct[i] = LATH_MAX(sink->distinct[i], chunk->dictionary_entries);
        for (size_t page = 0; !chunk->dictionary_entries && page < lath_chunk_page_count(chunk); page++)
            sink->distinct[i] += lath_chunk_pages(chunk)[page].size.values;
    }
    return lath_file_end_row_group(&sink->file, rows->chunks, rows->rows, err);
}

/* Waking other workers costs more than a few rows do. */
static lath_status share(const parquet_sink *sink, size_t worker_index, size_t rows, size_t count,
                         lath_task *task, void *context, lath_error *err) {
    if (rows > FEW_ROWS) return lath_crew_share(sink->crew, worker_index, count, task, context, err);
    for (size_t i = 0; i < count; i++) LATH_TRY(task(context, i, worker_index, err));
    return LATH_OK;
}

/* The open group's leaves are encoded in waves, each while the one before it is written, so that a wide
 * table never lies in memory both staged and encoded. */
typedef struct wave {
    parquet_sink *sink;
    size_t previous, first, end; /* leaves */
} wave;

static lath_status run_wave(void *context, size_t task, size_t worker_index, lath_error *err) {
    const wave *w = context;
    parquet_sink *sink = w->sink;
    lath_chunk *chunks = sink->open.chunks;
    if (task) {
        size_t index = w->first + task - 1;
        const lath_leaf_plan *leaf = &sink->plan.leaves[index];
        lath_chunk_encoder *encoder = &sink->workers[worker_index].encoder;
        return name_leaf(lath_chunk_finish(encoder, leaf, &sink->open.stages[index], &chunks[index], err),
                         leaf, err);
    }
    LATH_TRY(lath_file_add_chunks(&sink->file, chunks, w->previous, w->first, err));
    for (size_t i = w->previous; i < w->first && w->first < w->end; i++) lath_buffer_free(&chunks[i].bytes);
    return LATH_OK;
}

static lath_status write_open_group(parquet_sink *sink, size_t worker_index, lath_error *err) {
    if (!sink->open.rows) return LATH_OK;
    size_t count = sink->plan.leaf_count, step = WAVE_LEAVES_PER_WORKER * sink->worker_count;
    wave w = {.sink = sink};
    do {
        w = (wave){sink, w.first, w.end, LATH_MIN(count, w.end + step)};
        LATH_TRY(share(sink, worker_index, sink->open.rows, 1 + w.end - w.first, run_wave, &w, err));
    } while (w.first < count);
    LATH_TRY(end_group(sink, &sink->open, err));
    clear_group(sink, &sink->open);
    return LATH_OK;
}

static lath_status move_rows(parquet_sink *sink, size_t index, lath_chunk_encoder *encoder, lath_error *err) {
    const lath_leaf_plan *leaf = &sink->plan.leaves[index];
    lath_stage *stage = &sink->open.stages[index];
    lath_chunk *chunk = &sink->open.chunks[index];
    lath_chunk *spilled = &sink->joining->chunks[index];
    if (spilled->pages.size) {
        LATH_TRY(lath_chunk_flush(encoder, leaf, stage, chunk, err));
        return lath_chunk_take(chunk, spilled, err);
    }
    const lath_stage *from = &sink->joining->stages[index];
    lath_stage_range range = lath_stage_cut(from, leaf, sink->joined[index], sink->joining_rows, SIZE_MAX);
    sink->joined[index] = lath_stage_range_end(range);
    LATH_TRY(lath_stage_expect(stage, sink->expected_rows, err));
    LATH_TRY(lath_stage_add_range(stage, leaf, from, range, err));
    /* Pages of floats are hardly smaller than their stage, which would keep its memory besides. */
    return leaf->is_number ? LATH_OK : lath_chunk_spill(encoder, leaf, stage, MAX_GROUP_TEXT, chunk, err);
}

static lath_status join_leaf(void *context, size_t index, size_t worker_index, lath_error *err) {
    parquet_sink *sink = context;
    return name_leaf(move_rows(sink, index, &sink->workers[worker_index].encoder, err),
                     &sink->plan.leaves[index], err);
}

/* How many rows like its own the open group can hold. */
static size_t rows_that_fit(const parquet_sink *sink) {
    const group *open = &sink->open;
    if (sink->fixed_rows) return sink->fixed_rows;
    size_t bytes = 1, count = sink->plan.leaf_count;
    for (size_t i = 0; i < count; i++)
        bytes +=
            lath_stage_bytes(&open->stages[i]) + open->chunks[i].stored_bytes + open->chunks[i].hashes.size;
    size_t limit =
        LATH_MIN(FULL_GROUP_BYTES + count * FULL_GROUP_BYTES_PER_LEAF, (size_t)MAX_FULL_GROUP_BYTES);
    return LATH_MIN(open->rows * limit / bytes, (size_t)FULL_GROUP_ROWS);
}

static lath_status join_open_group(parquet_sink *sink, group *piece, size_t worker_index, lath_error *err) {
    sink->joining = piece;
    memset(sink->joined, 0, sink->plan.leaf_count * sizeof *sink->joined);
    for (size_t left = piece->rows; left; left -= sink->joining_rows) {
        sink->joining_rows = sink->fixed_rows ? LATH_MIN(left, sink->fixed_rows - sink->open.rows) : left;
        LATH_TRY(share(sink, worker_index, sink->joining_rows, sink->plan.leaf_count, join_leaf, sink, err));
        sink->open.rows += sink->joining_rows;
        size_t fitting = rows_that_fit(sink);
        if (!sink->expected_rows) sink->expected_rows = fitting + sink->joining_rows;
        if (sink->open.rows >= fitting) LATH_TRY(write_open_group(sink, worker_index, err));
    }
    return LATH_OK;
}

/* Comes before a row group that was encoded elsewhere. */
static lath_status close_open_group(parquet_sink *sink, size_t worker_index, lath_error *err) {
    LATH_TRY(write_open_group(sink, worker_index, err));
    free_stages(sink, sink->open.stages);
    return LATH_OK;
}

/* The open group keeps what the footer needs of each chunk, until the last strip has come. */
static lath_status commit_strip(parquet_sink *sink, group *piece, size_t worker_index, lath_error *err) {
    const lath_pq_node *columns = sink->plan.schema.root->children + piece->strip.first;
    const lath_pq_node *last = &columns[piece->strip.count - 1];
    size_t first = columns->first_leaf, end = last->first_leaf + last->leaf_count;
    if (!first) LATH_TRY(close_open_group(sink, worker_index, err));
    LATH_TRY(lath_file_add_chunks(&sink->file, piece->chunks, first, end, err));
    for (size_t i = first; i < end; i++) {
        lath_buffer_free(&piece->chunks[i].bytes);
        lath_buffer_free(&piece->chunks[i].hashes);
        lath_chunk_free(&sink->open.chunks[i]);
        sink->open.chunks[i] = piece->chunks[i];
        piece->chunks[i] = (lath_chunk){0};
    }
    if (end < sink->plan.leaf_count) return LATH_OK;
    sink->open.rows = piece->rows;
    LATH_TRY(end_group(sink, &sink->open, err));
    clear_group(sink, &sink->open);
    return LATH_OK;
}

static lath_status commit(lath_sink *base, lath_turn turn, lath_error *err) {
    parquet_sink *sink = (parquet_sink *)base;
    group *piece = &sink->slots[turn.slot];
    if (piece->strip.count) return commit_strip(sink, piece, turn.worker, err);
    if (piece->is_finished) {
        LATH_TRY(close_open_group(sink, turn.worker, err));
        LATH_TRY(lath_file_add_chunks(&sink->file, piece->chunks, 0, sink->plan.leaf_count, err));
        LATH_TRY(end_group(sink, piece, err));
    } else {
        LATH_TRY(join_open_group(sink, piece, turn.worker, err));
    }
    clear_group(sink, piece);
    return LATH_OK;
}

static bool is_text(lath_bytes bytes) { return !bytes.size || lath_utf8()->is_valid(bytes.data, bytes.size); }

/* The footer's pairs are strings, and Polars refuses a file with other bytes there. ARROW:schema keeps those.
 */
static lath_status keep_text_pairs(lath_arena *arena, const lath_key_value **pairs, size_t *count,
                                   lath_error *err) {
    const lath_key_value *all = *pairs;
    lath_key_value *kept = lath_arena_alloc(arena, *count, sizeof *kept), *next = kept;
    if (!kept) return lath_fail_memory(err);
    for (size_t i = 0; i < *count; i++)
        if (is_text(all[i].key) && is_text(all[i].value)) *next++ = all[i];
    *pairs = kept;
    *count = (size_t)(next - kept);
    return LATH_OK;
}

static lath_status finish(lath_sink *base, lath_error *err) {
    parquet_sink *sink = (parquet_sink *)base;
    LATH_TRY(write_open_group(sink, 0, err));
    const lath_key_value *metadata;
    size_t count;
    LATH_TRY(lath_arrow_schema_describe(sink->schema, &sink->plan.schema, sink->distinct, &sink->arena,
                                        &metadata, &count, err));
    LATH_TRY(keep_text_pairs(&sink->arena, &metadata, &count, err));
    return lath_file_finish(&sink->file, metadata, count, err);
}

/* Opening and closing */

static void free_group(const parquet_sink *sink, group *rows) {
    free_stages(sink, rows->stages);
    for (size_t i = 0; rows->chunks && i < sink->plan.leaf_count; i++) lath_chunk_free(&rows->chunks[i]);
}

static void close_sink(lath_sink *base) {
    parquet_sink *sink = (parquet_sink *)base;
    for (size_t i = 0; i < sink->worker_count; i++) {
        lath_shredder_free(&sink->workers[i].shredder);
        lath_chunk_encoder_free(&sink->workers[i].encoder);
        free_stages(sink, sink->workers[i].stages);
    }
    for (size_t i = 0; i < sink->slot_count; i++) free_group(sink, &sink->slots[i]);
    free_group(sink, &sink->open);
    lath_file_writer_free(&sink->file);
    lath_arena_free(&sink->arena);
    lath_free(sink);
}

static bool make_group(parquet_sink *sink, group *out) {
    out->stages = lath_arena_alloc(&sink->arena, sink->plan.leaf_count, sizeof *out->stages);
    out->chunks = lath_arena_alloc(&sink->arena, sink->plan.leaf_count, sizeof *out->chunks);
    return out->stages && out->chunks;
}

static bool make_state(parquet_sink *sink) {
    lath_arena *arena = &sink->arena;
    const lath_field *schema = sink->schema;
    unsigned *forms = lath_arena_alloc(arena, schema->child_count, sizeof *forms);
    sink->workers = lath_arena_alloc(arena, lath_crew_workers(sink->crew), sizeof *sink->workers);
    sink->slots = lath_arena_alloc(arena, lath_crew_slots(sink->crew), sizeof *sink->slots);
    sink->joined = lath_arena_alloc(arena, sink->plan.leaf_count, sizeof *sink->joined);
    sink->distinct = lath_arena_alloc(arena, sink->plan.leaf_count, sizeof *sink->distinct);
    if (!forms || !sink->workers || !sink->slots || !sink->joined || !sink->distinct) return false;
    sink->worker_count = lath_crew_workers(sink->crew);
    sink->slot_count = lath_crew_slots(sink->crew);
    sink->sink.forms = forms;
    for (size_t i = 0; i < schema->child_count; i++)
        if (lath_type_is_text(&schema->children[i].type)) forms[i] = LATH_FORM_SPANS | LATH_FORM_DICTIONARY;
    for (size_t i = 0; i < sink->worker_count; i++) {
        sink->workers[i].encoder.plan = &sink->plan;
        sink->workers[i].stages = lath_arena_alloc(arena, sink->plan.leaf_count, sizeof(lath_stage));
        if (!sink->workers[i].stages) return false;
    }
    for (size_t i = 0; i < sink->slot_count; i++)
        if (!make_group(sink, &sink->slots[i])) return false;
    return make_group(sink, &sink->open);
}

lath_status lath_parquet_sink_open(const lath_field *schema, const lath_parquet_write_options *options,
                                   lath_output *output, lath_crew *crew, lath_sink **out, lath_error *err) {
    static const lath_sink_ops ops = {append, seal, commit, finish, close_sink};
    *out = NULL;
    parquet_sink *sink = lath_alloc(1, sizeof *sink);
    if (!sink) return lath_fail_memory(err);
    *sink = (parquet_sink){.sink = {&ops, .takes_strips = !options->row_group_rows, .expect = expect},
                           .file = {.plan = &sink->plan, .output = output},
                           .crew = crew,
                           .schema = schema,
                           .fixed_rows = options->row_group_rows};
    lath_status status = lath_write_plan_make(schema, options, &sink->arena, &sink->plan, err);
    if (status == LATH_OK && !make_state(sink)) status = lath_fail_memory(err);
    if (status == LATH_OK) *out = &sink->sink;
    else close_sink(&sink->sink);
    return status;
}
