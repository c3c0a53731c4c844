/* The expressions of --where, which docs/filters.md describes. A mistake is LATH_USAGE, shown with a caret.
 */
#ifndef LATH_QUERY_WHERE_H
#define LATH_QUERY_WHERE_H

#include "column/predicate.h"

/* Sets `used[position]` for each column that is named. Types play no part, so they need not be final. */
lath_status lath_where_columns(const char *text, const lath_field *schema, bool *used, lath_error *err);

/* `out` lies in `arena` and borrows the schema's types. Its places are positions in the schema. */
lath_status lath_where_bind(const char *text, const lath_field *schema, lath_arena *arena,
                            lath_predicate *out, lath_error *err);

/* For each row of a batch that has only some of the columns: could it pass, whatever the others hold? */
lath_status lath_where_may_pass(const char *text, const lath_field *schema, const lath_batch *batch,
                                bool *may_pass, lath_error *err);

#endif
