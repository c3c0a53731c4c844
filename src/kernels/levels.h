/* From Parquet's definition and repetition levels, a byte each, to Arrow's validity and offsets.
 * These calls read LATH_PADDING bytes past their inputs, and overwrite as many past their output. */
#ifndef LATH_KERNELS_LEVELS_H
#define LATH_KERNELS_LEVELS_H

#include "kernels/isa/dispatch.h"

typedef struct lath_level_entries {
    const uint8_t *definition;
    const uint8_t *repetition; /* NULL if all are zero */
    size_t count;
} lath_level_entries;

/* An entry starts a row of a node if its definition level is at least `slot` and its repetition level at
 * most `repetition`. The row is not null from `definition` on. */
typedef struct lath_node_levels {
    uint8_t slot, definition, repetition;
} lath_node_levels;

struct lath_levels_table {
    /* How many levels equal `largest`; SIZE_MAX if any exceeds it. */
    size_t (*count_largest)(const uint8_t *levels, size_t count, uint8_t largest);
    /* Passes up to `*rows` zeros, which it takes off `*rows`, and returns the place of the next or `count`.
     */
    size_t (*pass_rows)(const uint8_t *repetition, size_t count, size_t *rows);
    /* Returns the node's number of rows. */
    size_t (*validity)(lath_level_entries entries, lath_node_levels node, uint8_t *bitmap, size_t *nulls);
    /* For a list: writes rows + 1 offsets and returns the rows, or SIZE_MAX if an entry adds to a list that
     * is null or empty. */
    size_t (*offsets)(lath_level_entries entries, lath_node_levels node, uint32_t *offsets);
};
LATH_KERNEL_FAMILY(lath_levels)

#endif
