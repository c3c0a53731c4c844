/* A key table's way with integers that lie close together at even steps, as codes, days and whole seconds
 * do: each has a slot of its own, at (key - first) / step, which holds its id plus 1. */
#ifndef LATH_COLUMN_KEY_RANGE_H
#define LATH_COLUMN_KEY_RANGE_H

#include "column/key_table.h"

/* Like lath_key_table_add_fixed() for `*count` integers, at most a block, with `*count` as `taken`.
 * If they would make the range too sparse it adds none, and sets the table's `range.size` to 0. */
lath_status lath_key_range_add(lath_key_table *table, const uint8_t *values, size_t *count, uint32_t *ids,
                               lath_error *err);

#endif
