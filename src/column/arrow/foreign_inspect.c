#include "column/arrow/foreign_rows.h"

static bool is_encoded(const lath_foreign *foreign) { return foreign->layout >= LATH_LAYOUT_DICTIONARY; }

static bool is_text_view(const lath_foreign *foreign) {
    return foreign->layout == LATH_LAYOUT_VIEW && lath_type_is_text(&foreign->field->type);
}

/* Those that its rows need, but for text, which may be missing where it is all empty. */
static int64_t buffers_needed(const lath_foreign *foreign) {
    lath_type_id id = foreign->field->type.id;
    if (is_encoded(foreign)) return foreign->layout == LATH_LAYOUT_RUNS ? 0 : 2;
    if (id == LATH_TYPE_NULL) return 0;
    if (id == LATH_TYPE_STRUCT || foreign->layout == LATH_LAYOUT_FIXED) return 1;
    bool has_sizes = foreign->layout == LATH_LAYOUT_VIEW || foreign->layout == LATH_LAYOUT_LARGE_VIEW;
    return id == LATH_TYPE_LIST && has_sizes ? 3 : 2;
}

static bool has_buffers(const lath_foreign *foreign, const struct ArrowArray *array) {
    int64_t needed = buffers_needed(foreign);
    bool is_text = !is_encoded(foreign) && lath_type_is_text(&foreign->field->type);
    if (!needed || !array->length) return true;
    if (array->n_buffers < needed + is_text || !array->buffers) return false;
    for (int64_t i = LATH_VALUE_BUFFER; i < needed; i++)
        if (!array->buffers[i]) return false;
    if (is_text_view(foreign) && array->n_buffers > 3 && !array->buffers[array->n_buffers - 1]) return false;
    return array->null_count <= 0 || array->buffers[LATH_VALIDITY_BUFFER];
}

static bool has_children(const lath_foreign *foreign, const struct ArrowArray *array) {
    size_t count = foreign->field->child_count;
    if (is_encoded(foreign)) count = foreign->layout == LATH_LAYOUT_RUNS ? 2 : 0;
    return (size_t)array->n_children == count && (!count || array->children);
}

static bool has_run_ends(const struct ArrowArray *array) {
    const struct ArrowArray *ends = array->children[0];
    return ends && ends->release && ends->offset >= 0 && ends->length > 0 && ends->n_buffers == 2 &&
           ends->buffers && ends->buffers[LATH_VALUE_BUFFER];
}

/* From a few rows, since the buffers of views may be shared with any number of other arrays. */
static double mean_view_bytes(const struct ArrowArray *array) {
    enum { SAMPLES = 64 };
    const uint8_t *validity = array->null_count ? array->buffers[LATH_VALIDITY_BUFFER] : NULL;
    int64_t samples = LATH_MIN(array->length, SAMPLES);
    double sum = 0;
    for (int64_t i = 0; i < samples; i++) {
        size_t place = (size_t)(array->offset + array->length / samples * i);
        if (validity && !lath_bit_get(validity, place)) continue;
        sum += lath_load32((const uint8_t *)array->buffers[LATH_VALUE_BUFFER] + place * LATH_VIEW_BYTES);
    }
    return sum / (double)samples;
}

/* Of a row's text in bytes, or of its list in elements; 1 for the other types. */
static double mean_contents(const lath_foreign *foreign, const struct ArrowArray *array) {
    if (is_encoded(foreign) || !lath_type_has_offsets(&foreign->field->type)) return 1;
    if (is_text_view(foreign)) return mean_view_bytes(array);
    if (foreign->layout == LATH_LAYOUT_FIXED) return (double)foreign->size;
    if (buffers_needed(foreign) == 3) return (double)array->children[0]->length / (double)array->length;
    int64_t first = lath_foreign_integer(array, LATH_VALUE_BUFFER, (size_t)array->offset,
                                         lath_foreign_offset_bytes(foreign));
    return LATH_MAX((double)lath_foreign_last_offset(foreign, array) - (double)first, 0) /
           (double)array->length;
}

static lath_status inspect_below(const lath_foreign *foreign, const struct ArrowArray *array, double *bytes,
                                 lath_error *err) {
    *bytes = lath_type_is_text(&foreign->field->type);
    if (is_encoded(foreign))
        return lath_foreign_inspect(
            foreign->children, foreign->layout == LATH_LAYOUT_RUNS ? array->children[1] : array->dictionary,
            bytes, err);
    for (size_t i = 0; i < foreign->field->child_count; i++) {
        double child_bytes = 0;
        LATH_TRY(lath_foreign_inspect(&foreign->children[i], array->children[i], &child_bytes, err));
        *bytes += child_bytes;
    }
    return LATH_OK;
}

lath_status lath_foreign_inspect(const lath_foreign *foreign, const struct ArrowArray *array, double *bytes,
                                 lath_error *err) {
    enum { LEAST_WIDTH = 4 };
    const int64_t most = INT64_MAX >> 8;
    *bytes = 0;
    if (!array || !array->release || array->length < 0 || array->offset < 0 || array->length > most ||
        array->offset > most || !has_buffers(foreign, array) || !has_children(foreign, array) ||
        (foreign->layout == LATH_LAYOUT_RUNS && array->length && !has_run_ends(array)))
        return lath_fail(err, LATH_CORRUPT, "an array does not have the buffers and children of its type");
    double below = 0;
    LATH_TRY(inspect_below(foreign, array, &below, err));
    if (!array->length) return LATH_OK;
    *bytes = (double)LATH_MAX(lath_type_width(&foreign->field->type), LEAST_WIDTH) +
             below * mean_contents(foreign, array);
    return LATH_OK;
}
