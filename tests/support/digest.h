/* Digests of schemas and values, taken one value at a time, with a check of Arrow's rules on the way. */
#ifndef LATH_TESTS_SUPPORT_DIGEST_H
#define LATH_TESTS_SUPPORT_DIGEST_H

#include "column/column.h"

uint64_t digest_bytes(uint64_t digest, const void *bytes, size_t size);

/* Of the names and types below a struct. */
uint64_t digest_columns(const lath_field *schema);

/* Of one row of a column in Arrow's layout. Every NaN counts as the same. */
uint64_t digest_value(uint64_t digest, const lath_field *field, const lath_column *column, size_t row);

/* The rows of a column and of all below it. */
size_t count_values(const lath_field *field, const lath_column *column);

/* Aborts unless the counts of nulls, the offsets and the lengths of children agree. */
void require_sound_column(const lath_field *field, const lath_column *column);

/* A character at a time, without the kernel. */
bool is_utf8(lath_bytes text);

#endif
