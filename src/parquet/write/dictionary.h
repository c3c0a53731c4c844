/* The distinct values of a stage, and each value's place among them. */
#ifndef LATH_PARQUET_WRITE_DICTIONARY_H
#define LATH_PARQUET_WRITE_DICTIONARY_H

#include "column/key_table.h"
#include "parquet/write/stage.h"

/* One worker's, and reused for each chunk. All zero is ready for use. */
typedef struct lath_dictionary {
    lath_stage entries;
    lath_key_table table;
    lath_buffer ids;   /* of every value, or with a `range` of the values last asked for */
    lath_buffer ranks; /* the id of each integer from `least` on */
    int64_t least;
    size_t range; /* how many of them; 0 if the values were hashed */
} lath_dictionary;

void lath_dictionary_free(lath_dictionary *dictionary);

typedef enum lath_variety {
    LATH_FEW_VALUES,
    LATH_MANY_VALUES,   /* a dictionary pays only in a long row group */
    LATH_UNIQUE_VALUES, /* it never does */
} lath_variety;

enum { LATH_VARIETY_SAMPLE_BYTES = 1 << 20 };

/* Judges by the first values: at most LATH_VARIETY_SAMPLE_BYTES of them. */
lath_status lath_dictionary_probe(lath_dictionary *dictionary, const lath_leaf_plan *leaf,
                                  const lath_stage *stage, lath_variety *out, lath_error *err);

/* Fills `entries` from a stage with values, unless they and the ids would take more than `budget` bytes.
 * A budget of SIZE_MAX lifts the limit on the entries too. */
lath_status lath_dictionary_build(lath_dictionary *dictionary, const lath_leaf_plan *leaf,
                                  const lath_stage *stage, size_t budget, bool *built, lath_error *err);

/* Valid until the next call. */
lath_status lath_dictionary_ids(lath_dictionary *dictionary, const lath_stage *stage, size_t first,
                                size_t count, const uint32_t **ids, lath_error *err);

/* Some readers refuse a width of 0. */
static inline unsigned lath_id_width(size_t entries) { return entries > 1 ? lath_bit_width(entries - 1) : 1; }

#endif
