/* A pass over a dataset, and what it settles. */
#include "csv/schema.h"
#include "pipeline/dataset/pieces.h"

typedef struct lath_dataset_pass {
    lath_dataset_plan plan;
    lath_pieces *pieces;
    bool is_void;
    lath_arena arena;
} pass;

void lath_dataset_end_pass(lath_dataset *d) {
    if (!d->pass) return;
    lath_pieces_close(d->pass->pieces);
    lath_arena_free(&d->pass->arena);
    lath_free(d->pass);
    d->pass = NULL;
}

static bool is_mostly_typed(const lath_dataset *d, size_t joint) {
    for (size_t f = 0; f < d->pool.family_count; f++)
        if (lath_csv_is_mostly_typed(&d->pool.families[f].columns[joint].evidence)) return true;
    return false;
}

/* Stops at a conflict in a scanned column that is final, and notes why others stay text. */
static lath_status report_final_columns(lath_dataset *d, lath_error *err) {
    enum { MAX_NOTES = 20 };
    const lath_scan *scan = &d->pass->plan.scan;
    size_t found = 0;
    for (size_t i = 0; i < scan->column_count && !lath_dataset_is_described(d); i++) {
        lath_joint *joint = &d->joints[scan->columns[i]];
        lath_excerpt name = lath_excerpt_of(joint->field.name);
        if (joint->is_final && joint->conflict)
            return lath_fail(err, LATH_CORRUPT,
                             "column \"%s\": %s\n  `lath schema` shows how the inputs differ", name.text,
                             joint->conflict);
        if (!joint->is_final || joint->is_noted || !joint->field.text_cause) continue;
        joint->is_noted = true;
        if ((joint->field.hides_order || is_mostly_typed(d, scan->columns[i])) && ++found <= MAX_NOTES)
            lath_note(&d->digest.notes, "column \"%s\" stays text, since %s", name.text,
                      joint->field.text_cause);
    }
    if (found > MAX_NOTES)
        lath_note(&d->digest.notes, "%zu more columns stay text; `lath schema` gives the causes",
                  found - MAX_NOTES);
    return LATH_OK;
}

static lath_status begin(lath_source *source, const lath_scan *scan, size_t *pieces, lath_error *err) {
    lath_dataset *d = (lath_dataset *)source;
    lath_dataset_end_pass(d);
    pass *p = d->pass = lath_alloc(1, sizeof *p);
    size_t *joints = p ? lath_arena_alloc(&p->arena, scan->column_count, sizeof *joints) : NULL;
    if (!joints) return lath_fail_memory(err);
    p->plan = (lath_dataset_plan){.dataset = d, .scan = *scan};
    p->plan.scan.columns = joints;
    for (size_t i = 0; i < scan->column_count; i++) {
        joints[i] = d->shown[scan->columns[i]];
        p->is_void |= d->joints[joints[i]].needs_survey && scan->purpose != LATH_SCAN_SURVEY;
    }
    p->plan.is_void = p->is_void;
    source->accepts_every_piece = !p->is_void;
    for (size_t s = 0; s < lath_shape_count(d); s++)
        source->accepts_every_piece &= !lath_shape_at(d, s)->is_csv;
    if (p->is_void) p->plan.scan.purpose = LATH_SCAN_SURVEY;
    if (p->plan.scan.purpose == LATH_SCAN_SURVEY) p->plan.scan.predicate = NULL;
    LATH_TRY(report_final_columns(d, err));
    LATH_TRY(lath_dataset_plan_make(&p->plan, &p->arena, err));
    return lath_pieces_open(d, &p->plan, &p->pieces, pieces, err);
}

static lath_status start_piece(lath_source *source, lath_turn turn, lath_error *err) {
    return lath_pieces_start(((lath_dataset *)source)->pass->pieces, turn, err);
}

lath_outline lath_dataset_outline_piece(const lath_source *source, size_t piece) {
    return lath_pieces_outline(((const lath_dataset *)source)->pass->pieces, piece);
}

static lath_status next_batch(lath_source *source, lath_turn turn, lath_batch *out, lath_error *err) {
    return lath_pieces_next(((lath_dataset *)source)->pass->pieces, turn, out, err);
}

static lath_status commit_piece(lath_source *source, lath_turn turn, lath_piece_verdict *verdict,
                                lath_error *err) {
    pass *p = ((lath_dataset *)source)->pass;
    LATH_TRY(lath_pieces_commit(p->pieces, turn, verdict, err));
    verdict->discard = p->is_void |= verdict->discard;
    return LATH_OK;
}

/* Whether any file read a scanned column in another way than it now would. */
static bool has_new_readings(const lath_dataset *d, const lath_dataset_plan *plan, size_t place) {
    size_t joint = plan->scan.columns[place];
    for (size_t s = 0; s < lath_shape_count(d); s++) {
        const lath_shape *shape = lath_shape_at(d, s);
        if (!shape->is_csv || shape->owns[joint] == SIZE_MAX) continue;
        const lath_csv_column *used = &plan->shapes[s].readings[shape->owns[joint]];
        lath_csv_column now = lath_dataset_reading(d, joint, used->rules.delimiter);
        if (!lath_csv_same_reading(&used->evidence.reading, &now.evidence.reading)) return true;
    }
    return false;
}

static lath_status end(lath_source *source, bool *again, lath_error *err) {
    lath_dataset *d = (lath_dataset *)source;
    const lath_dataset_plan *plan = &d->pass->plan;
    lath_digest_flush(&d->digest);
    *again = d->pass->is_void;
    if (!source->provisional || d->options.subset || plan->scan.purpose == LATH_SCAN_PREVIEW) return LATH_OK;

    const lath_field *before = source->schema;
    for (size_t i = 0; i < plan->scan.column_count; i++) d->joints[plan->scan.columns[i]].is_final = true;
    /* Files survey a column without a name unasked, in case it has values. */
    for (size_t j = 0; j < d->joint_count; j++) d->joints[j].is_final |= d->joints[j].is_hidden;
    LATH_TRY(lath_dataset_join_types(d, err));
    *again |= !lath_csv_schemas_agree(before, source->schema);
    for (size_t i = 0; i < plan->scan.column_count; i++) *again |= has_new_readings(d, plan, i);
    source->provisional = false;
    lath_dataset_count_rows(d);
    return report_final_columns(d, err);
}

const lath_source_ops lath_dataset_ops = {
    .begin = begin,
    .start_piece = start_piece,
    .next_batch = next_batch,
    .commit_piece = commit_piece,
    .end = end,
    .close = lath_dataset_close,
};
