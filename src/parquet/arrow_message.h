/* Arrow's IPC message for a schema, in the base64 form that Parquet files carry. */
#ifndef LATH_PARQUET_ARROW_MESSAGE_H
#define LATH_PARQUET_ARROW_MESSAGE_H

#include "column/type.h"

/* The members of the union Type in Schema.fbs, each with the numbers that its table holds. */
typedef enum lath_arrow_kind {
    LATH_ARROW_NULL = 1,
    LATH_ARROW_INT,   /* bits, is signed */
    LATH_ARROW_FLOAT, /* 0 for half precision to 2 for double */
    LATH_ARROW_BINARY,
    LATH_ARROW_UTF8,
    LATH_ARROW_BOOL,
    LATH_ARROW_DECIMAL,   /* precision, scale, bits */
    LATH_ARROW_DATE,      /* 0 for days, 1 for milliseconds */
    LATH_ARROW_TIME,      /* unit, bits */
    LATH_ARROW_TIMESTAMP, /* unit */
    LATH_ARROW_LIST = 12,
    LATH_ARROW_STRUCT,
    LATH_ARROW_FIXED_BINARY = 15, /* bytes */
    LATH_ARROW_FIXED_LIST,        /* length */
    LATH_ARROW_MAP,               /* keys are sorted */
    LATH_ARROW_DURATION,          /* unit */
    LATH_ARROW_LARGE_BINARY,
    LATH_ARROW_LARGE_UTF8,
    LATH_ARROW_LARGE_LIST,
    LATH_ARROW_BINARY_VIEW = 23,
    LATH_ARROW_UTF8_VIEW,
    LATH_ARROW_LIST_VIEW,
    LATH_ARROW_LARGE_LIST_VIEW,
} lath_arrow_kind;

enum { LATH_ARROW_NUMBERS = 3 };

typedef struct lath_arrow_type {
    lath_arrow_kind kind;
    int32_t numbers[LATH_ARROW_NUMBERS]; /* units are those of lath_time_unit */
    lath_bytes time_zone;                /* empty for a wall clock */
} lath_arrow_type;

/* A schema is a field of kind struct. */
typedef struct lath_arrow_field {
    lath_bytes name;
    bool nullable;
    lath_arrow_type type;
    lath_arrow_type index_type; /* an int if the values are dictionary-encoded, else all zero */
    const struct lath_arrow_field *children;
    const lath_key_value *metadata;
    size_t child_count, metadata_count;
} lath_arrow_field;

/* The result lies in `arena`. Text that is no such message gives a schema with nothing in it. */
lath_status lath_arrow_message_read(lath_bytes text, lath_arena *arena, lath_arrow_field *out,
                                    lath_error *err);
lath_status lath_arrow_message_write(const lath_arrow_field *schema, lath_arena *arena, lath_bytes *out,
                                     lath_error *err);

#endif
