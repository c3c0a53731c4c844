/* A layer is an array with an item for each of a worker's groups. It may be too short for those that have
 * nothing in it. */
#ifndef LATH_QUERY_LAYER_H
#define LATH_QUERY_LAYER_H

#include "query/level.h"

/* Lengthens a layer with zeros to hold `groups` items. */
lath_status lath_layer_cover(lath_buffer *layer, size_t groups, size_t item_size, lath_error *err);

/* These count a batch's rows, or a column's nulls, in a layer of uint64. */
lath_status lath_layer_count_rows(lath_buffer *layer, lath_row_groups groups, size_t rows, lath_error *err);
lath_status lath_layer_count_nulls(lath_buffer *layer, lath_row_groups groups, const lath_column *column,
                                   lath_error *err);

/* A group's item, or NULL. */
static inline const void *lath_layer_item(const lath_buffer *layer, size_t group, size_t item_size) {
    return group * item_size < layer->size ? layer->data + group * item_size : NULL;
}

#endif
