/* Thrift's compact protocol. One table describes a C struct for both reading and writing. */
#ifndef LATH_PARQUET_THRIFT_H
#define LATH_PARQUET_THRIFT_H

#include "column/type.h"

/* What a member, or each item of a list, is in C. */
typedef enum lath_thrift_type {
    LATH_THRIFT_SKIPPED,
    LATH_THRIFT_BOOL,
    LATH_THRIFT_I8,     /* int32_t */
    LATH_THRIFT_I16,    /* int32_t */
    LATH_THRIFT_I32,    /* int32_t */
    LATH_THRIFT_I64,    /* int64_t */
    LATH_THRIFT_BINARY, /* lath_bytes, pointing into the input */
    LATH_THRIFT_STRUCT,
    LATH_THRIFT_CHOICE, /* a union of empty structs: int32_t, the id of its member */
} lath_thrift_type;

typedef enum lath_thrift_presence {
    LATH_THRIFT_ALWAYS,     /* always written; zero when the input lacks it, unless it is `required` */
    LATH_THRIFT_WRITE_ONLY, /* always written, and skipped when reading */
    LATH_THRIFT_FLAGGED,    /* optional, with a bool at `companion` */
    LATH_THRIFT_NULLABLE,   /* an optional binary or list, whose pointer is NULL when it is absent */
} lath_thrift_presence;

typedef struct lath_thrift_member {
    uint8_t type, presence;
    bool is_list; /* a pointer, with a size_t count at `companion` */
    uint16_t offset, companion;
    const struct lath_thrift_struct *nested;
} lath_thrift_member;

typedef struct lath_thrift_struct {
    const char *name;
    size_t size;
    const lath_thrift_member *members; /* indexed by field id */
    size_t member_count;               /* at most 32 */
    uint32_t required;                 /* a bit for each id that a reader insists on */
    /* A union starts with the int32_t id of its member; those with no entry are empty structs. */
    bool is_union;
} lath_thrift_struct;

typedef struct lath_thrift_input {
    const uint8_t *at, *end;
    lath_arena *arena; /* for lists; may be NULL if the struct has none */
    bool ran_out;      /* after a failure: more bytes might have helped */
} lath_thrift_input;

/* Fills `out` and advances the input. Unknown fields, and known ones of another type, are skipped. */
lath_status lath_thrift_read(lath_thrift_input *input, const lath_thrift_struct *layout, void *out,
                             lath_error *err);

/* Appends to `out`. */
lath_status lath_thrift_write(const lath_thrift_struct *layout, const void *value, lath_buffer *out,
                              lath_error *err);

#endif
