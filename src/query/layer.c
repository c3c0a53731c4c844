#include "query/layer.h"

lath_status lath_layer_cover(lath_buffer *layer, size_t groups, size_t item_size, lath_error *err) {
    size_t extra = groups * item_size - layer->size;
    if (!extra) return LATH_OK;
    LATH_TRY(lath_buffer_reserve(layer, extra, err));
    memset(layer->data + layer->size, 0, extra);
    layer->size += extra;
    return LATH_OK;
}

lath_status lath_layer_count_rows(lath_buffer *layer, lath_row_groups groups, size_t rows, lath_error *err) {
    LATH_TRY(lath_layer_cover(layer, groups.limit, sizeof(uint64_t), err));
    lath_figures()->count_numbers(groups.of_row, rows, groups.limit, (uint64_t *)layer->data);
    return LATH_OK;
}

lath_status lath_layer_count_nulls(lath_buffer *layer, lath_row_groups groups, const lath_column *column,
                                   lath_error *err) {
    if (!column->null_count) return LATH_OK;
    if (groups.limit == 1 || column->null_count == column->length)
        return lath_layer_count_rows(layer, groups, column->null_count, err);
    LATH_TRY(lath_layer_cover(layer, groups.limit, sizeof(uint64_t), err));
    uint64_t *counts = (uint64_t *)layer->data;
    for (size_t first = 0; first < column->length; first += 64) {
        uint64_t nulls = ~lath_load64(column->validity + first / 8) & lath_low_bits(column->length - first);
        for (; nulls; nulls &= nulls - 1) counts[groups.of_row[first + (size_t)__builtin_ctzll(nulls)]]++;
    }
    return LATH_OK;
}
