/* What a profile describes: each column, each member of a struct, and the length of each list or map. */
#ifndef LATH_QUERY_SUBJECT_H
#define LATH_QUERY_SUBJECT_H

#include "column/column.h"

typedef struct lath_subject {
    lath_field field;                  /* named in full, as `address.city` or `length(tags)` */
    const struct lath_subject *parent; /* NULL for a column of the table */
    size_t place;                      /* among the table's columns, or the parent's members */
} lath_subject;

/* Each subject is followed by those that come from it. They lie in `arena`. */
lath_status lath_subjects_list(const lath_field *schema, lath_arena *arena, lath_subject **out, size_t *count,
                               lath_error *err);

/* One worker's room. All zero is empty. */
typedef struct lath_subject_scratch {
    lath_buffer validity, lengths;
} lath_subject_scratch;

/* A subject's values in a batch, null wherever a parent is. They last until `scratch` is next used. */
lath_status lath_subject_read(const lath_subject *subject, const lath_batch *batch,
                              lath_subject_scratch *scratch, lath_column *out, lath_error *err);

#endif
