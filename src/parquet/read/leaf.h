/* One worker's cursor in one leaf column. */
#ifndef LATH_PARQUET_READ_LEAF_H
#define LATH_PARQUET_READ_LEAF_H

#include "kernels/levels.h"
#include "parquet/read/file.h"
#include "parquet/read/page_levels.h"
#include "parquet/read/values.h"

/* Where and how a reader works. */
typedef struct lath_pq_setting {
    lath_pq_file *file;
    lath_pq_workspace *space;
    unsigned forms;
    bool shares; /* dictionaries and long pages, with the readers of other workers */
} lath_pq_setting;

typedef struct lath_pq_leaf_reader {
    lath_pq_file *file;
    const lath_pq_leaf *leaf;
    lath_pq_workspace *space;
    size_t group; /* SIZE_MAX before the first */
    uint64_t row; /* the next one; UINT64_MAX after a failure */
    lath_pq_pages pages;
    lath_pq_page page;
    size_t page_rows;         /* that started in the part of the page that was passed */
    lath_buffer body;         /* unless the page is shared */
    lath_pq_shelves *shelves; /* NULL if it does not share */
    lath_pq_shared_page *shared_page, *shared_dictionary;
    lath_pq_held_page own_dictionary;
    lath_pq_decoder decoder;
    lath_pq_conversion conversion;
    lath_pq_values values;
    lath_column dictionary; /* its id is 0 until it is loaded */
    lath_buffer validity, bools;
    lath_pq_page_levels levels;
} lath_pq_leaf_reader;

/* Sets the reader up for a leaf. It is all zero, or has read another leaf without sharing, and keeps that
 * memory. It does not move. Free it after a failure too. */
lath_status lath_pq_leaf_aim(lath_pq_leaf_reader *reader, size_t leaf, lath_pq_setting setting,
                             lath_error *err);
void lath_pq_leaf_free(lath_pq_leaf_reader *reader);

/* Reads some rows of a row group. Going forward in a group keeps its dictionary, and passes whole pages
 * by their headers. `out` is the leaf's own column, with the rows that are null at any level as nulls;
 * `entries` are in the workspace, and only given for a leaf below a struct, list or map. */
lath_status lath_pq_leaf_read(lath_pq_leaf_reader *reader, size_t group, uint64_t first, size_t rows,
                              lath_column *out, lath_level_entries *entries, lath_error *err);

static inline lath_node_levels lath_pq_levels_of(const lath_pq_node *node) {
    return (lath_node_levels){node->slot_level, node->definition_level, node->repetition_level};
}

#endif
