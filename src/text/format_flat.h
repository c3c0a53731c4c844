/* The parts of text/format.h that write one kind of flat value. Each appends to `text` the cells of a
 * slice in Arrow's layout, of at most LATH_PRINT_BLOCK rows. */
#ifndef LATH_TEXT_FORMAT_FLAT_H
#define LATH_TEXT_FORMAT_FLAT_H

#include "kernels/print.h"
#include "text/format.h"

lath_status lath_format_integers(lath_buffer *text, lath_slice slice, lath_span *spans, lath_error *err);
lath_status lath_format_decimals(lath_buffer *text, lath_slice slice, lath_span *spans, lath_error *err);
lath_status lath_format_floats(lath_buffer *text, lath_slice slice, lath_span *spans, lath_error *err);
lath_status lath_format_temporal(lath_buffer *text, lath_slice slice, lath_span *spans, lath_error *err);

/* This one takes text in any form, and fixed binary. */
lath_status lath_format_binary(lath_buffer *text, lath_slice slice, lath_span *spans, lath_error *err);

/* Fails once the text has grown past what spans can reach. */
lath_status lath_format_check_reach(const lath_formatter *formatter, lath_error *err);

static inline const void *lath_slice_values(lath_slice slice) {
    return (const uint8_t *)slice.column->values + slice.first * lath_type_width(&slice.field->type);
}

/* Makes room for the slots of one block. */
static inline lath_status lath_reserve_slots(lath_buffer *text, lath_span *spans, lath_slots *out,
                                             lath_error *err) {
    LATH_TRY(lath_buffer_reserve(text, (size_t)LATH_PRINT_BLOCK * LATH_MAX_SLOT, err));
    *out = (lath_slots){text->data, text->size, spans};
    return LATH_OK;
}

/* Makes a cell of what was written from the end of `text` up to `end`. */
static inline lath_span lath_take_cell(lath_buffer *text, const uint8_t *end) {
    size_t start = text->size;
    text->size = (size_t)(end - text->data);
    return (lath_span){(uint32_t)start, (uint32_t)text->size};
}

#endif
