/* The import of values of a fixed width, and of text. */
#include "column/arrow/foreign_rows.h"

#include "column/checks.h"
#include <inttypes.h>

static const uint8_t zeros[LATH_PADDING];

/* `size` bytes with padding: those at `bytes` if `readable` of them leave enough, else a copy. */
static lath_status pad(const lath_import *im, const uint8_t *bytes, size_t size, size_t readable,
                       const uint8_t **out) {
    *out = bytes;
    if (readable >= size + LATH_PADDING) return LATH_OK;
    LATH_IMPORT_ROOM(im, uint8_t, copy, size);
    memcpy(copy, bytes, size);
    *out = copy;
    return LATH_OK;
}

static lath_status pick_values(const lath_import *im, size_t width, const uint8_t **out) {
    enum { WIDEST_ALIGNMENT = 16 };
    const uint8_t *values = im->array->buffers[LATH_VALUE_BUFFER];
    size_t count = im->picks.count;
    LATH_TRY(lath_import_check_size(im, (uint64_t)count * width));
    if (!im->picks.list) {
        values += lath_import_place(im, 0) * width;
        bool is_aligned = (uintptr_t)values % LATH_MIN(width & (0 - width), WIDEST_ALIGNMENT) == 0;
        size_t readable = is_aligned ? (size_t)(im->array->length - im->picks.first) * width : 0;
        return pad(im, values, count * width, readable, out);
    }
    LATH_IMPORT_ROOM(im, uint8_t, picked, count * width);
    for (size_t i = 0; i < count; i++) {
        if (im->picks.list[i] < 0) memset(picked + i * width, 0, width);
        else memcpy(picked + i * width, values + lath_import_place(im, i) * width, width);
    }
    *out = picked;
    return LATH_OK;
}

static lath_status make_days(const lath_import *im, const int64_t *milliseconds) {
    const int64_t day = INT64_C(1000) * LATH_SECONDS_PER_DAY;
    LATH_IMPORT_ROOM(im, int32_t, days, im->picks.count);
    for (size_t i = 0; i < im->picks.count; i++) {
        days[i] = (int32_t)(milliseconds[i] / day);
        if (days[i] * day != milliseconds[i] && lath_column_is_valid(im->out, i))
            return lath_fail(im->err, LATH_CORRUPT,
                             "the date64 %" PRId64 " is no whole day of a date32\n  cast it to a timestamp",
                             milliseconds[i]);
    }
    im->out->values = days;
    return LATH_OK;
}

static lath_status widen_decimals(const lath_import *im, const uint8_t *values, size_t width) {
    LATH_IMPORT_ROOM(im, lath_i128, wide, im->picks.count);
    for (size_t i = 0; i < im->picks.count; i++) wide[i] = lath_load_signed(values + i * width, width);
    im->out->values = wide;
    return LATH_OK;
}

lath_status lath_import_fixed(const lath_import *im) {
    const lath_type *type = &im->foreign->field->type;
    lath_layout layout = im->foreign->layout;
    size_t width = layout == LATH_LAYOUT_NARROW   ? im->foreign->size
                   : layout == LATH_LAYOUT_DATE64 ? sizeof(int64_t)
                                                  : lath_type_width(type);
    const uint8_t *values = NULL;
    LATH_TRY(pick_values(im, width, &values));
    im->out->values = values;
    if (layout == LATH_LAYOUT_DATE64) return make_days(im, im->out->values);
    if (layout == LATH_LAYOUT_NARROW) LATH_TRY(widen_decimals(im, values, width));
    return lath_check_precision(type, im->out, im->err);
}

/* Returns whether the offsets rise. Those that are too large come out wrong, and the caller finds that out
 * from the last. */
LATH_INLINE bool rebase(size_t width, const uint8_t *from, size_t count, uint32_t *out) {
    uint64_t start = (uint64_t)lath_load_signed(from, width);
    unsigned falls = 0;
    out[0] = 0;
    for (size_t i = 1; i <= count; i++) {
        int64_t offset = lath_load_signed(from + i * width, width);
        falls |= offset < lath_load_signed(from + (i - 1) * width, width);
        out[i] = (uint32_t)((uint64_t)offset - start);
    }
    return !falls;
}

static lath_status take_text_range(const lath_import *im, uint32_t *offsets) {
    size_t width = lath_foreign_offset_bytes(im->foreign), count = im->picks.count;
    const uint8_t *from =
        (const uint8_t *)im->array->buffers[LATH_VALUE_BUFFER] + lath_import_place(im, 0) * width;
    const uint8_t *bytes = im->array->buffers[LATH_THIRD_BUFFER];
    int64_t start = lath_load_signed(from, width), end = lath_load_signed(from + count * width, width);
    int64_t last = lath_foreign_last_offset(im->foreign, im->array);
    bool rises = width == 4 ? rebase(4, from, count, offsets) : rebase(8, from, count, offsets);
    if (!rises || start < 0 || end > last || (!bytes && end > start)) return lath_import_fail_offsets(im);
    LATH_TRY(lath_import_check_size(im, (uint64_t)(end - start)));
    im->out->bytes = zeros;
    if (!bytes) return LATH_OK;
    return pad(im, bytes + start, (size_t)(end - start), (size_t)(last - start), &im->out->bytes);
}

/* A value where it lies, with how many bytes may be read there. */
typedef struct found_text {
    const uint8_t *data;
    int64_t size, readable;
} found_text;

static const found_text no_text = {zeros, 0, sizeof zeros};

/* Each returns a negative size for a value that is out of bounds. */

static found_text find_in_view(const struct ArrowArray *array, size_t place) {
    enum { LONGEST_INLINE = 12, PREFIX = 4, BUFFER = 8, START = 12 };
    const uint8_t *view = (const uint8_t *)array->buffers[LATH_VALUE_BUFFER] + place * LATH_VIEW_BYTES;
    int64_t size = (int32_t)lath_load32(view), sizes = array->n_buffers - 1;
    if (size <= LONGEST_INLINE)
        return (found_text){view + PREFIX, size,
                            (array->offset + array->length - (int64_t)place) * LATH_VIEW_BYTES - PREFIX};
    int64_t buffer = lath_load32(view + BUFFER), start = lath_load32(view + START);
    if (LATH_THIRD_BUFFER + buffer >= sizes) return (found_text){.size = -1};
    int64_t buffer_size = lath_foreign_integer(array, (size_t)sizes, (size_t)buffer, sizeof(int64_t));
    const uint8_t *bytes = array->buffers[LATH_THIRD_BUFFER + buffer];
    if (!bytes || start + size > buffer_size) return (found_text){.size = -1};
    return (found_text){bytes + start, size, buffer_size - start};
}

static found_text find_by_offsets(const struct ArrowArray *array, size_t place, size_t width, int64_t last) {
    const uint8_t *bytes = array->buffers[LATH_THIRD_BUFFER];
    int64_t start = lath_foreign_integer(array, LATH_VALUE_BUFFER, place, width);
    int64_t end = lath_foreign_integer(array, LATH_VALUE_BUFFER, place + 1, width);
    if (start < 0 || end < start || end > last) return (found_text){.size = -1};
    return bytes ? (found_text){bytes + start, end - start, last - start}
                 : (found_text){no_text.data, .size = start - end};
}

static lath_status gather_text(const lath_import *im, uint32_t *offsets) {
    enum { STEP = 32 };
    size_t count = im->picks.count, width = lath_foreign_offset_bytes(im->foreign);
    bool has_views = im->foreign->layout == LATH_LAYOUT_VIEW;
    int64_t last = has_views ? 0 : lath_foreign_last_offset(im->foreign, im->array);
    LATH_IMPORT_ROOM(im, found_text, found, count);
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++) {
        if (!lath_column_is_valid(im->out, i)) found[i] = no_text;
        else if (has_views) found[i] = find_in_view(im->array, lath_import_place(im, i));
        else found[i] = find_by_offsets(im->array, lath_import_place(im, i), width, last);
        if (found[i].size < 0) return lath_import_fail_offsets(im);
        total += (uint64_t)LATH_MIN(found[i].size, UINT32_MAX);
    }
    LATH_TRY(lath_import_check_size(im, total));
    LATH_IMPORT_ROOM(im, uint8_t, bytes, total);
    uint32_t end = offsets[0] = 0;
    for (size_t i = 0; i < count; i++) {
        if (found[i].size <= STEP && found[i].readable >= STEP) memcpy(bytes + end, found[i].data, STEP);
        else memcpy(bytes + end, found[i].data, (size_t)found[i].size);
        offsets[i + 1] = end += (uint32_t)found[i].size;
    }
    im->out->bytes = bytes;
    return LATH_OK;
}

lath_status lath_import_text(const lath_import *im) {
    LATH_IMPORT_ROOM(im, uint32_t, offsets, im->picks.count + 1);
    im->out->values = offsets;
    bool is_scattered = im->picks.list || im->foreign->layout == LATH_LAYOUT_VIEW;
    LATH_TRY(is_scattered ? gather_text(im, offsets) : take_text_range(im, offsets));
    bool is_string = im->foreign->field->type.id == LATH_TYPE_STRING;
    return is_string ? lath_check_utf8_column(im->out, im->err) : LATH_OK;
}
