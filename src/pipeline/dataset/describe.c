/* How the files of a dataset differ in a column, in words. */
#include "column/type_name.h"
#include "csv/schema.h"
#include "pipeline/dataset/state.h"

/* One way in which files have the column. */
typedef struct variant {
    lath_span words; /* in `texts` */
    size_t first_member, member_count;
} variant;

typedef struct describer {
    const lath_dataset *dataset;
    size_t joint;
    lath_buffer texts, variants;
} describer;

lath_error lath_members_name(const lath_dataset *d, size_t first, size_t count) {
    lath_error name;
    if (count == 1) lath_error_set(&name, "%s", lath_member_name(d, first).text);
    else lath_error_set(&name, "%s and %zu more", lath_member_name(d, first).text, count - 1);
    return name;
}

static lath_status append(lath_buffer *out, const char *text, lath_error *err) {
    return lath_buffer_append(out, text, strlen(text), err);
}

static lath_status append_type(const lath_shape *shape, size_t own, lath_buffer *out, lath_error *err) {
    if (shape->is_csv ? shape->columns[own].evidence.reading.verdict == LATH_NO_VALUES : shape->is_empty[own])
        return append(out, "no values", err);
    if (!shape->is_csv) return lath_type_name_append(&shape->schema.children[own], out, err);
    return append(out, lath_type_name(&shape->columns[own].evidence.reading.type).text, err);
}

static lath_status append_words(describer *r, const lath_shape *shape, lath_error *err) {
    const lath_joint *joint = &r->dataset->joints[r->joint];
    size_t own = shape->owns[r->joint];
    if (own == SIZE_MAX) return append(&r->texts, joint->key == SIZE_MAX ? "missing" : "a folder's key", err);
    LATH_TRY(append_type(shape, own, &r->texts, err));
    const char *name = shape->schema.children[own].name;
    if (strcmp(name, joint->field.name) == 0) return LATH_OK;
    lath_error spelling;
    lath_error_set(&spelling, " as \"%s\"", lath_excerpt_of(name).text);
    return append(&r->texts, spelling.message, err);
}

static lath_status add_variant(describer *r, const lath_shape *shape, lath_error *err) {
    variant own = {{(uint32_t)r->texts.size, 0}, shape->first_member, shape->member_count};
    LATH_TRY(append_words(r, shape, err));
    own.words.end = (uint32_t)r->texts.size;
    size_t size = own.words.end - own.words.start;
    for (size_t i = 0; i < LATH_ITEM_COUNT(r->variants, variant); i++) {
        variant *known = &LATH_ITEMS(r->variants, variant)[i];
        if (known->words.end - known->words.start != size ||
            memcmp(r->texts.data + known->words.start, r->texts.data + own.words.start, size) != 0)
            continue;
        known->member_count += own.member_count;
        return LATH_OK;
    }
    return lath_buffer_append(&r->variants, &own, sizeof own, err);
}

static lath_status list_variants(describer *r, lath_buffer *out, lath_error *err) {
    const lath_dataset *d = r->dataset;
    for (size_t s = 0; s < lath_shape_count(d); s++)
        if (lath_shape_at(d, s)->schema.child_count) LATH_TRY(add_variant(r, lath_shape_at(d, s), err));
    size_t count = LATH_ITEM_COUNT(r->variants, variant);
    for (size_t i = 0; count > 1 && i < count; i++) {
        variant v = LATH_ITEMS(r->variants, variant)[i];
        LATH_TRY(append(out, i ? "; " : "", err));
        LATH_TRY(lath_buffer_append(out, r->texts.data + v.words.start, v.words.end - v.words.start, err));
        LATH_TRY(append(out, " in ", err));
        LATH_TRY(append(out, lath_members_name(d, v.first_member, v.member_count).message, err));
    }
    return LATH_OK;
}

/* What a schema file may state for all files: nothing on which two families differ. */
static lath_csv_spelling common_spelling(const lath_dataset *d, size_t joint) {
    lath_csv_spelling common = {0};
    char mark = 0;
    for (size_t f = 0; f < d->pool.family_count; f++) {
        if (!d->pool.families[f].columns[joint].rules.delimiter) continue;
        lath_csv_column column = lath_dataset_reading(d, joint, d->pool.families[f].delimiter);
        char own_mark = column.evidence.reading.spelling.decimal_mark;
        if (mark && own_mark && mark != own_mark) return (lath_csv_spelling){0};
        if (own_mark) mark = own_mark;
        lath_csv_spelling own = lath_csv_needed_spelling(&column);
        if (own.date_order || own.decimal_mark) common = own;
    }
    return common;
}

lath_status lath_dataset_describe(const lath_source *source, size_t position, lath_dataset_column *out,
                                  lath_buffer *differences, lath_error *err) {
    const lath_dataset *d = (const lath_dataset *)source;
    describer r = {.dataset = d, .joint = d->shown[position]};
    *out = (lath_dataset_column){common_spelling(d, r.joint), d->joints[r.joint].conflict != NULL};
    lath_status status = list_variants(&r, differences, err);
    lath_buffer_free(&r.texts);
    lath_buffer_free(&r.variants);
    return status;
}
