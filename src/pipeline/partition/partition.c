#include "pipeline/partition/partition.h"

#include "pipeline/partition/files.h"
#include "pipeline/partition/sorter.h"
#include <unistd.h>

typedef struct partition_sink {
    lath_sink base;
    lath_partitions all;
    lath_sorter *sorters;
    lath_sorted *slots;
    size_t worker_count, slot_count;
    lath_buffer ids;
    lath_arena arena;
} partition_sink;

static lath_status append(lath_sink *base, lath_turn turn, const lath_batch *batch, lath_error *err) {
    partition_sink *sink = (partition_sink *)base;
    return lath_sorter_add(&sink->sorters[turn.worker], batch, &sink->slots[turn.slot], err);
}

static lath_status seal(lath_sink *base, lath_turn turn, lath_error *err) {
    partition_sink *sink = (partition_sink *)base;
    return lath_sorter_flush(&sink->sorters[turn.worker], &sink->slots[turn.slot], err);
}

static lath_status commit(lath_sink *base, lath_turn turn, lath_error *err) {
    partition_sink *sink = (partition_sink *)base;
    lath_partitions *all = &sink->all;
    lath_sorted *sorted = &sink->slots[turn.slot];
    size_t count = sorted->places.size / sizeof(lath_chunk_place);
    if (!count) return LATH_OK;
    LATH_TRY(lath_buffer_reserve(&sink->ids, count * sizeof(uint32_t), err));
    uint32_t *ids = (uint32_t *)sink->ids.data;
    LATH_TRY(lath_key_table_add_text(&all->labels, (const lath_span *)sorted->spans.data, sorted->labels.data,
                                     count, ids, NULL, err));
    while (all->lists.size < all->labels.count * sizeof(lath_chunk_list))
        LATH_TRY(lath_buffer_append(&all->lists, &(lath_chunk_list){0}, sizeof(lath_chunk_list), err));
    for (size_t i = 0; i < count; i++)
        LATH_TRY(lath_chunk_list_add((lath_chunk_list *)all->lists.data + ids[i], &all->scratch,
                                     ((const lath_chunk_place *)sorted->places.data)[i], err));
    sorted->places.size = sorted->spans.size = sorted->labels.size = 0;
    return LATH_OK;
}

static void stop_sorting(partition_sink *sink) {
    for (size_t i = 0; i < sink->worker_count; i++) lath_sorter_free(&sink->sorters[i]);
    for (size_t i = 0; i < sink->slot_count; i++) {
        lath_buffer_free(&sink->slots[i].places);
        lath_buffer_free(&sink->slots[i].spans);
        lath_buffer_free(&sink->slots[i].labels);
    }
    lath_buffer_free(&sink->ids);
}

static lath_status finish(lath_sink *base, lath_error *err) {
    partition_sink *sink = (partition_sink *)base;
    stop_sorting(sink);
    lath_column labels = lath_key_table_view(&sink->all.labels);
    LATH_TRY(lath_partition_layout_settle(&sink->all.layout, &labels, err));
    return lath_partitions_write(&sink->all, err);
}

static void close_sink(lath_sink *base) {
    partition_sink *sink = (partition_sink *)base;
    lath_partitions *all = &sink->all;
    stop_sorting(sink);
    for (size_t i = 0; i < all->lists.size / sizeof(lath_chunk_list); i++)
        lath_buffer_free(&((lath_chunk_list *)all->lists.data)[i].latest);
    lath_buffer_free(&all->lists);
    lath_key_table_free(&all->labels);
    if (all->scratch.fd >= 0) close(all->scratch.fd);
    lath_arena_free(&sink->arena);
    lath_free(sink);
}

static lath_status prepare(partition_sink *sink, const lath_field *schema, const char *keys,
                           lath_error *err) {
    lath_partitions *all = &sink->all;
    LATH_TRY(lath_partition_layout_make(schema, keys, &sink->arena, &all->layout, err));
    LATH_TRY(lath_parquet_check_options(&all->options, &all->layout.stored, err));
    unsigned *forms = lath_arena_alloc(&sink->arena, schema->child_count, sizeof *forms);
    sink->sorters = lath_arena_alloc(&sink->arena, lath_crew_workers(all->crew), sizeof *sink->sorters);
    sink->slots = lath_arena_alloc(&sink->arena, lath_crew_slots(all->crew), sizeof *sink->slots);
    if (!forms || !sink->sorters || !sink->slots) return lath_fail_memory(err);
    sink->worker_count = lath_crew_workers(all->crew);
    sink->slot_count = lath_crew_slots(all->crew);
    sink->base.forms = forms;
    for (size_t i = 0; i < schema->child_count; i++)
        if (lath_type_is_text(&schema->children[i].type)) forms[i] = LATH_FORM_SPANS | LATH_FORM_DICTIONARY;
    for (size_t i = 0; i < sink->worker_count; i++)
        sink->sorters[i] = (lath_sorter){.layout = &all->layout, .scratch = &all->scratch};
    return lath_folder_open_scratch(all->folder, &all->scratch.fd, err);
}

lath_status lath_partition_sink_open(const lath_field *schema, const char *keys, bool is_share,
                                     const lath_parquet_write_options *options, lath_folder *folder,
                                     lath_crew *crew, lath_sink **out, lath_error *err) {
    static const lath_sink_ops ops = {
        .append = append, .seal = seal, .commit = commit, .finish = finish, .close = close_sink};
    *out = NULL;
    partition_sink *sink = lath_alloc(1, sizeof *sink);
    if (!sink) return lath_fail_memory(err);
    *sink = (partition_sink){.base.ops = &ops,
                             .all = {.options = *options, .folder = folder, .crew = crew, .scratch.fd = -1}};
    lath_status status = prepare(sink, schema, keys, err);
    sink->all.layout.is_share = is_share;
    if (status == LATH_OK) *out = &sink->base;
    else close_sink(&sink->base);
    return status;
}
