/* What a pass over a dataset asks of each shape. */
#include "column/widen.h"
#include "pipeline/dataset/visit.h"

/* A column with no values is left unread where its own type is not the dataset's. */
static bool is_read(const lath_dataset_plan *plan, const lath_shape *shape, size_t joint) {
    size_t own = shape->owns[joint];
    const lath_joint *j = &plan->dataset->joints[joint];
    if (own == SIZE_MAX) return false;
    if (!shape->is_csv) return !shape->is_empty[own] || plan->scan.purpose == LATH_SCAN_SURVEY;
    const lath_csv_column *column = &plan->shapes[shape->index].readings[own];
    return !j->is_final || column->evidence.reading.verdict != LATH_NO_VALUES ||
           lath_type_is_text(&j->field.type);
}

static lath_status plan_readings(const lath_dataset_plan *plan, const lath_shape *shape, lath_arena *arena,
                                 lath_error *err) {
    const lath_dataset *d = plan->dataset;
    lath_csv_column *readings = lath_arena_alloc(arena, shape->schema.child_count, sizeof *readings);
    if (!readings) return lath_fail_memory(err);
    for (size_t i = 0; i < shape->schema.child_count; i++)
        readings[i] = lath_dataset_is_described(d)
                          ? shape->columns[i]
                          : lath_dataset_reading(d, shape->joints[i], shape->columns[i].rules.delimiter);
    plan->shapes[shape->index].readings = readings;
    return LATH_OK;
}

static lath_status plan_shape(const lath_dataset_plan *plan, const lath_shape *shape, lath_arena *arena,
                              lath_error *err) {
    const lath_scan *whole = &plan->scan;
    lath_shape_plan *own = &plan->shapes[shape->index];
    size_t *columns = lath_arena_alloc(arena, whole->column_count, sizeof *columns);
    unsigned *forms = lath_arena_alloc(arena, whole->column_count, sizeof *forms);
    own->places = lath_arena_alloc(arena, whole->column_count, sizeof *own->places);
    if (!columns || !forms || !own->places) return lath_fail_memory(err);
    if (shape->is_csv) LATH_TRY(plan_readings(plan, shape, arena, err));
    own->scan = (lath_scan){
        .purpose = whole->purpose, .columns = columns, .forms = forms, .is_printed = whole->is_printed};
    own->scan.is_stored = whole->is_stored;
    own->scan.takes_strips = whole->takes_strips;
    if (!shape->is_csv) own->scan.last_rows = whole->last_rows;
    for (size_t i = 0; i < whole->column_count; i++) {
        size_t joint = whole->columns[i];
        own->places[i] = is_read(plan, shape, joint) ? own->scan.column_count++ : SIZE_MAX;
        if (own->places[i] == SIZE_MAX) continue;
        own->scan.takes_strips &= own->places[i] == i; /* a file may lack only the last columns */
        const lath_type *type = &plan->dataset->joints[joint].field.type;
        size_t column = columns[own->places[i]] = shape->owns[joint];
        if (shape->is_csv || lath_type_is_text(type) ||
            lath_types_equal(type, &shape->schema.children[column].type))
            forms[own->places[i]] = whole->forms[i];
    }
    return LATH_OK;
}

static size_t first_wanted(const lath_dataset *d, const lath_scan *scan) {
    if (!scan->last_rows || scan->predicate || d->base.row_count < 0) return 0;
    size_t first = d->member_count;
    for (uint64_t rows = 0; first && rows < scan->last_rows;) rows += (uint64_t)d->members[--first].rows;
    return first;
}

lath_status lath_dataset_plan_make(lath_dataset_plan *plan, lath_arena *arena, lath_error *err) {
    const lath_dataset *d = plan->dataset;
    plan->first_member = first_wanted(d, &plan->scan);
    plan->shapes = lath_arena_alloc(arena, lath_shape_count(d), sizeof *plan->shapes);
    plan->key_readings = lath_arena_alloc(arena, plan->scan.column_count, sizeof *plan->key_readings);
    if (!plan->shapes || !plan->key_readings) return lath_fail_memory(err);
    for (size_t i = 0; i < plan->scan.column_count; i++) {
        const lath_joint *joint = &d->joints[plan->scan.columns[i]];
        if (joint->key != SIZE_MAX && !joint->conflict)
            plan->key_readings[i] = lath_dataset_reading(d, plan->scan.columns[i], LATH_HIVE_DELIMITER);
    }
    for (size_t s = 0; s < lath_shape_count(d); s++)
        LATH_TRY(plan_shape(plan, lath_shape_at(d, s), arena, err));
    return LATH_OK;
}
