/* From a file's batches to the dataset's: wider types, missing columns, and the folders' values. */
#include "pipeline/dataset/visit.h"

typedef struct lath_adapted_column {
    lath_cast cast;
    lath_builder repeated;
    const lath_member *repeated_for;
} adapted_column;

void lath_adapter_free(lath_adapter *adapter) {
    for (size_t i = 0; i < adapter->count; i++) {
        lath_cast_free(&adapter->adapted[i].cast);
        lath_builder_free(&adapter->adapted[i].repeated);
    }
    lath_free(adapter->columns);
    lath_free(adapter->adapted);
    lath_buffer_free(&adapter->zeros);
}

static lath_status repeat_key(lath_adapter *adapter, size_t index, const lath_field *field,
                              const lath_visit *visit, size_t rows, lath_error *err) {
    adapted_column *own = &adapter->adapted[index];
    if (!own->repeated.field) LATH_TRY(lath_builder_init(&own->repeated, field, err));
    if (own->repeated_for != visit->member) lath_builder_clear(&own->repeated);
    own->repeated_for = visit->member;
    if (own->repeated.length < rows) {
        size_t more = rows - own->repeated.length;
        LATH_TRY(lath_buffer_reserve(&adapter->zeros, more * sizeof(uint32_t), err));
        memset(adapter->zeros.data, 0, more * sizeof(uint32_t));
        lath_column first_entries = {.form = LATH_FORM_DICTIONARY,
                                     .length = more,
                                     .values = adapter->zeros.data,
                                     .dictionary = &visit->keys[index]};
        LATH_TRY(lath_builder_append_column(&own->repeated, &first_entries, 0, more, err));
    }
    adapter->columns[index] = lath_builder_view(&own->repeated);
    adapter->columns[index].length = rows;
    return LATH_OK;
}

/* `batch` has the file's columns from `first` on. */
static lath_status adapt_column(lath_adapter *adapter, const lath_dataset_plan *plan, const lath_visit *visit,
                                size_t index, const lath_batch *batch, size_t first, lath_error *err) {
    const lath_shape *shape = visit->member->shape;
    const lath_joint *joint = &plan->dataset->joints[plan->scan.columns[index]];
    size_t place = plan->shapes[shape->index].places[index];
    lath_cast *cast = &adapter->adapted[index].cast;
    lath_column *out = &adapter->columns[index];
    if (place == SIZE_MAX) {
        if (visit->keys[index].length > visit->keys[index].null_count)
            return repeat_key(adapter, index, &joint->field, visit, batch->rows, err);
        return lath_cast_nulls(cast, &joint->field, batch->rows, out, err);
    }
    const lath_column *column = &batch->columns[place - first];
    *out = *column;
    size_t own = visit->scan.columns[place];
    if (shape->is_csv && !lath_type_is_nested(&joint->field.type)) return LATH_OK;
    const lath_field *from =
        shape->is_csv ? shape->columns[own].rules.stated_field : &shape->schema.children[own];
    lath_status status = lath_cast_column(cast, from, column, &joint->field, out, err);
    if (status != LATH_CORRUPT) return status;
    lath_error_prefix(err, "%s, column \"%s\", whose type %s sets: ", lath_input_name(visit->input),
                      lath_excerpt_of(joint->field.name).text,
                      lath_member_name(plan->dataset, joint->decider).text);
    lath_error_locate(err, lath_input_name(visit->input), 0, lath_excerpt_of(joint->field.name).text);
    return status;
}

static lath_status prepare(lath_adapter *adapter, size_t count, lath_error *err) {
    if (!adapter->columns && !adapter->adapted) {
        adapter->columns = lath_alloc(count, sizeof *adapter->columns);
        adapter->adapted = lath_alloc(count, sizeof *adapter->adapted);
    }
    if (!adapter->columns || !adapter->adapted) return lath_fail_memory(err);
    adapter->count = count;
    return LATH_OK;
}

lath_status lath_adapt(lath_adapter *adapter, const lath_dataset_plan *plan, const lath_visit *visit,
                       lath_batch *batch, lath_error *err) {
    LATH_TRY(prepare(adapter, plan->scan.column_count, err));
    for (size_t i = 0; i < adapter->count; i++)
        LATH_TRY(adapt_column(adapter, plan, visit, i, batch, 0, err));
    batch->columns = adapter->columns;
    return LATH_OK;
}

lath_status lath_adapt_in_strip(lath_adapter *adapter, const lath_dataset_plan *plan, const lath_visit *visit,
                                size_t column, lath_batch *batch, lath_error *err) {
    LATH_TRY(prepare(adapter, plan->scan.column_count, err));
    LATH_TRY(adapt_column(adapter, plan, visit, column, batch, column, err));
    batch->columns = &adapter->columns[column];
    return LATH_OK;
}
