/* Walking the pages of a column chunk. Only headers are read until a body is asked for. */
#ifndef LATH_PARQUET_READ_PAGES_H
#define LATH_PARQUET_READ_PAGES_H

#include "parquet/footer.h"
#include "parquet/read/workspace.h"

/* Its sizes and counts are not negative, and its body ends before the footer. */
typedef struct lath_pq_page {
    lath_pq_page_header header;
    uint64_t offset; /* of the body */
    size_t entries;  /* of the dictionary, or of the levels */
    int32_t encoding;
} lath_pq_page;

typedef struct lath_pq_pages {
    lath_input *input;
    lath_codec codec;
    uint64_t next, end;
    uint64_t short_end;      /* of the chunk, if one read may as well take all of it; else 0 */
    uint64_t entries_left;   /* in the data pages from `next` on */
    lath_pq_page dictionary; /* its offset is 0 until one is passed */
    bool has_given_page;
    bool compresses_all; /* even V2 pages that say otherwise, as parquet-cpp did */
    size_t peeked;       /* bytes from `next` on that came with the last body, which saves a read */
    uint8_t peek[128];
} lath_pq_pages;

/* Checks the chunk's metadata. */
lath_status lath_pq_pages_start(lath_pq_pages *pages, lath_input *input, const lath_pq_footer *footer,
                                size_t group, size_t leaf, lath_error *err);

/* Finds the next data page that has entries, of which some must be left. */
lath_status lath_pq_pages_next(lath_pq_pages *pages, lath_pq_workspace *space, lath_pq_page *page,
                               lath_error *err);

/* Reads, verifies and decompresses a body. */
lath_status lath_pq_pages_load(lath_pq_pages *pages, lath_pq_workspace *space, const lath_pq_page *page,
                               lath_buffer *out, lath_error *err);

#endif
