#include "parquet/read/column.h"

lath_status lath_pq_column_aim(lath_pq_column_reader *r, const lath_pq_node *node, lath_pq_setting setting,
                               lath_column *view, lath_error *err) {
    size_t count = node->field->child_count;
    if (count || r->children) lath_pq_column_free(r);
    r->node = node;
    r->view = view;
    if (!count) {
        if (!r->leaf) r->leaf = lath_alloc(1, sizeof *r->leaf);
        return r->leaf ? lath_pq_leaf_aim(r->leaf, node->first_leaf, setting, err) : lath_fail_memory(err);
    }
    r->children = lath_alloc(count, sizeof *r->children);
    r->child_views = lath_alloc(count, sizeof *r->child_views);
    if (!r->children || !r->child_views) return lath_fail_memory(err);
    setting.forms = 0;
    for (size_t i = 0; i < count; i++) {
        LATH_TRY(lath_pq_column_aim(&r->children[i], &node->children[i], setting, &r->child_views[i], err));
        r->children[i].parent = r;
    }
    return LATH_OK;
}

void lath_pq_column_free(lath_pq_column_reader *r) {
    for (size_t i = 0; r->children && i < r->node->field->child_count; i++)
        lath_pq_column_free(&r->children[i]);
    if (r->leaf) lath_pq_leaf_free(r->leaf);
    lath_free(r->leaf);
    lath_free(r->children);
    lath_free(r->child_views);
    lath_buffer_free(&r->validity);
    lath_buffer_free(&r->offsets);
    *r = (lath_pq_column_reader){0};
}

static bool repeats(const lath_pq_node *node) { return node->field->type.id != LATH_TYPE_STRUCT; }

/* A required field below a null struct has a row, but not a null one. */
static lath_status drop_inherited_nulls(lath_pq_column_reader *r, lath_error *err) {
    const lath_pq_column_reader *map = r->parent ? r->parent->parent : NULL;
    if (r->node->field->nullable || !r->view->null_count) return LATH_OK;
    if (map && map->node->field->type.id == LATH_TYPE_MAP)
        return lath_fail(err, LATH_CORRUPT, "a map has a null key");
    r->view->validity = NULL;
    if (r->node->field->type.id != LATH_TYPE_NULL) r->view->null_count = 0;
    return LATH_OK;
}

static lath_status make_offsets(const lath_pq_node *list, lath_level_entries entries, lath_buffer *out,
                                size_t *rows, lath_error *err) {
    LATH_TRY(lath_pq_renew(out, (entries.count + 1) * sizeof(uint32_t), err));
    *rows = lath_levels()->offsets(entries, lath_pq_levels_of(list), (uint32_t *)out->data);
    if (*rows == SIZE_MAX)
        return lath_fail(err, LATH_CORRUPT, "the levels add to a list that is null or empty");
    out->size = (*rows + 1) * sizeof(uint32_t);
    return LATH_OK;
}

/* A struct, list or map, from the levels of its first leaf. `length` is that of its first child. */
static lath_status assemble(lath_pq_column_reader *r, lath_level_entries entries, size_t length,
                            lath_error *err) {
    lath_column *view = r->view;
    *view = (lath_column){.length = length, .children = r->child_views};
    if (repeats(r->node)) {
        LATH_TRY(make_offsets(r->node, entries, &r->offsets, &view->length, err));
        view->values = r->offsets.data;
    }
    if (r->node->definition_level == r->node->slot_level) return LATH_OK;
    LATH_TRY(lath_pq_renew(&r->validity, lath_bitmap_bytes(entries.count), err));
    lath_levels()->validity(entries, lath_pq_levels_of(r->node), r->validity.data, &view->null_count);
    view->validity = view->null_count ? r->validity.data : NULL;
    return drop_inherited_nulls(r, err);
}

/* Each leaf repeats the shape of the lists above it. Their agreement makes the children equally long. */
static lath_status check_shape(const lath_pq_column_reader *list, lath_level_entries entries,
                               lath_buffer *scratch, lath_error *err) {
    size_t rows;
    LATH_TRY(make_offsets(list->node, entries, scratch, &rows, err));
    if (scratch->size == list->offsets.size && !memcmp(scratch->data, list->offsets.data, scratch->size))
        return LATH_OK;
    return lath_fail(err, LATH_CORRUPT, "its lists are not as long as those of the fields beside it");
}

static lath_status read_leaf(lath_pq_column_reader *r, size_t group, uint64_t first, size_t rows,
                             lath_error *err) {
    lath_level_entries entries = {0};
    LATH_TRY(lath_pq_leaf_read(r->leaf, group, first, rows, r->view, &entries, err));
    LATH_TRY(drop_inherited_nulls(r, err));
    for (lath_pq_column_reader *above = r->parent; above; above = above->parent) {
        if (above->node->first_leaf == r->node->first_leaf)
            LATH_TRY(assemble(above, entries, above->child_views[0].length, err));
        else if (repeats(above->node))
            LATH_TRY(check_shape(above, entries, &r->leaf->space->sibling_offsets, err));
    }
    return LATH_OK;
}

lath_status lath_pq_column_read(lath_pq_column_reader *r, size_t group, uint64_t first, size_t rows,
                                lath_error *err) {
    for (size_t i = 0; i < r->node->field->child_count; i++)
        LATH_TRY(lath_pq_column_read(&r->children[i], group, first, rows, err));
    lath_status status = r->leaf ? read_leaf(r, group, first, rows, err) : LATH_OK;
    if (status == LATH_OK) return LATH_OK;
    lath_error_prefix(err, "%s, row group %zu, column \"%s\": ", lath_input_name(r->leaf->file->input), group,
                      lath_pq_leaf_name(r->leaf->leaf).text);
    lath_error_locate(err, lath_input_name(r->leaf->file->input), 0, lath_pq_leaf_name(r->leaf->leaf).text);
    return status;
}
