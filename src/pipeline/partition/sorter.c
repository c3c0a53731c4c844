#include "pipeline/partition/sorter.h"

enum {
    RUN_BYTES = 8 << 20,
    RUN_ROWS = 120 << 10,
    CHUNK_BYTES = 256 << 10, /* about; a chunk becomes a batch again */
    WRITE_BYTES = 256 << 10,
};

/* Rows of the sorted run. */
typedef struct chunk {
    uint32_t first, count;
    uint32_t partition; /* among those of the run */
} chunk;

void lath_sorter_free(lath_sorter *s) {
    for (size_t i = 0; s->builders && i < s->layout->whole->child_count; i++)
        lath_builder_free(&s->builders[i]);
    lath_free(s->builders);
    lath_buffer *buffers[] = {&s->ids,    &s->pairs,  &s->order,     &s->ends,
                              &s->chunks, &s->packed, &s->part_ends, &s->outgoing};
    for (size_t i = 0; i < LATH_COUNT_OF(buffers); i++) lath_buffer_free(buffers[i]);
    lath_key_table_free(&s->table);
    lath_stock_free(&s->stock);
    lath_formatter_free(&s->formatter);
    *s = (lath_sorter){0};
}

static size_t bytes_held(const lath_builder *builders, size_t count) {
    size_t bytes = 0;
    for (size_t i = 0; i < count; i++) {
        const lath_builder *b = &builders[i];
        bytes += b->values.size + b->bytes.size + bytes_held(b->children, b->field->child_count);
    }
    return bytes;
}

/* Numbering partitions */

/* Equal values get equal ids; those of nulls are arbitrary. */
static lath_status number_values(lath_sorter *s, const lath_type *type, const lath_column *column,
                                 uint32_t *ids, lath_error *err) {
    size_t width = lath_type_width(type);
    lath_key_table_reset(&s->table, width, 0);
    if (width) return lath_key_table_add_fixed(&s->table, column->values, s->rows, ids, NULL, err);
    if (type->id == LATH_TYPE_STRING) {
        const lath_span *spans = NULL;
        const uint8_t *bytes = NULL;
        LATH_TRY(lath_column_spans(column, &s->order, &spans, &bytes, err));
        return lath_key_table_add_text(&s->table, spans, bytes, s->rows, ids, NULL, err);
    }
    for (size_t i = 0; i < s->rows; i++)
        ids[i] = type->id == LATH_TYPE_BOOL && lath_bit_get(column->values, i);
    return LATH_OK;
}

/* Leaves in `ids` each row's partition, of which the table has the count. */
static lath_status number_partitions(lath_sorter *s, lath_error *err) {
    LATH_TRY(lath_buffer_reserve(&s->ids, s->rows * sizeof(uint32_t), err));
    LATH_TRY(lath_buffer_reserve(&s->pairs, s->rows * sizeof(uint64_t), err));
    uint32_t *ids = (uint32_t *)s->ids.data;
    uint64_t *pairs = (uint64_t *)s->pairs.data;
    for (size_t k = 0, rows = s->rows; k < s->layout->key_count; k++) {
        lath_builder *key = &s->builders[s->layout->keys[k]];
        const lath_column column = lath_builder_view(key);
        for (size_t i = 0; i < rows; i++) pairs[i] = k ? ids[i] : 0;
        LATH_TRY(number_values(s, &key->field->type, &column, ids, err));
        if (!k && !column.null_count && s->table.count) continue;
        uint64_t values = LATH_MAX(s->table.count, 2) + 1;
        for (size_t i = 0; i < rows; i++)
            pairs[i] = pairs[i] * values + (lath_column_is_valid(&column, i) ? ids[i] + 1 : 0);
        lath_key_table_reset(&s->table, sizeof *pairs, 0);
        LATH_TRY(lath_key_table_add_fixed(&s->table, pairs, rows, ids, NULL, err));
    }
    return LATH_OK;
}

/* A counting sort, which keeps the order of a partition's rows. */
static lath_status order_rows(lath_sorter *s, size_t chunk_rows, lath_error *err) {
    size_t partitions = s->table.count, rows = s->rows;
    LATH_TRY(lath_buffer_reserve(&s->order, rows * sizeof(uint32_t), err));
    LATH_TRY(lath_buffer_reserve(&s->ends, partitions * sizeof(uint32_t), err));
    const uint32_t *ids = (const uint32_t *)s->ids.data;
    uint32_t *order = (uint32_t *)s->order.data, *ends = (uint32_t *)s->ends.data;
    memset(ends, 0, partitions * sizeof *ends);
    for (size_t i = 0; i < rows; i++) ends[ids[i]]++;
    s->chunks.size = 0;
    for (uint32_t p = 0, first = 0; p < partitions; p++) {
        uint32_t end = first + ends[p];
        for (ends[p] = first; first < end;) {
            chunk next = {first, (uint32_t)LATH_MIN(end - first, chunk_rows), p};
            LATH_TRY(lath_buffer_append(&s->chunks, &next, sizeof next, err));
            first += next.count;
        }
    }
    for (uint32_t i = 0; i < rows; i++) order[ends[ids[i]]++] = i;
    return LATH_OK;
}

static size_t chunk_count(const lath_sorter *s) { return s->chunks.size / sizeof(chunk); }

/* Labelling chunks */

typedef struct key_texts {
    lath_column values; /* one for each partition */
    lath_span *spans;
    const uint8_t *borrowed;
} key_texts;

static lath_status format_key(lath_sorter *s, size_t key, lath_rows examples, key_texts *out,
                              lath_error *err) {
    lath_builder *builder = &s->builders[s->layout->keys[key]];
    const lath_column column = lath_builder_view(builder);
    LATH_TRY(lath_take_copy(builder->field, &column, examples, &s->stock, &out->values, err));
    out->spans = lath_stock_alloc(&s->stock, examples.count * sizeof *out->spans, err);
    if (!out->spans) return LATH_NO_MEMORY;
    lath_slice all = {builder->field, &out->values, 0, examples.count};
    return lath_format_bare(&s->formatter, all, out->spans, &out->borrowed, err);
}

static lath_status label_chunk(lath_sorter *s, const key_texts *keys, size_t partition, lath_sorted *out,
                               lath_error *err) {
    lath_span label = {(uint32_t)out->labels.size, 0};
    for (size_t k = 0; k < s->layout->key_count; k++) {
        const lath_field *field = &s->layout->whole->children[s->layout->keys[k]];
        if (!lath_column_is_valid(&keys[k].values, partition)) {
            LATH_TRY(lath_partition_label_add(&out->labels, field, NULL, err));
            continue;
        }
        lath_span span = keys[k].spans[partition];
        const uint8_t *bytes = keys[k].borrowed ? keys[k].borrowed : s->formatter.text.data;
        LATH_TRY(lath_partition_label_add(&out->labels, field,
                                          &(lath_bytes){bytes + span.start, span.end - span.start}, err));
    }
    label.end = (uint32_t)out->labels.size;
    return lath_buffer_append(&out->spans, &label, sizeof label, err);
}

static lath_status label_chunks(lath_sorter *s, lath_sorted *out, lath_error *err) {
    lath_stock_clear(&s->stock);
    lath_formatter_clear(&s->formatter);
    lath_rows examples = {lath_stock_alloc(&s->stock, s->table.count * sizeof(uint32_t), err),
                          s->table.count};
    key_texts *keys = lath_stock_alloc(&s->stock, s->layout->key_count * sizeof *keys, err);
    if (!examples.list || !keys) return LATH_NO_MEMORY;
    const uint32_t *order = (const uint32_t *)s->order.data, *ends = (const uint32_t *)s->ends.data;
    for (size_t p = 0; p < examples.count; p++) examples.list[p] = order[ends[p] - 1];
    for (size_t k = 0; k < s->layout->key_count; k++) LATH_TRY(format_key(s, k, examples, &keys[k], err));
    const chunk *chunks = (const chunk *)s->chunks.data;
    for (size_t c = 0; c < chunk_count(s); c++) LATH_TRY(label_chunk(s, keys, chunks[c].partition, out, err));
    return LATH_OK;
}

/* Writing chunks. Rows are rearranged a column at a time, which fits the cache. */

static lath_status pack_column(lath_sorter *s, lath_builder *builder, size_t *part_ends, lath_error *err) {
    lath_column column = lath_builder_view(builder), sorted;
    lath_packing packing;
    lath_field held;
    lath_stock_clear(&s->stock);
    LATH_TRY(lath_pack_narrow(builder->field, &column, &s->stock, &packing, &held, err));
    LATH_TRY(lath_take_copy(&held, &column, (lath_rows){(uint32_t *)s->order.data, s->rows}, &s->stock,
                            &sorted, err));
    const chunk *chunks = (const chunk *)s->chunks.data;
    for (size_t c = 0; c < chunk_count(s); c++) {
        LATH_TRY(lath_pack(&held, packing, &sorted, chunks[c].first, chunks[c].count, &s->packed, err));
        part_ends[c] = s->packed.size;
    }
    return LATH_OK;
}

/* The places from `first` on have offsets in the outgoing bytes. */
static lath_status write_outgoing(lath_sorter *s, lath_sorted *out, size_t first, lath_error *err) {
    uint64_t offset = 0;
    LATH_TRY(lath_scratch_add(s->scratch, s->outgoing.data, s->outgoing.size, &offset, err));
    lath_chunk_place *places = (lath_chunk_place *)out->places.data;
    for (size_t i = first; i < out->places.size / sizeof *places; i++) places[i].offset += offset;
    s->outgoing.size = 0;
    return LATH_OK;
}

static lath_status write_chunks(lath_sorter *s, size_t row_bytes, lath_sorted *out, lath_error *err) {
    size_t count = chunk_count(s), columns = s->layout->stored.child_count;
    LATH_TRY(lath_buffer_reserve(&s->part_ends, (columns * count + 1) * sizeof(size_t), err));
    LATH_TRY(lath_buffer_reserve(&s->packed, 0, err));
    size_t *bounds = (size_t *)s->part_ends.data;
    bounds[0] = s->packed.size = 0;
    for (size_t i = 0; i < columns; i++)
        LATH_TRY(pack_column(s, &s->builders[s->layout->stored_positions[i]], bounds + 1 + i * count, err));

    size_t unwritten = out->places.size / sizeof(lath_chunk_place);
    for (size_t c = 0; c < count; c++) {
        uint32_t rows = ((const chunk *)s->chunks.data)[c].count;
        lath_chunk_place place = {.offset = s->outgoing.size, .rows = rows};
        for (const size_t *part = bounds + c; part < bounds + columns * count; part += count)
            LATH_TRY(lath_buffer_append(&s->outgoing, s->packed.data + part[0], part[1] - part[0], err));
        place.size = s->outgoing.size - place.offset;
        /* The size depends on what lies under nulls, so it counts only for rows far longer than most. */
        bool is_heavy = place.size > 2 * rows * row_bytes + 64 * columns;
        place.weight = (uint32_t)LATH_MIN(is_heavy ? place.size : rows * row_bytes, UINT32_MAX);
        LATH_TRY(lath_buffer_append(&out->places, &place, sizeof place, err));
        if (s->outgoing.size < WRITE_BYTES && c + 1 < count) continue;
        LATH_TRY(write_outgoing(s, out, unwritten, err));
        unwritten = out->places.size / sizeof place;
    }
    return LATH_OK;
}

lath_status lath_sorter_flush(lath_sorter *s, lath_sorted *out, lath_error *err) {
    enum { LEAST_CHUNK_ROWS = 256 };
    if (!s->rows) return LATH_OK;
    size_t columns = s->layout->whole->child_count,
           row_bytes = bytes_held(s->builders, columns) / s->rows + 1;
    LATH_TRY(number_partitions(s, err));
    LATH_TRY(order_rows(s, LATH_MAX(CHUNK_BYTES / row_bytes, (size_t)LEAST_CHUNK_ROWS), err));
    LATH_TRY(label_chunks(s, out, err));
    LATH_TRY(write_chunks(s, row_bytes, out, err));
    for (size_t i = 0; i < columns; i++) lath_builder_clear(&s->builders[i]);
    s->rows = 0;
    return LATH_OK;
}

lath_status lath_sorter_add(lath_sorter *s, const lath_batch *batch, lath_sorted *out, lath_error *err) {
    const lath_field *schema = s->layout->whole;
    if (!s->builders) s->builders = lath_alloc(schema->child_count, sizeof *s->builders);
    if (!s->builders) return lath_fail_memory(err);
    for (size_t i = 0; i < schema->child_count; i++) {
        if (!s->builders[i].field) LATH_TRY(lath_builder_init(&s->builders[i], &schema->children[i], err));
        LATH_TRY(lath_builder_append_column(&s->builders[i], &batch->columns[i], 0, batch->rows, err));
    }
    s->rows += batch->rows;
    bool is_full = s->rows >= RUN_ROWS || bytes_held(s->builders, schema->child_count) >= RUN_BYTES;
    return is_full ? lath_sorter_flush(s, out, err) : LATH_OK;
}
