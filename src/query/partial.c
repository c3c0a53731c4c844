/* Each worker's tables and layers are saved as they are. Merging numbers their keys in the tables of worker
 * 0, and adds each group's items at its new number. */
#include "query/partial.h"

#include "query/summary.h"

/* Saving */

static void save_layers(const lath_buffer *layers, size_t count, lath_wire_out *out) {
    for (size_t i = 0; i < count; i++) lath_wire_put_block(out, layers[i].data, layers[i].size);
}

static void save_level(const lath_level *level, size_t worker, lath_wire_out *out) {
    const lath_numbering *part = &level->by_worker[worker];
    const lath_key_table *table = &part->table;
    lath_wire_put_number(out, part->has_null);
    if (table->width) {
        lath_wire_put_block(out, table->values.data, table->count * table->width);
        return;
    }
    const uint32_t *offsets = (const uint32_t *)table->values.data;
    lath_wire_put_block(out, table->count ? offsets + 1 : NULL, table->count * sizeof *offsets);
    lath_wire_put_block(out, table->bytes.data, table->count ? offsets[table->count] : 0);
}

static void save_tally(const lath_tally_state *tally, lath_wire_out *out) {
    save_layers(&tally->extremes, 1, out);
    save_layers(&tally->texts, 1, out);
    save_layers(tally->cells, LATH_CELL_LAYERS, out);
    save_layers(&tally->spills, 1, out);
    save_layers(tally->bins, LATH_BINS, out);
    save_layers(tally->squares, LATH_SQUARE_LAYERS, out);
}

static void save_census(const lath_census *census, size_t worker, lath_wire_out *out) {
    save_level(&census->values, worker, out);
    if (census->groups) save_level(&census->pairs, worker, out);
    save_layers(lath_census_row_layer(census, worker), 1, out);
}

void lath_partial_save(const lath_sink *sink, lath_wire_out *out) {
    const lath_summary *summary = (const lath_summary *)sink;
    const lath_grouping *grouping = &summary->grouping;
    lath_wire_put_number(out, grouping->workers);
    for (size_t w = 0; w < grouping->workers; w++) {
        for (size_t i = 0; i < grouping->level_count; i++) save_level(&grouping->levels[i], w, out);
        save_layers(&summary->workers[w].row_counts, 1, out);
        for (size_t i = 0; i < summary->measure_count; i++) {
            save_tally(&summary->measures[i].tallies[w], out);
            if (lath_census_is_open(&summary->censuses[i])) save_census(&summary->censuses[i], w, out);
        }
    }
}

/* Merging */

typedef struct merger {
    lath_wire_in *in;
    lath_arena arena;
} merger;

/* A saved level's groups as rows, each with its number here. */
typedef struct renumbering {
    lath_row_groups groups;
    size_t count;
} renumbering;

static lath_status number_texts(merger *m, lath_level *level, const uint32_t *ends, size_t count,
                                uint32_t *ids, lath_error *err) {
    lath_wire_in bytes = lath_wire_get_block(m->in);
    lath_span *spans = lath_arena_alloc(&m->arena, count + LATH_PADDING, sizeof *spans);
    if (!spans) return lath_fail_memory(err);
    const lath_type *type = &level->field->type;
    for (size_t i = 0; i < count; i++) {
        lath_span span = spans[i] = (lath_span){i ? ends[i - 1] : 0, ends[i]};
        lath_wire_require(m->in,
                          span.start <= span.end && span.end <= bytes.size &&
                              (lath_type_is_text(type) || span.end - span.start == lath_type_width(type)));
    }
    LATH_TRY(lath_wire_read(m->in, err));
    return lath_key_table_add_text(&level->by_worker->table, spans, bytes.size ? bytes.data : m->in->data,
                                   count, ids, NULL, err);
}

static lath_status renumber_pairs(merger *m, const renumbering *sides, const int64_t **words, size_t count,
                                  lath_error *err) {
    int64_t *pairs = lath_arena_alloc(&m->arena, count + LATH_PADDING, sizeof *pairs);
    if (!pairs) return lath_fail_memory(err);
    for (size_t i = 0; i < count; i++) {
        uint32_t left = lath_pair_left((*words)[i]), right = lath_pair_right((*words)[i]);
        if (!lath_wire_require(m->in, left < sides[0].count && right < sides[1].count)) break;
        pairs[i] = lath_pair_of(sides[0].groups.of_row[left], sides[1].groups.of_row[right]);
    }
    *words = pairs;
    return lath_wire_read(m->in, err);
}

/* `sides` are the two levels that this one pairs, or NULL. */
static lath_status merge_level(merger *m, lath_level *level, const renumbering *sides, renumbering *out,
                               lath_error *err) {
    lath_key_table *table = &level->by_worker->table;
    level->by_worker->has_null |= lath_wire_get_number(m->in, true);
    size_t count;
    const void *keys =
        lath_wire_get_items(m->in, table->width ? table->width : sizeof(uint32_t), INT32_MAX, &count);
    uint32_t *numbers = lath_arena_alloc(&m->arena, 1 + count + LATH_PADDING, sizeof *numbers);
    if (!numbers) return lath_fail_memory(err);
    const int64_t *words = keys;
    if (sides) LATH_TRY(renumber_pairs(m, sides, &words, count, err));
    if (!table->width) LATH_TRY(number_texts(m, level, keys, count, numbers + 1, err));
    else if (count) LATH_TRY(lath_key_table_add_fixed(table, words, count, numbers + 1, NULL, err));
    lath_tally()->increment(numbers + 1, count);
    *out = (renumbering){{numbers, table->count + 1}, count + 1};
    return LATH_OK;
}

static lath_status merge_counts(merger *m, lath_buffer *layer, renumbering to, lath_error *err) {
    size_t count;
    const uint64_t *counts = lath_wire_get_items(m->in, sizeof *counts, to.count, &count);
    if (count) LATH_TRY(lath_layer_cover(layer, to.groups.limit, sizeof *counts, err));
    for (size_t i = 0; i < count; i++) ((uint64_t *)layer->data)[to.groups.of_row[i]] += counts[i];
    return LATH_OK;
}

/* The layers lie in the bytes that are read. */
static void view_layers(merger *m, lath_buffer *layers, size_t count, size_t item_size, size_t most) {
    for (lath_buffer *layer = layers; layer < layers + count; layer++) {
        layer->data = (uint8_t *)lath_wire_get_items(m->in, item_size, most, &layer->size);
        layer->size *= item_size;
    }
}

static void check_extremes(merger *m, const lath_measure *measure, const lath_tally_state *saved) {
    const lath_type *type = &measure->field->type;
    size_t count = saved->extremes.size / sizeof(lath_held_bytes);
    size_t cells = saved->cells[0].size / sizeof(int64_t) / lath_cell_words(measure->keep);
    bool has_them = lath_ordered_as_bytes(type) && measure->keep & LATH_KEEP_EXTREMES;
    if (!lath_wire_require(m->in, count == (has_them ? 2 * cells : 0))) return;
    for (size_t i = 0; i < count; i++) {
        lath_held_bytes held = ((const lath_held_bytes *)saved->extremes.data)[i];
        bool is_used = ((const int64_t *)saved->cells[0].data)[i / 2 * LATH_CELL_WORDS + LATH_CELL_COUNT];
        lath_wire_require(m->in,
                          held.size <= saved->texts.size && held.offset <= saved->texts.size - held.size &&
                              (!is_used || lath_type_is_text(type) || held.size == lath_type_width(type)));
    }
}

static lath_status merge_tally(merger *m, const lath_measure *measure, renumbering to, lath_error *err) {
    lath_tally_state saved = {0};
    view_layers(m, &saved.extremes, 1, 2 * sizeof(lath_held_bytes), to.count);
    view_layers(m, &saved.texts, 1, 1, SIZE_MAX);
    view_layers(m, saved.cells, LATH_DOUBLES_LAYER, lath_cell_words(measure->keep) * sizeof(int64_t),
                to.count);
    view_layers(m, saved.cells + LATH_DOUBLES_LAYER, 1, LATH_CELL_WORDS * sizeof(int64_t), to.count);
    view_layers(m, &saved.spills, 1, sizeof(lath_i128), to.count);
    view_layers(m, saved.bins, LATH_BINS, sizeof(lath_i128), to.count);
    view_layers(m, saved.squares, LATH_SQUARE_LAYERS, sizeof(lath_square_sum), to.count);
    check_extremes(m, measure, &saved);
    LATH_TRY(lath_wire_read(m->in, err));
    if (!saved.texts.data) saved.texts.data = (uint8_t *)m->in->data;
    return lath_tally_merge(measure->tallies, &measure->field->type, measure->keep, &saved, to.groups, err);
}

static lath_status merge_census(merger *m, lath_census *census, renumbering groups, lath_error *err) {
    renumbering sides[2] = {groups};
    LATH_TRY(merge_level(m, &census->values, NULL, &sides[1], err));
    renumbering last = sides[1];
    if (census->groups) LATH_TRY(merge_level(m, &census->pairs, sides, &last, err));
    return merge_counts(m, lath_census_row_layer(census, 0), last, err);
}

/* The levels below one, and then that one, which is the order in which they are saved. Inlined into itself,
 * it would take kilobytes. */
__attribute__((noinline)) static lath_status merge_tree(merger *m, lath_level *level, renumbering *out,
                                                        lath_error *err) {
    if (!level->left) return merge_level(m, level, NULL, out, err);
    renumbering sides[2];
    LATH_TRY(merge_tree(m, level->left, &sides[0], err));
    LATH_TRY(merge_tree(m, level->right, &sides[1], err));
    return merge_level(m, level, sides, out, err);
}

static lath_status merge_worker(merger *m, lath_summary *summary, lath_error *err) {
    renumbering groups;
    LATH_TRY(merge_tree(m, lath_grouping_level(&summary->grouping), &groups, err));
    LATH_TRY(merge_counts(m, &summary->workers->row_counts, groups, err));
    for (size_t i = 0; i < summary->measure_count; i++) {
        LATH_TRY(merge_tally(m, &summary->measures[i], groups, err));
        if (lath_census_is_open(&summary->censuses[i]))
            LATH_TRY(merge_census(m, &summary->censuses[i], groups, err));
    }
    return lath_wire_read(m->in, err);
}

lath_status lath_partial_merge(lath_sink *sink, lath_wire_in *in, lath_error *err) {
    lath_summary *summary = (lath_summary *)sink;
    size_t workers = lath_wire_get_number(in, in->size);
    lath_status status = lath_wire_read(in, err);
    for (size_t w = 0; w < workers && status == LATH_OK; w++) {
        merger m = {.in = in};
        status = merge_worker(&m, summary, err);
        lath_arena_free(&m.arena);
    }
    return status;
}
