#include "text/format.h"

#include "text/format_flat.h"

void lath_formatter_free(lath_formatter *formatter) {
    lath_buffer_free(&formatter->text);
    for (size_t i = 0; i < LATH_MAX_FORMAT_DEPTH; i++) lath_buffer_free(&formatter->levels[i]);
}

lath_status lath_format_check_reach(const lath_formatter *formatter, lath_error *err) {
    if (LATH_LIKELY(formatter->text.size <= UINT32_MAX)) return LATH_OK;
    return lath_fail(err, LATH_UNSUPPORTED, "values too long to write as text: a few rows need over 4 GiB");
}

lath_status lath_format_literal(lath_formatter *formatter, const char *text, lath_span *span,
                                lath_error *err) {
    span->start = (uint32_t)formatter->text.size;
    LATH_TRY(lath_buffer_append(&formatter->text, text, strlen(text), err));
    span->end = (uint32_t)formatter->text.size;
    return lath_format_check_reach(formatter, err);
}

static lath_status format_bools(lath_formatter *formatter, lath_slice slice, lath_span *spans,
                                lath_error *err) {
    lath_span words[2];
    LATH_TRY(lath_format_literal(formatter, "false", &words[0], err));
    LATH_TRY(lath_format_literal(formatter, "true", &words[1], err));
    for (size_t i = 0; i < slice.count; i++)
        spans[i] = words[lath_bit_get(slice.column->values, slice.first + i)];
    return LATH_OK;
}

static lath_status format_block(lath_formatter *formatter, lath_slice slice, lath_span *spans,
                                lath_error *err) {
    lath_buffer *text = &formatter->text;
    switch (slice.field->type.id) {
    case LATH_TYPE_NULL:
        memset(spans, 0, slice.count * sizeof *spans);
        return lath_buffer_reserve(text, 0, err);
    case LATH_TYPE_BOOL: return format_bools(formatter, slice, spans, err);
    case LATH_TYPE_FLOAT16:
    case LATH_TYPE_FLOAT32:
    case LATH_TYPE_FLOAT64: return lath_format_floats(text, slice, spans, err);
    case LATH_TYPE_DECIMAL128:
    case LATH_TYPE_DECIMAL256: return lath_format_decimals(text, slice, spans, err);
    case LATH_TYPE_DATE:
    case LATH_TYPE_TIME32:
    case LATH_TYPE_TIME64:
    case LATH_TYPE_TIMESTAMP:
    case LATH_TYPE_DURATION: return lath_format_temporal(text, slice, spans, err);
    case LATH_TYPE_BINARY:
    case LATH_TYPE_FIXED_BINARY: return lath_format_binary(text, slice, spans, err);
    default: return lath_format_integers(text, slice, spans, err);
    }
}

enum { WIDEST_GATHERED = 8 };

static bool is_sparse(lath_slice slice) {
    size_t width = lath_type_width(&slice.field->type);
    return slice.column->validity && slice.column->null_count > slice.column->length / 4 * 3 && width &&
           width <= WIDEST_GATHERED;
}

/* Prints only the values, or a zero if there are none. The first stands for every null. */
static lath_status format_sparse_block(lath_formatter *formatter, lath_slice slice, lath_span *spans,
                                       lath_error *err) {
    enum { STEP = 56 }; /* the bits left in a word of the bitmap, whichever bit of a byte it starts from */
    const uint8_t *values = lath_slice_values(slice);
    size_t width = lath_type_width(&slice.field->type), count = 0;
    uint64_t gathered[LATH_PRINT_BLOCK + LATH_PADDING / sizeof(uint64_t)] = {0};
    lath_span cells[LATH_PRINT_BLOCK + LATH_PADDING / sizeof(lath_span)];
    uint16_t rows[LATH_PRINT_BLOCK];
    for (size_t done = 0; done < slice.count; done += STEP) {
        size_t bit = slice.first + done;
        uint64_t valid = lath_load64(slice.column->validity + bit / 8) >> bit % 8;
        for (valid &= lath_low_bits(LATH_MIN(slice.count - done, STEP)); valid; valid &= valid - 1)
            rows[count++] = (uint16_t)(done + (size_t)__builtin_ctzll(valid));
    }
    for (size_t i = 0; i < count; i++)
        lath_store64((uint8_t *)gathered + i * width, lath_load64(values + rows[i] * width));
    lath_column dense = {.length = LATH_MAX(count, 1), .values = gathered};
    LATH_TRY(format_block(formatter, (lath_slice){slice.field, &dense, 0, dense.length}, cells, err));
    for (size_t i = 0; i < slice.count; i++) spans[i] = cells[0];
    for (size_t i = 0; i < count; i++) spans[rows[i]] = cells[i];
    return LATH_OK;
}

/* Returns the bytes that the spans are into. */
static const uint8_t *borrow_text(lath_slice slice, lath_span *spans) {
    const lath_column *column = slice.column;
    const uint32_t *rows = NULL;
    if (column->form == LATH_FORM_DICTIONARY) {
        rows = (const uint32_t *)column->values + slice.first;
        column = column->dictionary;
    }
    lath_column_pick_spans(column, rows, slice.first, slice.count, spans);
    return column->bytes;
}

lath_status lath_format_bare(lath_formatter *formatter, lath_slice slice, lath_span *spans,
                             const uint8_t **borrowed, lath_error *err) {
    *borrowed = NULL;
    if (slice.field->type.id == LATH_TYPE_STRING || slice.column->form == LATH_FORM_SPELLED) {
        *borrowed = borrow_text(slice, spans);
        return lath_buffer_reserve(&formatter->text, 0, err);
    }
    if (lath_type_is_nested(&slice.field->type)) return lath_format_json(formatter, slice, spans, err);
    for (size_t done = 0; done < slice.count; done += LATH_PRINT_BLOCK) {
        lath_slice block = {slice.field, slice.column, slice.first + done,
                            LATH_MIN(slice.count - done, LATH_PRINT_BLOCK)};
        LATH_TRY(
            (is_sparse(slice) ? format_sparse_block : format_block)(formatter, block, spans + done, err));
    }
    return lath_format_check_reach(formatter, err);
}

lath_status lath_format_quote(lath_formatter *formatter, lath_quoting quoting, const uint8_t *borrowed,
                              lath_span *spans, size_t count, lath_error *err) {
    const struct lath_grids_table *cells = lath_grids();
    lath_buffer *text = &formatter->text;
    bool csv = quoting != LATH_QUOTE_JSON;
    size_t most = cells->total_size(spans, count) * (csv ? LATH_CSV_GROWTH : LATH_JSON_GROWTH) +
                  count * LATH_QUOTE_MARGIN;
    LATH_TRY(lath_buffer_reserve(text, most, err));
    const uint8_t *from = borrowed ? borrowed : text->data;
    if (quoting == LATH_QUOTE_CSV_VALUES)
        text->size = cells->quote_values(from, spans, count, text->data, text->size);
    else
        text->size = (csv ? cells->quote_csv : cells->quote_json)(from, spans, count, text->data, text->size);
    return lath_format_check_reach(formatter, err);
}

void lath_format_nulls(lath_slice slice, lath_span cell, lath_span *spans) {
    const uint8_t *validity = slice.column->validity;
    if (!slice.column->null_count) return;
    if (validity) lath_grids()->fill_nulls(validity, slice.first, slice.count, cell, spans);
    else
        for (size_t i = 0; i < slice.count; i++) spans[i] = cell;
}

size_t lath_grid_size(const lath_grid *grid) {
    size_t size = grid->columns * grid->rows;
    for (size_t i = 0; i < grid->columns; i++)
        size += lath_grids()->total_size(grid->spans + i * grid->stride, grid->rows);
    return size;
}

lath_status lath_format_join(lath_formatter *formatter, lath_grid grid, lath_buffer *out, lath_error *err) {
    LATH_TRY(lath_buffer_reserve(out, lath_grid_size(&grid), err));
    grid.text = formatter->text.data;
    out->size = (size_t)(lath_grids()->join(&grid, out->data + out->size) - out->data);
    return lath_format_check_reach(formatter, err);
}
