#include "parquet/read/prune.h"

#include "parquet/read/statistics.h"

typedef struct tested_column {
    size_t place;
    lath_pq_chunk_guide guide;
    size_t next_page;
} tested_column;

typedef struct pruner {
    lath_pq_plan *plan;
    const lath_pq_footer *footer;
    const lath_scan *scan;
    tested_column *columns;
    size_t column_count;
    lath_contents *contents; /* for each place */
    lath_arena indexes;      /* of one row group */
} pruner;

/* Gives each column with an index the contents of its page at `row`. Returns where the first of those ends.
 */
static int64_t turn_pages(pruner *p, int64_t row, int64_t end) {
    for (tested_column *c = p->columns; c < p->columns + p->column_count; c++) {
        if (!c->guide.page_count) continue;
        size_t before = c->next_page;
        while (!c->next_page || lath_pq_page_end(&c->guide, c->next_page - 1) <= row) c->next_page++;
        if (c->next_page != before)
            p->contents[c->place] = lath_pq_page_contents(&c->guide, c->next_page - 1);
        end = LATH_MIN(end, lath_pq_page_end(&c->guide, c->next_page - 1));
    }
    return end;
}

/* Columns break their pages at different rows, so each stretch between two breaks is judged by itself. */
static lath_status plan_pages(pruner *p, size_t group, lath_error *err) {
    int64_t rows = p->footer->metadata.row_groups[group].num_rows;
    lath_pq_range kept = {.group = group};
    for (int64_t row = 0; row < rows;) {
        row = turn_pages(p, row, rows);
        if (lath_predicate_may_pass(p->scan->predicate, p->contents)) {
            kept.rows = (uint64_t)row - kept.first;
        } else {
            LATH_TRY(lath_pq_plan_add(p->plan, p->footer, p->scan, kept, err));
            kept = (lath_pq_range){group, (uint64_t)row, 0};
        }
    }
    return lath_pq_plan_add(p->plan, p->footer, p->scan, kept, err);
}

static lath_status plan_group(pruner *p, lath_input *input, size_t group, lath_error *err) {
    tested_column *end = p->columns + p->column_count;
    for (tested_column *c = p->columns; c < end; c++) {
        c->guide = lath_pq_guide_to(input, p->footer, group, p->scan->columns[c->place]);
        c->next_page = 0;
        p->contents[c->place] = lath_pq_chunk_contents(&c->guide);
    }
    if (!lath_predicate_may_pass(p->scan->predicate, p->contents)) return LATH_OK;
    for (tested_column *c = p->columns; c < end; c++) {
        p->contents[c->place].may_hold = NULL; /* once is enough */
        LATH_TRY(lath_pq_read_page_index(&c->guide, &p->indexes, err));
    }
    return plan_pages(p, group, err);
}

lath_status lath_pq_plan_pruned(lath_pq_plan *plan, lath_input *input, const lath_pq_footer *footer,
                                const lath_scan *scan, const bool *tested, lath_error *err) {
    pruner p = {plan, footer, scan, lath_alloc(scan->column_count, sizeof *p.columns),
                .contents = lath_alloc(scan->column_count, sizeof *p.contents)};
    lath_status status = p.columns && p.contents ? LATH_OK : lath_fail_memory(err);
    for (size_t i = 0; status == LATH_OK && i < scan->column_count; i++)
        if (tested[i]) p.columns[p.column_count++].place = i;
    for (size_t group = 0; status == LATH_OK && group < footer->metadata.row_groups_count; group++) {
        status = plan_group(&p, input, group, err);
        lath_arena_free(&p.indexes);
    }
    lath_free(p.columns);
    lath_free(p.contents);
    return status;
}
