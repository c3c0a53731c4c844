/* The type of each column of the dataset. Parquet's types are given; CSV can be read as any type that holds
 * its values, text included. */
#include "column/scalar.h"
#include "column/type_name.h"
#include "column/widen.h"
#include "csv/schema.h"
#include "pipeline/dataset/state.h"
#include <inttypes.h>

typedef struct joining {
    lath_dataset *dataset;
    size_t index;
    lath_joint *joint;
    lath_buffer names; /* of two types */
} joining;

static lath_status keep(lath_dataset *d, const lath_error *text, const char **out, lath_error *err) {
    *out = lath_arena_text(&d->arena, text->message, strlen(text->message));
    return *out ? LATH_OK : lath_fail_memory(err);
}

static lath_status set_conflict(joining *j, const lath_field *other, size_t file, const char *reason,
                                lath_error *err) {
    lath_joint *joint = j->joint;
    if (joint->conflict) return LATH_OK;
    j->names.size = 0;
    LATH_TRY(lath_type_name_append(&joint->field, &j->names, err));
    size_t first = j->names.size;
    LATH_TRY(lath_type_name_append(other, &j->names, err));
    bool look_alike = j->names.size == 2 * first && !memcmp(j->names.data, j->names.data + first, first);
    if (look_alike && !reason) reason = "it has another Arrow extension type";
    lath_error text;
    lath_error_set(&text, "%s in %s but %s in %s, %s%s", lath_excerpt_bytes(j->names.data, first).text,
                   lath_member_name(j->dataset, joint->decider).text,
                   lath_excerpt_bytes(j->names.data + first, j->names.size - first).text,
                   lath_member_name(j->dataset, file).text, reason ? "where " : "and no type holds both",
                   reason ? reason : "");
    return keep(j->dataset, &text, &joint->conflict, err);
}

static lath_status widen_by(joining *j, const lath_field *other, size_t file, lath_error *err) {
    lath_joint *joint = j->joint;
    lath_field wider;
    bool fits = false;
    LATH_TRY(lath_field_widen(&joint->field, other, &j->dataset->arena, &wider, &fits, err));
    if (!fits) return set_conflict(j, other, file, other->text_cause, err);
    if (!lath_types_equal(&joint->field.type, &wider.type)) joint->decider = file;
    joint->field = wider;
    return LATH_OK;
}

/* Columns without values have a say only if no other has. */
static lath_status join_parquet(joining *j, bool are_empty, lath_error *err) {
    for (size_t s = 0; s < lath_shape_count(j->dataset); s++) {
        const lath_shape *shape = lath_shape_at(j->dataset, s);
        size_t own = shape->owns[j->index];
        if (shape->is_csv || own == SIZE_MAX || shape->is_empty[own] != are_empty) continue;
        if (are_empty && j->joint->field.type.id != LATH_TYPE_NULL) break;
        LATH_TRY(widen_by(j, &shape->schema.children[own], shape->first_member, err));
    }
    return LATH_OK;
}

static bool has_values(const lath_csv_column *column) {
    return column->rules.delimiter && column->evidence.reading.verdict != LATH_NO_VALUES;
}

static lath_status describe_witness(joining *j, const lath_csv_family *family, const char **out,
                                    lath_error *err) {
    const lath_csv_witness *witness = &family->columns[j->index].evidence.witness;
    lath_excerpt file = lath_member_name(j->dataset, family->files[j->index]);
    lath_error text, place;
    if (witness->line) lath_error_set(&place, "on line %" PRIu64 " of %s", witness->line, file.text);
    else lath_error_set(&place, "in a folder's name");
    lath_error_set(&text, "\"%s\" %s %s", lath_excerpt_bytes(witness->text, witness->size).text,
                   place.message, lath_csv_text_problem(&family->columns[j->index].evidence));
    return keep(j->dataset, &text, out, err);
}

/* Beside a decimal, plain numbers are read with their exact digits. */
static lath_type type_beside(const lath_csv_column *column, const lath_type *other) {
    enum { OPEN_MARKS = LATH_SEEN_OPEN_POINT | LATH_SEEN_OPEN_COMMA };
    const lath_csv_evidence *e = &column->evidence;
    if (!lath_type_is_decimal(other) || column->rules.stated_type || !(e->seen & LATH_SEEN_NUMBER) ||
        e->reading.type.id == LATH_TYPE_STRING ||
        e->seen & (LATH_SEEN_NON_FINITE | LATH_SEEN_EXPONENT | LATH_SEEN_BARE_EXPONENT))
        return e->reading.type;
    int32_t scale = (int32_t)LATH_MAX(e->places, e->seen & OPEN_MARKS ? 3U : 0U);
    int32_t precision = (int32_t)LATH_MAX(e->whole_digits, 1U) + scale;
    return (lath_type){.id = LATH_TYPE_DECIMAL128, .precision = precision, .scale = scale};
}

/* Why a column's values would not survive a type that otherwise holds theirs, or NULL. */
static const char *loss_in(const lath_csv_column *column, const lath_type *type) {
    const lath_csv_evidence *e = &column->evidence;
    if (type->id == LATH_TYPE_FLOAT64 && e->reading.type.id == LATH_TYPE_INT64 &&
        !column->rules.stated_type && e->seen & LATH_SEEN_BEYOND_DOUBLE)
        return "an integer has more digits than float64 keeps";
    if (type->id == LATH_TYPE_TIMESTAMP && type->unit == LATH_NANOSECONDS && e->seen & LATH_SEEN_FAR_DATE)
        return "a date lies outside the years that nanoseconds reach";
    return NULL;
}

static lath_status join_family(joining *j, const lath_csv_family *family, lath_error *err) {
    const lath_csv_column *column = &family->columns[j->index];
    const lath_csv_evidence *e = &column->evidence;
    lath_field *field = &j->joint->field;
    if (column->rules.stated_type && e->reading.problem &&
        (column->is_final || e->reading.verdict == LATH_MISFIT))
        return describe_witness(j, family, &j->joint->conflict, err);
    lath_field own = {.name = "", .type = type_beside(column, &field->type), .nullable = true};
    if (column->rules.stated_field) own = *column->rules.stated_field;
    own.hides_order = lath_csv_hides_order(e);
    if (lath_csv_has_text_cause(e)) LATH_TRY(describe_witness(j, family, &own.text_cause, err));
    if (!lath_type_is_text(&field->type) || column->rules.stated_type)
        LATH_TRY(widen_by(j, &own, family->files[j->index], err));
    const char *loss = loss_in(column, &field->type);
    return loss ? set_conflict(j, &own, family->files[j->index], loss, err) : LATH_OK;
}

/* Text goes first, since it takes in the other families. */
static lath_status join_csv(joining *j, bool are_text, lath_error *err) {
    const lath_csv_pool *pool = &j->dataset->pool;
    for (size_t f = 0; f < pool->family_count; f++) {
        const lath_csv_column *column = &pool->families[f].columns[j->index];
        if (has_values(column) && lath_type_is_text(&column->evidence.reading.type) == are_text)
            LATH_TRY(join_family(j, &pool->families[f], err));
    }
    return LATH_OK;
}

static bool is_required_everywhere(const lath_dataset *d, size_t index) {
    for (size_t s = 0; s < lath_shape_count(d); s++) {
        const lath_shape *shape = lath_shape_at(d, s);
        size_t own = shape->owns[index];
        if (shape->is_csv || own == SIZE_MAX || shape->schema.children[own].nullable) return false;
    }
    return true;
}

/* Returns whether any CSV file has a cell in the column. */
static bool finish_joint(joining *j) {
    lath_joint *joint = j->joint;
    const lath_csv_pool *pool = &j->dataset->pool;
    bool has_cells = false;
    joint->needs_survey = joint->conflict != NULL;
    joint->field.is_untyped = joint->is_final && joint->field.type.id == LATH_TYPE_NULL;
    for (size_t f = 0; f < pool->family_count; f++) {
        const lath_csv_column *column = &pool->families[f].columns[j->index];
        if (!column->rules.delimiter) continue;
        if (joint->field.type.id == LATH_TYPE_NULL) joint->field.type = column->evidence.reading.type;
        joint->needs_survey |= !lath_types_equal(&column->evidence.reading.type, &joint->field.type);
        joint->field.is_untyped &= !column->rules.stated_type;
        has_cells |= column->evidence.seen || column->rules.stated_type;
    }
    joint->needs_survey &= !joint->is_final;
    joint->field.nullable = !is_required_everywhere(j->dataset, j->index);
    if (joint->conflict)
        joint->field = (lath_field){.name = joint->field.name,
                                    .type.id = LATH_TYPE_STRING,
                                    .nullable = true,
                                    .text_cause = joint->conflict};
    return has_cells;
}

static lath_status join_column(joining *j, lath_error *err) {
    lath_joint *joint = j->joint;
    if (joint->is_final) lath_csv_pool_conclude(&j->dataset->pool, j->index);
    joint->field = (lath_field){.name = joint->field.name};
    joint->conflict = NULL;
    LATH_TRY(join_parquet(j, false, err));
    LATH_TRY(join_csv(j, true, err));
    LATH_TRY(join_csv(j, false, err));
    LATH_TRY(join_parquet(j, true, err));
    joint->is_hidden = !finish_joint(j) && !joint->has_name;
    return LATH_OK;
}

lath_status lath_dataset_join_types(lath_dataset *d, lath_error *err) {
    lath_field *schema = lath_arena_alloc(&d->arena, 1 + d->joint_count, sizeof *schema);
    d->shown = lath_arena_alloc(&d->arena, d->joint_count, sizeof *d->shown);
    if (!schema || !d->shown) return lath_fail_memory(err);
    *schema = (lath_field){.name = "", .type.id = LATH_TYPE_STRUCT, .children = schema + 1};
    d->base.schema = schema;
    lath_csv_pool_share(&d->pool);
    joining j = {.dataset = d};
    lath_status status = LATH_OK;
    for (; j.index < d->joint_count && status == LATH_OK; j.index++) {
        j.joint = &d->joints[j.index];
        status = join_column(&j, err);
        if (j.joint->is_hidden) continue;
        d->shown[schema->child_count] = j.index;
        schema[++schema->child_count] = j.joint->field;
    }
    lath_buffer_free(&j.names);
    return status;
}

lath_csv_column lath_dataset_reading(const lath_dataset *d, size_t joint, uint8_t delimiter) {
    lath_csv_column column = lath_csv_pool_family(&d->pool, delimiter)->columns[joint];
    const lath_type *type = &d->joints[joint].field.type;
    lath_csv_reading *reading = &column.evidence.reading;
    column.evidence.witness.exists = false;
    lath_csv_clear_tally(&column.evidence); /* the pool has counted them */
    if (!column.is_final || d->joints[joint].conflict) return column;
    reading->type = *type;
    if (lath_type_is_text(type)) reading->spelling = (lath_csv_spelling){0};
    return column;
}
