/* The import of nulls and nesting. Whatever has no contents in one range (a dictionary, runs, views of lists,
 * a null list that is not empty) becomes a list of picks for the array below it. */
#include "column/arrow/foreign_rows.h"

#include "kernels/bitmap.h"

static lath_status import(lath_import im);

lath_status lath_import_check_size(const lath_import *im, uint64_t size) {
    if (size <= im->importer->limit) return LATH_OK;
    im->importer->overfull = true;
    return lath_fail(im->err, LATH_UNSUPPORTED, "a row has over 2^31 bytes or elements");
}

lath_status lath_import_fail_offsets(const lath_import *im) {
    return lath_fail(im->err, LATH_CORRUPT, "an offset or an index is out of bounds");
}

static lath_import below(const lath_import *im, size_t child, const struct ArrowArray *array,
                         lath_picks picks, lath_column *out) {
    return (lath_import){im->importer,   &im->foreign->children[child], array, picks, NULL, out, im->err,
                         LATH_FORM_ARROW};
}

/* `bitmap` of NULL is all ones. A pick of -1 gives a zero. */
static lath_status pick_bits(const lath_import *im, const uint8_t *bitmap, const uint8_t **out) {
    size_t count = im->picks.count;
    LATH_IMPORT_ROOM(im, uint8_t, bits, lath_bitmap_bytes(count));
    *out = bits;
    if (!im->picks.list) {
        lath_bitmap()->append_bits(bits, 0, bitmap, lath_import_place(im, 0), count);
        return LATH_OK;
    }
    LATH_IMPORT_ROOM(im, bool, flags, count);
    for (size_t i = 0; i < count; i++)
        flags[i] = im->picks.list[i] >= 0 && (!bitmap || lath_bit_get(bitmap, lath_import_place(im, i)));
    lath_bitmap()->append_bools(bits, 0, (const uint8_t *)flags, count);
    return LATH_OK;
}

static lath_status import_validity(const lath_import *im) {
    lath_column *out = im->out;
    bool has_bitmap = im->array->null_count && im->foreign->layout != LATH_LAYOUT_RUNS;
    const uint8_t *bitmap = has_bitmap ? im->array->buffers[LATH_VALIDITY_BUFFER] : NULL;
    if (!bitmap && !im->picks.list) return LATH_OK;
    LATH_TRY(pick_bits(im, bitmap, &out->validity));
    out->null_count = out->length - lath_bitmap()->count_ones(out->validity, 0, out->length);
    if (!out->null_count) out->validity = NULL;
    return LATH_OK;
}

/* Anything may lie under a null, but those of a required field are about to become rows. So they are picked
 * as zeros and empty values, which every type allows. */
static lath_status blank_nulls(lath_import *im) {
    LATH_IMPORT_ROOM(im, int64_t, list, im->picks.count);
    for (size_t i = 0; i < im->picks.count; i++)
        list[i] =
            lath_column_is_valid(im->out, i) ? (int64_t)lath_import_place(im, i) - im->array->offset : -1;
    im->picks.list = list;
    return LATH_OK;
}

/* A required field may be null only below a null struct, where it then has a row that nobody sees. */
static lath_status drop_inherited_nulls(const lath_import *im) {
    lath_column *out = im->out;
    if (im->foreign->field->nullable || !out->null_count) return LATH_OK;
    for (size_t i = 0; i < out->length; i++)
        if (!lath_column_is_valid(out, i) && (!im->present || lath_bit_get(im->present, i)))
            return lath_fail(im->err, LATH_CORRUPT, "\"%s\" has a null, though its field is not nullable",
                             lath_excerpt_of(im->foreign->field->name).text);
    if (!out->validity) return LATH_OK;
    out->validity = NULL;
    out->null_count = 0;
    return LATH_OK;
}

static lath_status import_struct(const lath_import *im) {
    const struct ArrowArray *array = im->array;
    size_t count = im->picks.count;
    lath_picks picks = {count, array->offset + im->picks.first, im->picks.list};
    if (picks.list && array->offset) {
        LATH_IMPORT_ROOM(im, int64_t, list, count);
        for (size_t i = 0; i < count; i++) list[i] = picks.list[i] < 0 ? -1 : picks.list[i] + array->offset;
        picks.list = list;
    }
    const uint8_t *present = im->present ? im->present : im->out->validity;
    if (im->present && im->out->validity) {
        LATH_IMPORT_ROOM(im, uint8_t, both, lath_bitmap_bytes(count));
        for (size_t i = 0; i < lath_bitmap_bytes(count); i++) both[i] = present[i] & im->out->validity[i];
        present = both;
    }
    LATH_IMPORT_ROOM(im, lath_column, children, im->foreign->field->child_count);
    im->out->children = children;
    for (size_t i = 0; i < im->foreign->field->child_count; i++) {
        if (array->children[i]->length < array->offset + array->length) return lath_import_fail_offsets(im);
        lath_import child = below(im, i, array->children[i], picks, &children[i]);
        child.present = present;
        LATH_TRY(import(child));
    }
    return LATH_OK;
}

/* The elements of the i-th list. False if they are out of bounds. */
static bool find_elements(const lath_import *im, size_t i, int64_t *start, int64_t *size) {
    size_t place = lath_import_place(im, i), width = lath_foreign_offset_bytes(im->foreign);
    lath_layout layout = im->foreign->layout;
    bool overflows = false;
    if (layout == LATH_LAYOUT_FIXED) {
        *size = (int64_t)im->foreign->size;
        overflows = __builtin_mul_overflow(place, *size, start);
    } else {
        *start = lath_foreign_integer(im->array, LATH_VALUE_BUFFER, place, width);
        if (layout == LATH_LAYOUT_VIEW || layout == LATH_LAYOUT_LARGE_VIEW)
            *size = lath_foreign_integer(im->array, LATH_THIRD_BUFFER, place, width);
        else
            overflows = __builtin_sub_overflow(
                lath_foreign_integer(im->array, LATH_VALUE_BUFFER, place + 1, width), *start, size);
    }
    return !overflows && *start >= 0 && *size >= 0 && *size <= im->array->children[0]->length - *start;
}

static lath_status import_list(const lath_import *im) {
    size_t count = im->picks.count;
    LATH_IMPORT_ROOM(im, uint32_t, offsets, count + 1);
    LATH_IMPORT_ROOM(im, int64_t, starts, count);
    LATH_IMPORT_ROOM(im, lath_column, child, 1);
    lath_picks elements = {0};
    bool is_scattered = false;
    offsets[0] = 0;
    for (size_t i = 0; i < count; i++) {
        int64_t size = 0;
        bool is_seen = lath_column_is_valid(im->out, i) && (!im->present || lath_bit_get(im->present, i));
        if (is_seen && !find_elements(im, i, &starts[i], &size)) return lath_import_fail_offsets(im);
        if (size && !elements.count) elements.first = starts[i];
        is_scattered |= size && starts[i] != elements.first + (int64_t)elements.count;
        LATH_TRY(lath_import_check_size(im, elements.count += (size_t)size));
        offsets[i + 1] = (uint32_t)elements.count;
    }
    if (is_scattered) {
        LATH_IMPORT_ROOM(im, int64_t, list, elements.count);
        for (size_t i = 0; i < count; i++)
            for (uint32_t at = offsets[i]; at < offsets[i + 1]; at++)
                list[at] = starts[i] + (at - offsets[i]);
        elements.list = list;
    }
    im->out->values = offsets;
    im->out->children = child;
    return import(below(im, 0, im->array->children[0], elements, child));
}

static int64_t find_entry(const lath_import *im, size_t place) {
    size_t width = im->foreign->size;
    int64_t index = lath_foreign_integer(im->array, LATH_VALUE_BUFFER, place, width);
    return im->foreign->is_signed ? index : (int64_t)((uint64_t)index & lath_low_bits(8 * width));
}

static int64_t run_end(const lath_import *im, int64_t run) {
    const struct ArrowArray *ends = im->array->children[0];
    return lath_foreign_integer(ends, LATH_VALUE_BUFFER, (size_t)(ends->offset + run), im->foreign->size);
}

/* The run of the i-th pick, given those of the picks before it. -1 if the runs end too soon or do not rise.
 */
static int64_t find_run(const lath_import *im, size_t i, const int64_t *runs) {
    int64_t place = (int64_t)lath_import_place(im, i), count = im->array->children[0]->length;
    int64_t low = 0, high = count;
    if (i && !im->picks.list) high = low = runs[i - 1] + (run_end(im, runs[i - 1]) <= place);
    while (low < high) {
        int64_t middle = low + (high - low) / 2;
        if (run_end(im, middle) > place) high = middle;
        else low = middle + 1;
    }
    return low < count && run_end(im, low) > place ? low : -1;
}

/* Its entries are imported again for each batch, so they must be few. */
static bool keeps_dictionary(const lath_import *im) {
    enum { LEAST_ROWS_PER_ENTRY = 4 };
    const lath_type *type = &im->foreign->field->type;
    const struct ArrowArray *entries = im->array->dictionary;
    return im->forms & LATH_FORM_DICTIONARY && im->foreign->layout == LATH_LAYOUT_DICTIONARY &&
           im->foreign->children->layout < LATH_LAYOUT_DICTIONARY &&
           (lath_type_is_text(type) || lath_type_width(type)) && !entries->null_count && entries->length &&
           (size_t)entries->length <= im->picks.count / LEAST_ROWS_PER_ENTRY;
}

static lath_status import_dictionary(const lath_import *im) {
    const struct ArrowArray *entries = im->array->dictionary;
    LATH_IMPORT_ROOM(im, lath_column, dictionary, 1);
    LATH_IMPORT_ROOM(im, uint32_t, rows, im->picks.count);
    for (size_t i = 0; i < im->picks.count; i++) {
        int64_t entry = lath_column_is_valid(im->out, i) ? find_entry(im, lath_import_place(im, i)) : 0;
        if (entry < 0 || entry >= entries->length) return lath_import_fail_offsets(im);
        rows[i] = (uint32_t)entry;
    }
    im->out->form = LATH_FORM_DICTIONARY;
    im->out->values = rows;
    im->out->dictionary = dictionary;
    im->out->dictionary_id = im->importer->batch;
    return import(below(im, 0, entries, (lath_picks){.count = (size_t)entries->length}, dictionary));
}

static lath_status import_encoded(const lath_import *im) {
    bool has_runs = im->foreign->layout == LATH_LAYOUT_RUNS;
    const struct ArrowArray *values = has_runs ? im->array->children[1] : im->array->dictionary;
    LATH_IMPORT_ROOM(im, int64_t, list, im->picks.count);
    for (size_t i = 0; i < im->picks.count; i++) {
        list[i] = -1;
        if (!lath_column_is_valid(im->out, i)) continue;
        list[i] = has_runs ? find_run(im, i, list) : find_entry(im, lath_import_place(im, i));
        if (list[i] < 0 || list[i] >= values->length) return lath_import_fail_offsets(im);
    }
    lath_import decoded = below(im, 0, values, (lath_picks){im->picks.count, .list = list}, im->out);
    decoded.present = im->present;
    return import(decoded);
}

/* For no rows, or only nulls, of an array that may have no buffers. */
static lath_status make_blank(const lath_import *im, const lath_field *field, size_t rows, lath_column *out) {
    size_t size = (rows + 1) * LATH_MAX(lath_type_width(&field->type), sizeof(int32_t));
    LATH_TRY(lath_import_check_size(im, rows ? size : 0));
    LATH_IMPORT_ROOM(im, uint8_t, zeros, size);
    LATH_IMPORT_ROOM(im, lath_column, children, field->child_count);
    memset(zeros, 0, size);
    *out = (lath_column){.length = rows, .values = zeros, .bytes = zeros, .children = children};
    if (field->nullable) out->null_count = rows;
    if (out->null_count && field->type.id != LATH_TYPE_NULL) out->validity = zeros;
    for (size_t i = 0; i < field->child_count; i++)
        LATH_TRY(
            make_blank(im, &field->children[i], field->type.id == LATH_TYPE_STRUCT ? rows : 0, &children[i]));
    return LATH_OK;
}

static lath_status import_values(lath_import *im) {
    const lath_field *field = im->foreign->field;
    if (!im->picks.count || !im->array->length || field->type.id == LATH_TYPE_NULL) {
        LATH_TRY(make_blank(im, field, im->picks.count, im->out));
        im->out->null_count = im->picks.count;
        im->out->validity = im->picks.count && field->type.id != LATH_TYPE_NULL ? im->out->values : NULL;
        return LATH_OK;
    }
    LATH_TRY(import_validity(im));
    if (!field->nullable && im->out->null_count) LATH_TRY(blank_nulls(im));
    if (keeps_dictionary(im)) return import_dictionary(im);
    if (im->foreign->layout >= LATH_LAYOUT_DICTIONARY) return import_encoded(im);
    if (field->type.id == LATH_TYPE_STRUCT) return import_struct(im);
    if (lath_type_is_nested(&field->type)) return import_list(im);
    if (lath_type_is_text(&field->type)) return lath_import_text(im);
    if (field->type.id != LATH_TYPE_BOOL) return lath_import_fixed(im);
    const uint8_t *bits = NULL;
    LATH_TRY(pick_bits(im, im->array->buffers[LATH_VALUE_BUFFER], &bits));
    im->out->values = bits;
    return LATH_OK;
}

static lath_status import(lath_import im) {
    *im.out = (lath_column){.length = im.picks.count};
    LATH_TRY(import_values(&im));
    return drop_inherited_nulls(&im);
}

lath_status lath_foreign_import(lath_importer *importer, const lath_foreign *foreign,
                                const struct ArrowArray *array, lath_picks picks, unsigned forms,
                                lath_column *out, lath_error *err) {
    return import((lath_import){importer, foreign, array, picks, NULL, out, err, forms});
}
