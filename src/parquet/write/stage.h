/* The rows of one leaf column that wait to be encoded. Numbers are held as narrowly as they allow, so
 * that long row groups of wide tables fit in memory and small ranges need no hashing. What a stage holds
 * depends on its values alone, not on the batches that brought them. */
#ifndef LATH_PARQUET_WRITE_STAGE_H
#define LATH_PARQUET_WRITE_STAGE_H

#include "parquet/write/plan.h"

/* A place in a stage, or the size of a part of one. An entry is a pair of levels; it has a value if it is
 * neither a null nor an empty list. */
typedef struct lath_stage_mark {
    size_t rows, entries, values;
} lath_stage_mark;

typedef struct lath_stage_range {
    lath_stage_mark first, size;
} lath_stage_range;

/* All zero is an empty stage. */
typedef struct lath_stage {
    lath_stage_mark size;
    uint8_t width;  /* of each number */
    uint8_t places; /* doubles are held as multiples of 10^-places, unless `unscaled` */
    bool unscaled;
    bool has_repeats;        /* the first values were found worth a dictionary */
    lath_buffer values;      /* the numbers; for byte strings, where each ends in `bytes`, as uint32 */
    lath_buffer bytes;       /* byte strings, PLAIN-encoded */
    lath_buffer definitions; /* a byte for each entry; empty while every entry has a value */
    lath_buffer repetitions; /* a byte for each entry; empty outside lists */
} lath_stage;

/* Drops the rows and keeps the memory. */
void lath_stage_clear(lath_stage *stage);
void lath_stage_free(lath_stage *stage);

static inline size_t lath_stage_bytes(const lath_stage *stage) {
    return stage->values.size + stage->bytes.size + stage->definitions.size + stage->repetitions.size;
}

/* Makes room for that many rows of numbers as wide as those that it has. A thousand stages that double
 * their way there leave the heap full of holes. */
lath_status lath_stage_expect(lath_stage *stage, size_t rows, lath_error *err);

/* `definitions` of NULL means that every entry has a value. The values are added by the calls below. */
lath_status lath_stage_add_levels(lath_stage *stage, const lath_leaf_plan *leaf, const uint8_t *repetitions,
                                  const uint8_t *definitions, size_t rows, size_t entries, lath_error *err);

/* Integers may have any width; floats have the leaf's. */
lath_status lath_stage_add_numbers(lath_stage *stage, const lath_leaf_plan *leaf, const void *values,
                                   size_t width, bool is_signed, size_t count, lath_error *err);

/* Reads LATH_PADDING bytes past each span. */
lath_status lath_stage_add_text(lath_stage *stage, const lath_span *spans, const uint8_t *bytes, size_t count,
                                lath_error *err);
lath_status lath_stage_add_fixed(lath_stage *stage, const lath_leaf_plan *leaf, const uint8_t *values,
                                 size_t count, lath_error *err);

/* Adds the levels and values of whole rows of another stage. */
lath_status lath_stage_add_range(lath_stage *stage, const lath_leaf_plan *leaf, const lath_stage *from,
                                 lath_stage_range range, lath_error *err);

/* Drops the rows before `mark` from the stage. */
void lath_stage_drop(lath_stage *stage, const lath_leaf_plan *leaf, lath_stage_mark mark);

/* The whole rows from `first` on, up to the first that brings them to `rows` rows or `values` values. */
lath_stage_range lath_stage_cut(const lath_stage *stage, const lath_leaf_plan *leaf, lath_stage_mark first,
                                size_t rows, size_t values);

static inline lath_stage_mark lath_stage_range_end(lath_stage_range range) {
    return (lath_stage_mark){range.first.rows + range.size.rows, range.first.entries + range.size.entries,
                             range.first.values + range.size.values};
}

/* How the held numbers compare. */
static inline lath_number_order lath_stage_order(const lath_stage *stage, const lath_leaf_plan *leaf) {
    return leaf->physical == LATH_PQ_DOUBLE && !stage->unscaled ? LATH_AS_SIGNED : leaf->order;
}

/* Turns numbers as this stage holds them into the leaf's physical values. */
void lath_stage_expand(const lath_stage *stage, const lath_leaf_plan *leaf, const void *held, size_t count,
                       void *out);

static inline const uint8_t *lath_stage_number(const lath_stage *stage, size_t index) {
    return stage->values.data + index * stage->width;
}

/* Where a byte string's PLAIN form starts in `bytes`; `index` may be the count. */
static inline uint32_t lath_stage_offset(const lath_stage *stage, size_t index) {
    return index ? ((const uint32_t *)stage->values.data)[index - 1] : 0;
}

static inline lath_bytes lath_stage_text(const lath_stage *stage, const lath_leaf_plan *leaf, size_t index) {
    uint32_t start = lath_stage_offset(stage, index) + lath_leaf_prefix(leaf);
    return (lath_bytes){stage->bytes.data + start, lath_stage_offset(stage, index + 1) - start};
}

/* How many values from `first` on it takes to fill `bytes` PLAIN bytes; more than there are, if they
 * do not. */
size_t lath_stage_values_filling(const lath_stage *stage, const lath_leaf_plan *leaf, size_t first,
                                 size_t bytes);

#endif
