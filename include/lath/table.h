/* Tables in memory. A table never changes, so any number of threads may use it at once. */
#ifndef LATH_TABLE_H
#define LATH_TABLE_H

#include <lath/arrow.h>
#include <lath/error.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct lath_table lath_table;

/* Accepts NULL. Streams, batches and jobs that were given the table keep what they need of it. */
LATH_API void lath_table_free(lath_table *table);

LATH_API size_t lath_table_row_count(const lath_table *table);
LATH_API size_t lath_table_column_count(const lath_table *table);

/* NULL past the last column. The text is the table's. Types are named as by `lath schema`. */
LATH_API const char *lath_table_column_name(const lath_table *table, size_t index);
LATH_API const char *lath_table_column_type(const lath_table *table, size_t index);

/* Opens a new stream of all rows, copying none. On success the caller releases `out`. */
LATH_API lath_status lath_table_export(const lath_table *table, struct ArrowArrayStream *out, lath_error *err);

#ifdef __cplusplus
}
#endif

#endif
