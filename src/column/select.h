/* Finding the columns that users name. */
#ifndef LATH_COLUMN_SELECT_H
#define LATH_COLUMN_SELECT_H

#include "column/finder.h"

bool lath_schema_find_exact(const lath_field *schema, const char *name, size_t *index);

/* An exact name, else one that is unique ignoring case, else a position counted from 1.
 * Anything else is LATH_USAGE, with the nearest name as a suggestion. */
lath_status lath_schema_find(const lath_field *schema, const char *item, size_t *index, lath_error *err);
lath_status lath_find_item(lath_finder *finder, const char *item, size_t *index, lath_error *err);

/* The same for each item of a comma-separated list. `*indexes` lies in `arena`. */
lath_status lath_schema_find_list(const lath_field *schema, const char *list, lath_arena *arena,
                                  size_t **indexes, size_t *count, lath_error *err);

#endif
