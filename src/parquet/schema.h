/* A Parquet schema as a tree of fields, with the levels that tie it to its leaf columns. */
#ifndef LATH_PARQUET_SCHEMA_H
#define LATH_PARQUET_SCHEMA_H

#include "parquet/metadata.h"

/* In schema elements, of which a list or a map takes two. A level fits a byte. */
enum { LATH_PQ_MAX_DEPTH = 2 * LATH_MAX_DEPTH + 1 };

/* One for each field. A level entry of a leaf below this node is one of the node's rows when its
 * definition level is at least `slot_level` and its repetition level at most `repetition_level`. */
typedef struct lath_pq_node {
    lath_field *field;
    const struct lath_pq_node *children; /* as many as the field has */
    size_t first_leaf, leaf_count;
    uint8_t slot_level;       /* the definition level of the nearest enclosing list's elements */
    uint8_t definition_level; /* from which the row is not null; a list is empty at exactly this level */
    uint8_t repetition_level; /* the number of enclosing lists and maps */
} lath_pq_node;

typedef struct lath_pq_leaf {
    const lath_pq_node *node; /* whose levels are the column's maximum ones */
    const lath_pq_schema_element *element;
    lath_pq_physical physical;
    size_t width; /* bytes of a PLAIN value; 0 for BOOLEAN and BYTE_ARRAY */
    const lath_bytes *path;
    size_t path_count;
} lath_pq_leaf;

typedef struct lath_pq_schema {
    const lath_pq_schema_element *elements;
    size_t element_count;
    const lath_pq_node *root;
    const lath_pq_leaf *leaves;
    size_t leaf_count;
} lath_pq_schema;

/* `elements` are borrowed, and the rest lies in `arena`. INT96 becomes nanoseconds. */
lath_status lath_pq_schema_from_elements(const lath_pq_schema_element *elements, size_t count,
                                         lath_arena *arena, lath_pq_schema *out, lath_error *err);

/* The schema that stores `root`. Its nodes have the shape of `root`, and their fields are the types as
 * stored: seconds become milliseconds, a duration int64, a map's entries and keys required, and the null
 * type optional. A decimal is INT32 up to 9 digits, INT64 up to 18, else the fewest fixed bytes. */
lath_status lath_pq_schema_from_fields(const lath_field *root, lath_arena *arena, lath_pq_schema *out,
                                       lath_error *err);

/* The path joined by dots, for a message. */
lath_excerpt lath_pq_leaf_name(const lath_pq_leaf *leaf);

#endif
