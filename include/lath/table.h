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

/* Each is a job with the default options; see <lath/lath.h> for others. The format that is written comes from
 * the path's extension. The caller frees `*out`, which is NULL after a failure. `err` may be NULL in every
 * call. */
LATH_API lath_status lath_table_read(const char *path, lath_table **out, lath_error *err);
LATH_API lath_status lath_table_write(const lath_table *table, const char *path, lath_error *err);

/* Accepts NULL. Streams, batches and jobs that were given the table keep what they need of it. */
LATH_API void lath_table_free(lath_table *table);

LATH_API size_t lath_table_row_count(const lath_table *table);
LATH_API size_t lath_table_column_count(const lath_table *table);

/* NULL past the last column. The text is the table's. Types are named as by `lath schema`. */
LATH_API const char *lath_table_column_name(const lath_table *table, size_t index);
LATH_API const char *lath_table_column_type(const lath_table *table, size_t index);

/* Opens a new stream of all rows, copying none. On success the caller releases `out`. */
LATH_API lath_status lath_table_export(const lath_table *table, struct ArrowArrayStream *out,
                                       lath_error *err);

/* Each of these copies `count` rows of a column, from row `first` on, into the caller's array. `column` is a
 * name, or a position counted from 1. A null becomes zero, and false in `valid`; if `valid` is NULL it is an
 * error. So is a value that the array cannot hold exactly. */

/* Of integers; or the days or ticks of dates, times, timestamps and durations. */
LATH_API lath_status lath_table_get_int64(const lath_table *table, const char *column, size_t first,
                                          size_t count, int64_t *out, bool *valid, lath_error *err);

/* Of float64, float32 or integers. */
LATH_API lath_status lath_table_get_double(const lath_table *table, const char *column, size_t first,
                                           size_t count, double *out, bool *valid, lath_error *err);

LATH_API lath_status lath_table_get_bool(const lath_table *table, const char *column, size_t first,
                                         size_t count, bool *out, bool *valid, lath_error *err);

/* It points into the table, and has no final NUL. */
typedef struct lath_text {
    const char *data;
    size_t size;
} lath_text;

/* Of strings or binary. */
LATH_API lath_status lath_table_get_text(const lath_table *table, const char *column, size_t first,
                                         size_t count, lath_text *out, bool *valid, lath_error *err);

/* Of any type whose values take `width` bytes, as Arrow lays them out. */
LATH_API lath_status lath_table_get_values(const lath_table *table, const char *column, size_t first,
                                           size_t count, void *out, size_t width, bool *valid,
                                           lath_error *err);

/* Makes a table from plain arrays. Use a builder from one thread at a time. Its first failure is kept, and is
 * reported by lath_table_builder_finish(). That includes a builder of NULL, which is what lack of memory
 * gives. */
typedef struct lath_table_builder lath_table_builder;

LATH_API lath_table_builder *lath_table_builder_new(void);

/* Each copies `count` values to the end of a column, which the first call that names it creates.
 * `valid` is false for a null, or is NULL if there are none. */
LATH_API void lath_table_builder_add_int64(lath_table_builder *builder, const char *column,
                                           const int64_t *values, const bool *valid, size_t count);
LATH_API void lath_table_builder_add_double(lath_table_builder *builder, const char *column,
                                            const double *values, const bool *valid, size_t count);
LATH_API void lath_table_builder_add_bool(lath_table_builder *builder, const char *column, const bool *values,
                                          const bool *valid, size_t count);

/* For any `type` of a fixed width in bytes, such as "int32" or "timestamp[us,UTC]", as Arrow lays it out. */
LATH_API void lath_table_builder_add_values(lath_table_builder *builder, const char *column, const char *type,
                                            const void *values, const bool *valid, size_t count);

/* A value of NULL is a null. `sizes` may be NULL if each value ends in a NUL. Strings must be UTF-8.
 * A column holds less than 2 GiB. */
LATH_API void lath_table_builder_add_strings(lath_table_builder *builder, const char *column,
                                             const char *const *values, const size_t *sizes, size_t count);
LATH_API void lath_table_builder_add_binary(lath_table_builder *builder, const char *column,
                                            const char *const *values, const size_t *sizes, size_t count);

/* Frees the builder, after a failure too. The columns must be equally long. The caller frees `*out`, which is
 * NULL after a failure. */
LATH_API lath_status lath_table_builder_finish(lath_table_builder *builder, lath_table **out,
                                               lath_error *err);

/* For a builder that will not be finished. Accepts NULL. */
LATH_API void lath_table_builder_free(lath_table_builder *builder);

#ifdef __cplusplus
}
#endif

#endif
