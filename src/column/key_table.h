/* Numbers distinct values 0, 1, 2, ... in the order in which they are first seen.
 * Values are equal when their bytes are. Nulls are the caller's business. */
#ifndef LATH_COLUMN_KEY_TABLE_H
#define LATH_COLUMN_KEY_TABLE_H

#include "column/column.h"
#include "kernels/keys.h"

/* All zero is an empty table of text with no limit. Callers may read the first five members, and set
 * `compact`. */
typedef struct lath_key_table {
    size_t width;       /* bytes per value; 0 for text */
    size_t limit;       /* on `count`; 0 for none */
    size_t count;       /* of distinct values */
    lath_buffer values; /* by id: the values, or for text count + 1 int32 offsets into `bytes` */
    lath_buffer bytes;
    bool compact;             /* one of very many tables, so its slots are dense even while they are few */
    lath_buffer words, slots; /* see lath_key_index */
    unsigned slot_bits;       /* 0 until keys are hashed */
    size_t lookups;           /* by hash */
    lath_key_range range;     /* until then, see key_range.h */
    size_t steps;             /* from one slot to another */
    uint64_t seed;            /* 0 until keys crowd together under the fixed hash */
} lath_key_table;

/* Empties the table, keeping its memory, and says what it will hold next. */
void lath_key_table_reset(lath_key_table *table, size_t width, size_t limit);
void lath_key_table_free(lath_key_table *table);

/* Writes the id of each value to `ids`, adding those that are new. At the first value that would pass
 * the limit it stops: `*taken` says how many values came before it, and only their ids count. `taken`
 * may be NULL. Reads LATH_PADDING bytes past the values. More than 2^30 values, or 2 GiB of text, is
 * LATH_UNSUPPORTED. After a failure the table must be reset or freed. */
lath_status lath_key_table_add_fixed(lath_key_table *table, const void *values, size_t count, uint32_t *ids,
                                     size_t *taken, lath_error *err);
lath_status lath_key_table_add_text(lath_key_table *table, const lath_span *spans, const uint8_t *bytes,
                                    size_t count, uint32_t *ids, size_t *taken, lath_error *err);

/* The distinct values by id, in Arrow's layout. Valid until the table next changes. */
static inline lath_column lath_key_table_view(const lath_key_table *table) {
    return (lath_column){.length = table->count, .values = table->values.data, .bytes = table->bytes.data};
}

#endif
