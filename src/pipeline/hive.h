/* Folders called key=value. docs/datasets.md has the rules. */
#ifndef LATH_PIPELINE_HIVE_H
#define LATH_PIPELINE_HIVE_H

#include "csv/table.h"

#define LATH_HIVE_NULL "__HIVE_DEFAULT_PARTITION__"

/* One such folder in a path, still escaped. */
typedef struct lath_hive_part {
    lath_bytes key, value;
} lath_hive_part;

/* Steps `*path` past the next folder that is one. False if there is none. */
bool lath_hive_next(const char **path, lath_hive_part *part);

/* Where the keys start in the path of a file that was found at, or below, the first `root_size` bytes. */
const char *lath_hive_start(const char *path, size_t root_size);

static inline bool lath_hive_is_null(lath_bytes value) {
    return value.size == sizeof LATH_HIVE_NULL - 1 && !memcmp(value.data, LATH_HIVE_NULL, value.size);
}

/* `out` has room for `escaped.size` bytes. Returns how many it got. */
size_t lath_hive_unescape(lath_bytes escaped, uint8_t *out);

/* Appends text, escaped. A letter or digit needs no escape, so one that has it marks the value as text. */
lath_status lath_hive_escape(lath_buffer *out, lath_bytes text, bool marks_as_text, lath_error *err);
bool lath_hive_is_marked(lath_bytes escaped);

/* Among CSV files, the keys are a family of their own. */
enum { LATH_HIVE_DELIMITER = '/' };

/* A column of keys with no evidence yet. */
lath_csv_column lath_hive_column(void);

/* Whether no column could take the value for anything but text. */
bool lath_hive_is_plain_text(lath_bytes text);

/* Returns whether the value changed the column's reading. */
bool lath_hive_add_value(lath_csv_column *column, lath_bytes text, bool is_marked);

#endif
