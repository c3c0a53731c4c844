#include "column/take.h"

#include "base/padded.h"
#include "kernels/rearrange.h"

/* The functions below return NULL only for lack of memory, with `err` set. */
typedef struct taker {
    lath_stock *stock;
    lath_error *err;
} taker;

static lath_status take(const taker *t, const lath_field *field, lath_column from, lath_rows rows,
                        unsigned forms, lath_column *out);

static uint8_t *take_bits(const taker *t, const uint8_t *bits, lath_rows rows, size_t *ones) {
    uint8_t *out = lath_stock_alloc(t->stock, lath_bitmap_bytes(rows.count), t->err);
    *ones = 0;
    for (size_t first = 0; out && first < rows.count; first += 64) {
        uint64_t word = 0;
        for (size_t i = 0; i < LATH_MIN(rows.count - first, 64); i++)
            word |= (uint64_t)lath_bit_get(bits, rows.list[first + i]) << i;
        lath_store64(out + first / 8, word);
        *ones += (size_t)__builtin_popcountll(word);
    }
    return out;
}

static void *take_fixed(const taker *t, const void *values, size_t size, lath_rows rows) {
    uint8_t *out = lath_stock_alloc(t->stock, rows.count * size, t->err);
    /* No count of entries is known, so give one that is too large for a table in registers. */
    if (out) lath_rearrange()->gather(values, UINT16_MAX, size, rows.list, rows.count, out);
    return out;
}

/* Nulls become empty. */
static lath_span *take_spans(const taker *t, const lath_column *from, lath_rows rows,
                             const lath_column *taken) {
    lath_span *spans = lath_stock_alloc(t->stock, rows.count * sizeof *spans, t->err);
    if (!spans) return NULL;
    lath_column_pick_spans(from, rows.list, 0, rows.count, spans);
    for (size_t i = 0; taken->null_count && i < rows.count; i++)
        spans[i].end = lath_bit_get(taken->validity, i) ? spans[i].end : spans[i].start;
    return spans;
}

/* The offsets that the spans have once they lie back to back. */
static lath_status add_up(const taker *t, const lath_span *spans, size_t count, uint32_t **out) {
    uint32_t *offsets = *out = lath_stock_alloc(t->stock, (count + 1) * sizeof *offsets, t->err);
    if (!offsets) return LATH_NO_MEMORY;
    uint64_t total = offsets[0] = 0;
    for (size_t i = 0; i < count; i++) offsets[i + 1] = (uint32_t)(total += spans[i].end - spans[i].start);
    if (total <= INT32_MAX) return LATH_OK;
    return lath_fail(t->err, LATH_UNSUPPORTED, "a batch of rows holds more than 2 GiB of text in one column");
}

static lath_status take_text(const taker *t, const lath_column *from, lath_rows rows, unsigned forms,
                             lath_column *out) {
    lath_span *spans = take_spans(t, from, rows, out);
    if (!spans) return LATH_NO_MEMORY;
    out->form = from->form == LATH_FORM_SPELLED ? LATH_FORM_SPELLED : LATH_FORM_SPANS;
    out->values = spans;
    out->bytes = from->bytes;
    if (forms & out->form) return LATH_OK;

    uint32_t *offsets;
    LATH_TRY(add_up(t, spans, rows.count, &offsets));
    uint8_t *bytes = lath_stock_alloc(t->stock, offsets[rows.count], t->err);
    if (!bytes) return LATH_NO_MEMORY;
    for (size_t i = 0; offsets[rows.count] && i < rows.count; i++)
        lath_copy_padded(bytes + offsets[i], from->bytes + spans[i].start, spans[i].end - spans[i].start);
    out->bytes = bytes;
    if (out->form == LATH_FORM_SPELLED) {
        for (size_t i = 0; i < rows.count; i++) spans[i] = (lath_span){offsets[i], offsets[i + 1]};
    } else {
        out->form = LATH_FORM_ARROW;
        out->values = offsets;
    }
    return LATH_OK;
}

/* Gives a list its offsets, and turns its rows into those of its elements. */
static lath_status take_elements(const taker *t, const lath_column *from, lath_rows *rows, lath_column *out) {
    const lath_span *spans = take_spans(t, from, *rows, out);
    if (!spans) return LATH_NO_MEMORY;
    uint32_t *offsets;
    LATH_TRY(add_up(t, spans, rows->count, &offsets));
    out->values = offsets;
    lath_rows elements = {lath_stock_alloc(t->stock, offsets[rows->count] * sizeof(uint32_t), t->err), 0};
    if (!elements.list) return LATH_NO_MEMORY;
    for (size_t i = 0; i < rows->count; i++)
        for (uint32_t element = spans[i].start; element < spans[i].end; element++)
            elements.list[elements.count++] = element;
    *rows = elements;
    return LATH_OK;
}

static lath_status take_nested(const taker *t, const lath_field *field, const lath_column *from,
                               lath_rows rows, lath_column *out) {
    if (field->type.id != LATH_TYPE_STRUCT) LATH_TRY(take_elements(t, from, &rows, out));
    lath_column *children = lath_stock_alloc(t->stock, field->child_count * sizeof *children, t->err);
    if (!children) return LATH_NO_MEMORY;
    out->children = children;
    for (size_t i = 0; i < field->child_count; i++)
        LATH_TRY(take(t, &field->children[i], from->children[i], rows, 0, &children[i]));
    return LATH_OK;
}

static lath_status take_values(const taker *t, const lath_field *field, const lath_column *from,
                               lath_rows rows, unsigned forms, lath_column *out) {
    const lath_type *type = &field->type;
    if (from->form == LATH_FORM_DICTIONARY) {
        uint32_t *indices = take_fixed(t, from->values, sizeof *indices, rows);
        if (!indices) return LATH_NO_MEMORY;
        if (!(forms & LATH_FORM_DICTIONARY))
            return take_values(t, field, from->dictionary, (lath_rows){indices, rows.count}, forms, out);
        out->values = indices;
        out->dictionary = from->dictionary;
        out->dictionary_id = from->dictionary_id;
    } else if (from->form == LATH_FORM_SPELLED || lath_type_is_text(type)) {
        return take_text(t, from, rows, forms, out);
    } else if (lath_type_is_nested(type)) {
        return take_nested(t, field, from, rows, out);
    } else {
        out->values = type->id == LATH_TYPE_BOOL ? take_bits(t, from->values, rows, &(size_t){0})
                                                 : take_fixed(t, from->values, lath_type_width(type), rows);
    }
    out->form = from->form;
    out->scale = from->scale;
    return out->values ? LATH_OK : LATH_NO_MEMORY;
}

static lath_status take(const taker *t, const lath_field *field, lath_column from, lath_rows rows,
                        unsigned forms, lath_column *out) {
    *out = (lath_column){.length = rows.count};
    if (field->type.id == LATH_TYPE_NULL) {
        out->null_count = rows.count;
        return LATH_OK;
    }
    if (from.null_count) {
        size_t valid;
        const uint8_t *validity = take_bits(t, from.validity, rows, &valid);
        if (!validity) return LATH_NO_MEMORY;
        out->null_count = rows.count - valid;
        out->validity = out->null_count ? validity : NULL;
    }
    return take_values(t, field, &from, rows, forms, out);
}

lath_status lath_take(const lath_field *field, const lath_column *column, lath_rows rows, unsigned forms,
                      lath_stock *stock, lath_column *out, lath_error *err) {
    if (rows.count == column->length && (column->form & forms) == column->form) {
        *out = *column;
        return LATH_OK;
    }
    /* Whoever gets a dictionary may go through all of it, which a few rows do not repay. */
    if (rows.count < column->length / 8) forms &= ~(unsigned)LATH_FORM_DICTIONARY;
    return take(&(taker){stock, err}, field, *column, rows, forms, out);
}

lath_status lath_take_copy(const lath_field *field, const lath_column *column, lath_rows rows,
                           lath_stock *stock, lath_column *out, lath_error *err) {
    return take(&(taker){stock, err}, field, *column, rows, 0, out);
}
