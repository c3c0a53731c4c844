/* The field ids of parquet.thrift. */
#include "parquet/metadata.h"

const char *lath_pq_physical_name(int32_t physical) {
    static const char *const names[] = {"BOOLEAN", "INT32",  "INT64",      "INT96",
                                        "FLOAT",   "DOUBLE", "BYTE_ARRAY", "FIXED_LEN_BYTE_ARRAY"};
    return (uint32_t)physical < LATH_COUNT_OF(names) ? names[physical] : "unknown";
}

const char *lath_pq_encoding_name(int32_t encoding) {
    static const char *const names[] = {"PLAIN",
                                        "unknown",
                                        "PLAIN_DICTIONARY",
                                        "RLE",
                                        "BIT_PACKED",
                                        "DELTA_BINARY_PACKED",
                                        "DELTA_LENGTH_BYTE_ARRAY",
                                        "DELTA_BYTE_ARRAY",
                                        "RLE_DICTIONARY",
                                        "BYTE_STREAM_SPLIT",
                                        "ALP"};
    return (uint32_t)encoding < LATH_COUNT_OF(names) ? names[encoding] : "unknown";
}

/* Each table below describes the type that SELF then stands for. */
#define BOOL .type = LATH_THRIFT_BOOL
#define I8 .type = LATH_THRIFT_I8
#define I16 .type = LATH_THRIFT_I16
#define I32 .type = LATH_THRIFT_I32
#define I64 .type = LATH_THRIFT_I64
#define BINARY .type = LATH_THRIFT_BINARY
#define CHOICE .type = LATH_THRIFT_CHOICE
#define STRUCT(layout) .type = LATH_THRIFT_STRUCT, .nested = &(layout)

#define ALWAYS(name) .offset = offsetof(SELF, name)
#define FLAGGED(name) ALWAYS(name), .presence = LATH_THRIFT_FLAGGED, .companion = offsetof(SELF, has_##name)
#define NULLABLE(name) ALWAYS(name), .presence = LATH_THRIFT_NULLABLE
#define LIST(name) ALWAYS(name), .is_list = true, .companion = offsetof(SELF, name##_count)
#define NULLABLE_LIST(name) LIST(name), .presence = LATH_THRIFT_NULLABLE

#define ID(id) (1U << (id))
#define IDS(first, last) (ID((last) + 1) - ID(first))
#define MEMBERS(...)                                                                                         \
    .size = sizeof(SELF), .members = (const lath_thrift_member[]){__VA_ARGS__},                              \
    .member_count = LATH_COUNT_OF(((const lath_thrift_member[]){__VA_ARGS__}))

/* clang-format off */
#define SELF lath_pq_decimal_type
static const lath_thrift_struct decimal_type = {
    "DecimalType", .required = IDS(1, 2), MEMBERS(
    [1] = {I32, ALWAYS(scale)},
    [2] = {I32, ALWAYS(precision)})};
#undef SELF

#define SELF lath_pq_time_type
static const lath_thrift_struct time_type = {
    "TimeType", .required = IDS(1, 2), MEMBERS(
    [1] = {BOOL, ALWAYS(is_adjusted_to_utc)},
    [2] = {CHOICE, ALWAYS(unit)})};
#undef SELF

#define SELF lath_pq_int_type
static const lath_thrift_struct int_type = {
    "IntType", .required = IDS(1, 2), MEMBERS(
    [1] = {I8, ALWAYS(bit_width)},
    [2] = {BOOL, ALWAYS(is_signed)})};
#undef SELF

#define SELF lath_pq_variant_type
static const lath_thrift_struct variant_type = {
    "VariantType", MEMBERS(
    [1] = {I8, ALWAYS(specification_version)})};
#undef SELF

#define SELF lath_pq_spatial_type
static const lath_thrift_struct spatial_type = {
    "GeographyType", MEMBERS(
    [1] = {BINARY, NULLABLE(crs)},
    [2] = {I32, FLAGGED(algorithm)})};
#undef SELF

#define SELF lath_pq_logical_type
static const lath_thrift_struct logical_type = {
    "LogicalType", .is_union = true, MEMBERS(
    [LATH_PQ_LOGICAL_DECIMAL] = {STRUCT(decimal_type), ALWAYS(decimal)},
    [LATH_PQ_LOGICAL_TIME] = {STRUCT(time_type), ALWAYS(time)},
    [LATH_PQ_LOGICAL_TIMESTAMP] = {STRUCT(time_type), ALWAYS(time)},
    [LATH_PQ_LOGICAL_INTEGER] = {STRUCT(int_type), ALWAYS(integer)},
    [LATH_PQ_LOGICAL_VARIANT] = {STRUCT(variant_type), ALWAYS(variant)},
    [LATH_PQ_LOGICAL_GEOMETRY] = {STRUCT(spatial_type), ALWAYS(spatial)},
    [LATH_PQ_LOGICAL_GEOGRAPHY] = {STRUCT(spatial_type), ALWAYS(spatial)})};
#undef SELF

#define SELF lath_pq_schema_element
static const lath_thrift_struct schema_element = {
    "SchemaElement", .required = ID(4), MEMBERS(
    [1] = {I32, FLAGGED(type)},
    [2] = {I32, FLAGGED(type_length)},
    [3] = {I32, FLAGGED(repetition_type)},
    [4] = {BINARY, ALWAYS(name)},
    [5] = {I32, FLAGGED(num_children)},
    [6] = {I32, FLAGGED(converted_type)},
    [7] = {I32, FLAGGED(scale)},
    [8] = {I32, FLAGGED(precision)},
    [9] = {I32, FLAGGED(field_id)},
    [10] = {STRUCT(logical_type), FLAGGED(logical_type)})};
#undef SELF

#define SELF lath_pq_statistics
static const lath_thrift_struct statistics = {
    "Statistics", MEMBERS(
    [1] = {BINARY, NULLABLE(max)},
    [2] = {BINARY, NULLABLE(min)},
    [3] = {I64, FLAGGED(null_count)},
    [5] = {BINARY, NULLABLE(max_value)},
    [6] = {BINARY, NULLABLE(min_value)},
    [7] = {BOOL, FLAGGED(is_max_value_exact)},
    [8] = {BOOL, FLAGGED(is_min_value_exact)},
    [9] = {I64, FLAGGED(nan_count)})};
#undef SELF

#define SELF lath_pq_size_statistics
static const lath_thrift_struct size_statistics = {
    "SizeStatistics", MEMBERS(
    [1] = {I64, FLAGGED(unencoded_byte_array_data_bytes)})};
#undef SELF

#define SELF lath_pq_page_encoding_stats
static const lath_thrift_struct page_encoding_stats = {
    "PageEncodingStats", MEMBERS(
    [1] = {I32, ALWAYS(page_type)},
    [2] = {I32, ALWAYS(encoding)},
    [3] = {I32, ALWAYS(count)})};
#undef SELF

#define SELF lath_pq_column_metadata
static const lath_thrift_struct column_metadata = {
    "ColumnMetaData", .required = ID(1) | IDS(4, 5) | ID(9), MEMBERS(
    [1] = {I32, ALWAYS(type)},
    [2] = {I32, LIST(encodings)},
    [3] = {BINARY, LIST(path_in_schema), .presence = LATH_THRIFT_WRITE_ONLY},
    [4] = {I32, ALWAYS(codec)},
    [5] = {I64, ALWAYS(num_values)},
    [6] = {I64, ALWAYS(total_uncompressed_size)},
    [7] = {I64, ALWAYS(total_compressed_size)},
    [9] = {I64, ALWAYS(data_page_offset)},
    [11] = {I64, FLAGGED(dictionary_page_offset)},
    [12] = {STRUCT(statistics), FLAGGED(statistics)},
    [13] = {STRUCT(page_encoding_stats), NULLABLE_LIST(encoding_stats)},
    [14] = {I64, FLAGGED(bloom_filter_offset)},
    [15] = {I32, FLAGGED(bloom_filter_length)},
    [16] = {STRUCT(size_statistics), FLAGGED(size_statistics)})};
#undef SELF

#define SELF lath_pq_column_chunk
static const lath_thrift_struct column_chunk = {
    "ColumnChunk", MEMBERS(
    [1] = {BINARY, NULLABLE(file_path)},
    [2] = {I64, ALWAYS(file_offset)},
    [3] = {STRUCT(column_metadata), FLAGGED(meta_data)},
    [4] = {I64, FLAGGED(offset_index_offset)},
    [5] = {I32, FLAGGED(offset_index_length)},
    [6] = {I64, FLAGGED(column_index_offset)},
    [7] = {I32, FLAGGED(column_index_length)},
    [8] = {CHOICE, FLAGGED(crypto_metadata)})};
#undef SELF

#define SELF lath_pq_row_group
static const lath_thrift_struct row_group = {
    "RowGroup", .required = ID(1) | ID(3), MEMBERS(
    [1] = {STRUCT(column_chunk), LIST(columns)},
    [2] = {I64, ALWAYS(total_byte_size)},
    [3] = {I64, ALWAYS(num_rows)},
    [5] = {I64, FLAGGED(file_offset)},
    [6] = {I64, FLAGGED(total_compressed_size)},
    [7] = {I16, FLAGGED(ordinal)})};
#undef SELF

#define SELF lath_key_value
static const lath_thrift_struct key_value = {
    "KeyValue", .required = ID(1), MEMBERS(
    [1] = {BINARY, ALWAYS(key)},
    [2] = {BINARY, NULLABLE(value)})};
#undef SELF

#define SELF lath_pq_file_metadata
const lath_thrift_struct lath_pq_file_metadata_layout = {
    "FileMetaData", .required = ID(2) | ID(4), MEMBERS(
    [1] = {I32, ALWAYS(version)},
    [2] = {STRUCT(schema_element), LIST(schema)},
    [3] = {I64, ALWAYS(num_rows)},
    [4] = {STRUCT(row_group), LIST(row_groups)},
    [5] = {STRUCT(key_value), NULLABLE_LIST(key_value_metadata)},
    [6] = {BINARY, NULLABLE(created_by)},
    [7] = {CHOICE, NULLABLE_LIST(column_orders)})};
#undef SELF

#define SELF lath_pq_data_page_header
static const lath_thrift_struct data_page_header = {
    "DataPageHeader", .required = IDS(1, 4), MEMBERS(
    [1] = {I32, ALWAYS(num_values)},
    [2] = {I32, ALWAYS(encoding)},
    [3] = {I32, ALWAYS(definition_level_encoding)},
    [4] = {I32, ALWAYS(repetition_level_encoding)})};
#undef SELF

#define SELF lath_pq_dictionary_page_header
static const lath_thrift_struct dictionary_page_header = {
    "DictionaryPageHeader", .required = IDS(1, 2), MEMBERS(
    [1] = {I32, ALWAYS(num_values)},
    [2] = {I32, ALWAYS(encoding)})};
#undef SELF

#define SELF lath_pq_data_page_header_v2
static const lath_thrift_struct data_page_header_v2 = {
    "DataPageHeaderV2", .required = IDS(1, 6), MEMBERS(
    [1] = {I32, ALWAYS(num_values)},
    [2] = {I32, ALWAYS(num_nulls)},
    [3] = {I32, ALWAYS(num_rows)},
    [4] = {I32, ALWAYS(encoding)},
    [5] = {I32, ALWAYS(definition_levels_byte_length)},
    [6] = {I32, ALWAYS(repetition_levels_byte_length)},
    [7] = {BOOL, FLAGGED(is_compressed)})};
#undef SELF

#define SELF lath_pq_page_header
const lath_thrift_struct lath_pq_page_header_layout = {
    "PageHeader", .required = IDS(1, 3), MEMBERS(
    [1] = {I32, ALWAYS(type)},
    [2] = {I32, ALWAYS(uncompressed_page_size)},
    [3] = {I32, ALWAYS(compressed_page_size)},
    [4] = {I32, FLAGGED(crc)},
    [5] = {STRUCT(data_page_header), FLAGGED(data_page_header)},
    [7] = {STRUCT(dictionary_page_header), FLAGGED(dictionary_page_header)},
    [8] = {STRUCT(data_page_header_v2), FLAGGED(data_page_header_v2)})};
#undef SELF

#define SELF lath_pq_page_location
static const lath_thrift_struct page_location = {
    "PageLocation", .required = IDS(1, 3), MEMBERS(
    [1] = {I64, ALWAYS(offset)},
    [2] = {I32, ALWAYS(compressed_page_size)},
    [3] = {I64, ALWAYS(first_row_index)})};
#undef SELF

#define SELF lath_pq_offset_index
const lath_thrift_struct lath_pq_offset_index_layout = {
    "OffsetIndex", .required = ID(1), MEMBERS(
    [1] = {STRUCT(page_location), LIST(page_locations)})};
#undef SELF

#define SELF lath_pq_column_index
const lath_thrift_struct lath_pq_column_index_layout = {
    "ColumnIndex", .required = IDS(1, 4), MEMBERS(
    [1] = {BOOL, LIST(null_pages)},
    [2] = {BINARY, LIST(min_values)},
    [3] = {BINARY, LIST(max_values)},
    [4] = {I32, ALWAYS(boundary_order)},
    [5] = {I64, NULLABLE_LIST(null_counts)},
    [8] = {I64, NULLABLE_LIST(nan_counts)})};
#undef SELF

#define SELF lath_pq_bloom_filter_header
const lath_thrift_struct lath_pq_bloom_filter_header_layout = {
    "BloomFilterHeader", .required = IDS(1, 4), MEMBERS(
    [1] = {I32, ALWAYS(num_bytes)},
    [2] = {CHOICE, ALWAYS(algorithm)},
    [3] = {CHOICE, ALWAYS(hash)},
    [4] = {CHOICE, ALWAYS(compression)})};
#undef SELF

/* clang-format on */
