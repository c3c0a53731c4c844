/* Types and schemas. They are Arrow's; a schema is a field of type struct. */
#ifndef LATH_COLUMN_TYPE_H
#define LATH_COLUMN_TYPE_H

#include "base/memory.h"

typedef enum lath_type_id {
    LATH_TYPE_NULL,
    LATH_TYPE_BOOL,
    LATH_TYPE_INT8,
    LATH_TYPE_INT16,
    LATH_TYPE_INT32,
    LATH_TYPE_INT64,
    LATH_TYPE_UINT8,
    LATH_TYPE_UINT16,
    LATH_TYPE_UINT32,
    LATH_TYPE_UINT64,
    LATH_TYPE_FLOAT16,
    LATH_TYPE_FLOAT32,
    LATH_TYPE_FLOAT64,
    LATH_TYPE_DECIMAL128,
    LATH_TYPE_DECIMAL256,
    LATH_TYPE_DATE,      /* int32 days since 1970 */
    LATH_TYPE_TIME32,    /* seconds or milliseconds since midnight */
    LATH_TYPE_TIME64,    /* microseconds or nanoseconds since midnight */
    LATH_TYPE_TIMESTAMP, /* int64 */
    LATH_TYPE_DURATION,  /* int64 */
    LATH_TYPE_STRING,    /* valid UTF-8 */
    LATH_TYPE_BINARY,
    LATH_TYPE_FIXED_BINARY,
    LATH_TYPE_LIST, /* one child */
    LATH_TYPE_MAP,  /* one child, a struct of key and value */
    LATH_TYPE_STRUCT,
} lath_type_id;

typedef enum lath_time_unit {
    LATH_SECONDS,
    LATH_MILLISECONDS,
    LATH_MICROSECONDS,
    LATH_NANOSECONDS
} lath_time_unit;

typedef struct lath_type {
    lath_type_id id;
    lath_time_unit unit;
    const char *time_zone;    /* of a timestamp: NULL for a wall clock, else the values are UTC */
    int32_t precision, scale; /* of a decimal; the scale is from 0 to the precision */
    int32_t fixed_size;       /* of a fixed binary */
} lath_type;

enum { LATH_MAX_DECIMAL128_DIGITS = 38, LATH_MAX_DECIMAL_DIGITS = 76 };

/* The narrower one that holds so many digits. */
static inline lath_type lath_decimal_type(int32_t precision, int32_t scale) {
    return (lath_type){precision > LATH_MAX_DECIMAL128_DIGITS ? LATH_TYPE_DECIMAL256 : LATH_TYPE_DECIMAL128,
                       .precision = precision, .scale = scale};
}

typedef struct lath_bytes {
    const uint8_t *data;
    size_t size;
} lath_bytes;

static inline bool lath_bytes_equal(lath_bytes a, lath_bytes b) {
    return a.size == b.size && (!a.size || !memcmp(a.data, b.data, a.size));
}

/* As memcmp, with a prefix before the longer text. */
static inline int lath_bytes_compare(lath_bytes a, lath_bytes b) {
    int order = a.size && b.size ? memcmp(a.data, b.data, LATH_MIN(a.size, b.size)) : 0;
    return order ? order : (a.size > b.size) - (a.size < b.size);
}

static inline lath_bytes lath_bytes_of(const char *text) {
    return (lath_bytes){(const uint8_t *)text, strlen(text)};
}

static inline bool lath_bytes_are(lath_bytes bytes, const char *text) {
    return lath_bytes_equal(bytes, lath_bytes_of(text));
}

static inline lath_bytes lath_span_bytes(const uint8_t *text, lath_span span) {
    return (lath_bytes){text + span.start, span.end - span.start};
}

typedef struct lath_key_value {
    lath_bytes key, value;
} lath_key_value;

#define LATH_EXTENSION_NAME_KEY "ARROW:extension:name"

static inline bool lath_names_extension(const lath_key_value *pair) {
    return lath_bytes_are(pair->key, LATH_EXTENSION_NAME_KEY) ||
           lath_bytes_are(pair->key, "ARROW:extension:metadata");
}

/* A view: whoever makes a field keeps what it points to alive, usually in an arena. */
typedef struct lath_field {
    const char *name;
    lath_type type;
    bool nullable;
    const struct lath_field *children;
    size_t child_count;
    const lath_key_value *metadata;
    size_t metadata_count;
    /* Why a CSV column that looks like another type is text, naming the cell; else NULL. */
    const char *text_cause;
    /* Such a column is mostly amounts or dates, whose order is not that of their text. */
    bool hides_order;
    /* A CSV column that is text only because no cell of the whole input has a value. */
    bool is_untyped;
    /* Its writer had the values in another shape, which an extension type in its metadata may insist on. */
    bool is_reshaped;
} lath_field;

/* Fails if the field `hides_order`. */
lath_status lath_field_check_order(const lath_field *field, lath_error *err);

/* Bytes per value; 0 for null, bool, string, binary and nested types. */
size_t lath_type_width(const lath_type *type);

static inline bool lath_type_is_between(const lath_type *type, lath_type_id first, lath_type_id last) {
    return type->id >= first && type->id <= last;
}

static inline bool lath_type_is_integer(const lath_type *type) {
    return lath_type_is_between(type, LATH_TYPE_INT8, LATH_TYPE_UINT64);
}

static inline bool lath_type_is_unsigned(const lath_type *type) {
    return lath_type_is_between(type, LATH_TYPE_UINT8, LATH_TYPE_UINT64);
}

static inline bool lath_type_is_float(const lath_type *type) {
    return lath_type_is_between(type, LATH_TYPE_FLOAT16, LATH_TYPE_FLOAT64);
}

static inline bool lath_type_is_decimal(const lath_type *type) {
    return lath_type_is_between(type, LATH_TYPE_DECIMAL128, LATH_TYPE_DECIMAL256);
}

static inline bool lath_type_is_number(const lath_type *type) {
    return lath_type_is_between(type, LATH_TYPE_INT8, LATH_TYPE_DECIMAL256);
}

static inline bool lath_type_is_temporal(const lath_type *type) {
    return lath_type_is_between(type, LATH_TYPE_DATE, LATH_TYPE_DURATION);
}

static inline bool lath_type_has_unit(const lath_type *type) {
    return lath_type_is_between(type, LATH_TYPE_TIME32, LATH_TYPE_DURATION);
}

static inline bool lath_type_is_text(const lath_type *type) {
    return type->id == LATH_TYPE_STRING || type->id == LATH_TYPE_BINARY;
}

static inline bool lath_type_is_nested(const lath_type *type) { return type->id >= LATH_TYPE_LIST; }

static inline bool lath_type_has_offsets(const lath_type *type) {
    return lath_type_is_text(type) || type->id == LATH_TYPE_LIST || type->id == LATH_TYPE_MAP;
}

/* The field and all below it. */
size_t lath_field_count(const lath_field *field);

/* A list, a map or a struct is one level. Columns are counted after structs are taken apart. */
enum { LATH_MAX_DEPTH = 100, LATH_MAX_COLUMNS = 100000 };

/* LATH_UNSUPPORTED past those limits. */
lath_status lath_schema_check_limits(const lath_field *schema, lath_error *err);
lath_status lath_check_column_count(size_t count, lath_error *err);

#define lath_fail_depth(err, status)                                                                         \
    lath_fail(err, status, "types are nested more than %d deep", LATH_MAX_DEPTH)

/* Copies all that a field points to into `arena`. */
lath_status lath_field_copy(const lath_field *field, lath_arena *arena, lath_field *out, lath_error *err);

enum { LATH_SECONDS_PER_DAY = 86400 };

int64_t lath_ticks_per_second(lath_time_unit unit);

/* Whether it has a time zone whose clocks may differ from UTC. lath does not know by how much. */
bool lath_type_has_local_zone(const lath_type *type);

#endif
