/* One pass: every piece of a source, carried to a sink by the crew. */
#ifndef LATH_PIPELINE_PASS_H
#define LATH_PIPELINE_PASS_H

#include "column/sink.h"
#include "column/source.h"

/* Positions in a source's schema. */
typedef struct lath_columns {
    size_t *positions;
    size_t count;
} lath_columns;

/* The columns that a list names, or all of them if it is NULL. */
lath_status lath_columns_choose(const lath_field *schema, const char *list, lath_arena *arena,
                                lath_columns *out, lath_error *err);

/* `out` is `columns` without repeats, and `(*places)[i]` is where it has the i-th of them. */
lath_status lath_columns_distinct(const lath_field *schema, lath_columns columns, lath_arena *arena,
                                  lath_columns *out, size_t **places, lath_error *err);

/* Adds those that a --where expression, which may be NULL, names and `columns` lacks. */
lath_status lath_columns_add_tested(const lath_field *schema, const char *where, lath_arena *arena,
                                    lath_columns *columns, lath_error *err);

/* Whether such an expression goes with the schema's types. */
lath_status lath_columns_check_where(const lath_field *schema, const char *where, lath_error *err);

typedef struct lath_pass {
    lath_source *source;
    lath_scan_purpose purpose;
    lath_columns columns; /* in the sink's order, and may repeat */
    lath_sink *sink;      /* NULL to drop the rows */
    uint64_t limit;       /* of rows, or UINT64_MAX */
    lath_crew *crew;
    const char *where; /* or NULL; it needs a sink, and comes before the limit */
} lath_pass;

/* Finishes the sink, unless `*again` says that what it got is void. `arena` must outlive the source. */
lath_status lath_pass_run(const lath_pass *pass, lath_arena *arena, bool *again, lath_error *err);

/* A pass with no sink, which finds any fault in `columns` and makes their types and the row count final. */
static inline lath_pass lath_survey_of(lath_source *source, lath_columns columns, lath_crew *crew) {
    return (lath_pass){source, LATH_SCAN_SURVEY, columns, NULL, UINT64_MAX, crew, NULL};
}

/* Runs such a pass. */
lath_status lath_pass_survey(lath_source *source, lath_columns columns, lath_crew *crew, lath_arena *arena,
                             lath_error *err);

#endif
