/* The structs of parquet.thrift that lath uses, under the specification's names.
 *
 * An optional number or struct has a `has_` flag; optional bytes and lists are absent when NULL. A member
 * that holds an enum is an int32_t, since a file may bring any number. */
#ifndef LATH_PARQUET_METADATA_H
#define LATH_PARQUET_METADATA_H

#include "parquet/thrift.h"

#define LATH_PQ_MAGIC "PAR1"

typedef enum lath_pq_physical {
    LATH_PQ_BOOLEAN,
    LATH_PQ_INT32,
    LATH_PQ_INT64,
    LATH_PQ_INT96,
    LATH_PQ_FLOAT,
    LATH_PQ_DOUBLE,
    LATH_PQ_BYTE_ARRAY,
    LATH_PQ_FIXED_LEN_BYTE_ARRAY,
} lath_pq_physical;

typedef enum lath_pq_encoding {
    LATH_PQ_PLAIN = 0,
    LATH_PQ_PLAIN_DICTIONARY = 2,
    LATH_PQ_RLE,
    LATH_PQ_BIT_PACKED,
    LATH_PQ_DELTA_BINARY_PACKED,
    LATH_PQ_DELTA_LENGTH_BYTE_ARRAY,
    LATH_PQ_DELTA_BYTE_ARRAY,
    LATH_PQ_RLE_DICTIONARY,
    LATH_PQ_BYTE_STREAM_SPLIT,
    LATH_PQ_ALP,
} lath_pq_encoding;

/* The specification's spelling, or "unknown". */
const char *lath_pq_physical_name(int32_t physical);
const char *lath_pq_encoding_name(int32_t encoding);

enum lath_pq_repetition { LATH_PQ_REQUIRED, LATH_PQ_OPTIONAL, LATH_PQ_REPEATED };
enum lath_pq_page_type {
    LATH_PQ_DATA_PAGE,
    LATH_PQ_INDEX_PAGE,
    LATH_PQ_DICTIONARY_PAGE,
    LATH_PQ_DATA_PAGE_V2
};
enum lath_pq_boundary_order { LATH_PQ_UNORDERED, LATH_PQ_ASCENDING, LATH_PQ_DESCENDING };
enum lath_pq_column_order { LATH_PQ_TYPE_ORDER = 1, LATH_PQ_IEEE_754_TOTAL_ORDER, LATH_PQ_INT96_ORDER };

enum lath_pq_converted_type {
    LATH_PQ_CONVERTED_UTF8,
    LATH_PQ_CONVERTED_MAP,
    LATH_PQ_CONVERTED_MAP_KEY_VALUE,
    LATH_PQ_CONVERTED_LIST,
    LATH_PQ_CONVERTED_ENUM,
    LATH_PQ_CONVERTED_DECIMAL,
    LATH_PQ_CONVERTED_DATE,
    LATH_PQ_CONVERTED_TIME_MILLIS,
    LATH_PQ_CONVERTED_TIME_MICROS,
    LATH_PQ_CONVERTED_TIMESTAMP_MILLIS,
    LATH_PQ_CONVERTED_TIMESTAMP_MICROS,
    LATH_PQ_CONVERTED_UINT_8, /* then 16, 32 and 64 */
    LATH_PQ_CONVERTED_INT_8 = 15,
    LATH_PQ_CONVERTED_JSON = 19,
    LATH_PQ_CONVERTED_BSON,
    LATH_PQ_CONVERTED_INTERVAL,
};

typedef enum lath_pq_logical_kind {
    LATH_PQ_LOGICAL_NONE,
    LATH_PQ_LOGICAL_STRING,
    LATH_PQ_LOGICAL_MAP,
    LATH_PQ_LOGICAL_LIST,
    LATH_PQ_LOGICAL_ENUM,
    LATH_PQ_LOGICAL_DECIMAL,
    LATH_PQ_LOGICAL_DATE,
    LATH_PQ_LOGICAL_TIME,
    LATH_PQ_LOGICAL_TIMESTAMP,
    LATH_PQ_LOGICAL_INTERVAL, /* reserved: a file has it only as a converted type */
    LATH_PQ_LOGICAL_INTEGER,
    LATH_PQ_LOGICAL_UNKNOWN, /* always null */
    LATH_PQ_LOGICAL_JSON,
    LATH_PQ_LOGICAL_BSON,
    LATH_PQ_LOGICAL_UUID,
    LATH_PQ_LOGICAL_FLOAT16,
    LATH_PQ_LOGICAL_VARIANT,
    LATH_PQ_LOGICAL_GEOMETRY,
    LATH_PQ_LOGICAL_GEOGRAPHY,
    LATH_PQ_LOGICAL_FILE,
} lath_pq_logical_kind;

typedef struct lath_pq_decimal_type {
    int32_t scale, precision;
} lath_pq_decimal_type;

typedef struct lath_pq_time_type {
    bool is_adjusted_to_utc;
    int32_t unit; /* the ids of milli-, micro- and nanoseconds are those of lath_time_unit */
} lath_pq_time_type;

typedef struct lath_pq_int_type {
    int32_t bit_width;
    bool is_signed;
} lath_pq_int_type;

typedef struct lath_pq_variant_type {
    int32_t specification_version;
} lath_pq_variant_type;

typedef struct lath_pq_spatial_type {
    lath_bytes crs;
    int32_t algorithm; /* of a geography */
    bool has_algorithm;
} lath_pq_spatial_type;

typedef struct lath_pq_logical_type {
    int32_t kind;
    lath_pq_decimal_type decimal;
    lath_pq_time_type time; /* of a timestamp too */
    lath_pq_int_type integer;
    lath_pq_variant_type variant;
    lath_pq_spatial_type spatial;
} lath_pq_logical_type;

typedef struct lath_pq_schema_element {
    lath_bytes name;
    int32_t type, type_length, repetition_type, num_children, converted_type, scale, precision, field_id;
    lath_pq_logical_type logical_type;
    bool has_type, has_type_length, has_repetition_type, has_num_children, has_converted_type, has_scale,
        has_precision, has_field_id, has_logical_type;
} lath_pq_schema_element;

typedef struct lath_pq_statistics {
    lath_bytes max, min; /* the old pair, in signed order */
    lath_bytes max_value, min_value;
    int64_t null_count, nan_count;
    bool is_max_value_exact, is_min_value_exact;
    bool has_null_count, has_nan_count, has_is_max_value_exact, has_is_min_value_exact;
} lath_pq_statistics;

typedef struct lath_pq_size_statistics {
    int64_t unencoded_byte_array_data_bytes;
    bool has_unencoded_byte_array_data_bytes;
} lath_pq_size_statistics;

typedef struct lath_pq_page_encoding_stats {
    int32_t page_type, encoding, count;
} lath_pq_page_encoding_stats;

typedef struct lath_pq_column_metadata {
    int32_t type, codec;
    const int32_t *encodings;
    const lath_bytes *path_in_schema; /* not read: chunks are matched to leaves by position */
    const lath_pq_page_encoding_stats *encoding_stats;
    size_t encodings_count, path_in_schema_count, encoding_stats_count;
    int64_t num_values, total_uncompressed_size, total_compressed_size;
    int64_t data_page_offset, dictionary_page_offset, bloom_filter_offset;
    lath_pq_statistics statistics;
    lath_pq_size_statistics size_statistics;
    int32_t bloom_filter_length;
    bool has_dictionary_page_offset, has_statistics, has_bloom_filter_offset, has_bloom_filter_length,
        has_size_statistics;
} lath_pq_column_metadata;

typedef struct lath_pq_column_chunk {
    lath_bytes file_path;
    int64_t file_offset;
    lath_pq_column_metadata meta_data;
    int64_t offset_index_offset, column_index_offset;
    int32_t offset_index_length, column_index_length, crypto_metadata;
    bool has_meta_data, has_offset_index_offset, has_offset_index_length, has_column_index_offset,
        has_column_index_length, has_crypto_metadata;
} lath_pq_column_chunk;

typedef struct lath_pq_row_group {
    const lath_pq_column_chunk *columns;
    size_t columns_count;
    int64_t total_byte_size, num_rows, file_offset, total_compressed_size;
    int32_t ordinal;
    bool has_file_offset, has_total_compressed_size, has_ordinal;
} lath_pq_row_group;

typedef struct lath_pq_file_metadata {
    int32_t version;
    int64_t num_rows;
    const lath_pq_schema_element *schema;
    const lath_pq_row_group *row_groups;
    const lath_key_value *key_value_metadata;
    const int32_t *column_orders;
    size_t schema_count, row_groups_count, key_value_metadata_count, column_orders_count;
    lath_bytes created_by;
} lath_pq_file_metadata;

typedef struct lath_pq_data_page_header {
    int32_t num_values, encoding, definition_level_encoding, repetition_level_encoding;
} lath_pq_data_page_header;

typedef struct lath_pq_dictionary_page_header {
    int32_t num_values, encoding;
} lath_pq_dictionary_page_header;

typedef struct lath_pq_data_page_header_v2 {
    int32_t num_values, num_nulls, num_rows, encoding;
    int32_t definition_levels_byte_length, repetition_levels_byte_length;
    bool is_compressed, has_is_compressed; /* absent means true */
} lath_pq_data_page_header_v2;

typedef struct lath_pq_page_header {
    int32_t type, uncompressed_page_size, compressed_page_size, crc;
    lath_pq_data_page_header data_page_header;
    lath_pq_dictionary_page_header dictionary_page_header;
    lath_pq_data_page_header_v2 data_page_header_v2;
    bool has_crc, has_data_page_header, has_dictionary_page_header, has_data_page_header_v2;
} lath_pq_page_header;

typedef struct lath_pq_page_location {
    int64_t offset, first_row_index;
    int32_t compressed_page_size;
} lath_pq_page_location;

typedef struct lath_pq_offset_index {
    const lath_pq_page_location *page_locations;
    size_t page_locations_count;
} lath_pq_offset_index;

typedef struct lath_pq_column_index {
    const bool *null_pages;
    const lath_bytes *min_values, *max_values;
    const int64_t *null_counts, *nan_counts;
    size_t null_pages_count, min_values_count, max_values_count, null_counts_count, nan_counts_count;
    int32_t boundary_order;
} lath_pq_column_index;

/* Each choice has one member so far, with id 1: split blocks, XXH64, uncompressed. */
typedef struct lath_pq_bloom_filter_header {
    int32_t num_bytes, algorithm, hash, compression;
} lath_pq_bloom_filter_header;

/* For lath_thrift_read() and lath_thrift_write(). */
extern const lath_thrift_struct lath_pq_file_metadata_layout, lath_pq_page_header_layout,
    lath_pq_offset_index_layout, lath_pq_column_index_layout, lath_pq_bloom_filter_header_layout;

#endif
