/* Values as JSON. A nested value is joined from the cells of its children. */
#include "text/format_flat.h"

/* Scratch space for the value being written, which its children leave alone. After the depth is lowered
 * again, it lasts until the next value is formatted. */
static lath_status enter_level(lath_formatter *formatter, size_t size, lath_span **parts, lath_error *err) {
    if (formatter->depth == LATH_MAX_FORMAT_DEPTH)
        return lath_fail(err, LATH_UNSUPPORTED, "values are nested more than %d deep", LATH_MAX_FORMAT_DEPTH);
    lath_buffer *level = &formatter->levels[formatter->depth];
    LATH_TRY(lath_buffer_reserve(level, size, err));
    formatter->depth++;
    *parts = (lath_span *)level->data;
    return LATH_OK;
}

/* `"name"`, or for the first key of an object `{"name"`. */
static lath_status format_key(lath_formatter *formatter, const char *name, bool first, lath_span *key,
                              lath_error *err) {
    lath_span brace;
    LATH_TRY(lath_format_literal(formatter, name, key, err));
    LATH_TRY(lath_format_literal(formatter, "{", &brace, err));
    LATH_TRY(lath_format_quote(formatter, LATH_QUOTE_JSON, NULL, key, 1, err));
    if (first) key->start = brace.start;
    return LATH_OK;
}

static void fill_spans(lath_span *spans, size_t count, lath_span cell) {
    for (size_t i = 0; i < count; i++) spans[i] = cell;
}

/* A grid of keys, values and a last column that only adds a line break. */
static lath_status format_members(lath_formatter *formatter, lath_slice slice, lath_grid *grid,
                                  lath_error *err) {
    size_t members = slice.field->child_count, columns = 2 * members + 1,
           stride = lath_grid_stride(slice.count);
    lath_span *spans;
    LATH_TRY(enter_level(formatter, columns * (stride * sizeof *spans + 1), &spans, err));
    uint8_t *followers = (uint8_t *)(spans + columns * stride);
    *grid = (lath_grid){NULL, spans, stride, columns, slice.count, followers};
    for (size_t i = 0; i < members; i++, spans += 2 * stride) {
        LATH_TRY(format_key(formatter, slice.field->children[i].name, i == 0, spans, err));
        fill_spans(spans, slice.count, spans[0]);
        LATH_TRY(lath_format_json(formatter, lath_slice_member(slice, i), spans + stride, err));
        *followers++ = ':';
        *followers++ = i + 1 < members ? ',' : '}';
    }
    LATH_TRY(lath_format_literal(formatter, members ? "" : "{}", spans, err));
    fill_spans(spans, slice.count, spans[0]);
    *followers = '\n';
    formatter->depth--;
    return LATH_OK;
}

lath_status lath_format_lines(lath_formatter *formatter, lath_slice slice, lath_buffer *out,
                              lath_error *err) {
    lath_grid grid;
    LATH_TRY(format_members(formatter, slice, &grid, err));
    return lath_format_join(formatter, grid, out, err);
}

/* JSON holds no raw line break, so the objects are written as lines and cut there. */
static lath_status format_structs(lath_formatter *formatter, lath_slice slice, lath_span *spans,
                                  lath_error *err) {
    lath_buffer *text = &formatter->text;
    lath_grid grid;
    LATH_TRY(format_members(formatter, slice, &grid, err));
    size_t start = text->size;
    LATH_TRY(lath_format_join(formatter, grid, text, err));
    for (size_t i = 0; i < slice.count; i++) {
        const uint8_t *end = memchr(text->data + start, '\n', text->size - start);
        spans[i] = (lath_span){(uint32_t)start, (uint32_t)(end - text->data)};
        start = (size_t)spans[i].end + 1;
    }
    return LATH_OK;
}

/* A map is an object where JSON allows its keys, and else the list of entries that it is in Arrow. */
static bool is_object_map(const lath_field *field) {
    if (field->type.id != LATH_TYPE_MAP || field->children[0].child_count != 2) return false;
    const lath_field *key = &field->children[0].children[0];
    return key->type.id == LATH_TYPE_STRING && !key->nullable;
}

/* A grid of the elements, or of the keys and values. */
static lath_status format_elements(lath_formatter *formatter, lath_slice elements, bool as_object,
                                   lath_grid *grid, lath_error *err) {
    size_t columns = as_object ? 2 : 1, stride = lath_grid_stride(elements.count);
    lath_span *spans;
    LATH_TRY(enter_level(formatter, columns * stride * sizeof *spans, &spans, err));
    *grid =
        (lath_grid){NULL, spans, stride, columns, elements.count, (const uint8_t *)(as_object ? ":," : ",")};
    for (size_t i = 0; i < columns && elements.count; i++) {
        lath_slice part = as_object ? lath_slice_member(elements, i) : elements;
        LATH_TRY(lath_format_json(formatter, part, spans + i * stride, err));
    }
    formatter->depth--;
    return LATH_OK;
}

static lath_status format_lists(lath_formatter *formatter, lath_slice slice, lath_span *spans,
                                lath_error *err) {
    const uint32_t *offsets = (const uint32_t *)slice.column->values + slice.first;
    bool as_object = is_object_map(slice.field);
    lath_grid all;
    lath_slice elements = {slice.field->children, slice.column->children, offsets[0],
                           offsets[slice.count] - offsets[0]};
    LATH_TRY(format_elements(formatter, elements, as_object, &all, err));

    lath_buffer *text = &formatter->text;
    LATH_TRY(lath_buffer_reserve(text, lath_grid_size(&all) + 2 * slice.count, err));
    lath_grid list = all;
    list.text = text->data;
    for (size_t i = 0; i < slice.count; i++) {
        list.spans = all.spans + (offsets[i] - offsets[0]);
        list.rows = offsets[i + 1] - offsets[i];
        uint8_t *out = text->data + text->size;
        *out++ = as_object ? '{' : '[';
        if (list.rows) out = lath_grids()->join(&list, out) - 1; /* less the last comma */
        *out++ = as_object ? '}' : ']';
        spans[i] = lath_take_cell(text, out);
    }
    return lath_format_check_reach(formatter, err);
}

/* JSON has no such numbers. These strings are the ones that JavaScript, Python and Java parse as floats. */
static lath_status name_non_finite(lath_formatter *formatter, lath_span *spans, size_t count,
                                   lath_error *err) {
    for (size_t i = 0; i < count; i++) {
        const uint8_t *text = formatter->text.data;
        uint8_t last = text[spans[i].end - 1];
        if (LATH_LIKELY(last <= '9')) continue;
        const char *name = last == 'N'                   ? "\"NaN\""
                           : text[spans[i].start] == '-' ? "\"-Infinity\""
                                                         : "\"Infinity\"";
        LATH_TRY(lath_format_literal(formatter, name, &spans[i], err));
    }
    return LATH_OK;
}

static lath_status format_flat(lath_formatter *formatter, lath_slice slice, lath_span *spans,
                               lath_error *err) {
    const lath_type *type = &slice.field->type;
    const uint8_t *borrowed;
    LATH_TRY(lath_format_bare(formatter, slice, spans, &borrowed, err));
    if (lath_type_is_float(type)) return name_non_finite(formatter, spans, slice.count, err);
    if (type->id == LATH_TYPE_BOOL || lath_type_is_number(type)) return LATH_OK;
    return lath_format_quote(formatter, LATH_QUOTE_JSON, borrowed, spans, slice.count, err);
}

lath_status lath_format_json(lath_formatter *formatter, lath_slice slice, lath_span *spans, lath_error *err) {
    const lath_type *type = &slice.field->type;
    if (type->id == LATH_TYPE_STRUCT) LATH_TRY(format_structs(formatter, slice, spans, err));
    else if (lath_type_is_nested(type)) LATH_TRY(format_lists(formatter, slice, spans, err));
    else LATH_TRY(format_flat(formatter, slice, spans, err));
    if (!slice.column->null_count) return LATH_OK;
    lath_span null;
    LATH_TRY(lath_format_literal(formatter, "null", &null, err));
    lath_format_nulls(slice, null, spans);
    return LATH_OK;
}
