/* A part is a header, the validity if there are nulls, the values or offsets, and then the bytes of text or
 * the parts of the children. Each is padded to a multiple of 4 bytes. */
#include "pipeline/partition/pack.h"

#include "kernels/bitmap.h"
#include "kernels/narrow.h"

typedef struct header {
    lath_packing packing;
    uint16_t has_nulls;
} header;

enum { MAX_PLACES = 6 };
static const double powers_of_ten[MAX_PLACES + 1] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6};

static size_t padded(size_t size) { return (size + 3) / 4 * 4; }

/* The first few values rule out most numbers of places cheaply. */
static bool scale_doubles(const double *values, size_t count, int32_t *out, uint8_t *places) {
    enum { FEW = 256 };
    for (*places = 0; *places <= MAX_PLACES; ++*places)
        if (lath_narrow()->scale(values, LATH_MIN(count, (size_t)FEW), powers_of_ten[*places], out) &&
            lath_narrow()->scale(values, count, powers_of_ten[*places], out))
            return true;
    return false;
}

lath_status lath_pack_narrow(const lath_field *field, lath_column *column, lath_stock *stock,
                             lath_packing *packing, lath_field *held, lath_error *err) {
    *packing = (lath_packing){0};
    *held = *field;
    size_t width = lath_type_width(&field->type), count = column->length;
    if (width != sizeof(int64_t)) return LATH_OK;
    const void *values = column->values;
    if (field->type.id == LATH_TYPE_FLOAT64) {
        int32_t *scaled = lath_stock_alloc(stock, count * sizeof *scaled, err);
        if (!scaled) return LATH_NO_MEMORY;
        if (!scale_doubles(values, count, scaled, &packing->places)) return LATH_OK;
        values = scaled;
        width = sizeof *scaled;
    }
    lath_extent extent = lath_narrow()->extent(values, width, LATH_AS_SIGNED, count);
    int64_t magnitude = LATH_MAX(extent.max, ~extent.min);
    if (magnitude > INT32_MAX) return LATH_OK;
    packing->width = magnitude <= INT8_MAX ? 1 : magnitude <= INT16_MAX ? 2 : 4;
    void *narrow = lath_stock_alloc(stock, count * packing->width, err);
    if (!narrow) return LATH_NO_MEMORY;
    lath_narrow()->resize(values, width, true, count, narrow, packing->width);
    column->values = narrow;
    held->type = (lath_type){.id = LATH_TYPE_FIXED_BINARY, .fixed_size = packing->width};
    return LATH_OK;
}

static uint8_t *cut(lath_buffer *out, size_t size) {
    out->size += padded(size);
    memset(out->data + out->size - sizeof(uint32_t), 0, size % 4 ? sizeof(uint32_t) : 0);
    return out->data + out->size - padded(size);
}

static lath_status pack_ranges(const lath_field *held, const lath_column *column, size_t first, size_t count,
                               lath_buffer *out, lath_error *err) {
    const int32_t *from = (const int32_t *)column->values + first;
    int32_t *offsets = (int32_t *)cut(out, (count + 1) * sizeof *offsets), start = from[0];
    for (size_t i = 0; i <= count; i++) offsets[i] = from[i] - start;
    size_t size = (size_t)offsets[count];
    if (held->child_count)
        return lath_pack(held->children, (lath_packing){0}, column->children, (size_t)start, size, out, err);
    LATH_TRY(lath_buffer_reserve(out, padded(size), err));
    if (size) memcpy(cut(out, size), column->bytes + start, size);
    return LATH_OK;
}

lath_status lath_pack(const lath_field *held, lath_packing packing, const lath_column *column, size_t first,
                      size_t count, lath_buffer *out, lath_error *err) {
    const lath_type *type = &held->type;
    if (!count || type->id == LATH_TYPE_NULL) return LATH_OK;
    size_t width = lath_type_width(type), bitmap = lath_bitmap_bytes(count);
    LATH_TRY(lath_buffer_reserve(out, padded(bitmap) + (count + 3) * LATH_MAX(width, sizeof(int32_t)), err));
    header head = {packing, column->null_count > 0};
    memcpy(cut(out, sizeof head), &head, sizeof head);
    if (head.has_nulls) lath_bitmap()->append_bits(cut(out, bitmap), 0, column->validity, first, count);
    if (lath_type_has_offsets(type)) return pack_ranges(held, column, first, count, out, err);
    if (type->id == LATH_TYPE_BOOL)
        lath_bitmap()->append_bits(cut(out, bitmap), 0, column->values, first, count);
    if (width)
        memcpy(cut(out, count * width), (const uint8_t *)column->values + first * width, count * width);
    for (size_t i = 0; i < held->child_count; i++)
        LATH_TRY(lath_pack(&held->children[i], packing, &column->children[i], first, count, out, err));
    return LATH_OK;
}

static const void *step(const uint8_t **bytes, size_t size) {
    *bytes += padded(size);
    return *bytes - padded(size);
}

static lath_status widen(const lath_type *type, lath_packing packing, lath_column *column, lath_stock *stock,
                         lath_error *err) {
    size_t count = column->length;
    uint8_t *wide = lath_stock_alloc(stock, count * (sizeof(int64_t) + sizeof(int32_t)), err);
    if (!wide) return LATH_NO_MEMORY;
    if (type->id == LATH_TYPE_FLOAT64) {
        int32_t *scaled = (int32_t *)(wide + count * sizeof(double));
        lath_narrow()->resize(column->values, packing.width, true, count, scaled, sizeof *scaled);
        lath_narrow()->unscale(scaled, count, powers_of_ten[packing.places], (double *)wide);
    } else lath_narrow()->resize(column->values, packing.width, true, count, wide, sizeof(int64_t));
    column->values = wide;
    return LATH_OK;
}

static lath_status view_part(const lath_field *field, const uint8_t **bytes, size_t rows, lath_stock *stock,
                             lath_column *out, lath_error *err) {
    const lath_type *type = &field->type;
    *out = (lath_column){.length = rows, .null_count = type->id == LATH_TYPE_NULL ? rows : 0};
    if (!rows || type->id == LATH_TYPE_NULL) return LATH_OK;
    header head;
    memcpy(&head, step(bytes, sizeof head), sizeof head);
    if (head.has_nulls) {
        out->validity = step(bytes, lath_bitmap_bytes(rows));
        out->null_count = rows - lath_bitmap()->count_ones(out->validity, 0, rows);
    }
    size_t width = head.packing.width ? head.packing.width : lath_type_width(type);
    if (lath_type_has_offsets(type)) {
        out->values = step(bytes, (rows + 1) * sizeof(int32_t));
        rows = (size_t)((const int32_t *)out->values)[rows];
        if (!field->child_count) out->bytes = step(bytes, rows);
    } else out->values = step(bytes, type->id == LATH_TYPE_BOOL ? lath_bitmap_bytes(rows) : rows * width);
    if (!field->child_count) return head.packing.width ? widen(type, head.packing, out, stock, err) : LATH_OK;

    lath_column *children = lath_stock_alloc(stock, field->child_count * sizeof *children, err);
    if (!children) return LATH_NO_MEMORY;
    out->children = children;
    for (size_t i = 0; i < field->child_count; i++)
        LATH_TRY(view_part(&field->children[i], bytes, rows, stock, &children[i], err));
    return LATH_OK;
}

lath_status lath_unpack(const uint8_t **bytes, size_t rows, lath_stock *stock, lath_builder *out,
                        lath_error *err) {
    lath_column view;
    lath_stock_clear(stock);
    LATH_TRY(view_part(out->field, bytes, rows, stock, &view, err));
    return lath_builder_append_column(out, &view, 0, rows, err);
}
