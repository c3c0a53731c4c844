/* As much of FlatBuffers as Arrow's schema needs. A place is an offset into the buffer; 0 stands for an
 * absent table, vector or string. */
#ifndef LATH_PARQUET_FLATBUFFER_H
#define LATH_PARQUET_FLATBUFFER_H

#include "column/type.h"

/* A read outside the bytes sets `is_broken` and gives zero. */
typedef struct lath_flat_reader {
    lath_bytes bytes;
    bool is_broken;
} lath_flat_reader;

/* Where the reference at `place` leads. The one at 0 leads to the root table. */
size_t lath_flat_follow(lath_flat_reader *reader, size_t place);

/* A signed member of 1, 2 or 4 bytes. */
int32_t lath_flat_number(lath_flat_reader *reader, size_t table, size_t slot, size_t size, int32_t if_absent);
size_t lath_flat_table(lath_flat_reader *reader, size_t table, size_t slot);
lath_bytes lath_flat_string(lath_flat_reader *reader, size_t table, size_t slot);

/* Returns the place of the first of `*count` references. */
size_t lath_flat_vector(lath_flat_reader *reader, size_t table, size_t slot, size_t *count);

enum { LATH_FLAT_REFERENCE = 4, LATH_FLAT_MAX_SLOTS = 8 };

/* Writes parents before their children: each call adds an object and points the reference at `from` to
 * it. After a failure the rest is dropped. */
typedef struct lath_flat_writer {
    lath_buffer bytes;
    lath_status status;
    lath_error *err;
} lath_flat_writer;

typedef struct lath_flat_member {
    size_t size; /* 0 if absent */
    int64_t value;
    size_t place; /* set when it is written */
} lath_flat_member;

/* Leaves the reference to the root table at 0. */
lath_flat_writer lath_flat_start(lath_error *err);
void lath_flat_add_table(lath_flat_writer *writer, size_t from, lath_flat_member *members, size_t count);
void lath_flat_add_string(lath_flat_writer *writer, size_t from, lath_bytes text);

/* Returns the place of the first of `count` references. */
size_t lath_flat_add_vector(lath_flat_writer *writer, size_t from, size_t count);

#endif
