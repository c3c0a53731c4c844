#include "column/column.h"

#include "kernels/bitmap.h"

lath_status lath_column_spans(const lath_column *column, lath_buffer *scratch, const lath_span **spans,
                              const uint8_t **bytes, lath_error *err) {
    const lath_column *entries = column->form == LATH_FORM_DICTIONARY ? column->dictionary : column;
    *bytes = entries->bytes;
    *spans = column->values;
    if (entries->form != LATH_FORM_ARROW) return LATH_OK;

    size_t length = column->length;
    scratch->size = 0;
    LATH_TRY(lath_buffer_reserve(scratch, length * sizeof(lath_span), err));
    lath_span *made = (lath_span *)scratch->data;
    lath_column_pick_spans(entries, entries == column ? NULL : column->values, 0, length, made);
    *spans = made;
    return LATH_OK;
}

lath_column lath_column_head(const lath_column *column, size_t rows) {
    lath_column head = *column;
    head.length = rows;
    if (head.validity) head.null_count = rows - lath_bitmap()->count_ones(head.validity, 0, rows);
    else if (head.null_count) head.null_count = rows;
    if (!head.null_count) head.validity = NULL;
    return head;
}
