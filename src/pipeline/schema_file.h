/* The file that `lath schema` writes and --schema reads. docs/cli.md defines it. */
#ifndef LATH_PIPELINE_SCHEMA_FILE_H
#define LATH_PIPELINE_SCHEMA_FILE_H

#include "csv/read.h"

/* All zero is none. The owner frees `types` and `arena`. */
typedef struct lath_stated_types {
    lath_buffer types; /* lath_csv_stated_type */
    size_t from_file;  /* how many of the first ones a schema file gave */
    lath_excerpt file_name;
    lath_arena arena;
} lath_stated_types;

/* The words for a spelling in the file, or NULL if it states nothing. */
const char *lath_spelling_name(lath_csv_spelling spelling);

lath_status lath_schema_file_read(const char *path, lath_stated_types *stated, lath_error *err);

/* Fails unless the file and `schema`, which is that of the input, have exactly the same names. */
lath_status lath_schema_file_match(const lath_stated_types *stated, const lath_field *schema,
                                   const char *input_name, lath_error *err);

#endif
