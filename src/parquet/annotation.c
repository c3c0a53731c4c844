#include "parquet/annotation.h"

#include <stdio.h>
#include <stdlib.h>

#define FIELD_ID_KEY "PARQUET:field_id"
#define CRS_KEY "PARQUET:crs"
#define EDGES_KEY "PARQUET:edge_algorithm"
#define UTC_TIME_KEY "PARQUET:adjusted_to_utc"

enum { VARIANT_VERSION = 1 };

/* What each converted type stands for. */
static const lath_pq_logical_type converted_types[] = {
    [LATH_PQ_CONVERTED_UTF8] = {.kind = LATH_PQ_LOGICAL_STRING},
    [LATH_PQ_CONVERTED_MAP] = {.kind = LATH_PQ_LOGICAL_MAP},
    [LATH_PQ_CONVERTED_MAP_KEY_VALUE] = {.kind = LATH_PQ_LOGICAL_MAP},
    [LATH_PQ_CONVERTED_LIST] = {.kind = LATH_PQ_LOGICAL_LIST},
    [LATH_PQ_CONVERTED_ENUM] = {.kind = LATH_PQ_LOGICAL_ENUM},
    [LATH_PQ_CONVERTED_DECIMAL] = {.kind = LATH_PQ_LOGICAL_DECIMAL},
    [LATH_PQ_CONVERTED_DATE] = {.kind = LATH_PQ_LOGICAL_DATE},
    [LATH_PQ_CONVERTED_TIME_MILLIS] = {LATH_PQ_LOGICAL_TIME, .time = {true, LATH_MILLISECONDS}},
    [LATH_PQ_CONVERTED_TIME_MICROS] = {LATH_PQ_LOGICAL_TIME, .time = {true, LATH_MICROSECONDS}},
    [LATH_PQ_CONVERTED_TIMESTAMP_MILLIS] = {LATH_PQ_LOGICAL_TIMESTAMP, .time = {true, LATH_MILLISECONDS}},
    [LATH_PQ_CONVERTED_TIMESTAMP_MICROS] = {LATH_PQ_LOGICAL_TIMESTAMP, .time = {true, LATH_MICROSECONDS}},
    [LATH_PQ_CONVERTED_UINT_8] = {LATH_PQ_LOGICAL_INTEGER, .integer = {8, false}},
    {LATH_PQ_LOGICAL_INTEGER, .integer = {16, false}},
    {LATH_PQ_LOGICAL_INTEGER, .integer = {32, false}},
    {LATH_PQ_LOGICAL_INTEGER, .integer = {64, false}},
    [LATH_PQ_CONVERTED_INT_8] = {LATH_PQ_LOGICAL_INTEGER, .integer = {8, true}},
    {LATH_PQ_LOGICAL_INTEGER, .integer = {16, true}},
    {LATH_PQ_LOGICAL_INTEGER, .integer = {32, true}},
    {LATH_PQ_LOGICAL_INTEGER, .integer = {64, true}},
    [LATH_PQ_CONVERTED_JSON] = {.kind = LATH_PQ_LOGICAL_JSON},
    [LATH_PQ_CONVERTED_BSON] = {.kind = LATH_PQ_LOGICAL_BSON},
    [LATH_PQ_CONVERTED_INTERVAL] = {.kind = LATH_PQ_LOGICAL_INTERVAL},
};

/* How each flat type but decimals and fixed binaries is stored. Reading takes the first row that fits. */
static const struct storage {
    lath_type_id id;
    lath_pq_physical physical;
    lath_pq_logical_kind kind;
    lath_pq_int_type integer;
} storages[] = {
    {LATH_TYPE_BOOL, LATH_PQ_BOOLEAN, LATH_PQ_LOGICAL_NONE, {0}},
    {LATH_TYPE_INT32, LATH_PQ_INT32, LATH_PQ_LOGICAL_NONE, {0}},
    {LATH_TYPE_INT64, LATH_PQ_INT64, LATH_PQ_LOGICAL_NONE, {0}},
    {LATH_TYPE_DURATION, LATH_PQ_INT64, LATH_PQ_LOGICAL_NONE, {0}},
    {LATH_TYPE_FLOAT32, LATH_PQ_FLOAT, LATH_PQ_LOGICAL_NONE, {0}},
    {LATH_TYPE_FLOAT64, LATH_PQ_DOUBLE, LATH_PQ_LOGICAL_NONE, {0}},
    {LATH_TYPE_BINARY, LATH_PQ_BYTE_ARRAY, LATH_PQ_LOGICAL_NONE, {0}},
    {LATH_TYPE_FIXED_BINARY, LATH_PQ_FIXED_LEN_BYTE_ARRAY, LATH_PQ_LOGICAL_NONE, {0}},
    {LATH_TYPE_NULL, LATH_PQ_INT32, LATH_PQ_LOGICAL_UNKNOWN, {0}},
    {LATH_TYPE_INT8, LATH_PQ_INT32, LATH_PQ_LOGICAL_INTEGER, {8, true}},
    {LATH_TYPE_INT16, LATH_PQ_INT32, LATH_PQ_LOGICAL_INTEGER, {16, true}},
    {LATH_TYPE_UINT8, LATH_PQ_INT32, LATH_PQ_LOGICAL_INTEGER, {8, false}},
    {LATH_TYPE_UINT16, LATH_PQ_INT32, LATH_PQ_LOGICAL_INTEGER, {16, false}},
    {LATH_TYPE_UINT32, LATH_PQ_INT32, LATH_PQ_LOGICAL_INTEGER, {32, false}},
    {LATH_TYPE_UINT64, LATH_PQ_INT64, LATH_PQ_LOGICAL_INTEGER, {64, false}},
    {LATH_TYPE_FLOAT16, LATH_PQ_FIXED_LEN_BYTE_ARRAY, LATH_PQ_LOGICAL_FLOAT16, {0}},
    {LATH_TYPE_DATE, LATH_PQ_INT32, LATH_PQ_LOGICAL_DATE, {0}},
    {LATH_TYPE_TIME32, LATH_PQ_INT32, LATH_PQ_LOGICAL_TIME, {0}},
    {LATH_TYPE_TIME64, LATH_PQ_INT64, LATH_PQ_LOGICAL_TIME, {0}},
    {LATH_TYPE_TIMESTAMP, LATH_PQ_INT64, LATH_PQ_LOGICAL_TIMESTAMP, {0}},
    {LATH_TYPE_STRING, LATH_PQ_BYTE_ARRAY, LATH_PQ_LOGICAL_STRING, {0}},
    {LATH_TYPE_STRING, LATH_PQ_BYTE_ARRAY, LATH_PQ_LOGICAL_ENUM, {0}},
    {LATH_TYPE_STRING, LATH_PQ_BYTE_ARRAY, LATH_PQ_LOGICAL_JSON, {0}},
};

static const struct extension {
    const char *name;
    lath_pq_logical_kind kind;
    lath_type_id id;
    int32_t fixed_size;
} extensions[] = {
    {"arrow.json", LATH_PQ_LOGICAL_JSON, LATH_TYPE_STRING, 0},
    {"arrow.uuid", LATH_PQ_LOGICAL_UUID, LATH_TYPE_FIXED_BINARY, 16},
    {"arrow.parquet.variant", LATH_PQ_LOGICAL_VARIANT, LATH_TYPE_STRUCT, 0},
    {"parquet.enum", LATH_PQ_LOGICAL_ENUM, LATH_TYPE_STRING, 0},
    {"parquet.bson", LATH_PQ_LOGICAL_BSON, LATH_TYPE_BINARY, 0},
    {"parquet.interval", LATH_PQ_LOGICAL_INTERVAL, LATH_TYPE_FIXED_BINARY, 12},
    {"parquet.geometry", LATH_PQ_LOGICAL_GEOMETRY, LATH_TYPE_BINARY, 0},
    {"parquet.geography", LATH_PQ_LOGICAL_GEOGRAPHY, LATH_TYPE_BINARY, 0},
    {"parquet.file", LATH_PQ_LOGICAL_FILE, LATH_TYPE_STRUCT, 0},
};

static bool extends(const struct extension *extension, const lath_type *type) {
    return extension->id == type->id &&
           (type->id != LATH_TYPE_FIXED_BINARY || extension->fixed_size == type->fixed_size);
}

static bool same_integer(lath_pq_int_type a, lath_pq_int_type b) {
    return a.bit_width == b.bit_width && a.is_signed == b.is_signed;
}

lath_pq_logical_type lath_pq_annotation_of(const lath_pq_schema_element *element) {
    int32_t kind = element->logical_type.kind;
    if ((kind != LATH_PQ_LOGICAL_NONE && kind <= LATH_PQ_LOGICAL_FILE) || !element->has_converted_type ||
        (uint32_t)element->converted_type >= LATH_COUNT_OF(converted_types))
        return element->logical_type;
    lath_pq_logical_type logical = converted_types[element->converted_type];
    logical.decimal = (lath_pq_decimal_type){element->scale, element->precision};
    return logical;
}

/* From a file. */

static lath_status decimal_type_of(lath_pq_decimal_type decimal, lath_type *out, lath_error *err) {
    if (decimal.precision < 1 || decimal.scale < 0 || decimal.scale > decimal.precision)
        return lath_fail(err, LATH_CORRUPT, "a decimal cannot have precision %d and scale %d",
                         decimal.precision, decimal.scale);
    if (decimal.precision > LATH_MAX_DECIMAL_DIGITS)
        return lath_fail(err, LATH_UNSUPPORTED, "a decimal has %d digits, and lath reads at most %d",
                         decimal.precision, LATH_MAX_DECIMAL_DIGITS);
    *out = lath_decimal_type(decimal.precision, decimal.scale);
    return LATH_OK;
}

static bool stores(const struct storage *storage, const lath_pq_schema_element *element,
                   const lath_pq_logical_type *logical) {
    if ((int32_t)storage->physical != element->type || (int32_t)storage->kind != logical->kind) return false;
    int32_t unit = logical->time.unit;
    switch (storage->id) {
    case LATH_TYPE_FLOAT16: return element->type_length == 2;
    case LATH_TYPE_TIME32: return unit == LATH_MILLISECONDS;
    case LATH_TYPE_TIME64: return unit == LATH_MICROSECONDS || unit == LATH_NANOSECONDS;
    case LATH_TYPE_TIMESTAMP: return unit >= LATH_MILLISECONDS && unit <= LATH_NANOSECONDS;
    default:
        return logical->kind != LATH_PQ_LOGICAL_INTEGER || same_integer(storage->integer, logical->integer);
    }
}

static bool find_type(const lath_pq_schema_element *element, lath_pq_logical_type logical, lath_type *out) {
    for (size_t i = 0; i < LATH_COUNT_OF(storages); i++) {
        if (!stores(&storages[i], element, &logical)) continue;
        *out = (lath_type){.id = storages[i].id, .unit = (lath_time_unit)logical.time.unit};
        if (out->id == LATH_TYPE_TIMESTAMP && logical.time.is_adjusted_to_utc) out->time_zone = "UTC";
        if (out->id == LATH_TYPE_FIXED_BINARY) out->fixed_size = element->type_length;
        return true;
    }
    return false;
}

lath_status lath_pq_type_of(const lath_pq_schema_element *element, lath_type *out, lath_error *err) {
    lath_pq_logical_type logical = lath_pq_annotation_of(element);
    int32_t physical = element->type;
    if ((uint32_t)physical > LATH_PQ_FIXED_LEN_BYTE_ARRAY)
        return lath_fail(err, LATH_UNSUPPORTED, "physical type %d is unknown", physical);
    if (physical == LATH_PQ_FIXED_LEN_BYTE_ARRAY && element->type_length < 1)
        return lath_fail(err, LATH_CORRUPT, "a fixed length cannot be %d", element->type_length);
    bool holds_decimals =
        physical == LATH_PQ_INT32 || physical == LATH_PQ_INT64 || physical >= LATH_PQ_BYTE_ARRAY;
    if (logical.kind == LATH_PQ_LOGICAL_DECIMAL && holds_decimals)
        return decimal_type_of(logical.decimal, out, err);
    if (logical.kind == LATH_PQ_LOGICAL_UNKNOWN) *out = (lath_type){.id = LATH_TYPE_NULL};
    else if (physical == LATH_PQ_INT96)
        *out = (lath_type){.id = LATH_TYPE_TIMESTAMP, .unit = LATH_NANOSECONDS};
    else if (!find_type(element, logical, out)) find_type(element, (lath_pq_logical_type){0}, out);
    return LATH_OK;
}

static lath_key_value number_pair(const char *key, int32_t number, char text[12]) {
    (void)snprintf(text, 12, "%d", number);
    return (lath_key_value){lath_bytes_of(key), lath_bytes_of(text)};
}

lath_status lath_pq_carry_annotation(const lath_pq_schema_element *element, lath_arena *arena,
                                     lath_field *field, lath_error *err) {
    lath_pq_logical_type logical = lath_pq_annotation_of(element);
    const char *name = NULL;
    for (size_t i = 0; i < LATH_COUNT_OF(extensions); i++)
        if ((int32_t)extensions[i].kind == logical.kind && extends(&extensions[i], &field->type))
            name = extensions[i].name;
    if (logical.variant.specification_version > VARIANT_VERSION) name = NULL;
    bool is_time = field->type.id == LATH_TYPE_TIME32 || field->type.id == LATH_TYPE_TIME64;
    bool utc_time = is_time && logical.time.is_adjusted_to_utc;
    if (!name && !utc_time && !element->has_field_id) return LATH_OK;

    struct {
        lath_key_value pairs[4];
        char id[12], edges[12];
    } *kept = lath_arena_alloc(arena, 1, sizeof *kept);
    if (!kept) return lath_fail_memory(err);
    lath_key_value *pair = kept->pairs;
    if (name) *pair++ = (lath_key_value){lath_bytes_of(LATH_EXTENSION_NAME_KEY), lath_bytes_of(name)};
    if (name && logical.spatial.crs.data)
        *pair++ = (lath_key_value){lath_bytes_of(CRS_KEY), logical.spatial.crs};
    if (name && logical.spatial.has_algorithm)
        *pair++ = number_pair(EDGES_KEY, logical.spatial.algorithm, kept->edges);
    if (utc_time) *pair++ = (lath_key_value){lath_bytes_of(UTC_TIME_KEY), lath_bytes_of("true")};
    if (element->has_field_id) *pair++ = number_pair(FIELD_ID_KEY, element->field_id, kept->id);
    field->metadata = kept->pairs;
    field->metadata_count = (size_t)(pair - kept->pairs);
    return LATH_OK;
}

/* To a file. */

lath_bytes lath_pq_metadata_value(const lath_field *field, const char *key) {
    for (size_t i = 0; i < field->metadata_count; i++)
        if (lath_bytes_are(field->metadata[i].key, key)) return field->metadata[i].value;
    return (lath_bytes){0};
}

static bool metadata_number(const lath_field *field, const char *key, int32_t *out) {
    lath_bytes value = lath_pq_metadata_value(field, key);
    char text[12] = {0}, *end;
    if (!value.size || value.size >= sizeof text) return false;
    memcpy(text, value.data, value.size);
    long long number = strtoll(text, &end, 10);
    *out = (int32_t)number;
    return !*end && number == *out;
}

static lath_status store_decimal(const lath_type *type, lath_pq_schema_element *element, lath_error *err) {
    if (type->scale < 0 || type->scale > type->precision)
        return lath_fail(err, LATH_UNSUPPORTED, "Parquet has no decimal of precision %d and scale %d",
                         type->precision, type->scale);
    element->type = type->precision <= 9    ? LATH_PQ_INT32
                    : type->precision <= 18 ? LATH_PQ_INT64
                                            : LATH_PQ_FIXED_LEN_BYTE_ARRAY;
    /* A digit takes log2(10) bits, and the sign one. */
    element->type_length = ((int32_t)(type->precision * 3.321928095) + 2 + 7) / 8;
    element->logical_type =
        (lath_pq_logical_type){LATH_PQ_LOGICAL_DECIMAL, .decimal = {type->scale, type->precision}};
    element->scale = type->scale;
    element->precision = type->precision;
    element->has_scale = element->has_precision = true;
    return LATH_OK;
}

static lath_status store_flat(const lath_field *field, lath_pq_schema_element *element, lath_error *err) {
    const lath_type *type = &field->type;
    if (type->id == LATH_TYPE_DECIMAL128 || type->id == LATH_TYPE_DECIMAL256)
        return store_decimal(type, element, err);
    const struct storage *storage = storages;
    while (storage->id != type->id) storage++;
    element->type = (int32_t)storage->physical;
    element->type_length = (int32_t)lath_type_width(type);
    element->logical_type = (lath_pq_logical_type){(int32_t)storage->kind, .integer = storage->integer};
    bool is_time = storage->kind == LATH_PQ_LOGICAL_TIME;
    bool is_utc = is_time ? lath_bytes_are(lath_pq_metadata_value(field, UTC_TIME_KEY), "true")
                          : type->time_zone != NULL;
    if (is_time || storage->kind == LATH_PQ_LOGICAL_TIMESTAMP)
        element->logical_type.time =
            (lath_pq_time_type){is_utc, (int32_t)LATH_MAX(type->unit, LATH_MILLISECONDS)};
    return LATH_OK;
}

static void restore_extension(const lath_field *field, lath_pq_logical_type *logical) {
    lath_bytes name = lath_pq_metadata_value(field, LATH_EXTENSION_NAME_KEY);
    for (size_t i = 0; i < LATH_COUNT_OF(extensions); i++)
        if (lath_bytes_are(name, extensions[i].name) && extends(&extensions[i], &field->type))
            logical->kind = (int32_t)extensions[i].kind;
    logical->variant.specification_version = VARIANT_VERSION;
    logical->spatial.crs = lath_pq_metadata_value(field, CRS_KEY);
    logical->spatial.has_algorithm = logical->kind == LATH_PQ_LOGICAL_GEOGRAPHY &&
                                     metadata_number(field, EDGES_KEY, &logical->spatial.algorithm);
}

/* Wall clocks get the old annotation too, as the specification asks, although it means UTC. */
static bool find_converted_type(const lath_pq_logical_type *logical, int32_t *out) {
    for (*out = 0; *out < (int32_t)LATH_COUNT_OF(converted_types); ++*out) {
        const lath_pq_logical_type *known = &converted_types[*out];
        if (known->kind == logical->kind && known->time.unit == logical->time.unit &&
            same_integer(known->integer, logical->integer))
            return true;
    }
    return false;
}

lath_status lath_pq_annotate(const lath_field *field, lath_pq_schema_element *element, lath_error *err) {
    lath_pq_logical_type *logical = &element->logical_type;
    element->has_type = !lath_type_is_nested(&field->type);
    if (element->has_type) LATH_TRY(store_flat(field, element, err));
    if (field->type.id == LATH_TYPE_LIST) logical->kind = LATH_PQ_LOGICAL_LIST;
    if (field->type.id == LATH_TYPE_MAP) logical->kind = LATH_PQ_LOGICAL_MAP;
    restore_extension(field, logical);
    element->has_type_length = element->type == LATH_PQ_FIXED_LEN_BYTE_ARRAY;
    element->has_logical_type = logical->kind && logical->kind != LATH_PQ_LOGICAL_INTERVAL;
    element->has_converted_type = find_converted_type(logical, &element->converted_type);
    element->has_field_id = metadata_number(field, FIELD_ID_KEY, &element->field_id);
    return LATH_OK;
}
