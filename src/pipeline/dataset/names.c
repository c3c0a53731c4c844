/* Which columns of the files are one column of the dataset.
 *
 * Names that differ only in case, spaces and underscores are one, unless some file has two such names:
 * then those are told apart by their exact spelling everywhere. */
#include "column/finder.h"
#include "pipeline/dataset/state.h"

/* Every column of every shape in turn, and last the folders' keys. */
typedef struct namer {
    lath_dataset *dataset;
    size_t count;
    lath_buffer letters, spans, ids;
    lath_key_table table;
    bool *is_exact; /* for each of them */
    lath_held_notes notes;
} namer;

static lath_status add_letters(namer *n, const char *name, bool is_exact, lath_error *err) {
    LATH_TRY(lath_buffer_reserve(&n->letters, strlen(name) + 1, err));
    lath_span span = {(uint32_t)n->letters.size, 0};
    if (is_exact) LATH_TRY(lath_buffer_append(&n->letters, name, strlen(name) + 1, err));
    else
        for (char letter = 0; (letter = lath_name_next_letter(&name, letter));)
            n->letters.data[n->letters.size++] = (uint8_t)letter;
    span.end = (uint32_t)n->letters.size;
    return lath_buffer_append(&n->spans, &span, sizeof span, err);
}

static lath_status number_names(namer *n, lath_error *err) {
    n->letters.size = n->spans.size = 0;
    for (size_t s = 0, at = 0; s <= lath_shape_count(n->dataset); s++) {
        const lath_field *schema = lath_dataset_schema_at(n->dataset, s);
        for (size_t i = 0; i < schema->child_count; i++)
            LATH_TRY(add_letters(n, schema->children[i].name, n->is_exact[at++], err));
    }
    LATH_TRY(lath_buffer_reserve(&n->ids, n->count * sizeof(uint32_t), err));
    lath_key_table_reset(&n->table, 0, 0);
    if (!n->count) return LATH_OK;
    return lath_key_table_add_text(&n->table, LATH_ITEMS(n->spans, const lath_span), n->letters.data,
                                   n->count, LATH_ITEMS(n->ids, uint32_t), NULL, err);
}

static lath_status find_ambiguous(namer *n, lath_error *err) {
    const uint32_t *ids = LATH_ITEMS(n->ids, const uint32_t);
    size_t *last_shape = lath_alloc(n->table.count, sizeof *last_shape); /* from 1; SIZE_MAX for twice */
    if (!last_shape) return lath_fail_memory(err);
    for (size_t s = 0, at = 0; s <= lath_shape_count(n->dataset); s++)
        for (size_t i = 0; i < lath_dataset_schema_at(n->dataset, s)->child_count; i++, at++)
            last_shape[ids[at]] = last_shape[ids[at]] <= s ? s + 1 : SIZE_MAX;
    for (size_t at = 0; at < n->count; at++) n->is_exact[at] = last_shape[ids[at]] == SIZE_MAX;
    lath_free(last_shape);
    return LATH_OK;
}

static lath_status join_shape(namer *n, lath_shape *shape, const uint32_t *ids, lath_error *err) {
    lath_dataset *d = n->dataset;
    lath_notes notes = lath_notes_holder(&n->notes);
    lath_excerpt file = lath_member_name(d, shape->first_member);
    shape->joints = lath_arena_alloc(&d->arena, shape->schema.child_count, sizeof *shape->joints);
    shape->owns = lath_arena_alloc(&d->arena, d->joint_count, sizeof *shape->owns);
    if (!shape->joints || !shape->owns) return lath_fail_memory(err);
    memset(shape->owns, 0xFF, d->joint_count * sizeof *shape->owns);
    for (size_t i = 0; i < shape->schema.child_count; i++) {
        const char *name = shape->schema.children[i].name;
        lath_joint *joint = &d->joints[ids[i]];
        if (shape->owns[ids[i]] != SIZE_MAX)
            return lath_fail(err, LATH_UNSUPPORTED,
                             "%s: has two columns \"%s\", so it cannot be joined by name", file.text,
                             lath_excerpt_of(name).text);
        shape->joints[i] = ids[i];
        shape->owns[ids[i]] = i;
        if (!joint->field.name) joint->field.name = name;
        else if (strcmp(joint->field.name, name) != 0)
            lath_note(&notes, "%s: its column \"%s\" is read as \"%s\"; `lath schema` shows each spelling",
                      file.text, lath_excerpt_of(name).text, lath_excerpt_of(joint->field.name).text);
        joint->has_name |= i < shape->named_columns;
        if (!shape->is_csv) continue;
        joint->is_final &= !shape->has_unsampled_rows;
        LATH_TRY(lath_csv_pool_add(&d->pool, ids[i], &shape->columns[i], shape->deciders[i], err));
    }
    return LATH_OK;
}

/* Where a file has the column itself, its folder is not asked. */
static lath_status join_key(lath_dataset *d, size_t key, size_t index, lath_error *err) {
    lath_joint *joint = &d->joints[index];
    if (!joint->field.name) joint->field.name = d->keys.schema.children[key].name;
    joint->has_name = true;
    for (size_t s = 0; s < lath_shape_count(d); s++)
        if (lath_shape_at(d, s)->owns[index] == SIZE_MAX) joint->key = key;
    if (joint->key == SIZE_MAX) return LATH_OK;
    return lath_csv_pool_add(&d->pool, index, &d->keys.columns[key], d->keys.deciders[key], err);
}

static void note_missing(namer *n) {
    const lath_dataset *d = n->dataset;
    lath_notes notes = lath_notes_holder(&n->notes);
    for (size_t j = 0; j < d->joint_count; j++) {
        if (!d->joints[j].has_name || d->joints[j].key != SIZE_MAX) continue;
        size_t first = SIZE_MAX, count = 0;
        for (size_t s = 0; s < lath_shape_count(d); s++) {
            const lath_shape *shape = lath_shape_at(d, s);
            if (shape->owns[j] != SIZE_MAX || !shape->schema.child_count) continue;
            first = LATH_MIN(first, shape->first_member);
            count += shape->member_count;
        }
        if (count)
            lath_note(
                &notes, "column \"%s\" is missing from %s, and null there; `lath schema` shows the rest",
                lath_excerpt_of(d->joints[j].field.name).text, lath_members_name(d, first, count).message);
    }
}

/* The rows of a file with none of the others' columns would be null in every sum. */
static lath_status refuse_strangers(const lath_dataset *d, lath_error *err) {
    const lath_shape *first = NULL;
    size_t known = 0; /* joints are numbered as they appear */
    for (size_t s = 0; s < lath_shape_count(d); s++) {
        const lath_shape *shape = lath_shape_at(d, s);
        if (!shape->schema.child_count) continue;
        size_t least = SIZE_MAX, most = 0;
        for (size_t i = 0; i < shape->schema.child_count; i++) {
            least = LATH_MIN(least, shape->joints[i]);
            most = LATH_MAX(most, shape->joints[i]);
        }
        if (first && least >= known)
            return lath_fail(err, LATH_CORRUPT,
                             "%s and %s have no column in common\n"
                             "  give them one header, or leave out the stray file; to join them all the "
                             "same, pass --schema",
                             lath_member_name(d, first->first_member).text,
                             lath_member_name(d, shape->first_member).text);
        if (!first) first = shape;
        known = LATH_MAX(known, most + 1);
    }
    return LATH_OK;
}

static lath_status join_names(namer *n, lath_error *err) {
    lath_dataset *d = n->dataset;
    LATH_TRY(number_names(n, err));
    LATH_TRY(find_ambiguous(n, err));
    LATH_TRY(number_names(n, err));
    d->pool.column_count = d->joint_count = n->table.count;
    d->joints = lath_arena_alloc(&d->arena, d->joint_count, sizeof *d->joints);
    if (!d->joints) return lath_fail_memory(err);
    for (size_t j = 0; j < d->joint_count; j++)
        d->joints[j] = (lath_joint){.key = SIZE_MAX, .is_final = true};

    const uint32_t *ids = LATH_ITEMS(n->ids, const uint32_t);
    for (size_t s = 0; s < lath_shape_count(d); ids += lath_dataset_schema_at(d, s++)->child_count)
        LATH_TRY(join_shape(n, lath_shape_at(d, s), ids, err));
    for (size_t key = 0; key < d->keys.schema.child_count; key++) LATH_TRY(join_key(d, key, ids[key], err));
    if (lath_dataset_is_described(d)) return LATH_OK;
    if (!d->options.job->schema_file) LATH_TRY(refuse_strangers(d, err));
    note_missing(n);
    return lath_digest_add(&d->digest, &n->notes, err);
}

lath_status lath_dataset_join_names(lath_dataset *d, lath_error *err) {
    namer n = {.dataset = d};
    for (size_t s = 0; s <= lath_shape_count(d); s++) n.count += lath_dataset_schema_at(d, s)->child_count;
    n.is_exact = lath_alloc(n.count, sizeof *n.is_exact);
    lath_status status = n.is_exact ? join_names(&n, err) : lath_fail_memory(err);
    lath_free(n.is_exact);
    lath_buffer_free(&n.letters);
    lath_buffer_free(&n.spans);
    lath_buffer_free(&n.ids);
    lath_buffer_free(&n.notes.texts);
    lath_key_table_free(&n.table);
    return status;
}
