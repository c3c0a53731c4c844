#include "parquet/write/file.h"

#include "base/varint.h"
#include "parquet/write/page_index.h"

enum { GATHERED_BYTES = 256 << 10, MAGIC_BYTES = sizeof LATH_PQ_MAGIC - 1, ROW_GROUPS_FIELD = 4 };

/* Java readers ignore the statistics of byte arrays unless they can parse this. */
static const char created_by[] = "lath version " LATH_VERSION " (build " LATH_VERSION ")";

void lath_file_writer_free(lath_file_writer *file) {
    lath_buffer *buffers[] = {&file->unwritten,  &file->column_indexes, &file->offset_indexes,
                              &file->row_groups, &file->columns,        &file->scratch};
    for (size_t i = 0; i < LATH_COUNT_OF(buffers); i++) lath_buffer_free(buffers[i]);
}

static lath_status flush(lath_file_writer *file, lath_error *err) {
    size_t size = file->unwritten.size;
    file->unwritten.size = 0;
    return size ? lath_output_write(file->output, file->unwritten.data, size, err) : LATH_OK;
}

static lath_status put(lath_file_writer *file, const void *bytes, size_t size, lath_error *err) {
    file->offset += size;
    bool is_large = size >= GATHERED_BYTES / 8;
    if (is_large || file->unwritten.size + size > GATHERED_BYTES) LATH_TRY(flush(file, err));
    return is_large ? lath_output_write(file->output, bytes, size, err)
                    : lath_buffer_append(&file->unwritten, bytes, size, err);
}

static lath_status put_struct(lath_file_writer *file, const lath_thrift_struct *layout, const void *value,
                              lath_error *err) {
    file->scratch.size = 0;
    LATH_TRY(lath_thrift_write(layout, value, &file->scratch, err));
    return put(file, file->scratch.data, file->scratch.size, err);
}

static lath_status start(lath_file_writer *file, lath_error *err) {
    return file->offset ? LATH_OK : put(file, LATH_PQ_MAGIC, MAGIC_BYTES, err);
}

static const lath_thrift_struct *row_group_layout(void) {
    return lath_pq_file_metadata_layout.members[ROW_GROUPS_FIELD].nested;
}

/* Row groups */

/* What a column's metadata points to. All data pages of a chunk have one encoding. */
typedef struct column_details {
    lath_bounds bounds;
    int32_t encodings[3];
    lath_pq_page_encoding_stats encoding_stats[2];
} column_details;

static void describe_encodings(const lath_chunk *chunk, lath_pq_column_metadata *column,
                               column_details *details) {
    int32_t encoding = (int32_t)lath_chunk_pages(chunk)->encoding;
    int32_t *next = details->encodings;
    lath_pq_page_encoding_stats *next_stats = details->encoding_stats;
    if (chunk->dictionary_bytes) {
        *next++ = LATH_PQ_PLAIN;
        *next_stats++ = (lath_pq_page_encoding_stats){LATH_PQ_DICTIONARY_PAGE, LATH_PQ_PLAIN, 1};
    }
    if (encoding != LATH_PQ_RLE) *next++ = LATH_PQ_RLE; /* of the levels */
    *next++ = encoding;
    *next_stats++ =
        (lath_pq_page_encoding_stats){LATH_PQ_DATA_PAGE, encoding, (int32_t)lath_chunk_page_count(chunk)};
    column->encodings = details->encodings;
    column->encodings_count = (size_t)(next - details->encodings);
    column->encoding_stats = details->encoding_stats;
    column->encoding_stats_count = (size_t)(next_stats - details->encoding_stats);
}

static void describe_values(const lath_leaf_plan *leaf, const lath_chunk *chunk,
                            lath_pq_column_metadata *column, lath_bounds *bounds) {
    lath_pq_statistics *statistics = &column->statistics;
    *bounds = (lath_bounds){0};
    for (size_t i = 0; i < lath_chunk_page_count(chunk); i++) {
        const lath_page_summary *page = lath_chunk_pages(chunk) + i;
        column->num_values += (int64_t)page->size.entries;
        statistics->null_count += (int64_t)(page->size.entries - page->size.values);
        lath_bounds_merge(leaf, bounds, &page->bounds);
    }
    column->has_statistics = statistics->has_null_count = true;
    statistics->nan_count = (int64_t)bounds->nan_count;
    statistics->has_nan_count = leaf->order == LATH_AS_FLOAT;
    column->size_statistics = (lath_pq_size_statistics){(int64_t)chunk->text_bytes, true};
    column->has_size_statistics = leaf->physical == LATH_PQ_BYTE_ARRAY;
    if (bounds->state != LATH_BOUNDS_KNOWN) return;
    statistics->min_value = lath_bound_bytes(&bounds->min);
    statistics->max_value = lath_bound_bytes(&bounds->max);
    statistics->is_min_value_exact = bounds->min.is_exact;
    statistics->is_max_value_exact = bounds->max.is_exact;
    statistics->has_is_min_value_exact = statistics->has_is_max_value_exact = true;
}

static lath_status add_indexes(lath_file_writer *file, const lath_leaf_plan *leaf, const lath_chunk *chunk,
                               bool has_bounds, lath_pq_column_chunk *column, lath_error *err) {
    size_t offsets_start = file->offset_indexes.size, bounds_start = file->column_indexes.size;
    LATH_TRY(lath_offset_index_append(chunk, file->offset, &file->scratch, &file->offset_indexes, err));
    if (has_bounds)
        LATH_TRY(lath_column_index_append(leaf, chunk, &file->scratch, &file->column_indexes, err));
    column->offset_index_offset = (int64_t)offsets_start;
    column->offset_index_length = (int32_t)(file->offset_indexes.size - offsets_start);
    column->has_offset_index_offset = column->has_offset_index_length = true;
    column->column_index_offset = (int64_t)bounds_start;
    column->column_index_length = (int32_t)(file->column_indexes.size - bounds_start);
    column->has_column_index_offset = column->has_column_index_length = has_bounds;
    return LATH_OK;
}

static lath_status put_chunk(lath_file_writer *file, const lath_leaf_plan *leaf, const lath_chunk *chunk,
                             lath_pq_column_chunk *column, column_details *details, lath_error *err) {
    *column = (lath_pq_column_chunk){
        .has_meta_data = true,
        .meta_data = {.type = (int32_t)leaf->physical,
                      .codec = (int32_t)file->plan->codec,
                      .total_uncompressed_size = (int64_t)chunk->uncompressed_bytes,
                      .total_compressed_size = (int64_t)chunk->stored_bytes,
                      .data_page_offset = (int64_t)(file->offset + chunk->dictionary_bytes),
                      .dictionary_page_offset = (int64_t)file->offset,
                      .has_dictionary_page_offset = chunk->dictionary_bytes > 0}};
    describe_encodings(chunk, &column->meta_data, details);
    describe_values(leaf, chunk, &column->meta_data, &details->bounds);
    LATH_TRY(add_indexes(file, leaf, chunk, details->bounds.state != LATH_BOUNDS_UNKNOWN, column, err));
    for (size_t i = 0; i < lath_chunk_part_count(chunk); i++)
        LATH_TRY(put(file, lath_chunk_parts(chunk)[i].data, lath_chunk_parts(chunk)[i].size, err));
    return put(file, chunk->bytes.data, chunk->bytes.size, err);
}

static lath_status put_bloom(lath_file_writer *file, const lath_buffer *bloom,
                             lath_pq_column_metadata *column, lath_error *err) {
    if (!bloom->size) return LATH_OK;
    column->bloom_filter_offset = (int64_t)file->offset;
    lath_pq_bloom_filter_header header = {(int32_t)bloom->size, 1, 1, 1};
    LATH_TRY(put_struct(file, &lath_pq_bloom_filter_header_layout, &header, err));
    LATH_TRY(put(file, bloom->data, bloom->size, err));
    column->bloom_filter_length = (int32_t)((int64_t)file->offset - column->bloom_filter_offset);
    column->has_bloom_filter_offset = column->has_bloom_filter_length = true;
    return LATH_OK;
}

lath_status lath_file_add_chunks(lath_file_writer *file, const lath_chunk *chunks, size_t first, size_t end,
                                 lath_error *err) {
    size_t count = file->plan->leaf_count;
    LATH_TRY(start(file, err));
    if (!first)
        LATH_TRY(lath_buffer_reserve(&file->columns,
                                     count * (sizeof(lath_pq_column_chunk) + sizeof(column_details)), err));
    lath_pq_column_chunk *columns = (lath_pq_column_chunk *)file->columns.data;
    column_details *details = (column_details *)(columns + count);
    for (size_t i = first; i < end; i++)
        LATH_TRY(put_chunk(file, &file->plan->leaves[i], &chunks[i], &columns[i], &details[i], err));
    return LATH_OK;
}

lath_status lath_file_end_row_group(lath_file_writer *file, const lath_chunk *chunks, size_t rows,
                                    lath_error *err) {
    lath_pq_column_chunk *columns = (lath_pq_column_chunk *)file->columns.data;
    lath_pq_row_group group = {.columns = columns,
                               .columns_count = file->plan->leaf_count,
                               .num_rows = (int64_t)rows,
                               .ordinal = (int32_t)file->row_group_count,
                               .has_file_offset = true,
                               .has_total_compressed_size = true,
                               .has_ordinal = file->row_group_count <= INT16_MAX};
    for (size_t i = 0; i < group.columns_count; i++) {
        group.total_byte_size += columns[i].meta_data.total_uncompressed_size;
        group.total_compressed_size += columns[i].meta_data.total_compressed_size;
    }
    group.file_offset = (int64_t)file->offset - group.total_compressed_size;
    for (size_t i = 0; i < group.columns_count; i++)
        LATH_TRY(put_bloom(file, &chunks[i].bloom, &columns[i].meta_data, err));
    file->rows += rows;
    file->row_group_count++;
    return lath_thrift_write(row_group_layout(), &group, &file->row_groups, err);
}

/* The footer is written a row group at a time, so that it never lies in memory decoded. */

/* Writes the fields after `previous_id` and up to `last_id`, without ending the struct. Thrift stores an
 * id as its distance from the one before, so a layout that starts at `previous_id` gives the same bytes. */
static lath_status put_footer_fields(lath_file_writer *file, const lath_pq_file_metadata *footer,
                                     size_t previous_id, size_t last_id, lath_error *err) {
    lath_thrift_struct part = lath_pq_file_metadata_layout;
    part.members += previous_id;
    part.member_count = last_id - previous_id + 1;
    file->scratch.size = 0;
    LATH_TRY(lath_thrift_write(&part, footer, &file->scratch, err));
    return put(file, file->scratch.data, file->scratch.size - 1, err);
}

static lath_status put_row_group(lath_file_writer *file, lath_thrift_input *saved, uint64_t indexes_offset,
                                 lath_error *err) {
    lath_pq_row_group group;
    LATH_TRY(lath_thrift_read(saved, row_group_layout(), &group, err));
    for (size_t i = 0; i < group.columns_count; i++) {
        lath_pq_column_chunk *column = (lath_pq_column_chunk *)&group.columns[i];
        column->meta_data.path_in_schema = file->plan->leaves[i].stored->path;
        column->meta_data.path_in_schema_count = file->plan->leaves[i].stored->path_count;
        column->column_index_offset += (int64_t)indexes_offset;
        column->offset_index_offset += (int64_t)(indexes_offset + file->column_indexes.size);
    }
    return put_struct(file, row_group_layout(), &group, err);
}

static lath_status put_row_groups(lath_file_writer *file, uint64_t indexes_offset, lath_error *err) {
    enum { NEXT_FIELD_IS_LIST = 0x19, STRUCT_ITEMS = 0x0C, LONG_LIST = 15 };
    size_t count = file->row_group_count;
    uint8_t header[2 + LATH_MAX_VARINT] = {NEXT_FIELD_IS_LIST,
                                           (uint8_t)(LATH_MIN(count, LONG_LIST) << 4 | STRUCT_ITEMS)};
    const uint8_t *end = count < LONG_LIST ? header + 2 : lath_varint_write(header + 2, count);
    LATH_TRY(put(file, header, (size_t)(end - header), err));
    if (!count) return LATH_OK;
    lath_arena arena = {0};
    lath_thrift_input saved = {file->row_groups.data, file->row_groups.data + file->row_groups.size, &arena,
                               false};
    for (size_t i = 0; i < count; i++) {
        lath_status status = put_row_group(file, &saved, indexes_offset, err);
        lath_arena_free(&arena);
        LATH_TRY(status);
    }
    return LATH_OK;
}

lath_status lath_file_finish(lath_file_writer *file, const lath_key_value *metadata, size_t metadata_count,
                             lath_error *err) {
    const lath_write_plan *plan = file->plan;
    LATH_TRY(start(file, err));
    uint64_t indexes_offset = file->offset;
    LATH_TRY(put(file, file->column_indexes.data, file->column_indexes.size, err));
    LATH_TRY(put(file, file->offset_indexes.data, file->offset_indexes.size, err));

    LATH_TRY(lath_buffer_reserve(&file->columns, plan->leaf_count * sizeof(int32_t), err));
    int32_t *orders = (int32_t *)file->columns.data;
    for (size_t i = 0; i < plan->leaf_count; i++) orders[i] = LATH_PQ_TYPE_ORDER;
    lath_pq_file_metadata footer = {.version = 1,
                                    .num_rows = (int64_t)file->rows,
                                    .schema = plan->schema.elements,
                                    .schema_count = plan->schema.element_count,
                                    .key_value_metadata = metadata,
                                    .key_value_metadata_count = metadata_count,
                                    .column_orders = orders,
                                    .column_orders_count = plan->leaf_count,
                                    .created_by = {(const uint8_t *)created_by, sizeof created_by - 1}};
    uint64_t footer_offset = file->offset;
    LATH_TRY(put_footer_fields(file, &footer, 0, ROW_GROUPS_FIELD - 1, err));
    LATH_TRY(put_row_groups(file, indexes_offset, err));
    LATH_TRY(put_footer_fields(file, &footer, ROW_GROUPS_FIELD, lath_pq_file_metadata_layout.member_count - 1,
                               err));
    LATH_TRY(put(file, &(uint8_t){0}, 1, err)); /* ends the struct */

    uint64_t footer_size = file->offset - footer_offset;
    if (footer_size > INT32_MAX)
        return lath_fail(err, LATH_UNSUPPORTED, "the footer would pass 2 GiB\n  raise --row-group-rows");
    LATH_TRY(put(file, &(uint32_t){(uint32_t)footer_size}, sizeof(uint32_t), err));
    LATH_TRY(put(file, LATH_PQ_MAGIC, MAGIC_BYTES, err));
    return flush(file, err);
}
