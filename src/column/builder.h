/* Columns that own their memory and grow, in Arrow's layout. */
#ifndef LATH_COLUMN_BUILDER_H
#define LATH_COLUMN_BUILDER_H

#include "column/column.h"
#include "column/finder.h"

typedef struct lath_builder {
    const lath_field *field; /* borrowed */
    size_t length, null_count;
    lath_buffer validity; /* empty until the first null */
    lath_buffer values, bytes;
    struct lath_builder *children;
    lath_column *child_views;
    lath_finder members;
    lath_arena member_index;
} lath_builder;

/* After a failure it is all zero, so a builder that has a field is ready for use. */
lath_status lath_builder_init(lath_builder *builder, const lath_field *field, lath_error *err);
void lath_builder_free(lath_builder *builder);

/* Drops the rows and keeps the memory. */
void lath_builder_clear(lath_builder *builder);

/* Appends an array of a fixed-width type, or of `bool`. `valid` of NULL means no nulls. */
lath_status lath_builder_append_values(lath_builder *builder, const void *values, const bool *valid,
                                       size_t count, lath_error *err);

/* Appends one string or binary value; `bytes` of NULL is a null. */
lath_status lath_builder_append_text(lath_builder *builder, const void *bytes, size_t size, lath_error *err);

/* Appends a null of any type. */
lath_status lath_builder_append_null(lath_builder *builder, lath_error *err);

/* Appends a list, map or struct that holds what its children were given since its last row. */
lath_status lath_builder_end_nested(lath_builder *builder, lath_error *err);

/* Appends rows of a column of any type, in Arrow, spans or dictionary form.
 * Passing 2 GiB of text or 2^31 list elements is LATH_UNSUPPORTED. */
lath_status lath_builder_append_column(lath_builder *builder, const lath_column *column, size_t first,
                                       size_t count, lath_error *err);

/* The position of a struct's member, or SIZE_MAX. `guess` is tried before the others. */
size_t lath_builder_find_member(lath_builder *builder, const char *name, size_t guess);

/* Valid until the builder next changes. */
lath_column lath_builder_view(lath_builder *builder);

#endif
