/* The dictionaries and long pages that workers are reading, so that each is decoded and held only once. */
#ifndef LATH_PARQUET_READ_SHELF_H
#define LATH_PARQUET_READ_SHELF_H

#include "parquet/read/values.h"
#include <pthread.h>

/* A data page has only a body. */
typedef struct lath_pq_held_page {
    lath_buffer body;
    lath_pq_values values;
    lath_column dictionary; /* lies in either of those */
    size_t longest_entry;
    unsigned int96_seen;
} lath_pq_held_page;

void lath_pq_held_page_free(lath_pq_held_page *page);

typedef struct lath_pq_shared_page {
    struct lath_pq_shared_page *next;
    size_t group, users;
    uint64_t offset;
    pthread_mutex_t filling;
    bool is_filled;
    lath_pq_held_page held; /* does not change while it has users */
} lath_pq_shared_page;

/* Pages of one leaf and one kind, never more than there are workers. */
typedef struct lath_pq_shelf {
    pthread_mutex_t lock;
    lath_pq_shared_page *pages;
} lath_pq_shelf;

void lath_pq_shelf_init(lath_pq_shelf *shelf);
void lath_pq_shelf_free(lath_pq_shelf *shelf);

/* The page may hold the contents of an earlier one, whose memory is there to be used again. */
typedef lath_status lath_pq_fill(void *context, lath_pq_held_page *page, lath_error *err);

/* Lets go of `*held`, and makes that NULL. */
void lath_pq_shelf_return(lath_pq_shelf *shelf, lath_pq_shared_page **held);

/* Swaps `*held`, which may be NULL, for the page at `offset`, and fills that unless another worker has. */
lath_status lath_pq_shelf_take(lath_pq_shelf *shelf, size_t group, uint64_t offset, lath_pq_fill *fill,
                               void *context, lath_pq_shared_page **held, lath_error *err);

#endif
