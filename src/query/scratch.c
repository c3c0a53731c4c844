#include "query/scratch.h"

#include "kernels/figures.h"

void lath_query_scratch_free(lath_query_scratch *scratch) {
    lath_buffer *buffers[] = {&scratch->valid_rows, &scratch->entries, &scratch->gathered,
                              &scratch->converted,  &scratch->groups,  &scratch->scaled};
    for (size_t i = 0; i < LATH_COUNT_OF(buffers); i++) lath_buffer_free(buffers[i]);
}

void *lath_scratch_array(lath_buffer *buffer, size_t count, size_t item_size, lath_error *err) {
    return lath_buffer_reserve(buffer, count * item_size, err) == LATH_OK ? buffer->data : NULL;
}

lath_status lath_valid_rows(const lath_column *column, lath_query_scratch *scratch, lath_row_set *out,
                            lath_error *err) {
    size_t length = column->length;
    *out = (lath_row_set){NULL, length - column->null_count};
    if (!column->null_count || !out->count) return LATH_OK;
    uint32_t *rows = lath_scratch_array(&scratch->valid_rows, length + 64, sizeof *rows, err);
    if (!rows) return LATH_NO_MEMORY;
    lath_figures()->list_bits(column->validity, length, rows);
    out->rows = rows;
    return LATH_OK;
}

lath_status lath_rows_pick(lath_row_set rows, const uint32_t *from, lath_buffer *scratch,
                           const uint32_t **out, lath_error *err) {
    *out = from;
    if (!rows.rows) return LATH_OK;
    uint32_t *picked = lath_scratch_array(scratch, rows.count, sizeof *picked, err);
    if (!picked) return LATH_NO_MEMORY;
    for (size_t i = 0; i < rows.count; i++) picked[i] = from[rows.rows[i]];
    *out = picked;
    return LATH_OK;
}
