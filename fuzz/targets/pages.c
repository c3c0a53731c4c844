/* Levels and every encoding. The input describes one column and gives the bodies of its pages; the headers,
 * checksums, compression and footer around them are sound. */
#include "base/codec.h"
#include "parquet_checks.h"

enum { MAX_GROUPS = 7, MAX_ENTRIES = 1 << 13, NO_ANNOTATION = 32 };

static lath_pq_schema_element draw_leaf(lath_cursor *c) {
    lath_pq_schema_element leaf = {
        .name = lath_bytes_of("leaf"), .has_type = true, .has_repetition_type = true};
    leaf.repetition_type = draw_byte(c) % 3;
    leaf.type = draw_byte(c) % 8;
    leaf.type_length = draw_byte(c) % 64;
    leaf.has_type_length = leaf.type == LATH_PQ_FIXED_LEN_BYTE_ARRAY;
    leaf.converted_type = draw_byte(c);
    leaf.has_converted_type = leaf.converted_type < NO_ANNOTATION;
    leaf.precision = draw_byte(c);
    leaf.has_precision = leaf.has_scale = leaf.converted_type == LATH_PQ_CONVERTED_DECIMAL;
    return leaf;
}

/* A leaf inside groups of one child each. Returns the number of elements. */
static size_t draw_schema(lath_cursor *c, lath_pq_schema_element *schema) {
    size_t groups = draw_byte(c) % (MAX_GROUPS + 1);
    for (size_t i = 0; i <= groups; i++)
        schema[i] = (lath_pq_schema_element){.name = lath_bytes_of("group"),
                                             .repetition_type = i ? draw_byte(c) % 3 : 0,
                                             .num_children = 1,
                                             .has_repetition_type = i > 0,
                                             .has_num_children = true};
    schema[groups + 1] = draw_leaf(c);
    return groups + 2;
}

static lath_pq_page_header draw_header(lath_cursor *c) {
    lath_pq_page_header header = {.type = draw_byte(c) % 4, .has_crc = true};
    int32_t encoding = draw_byte(c), entries = draw_short(c) % MAX_ENTRIES;
    int32_t repetition = draw_byte(c), definition = draw_byte(c); /* their encodings, or in V2 their sizes */
    header.has_data_page_header = header.type == LATH_PQ_DATA_PAGE;
    header.has_dictionary_page_header = header.type == LATH_PQ_DICTIONARY_PAGE;
    header.has_data_page_header_v2 = header.type == LATH_PQ_DATA_PAGE_V2;
    header.data_page_header = (lath_pq_data_page_header){entries, encoding, definition, repetition};
    header.dictionary_page_header = (lath_pq_dictionary_page_header){entries, encoding};
    header.data_page_header_v2 = (lath_pq_data_page_header_v2){.num_values = entries,
                                                               .encoding = encoding,
                                                               .definition_levels_byte_length = definition,
                                                               .repetition_levels_byte_length = repetition};
    return header;
}

/* Returns its number of values. */
static int32_t append_page(lath_buffer *file, lath_cursor *c, lath_codec codec) {
    static lath_codec_context codecs;
    lath_pq_page_header header = draw_header(c);
    const lath_pq_data_page_header_v2 *v2 = &header.data_page_header_v2;
    lath_cursor body = lath_cursor_on(draw_bytes(c, draw_short(c)));
    header.uncompressed_page_size = (int32_t)(body.end - body.at);
    size_t levels = (size_t)v2->definition_levels_byte_length + (size_t)v2->repetition_levels_byte_length;
    lath_buffer stored = {0};
    append(&stored, draw_bytes(&body, header.has_data_page_header_v2 ? levels : 0));
    MUST(lath_compress(&codecs, codec, 0, body.at, (size_t)(body.end - body.at), &stored, &err));
    header.compressed_page_size = (int32_t)stored.size;
    header.crc = (int32_t)lath_crc32(stored.data, stored.size);
    MUST(lath_thrift_write(&lath_pq_page_header_layout, &header, file, &err));
    append(file, bytes_in(&stored));
    lath_buffer_free(&stored);
    return header.has_data_page_header || header.has_data_page_header_v2 ? v2->num_values : 0;
}

static bool repeats(const lath_pq_schema_element *schema, size_t count) {
    return count && (schema->repetition_type == LATH_PQ_REPEATED || repeats(schema + 1, count - 1));
}

void fuzz(lath_cursor input) {
    uint8_t choice = draw_byte(&input);
    lath_codec codec = draw_byte(&input) % 2 ? LATH_CODEC_SNAPPY : LATH_CODEC_NONE;
    int64_t list_rows = draw_short(&input) % MAX_ENTRIES;
    lath_pq_schema_element schema[MAX_GROUPS + 2];
    size_t elements = draw_schema(&input, schema);

    lath_buffer file = {0};
    append(&file, lath_bytes_of(LATH_PQ_MAGIC));
    lath_pq_column_chunk chunk = {.has_meta_data = true};
    lath_pq_column_metadata *meta = &chunk.meta_data;
    *meta =
        (lath_pq_column_metadata){schema[elements - 1].type, codec, .data_page_offset = (int64_t)file.size};
    while (input.at < input.end) meta->num_values += append_page(&file, &input, codec);
    meta->total_compressed_size = meta->total_uncompressed_size = (int64_t)file.size - meta->data_page_offset;
    lath_pq_row_group group = {&chunk, 1,
                               .num_rows = repeats(schema, elements) ? list_rows : meta->num_values};
    append_footer(&file, &(lath_pq_file_metadata){1, group.num_rows, schema, &group, .schema_count = elements,
                                                  .row_groups_count = 1});
    check_parquet_file(bytes_in(&file), choice);
    lath_buffer_free(&file);
}
