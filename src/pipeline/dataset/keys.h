/* The columns that key=value folders give the files below them. */
#ifndef LATH_PIPELINE_DATASET_KEYS_H
#define LATH_PIPELINE_DATASET_KEYS_H

#include "base/listing.h"
#include "pipeline/hive.h"

/* All lies in an arena. */
typedef struct lath_folder_keys {
    lath_field schema;        /* with the types that the folders alone give */
    lath_csv_column *columns; /* their evidence */
    size_t *deciders;         /* the file that last changed each one's reading */
} lath_folder_keys;

lath_status lath_folder_keys_find(lath_folder_keys *keys, const lath_listing *listing,
                                  const lath_csv_options *options, lath_arena *arena, lath_error *err);

/* A file's value of a key as one row in `arena`; null if it lies in no such folder. */
lath_status lath_folder_key_value(const lath_folder_keys *keys, size_t key, lath_listed file,
                                  const lath_csv_column *reading, lath_arena *arena, lath_column *out,
                                  lath_error *err);

/* False if the folders above a file rule out every row for a --where expression. */
bool lath_folder_keys_may_pass(const lath_folder_keys *keys, lath_listed file, const char *where);

#endif
