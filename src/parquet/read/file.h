/* What all workers share about the file that they read. */
#ifndef LATH_PARQUET_READ_FILE_H
#define LATH_PARQUET_READ_FILE_H

#include "parquet/footer.h"
#include "parquet/read/shelf.h"
#include <stdatomic.h>

enum { LATH_PQ_COUNTED_BITS = 13 };

typedef struct lath_pq_shelves {
    lath_pq_shelf pages, dictionaries;
} lath_pq_shelves;

typedef struct lath_pq_file {
    lath_input *input;
    lath_pq_footer footer;
    lath_pq_shelves *shelves; /* for each leaf, during a pass */
    bool carries_prefixes;    /* DELTA_BYTE_ARRAY goes on from page to page, as before parquet-mr 1.8 */
    bool drops_nanoseconds;   /* of INT96 */
    /* Only its levels tell how many rows start in a page of a list. Whoever finds out notes it here, so
     * that the others can pass the page unread. NULL if the file has no lists. */
    _Atomic uint64_t *counted_pages;
} lath_pq_file;

/* An entry is a page's offset above its number of rows. A later page may take its place. */
enum { LATH_PQ_COUNTED_ROW_BITS = 22 };

static inline _Atomic uint64_t *lath_pq_counted_entry(lath_pq_file *file, uint64_t offset) {
    return &file->counted_pages[offset * UINT64_C(0x9E3779B97F4A7C15) >> (64 - LATH_PQ_COUNTED_BITS)];
}

static inline void lath_pq_note_page_rows(lath_pq_file *file, uint64_t offset, uint64_t rows) {
    if (rows >> LATH_PQ_COUNTED_ROW_BITS || offset >> (64 - LATH_PQ_COUNTED_ROW_BITS)) return;
    atomic_store_explicit(lath_pq_counted_entry(file, offset), offset << LATH_PQ_COUNTED_ROW_BITS | rows,
                          memory_order_relaxed);
}

/* UINT64_MAX if nobody has noted them. */
static inline uint64_t lath_pq_recall_page_rows(lath_pq_file *file, uint64_t offset) {
    uint64_t entry = atomic_load_explicit(lath_pq_counted_entry(file, offset), memory_order_relaxed);
    return entry >> LATH_PQ_COUNTED_ROW_BITS == offset ? entry & lath_low_bits(LATH_PQ_COUNTED_ROW_BITS)
                                                       : UINT64_MAX;
}

#endif
