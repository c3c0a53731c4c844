#include "parquet/read/shelf.h"

void lath_pq_held_page_free(lath_pq_held_page *page) {
    lath_buffer_free(&page->body);
    lath_pq_values_free(&page->values);
}

void lath_pq_shelf_init(lath_pq_shelf *shelf) {
    shelf->pages = NULL;
    pthread_mutex_init(&shelf->lock, NULL);
}

void lath_pq_shelf_free(lath_pq_shelf *shelf) {
    for (lath_pq_shared_page *page = shelf->pages, *next; page; page = next) {
        next = page->next;
        pthread_mutex_destroy(&page->filling);
        lath_pq_held_page_free(&page->held);
        lath_free(page);
    }
    pthread_mutex_destroy(&shelf->lock);
}

static lath_pq_shared_page *add_page(lath_pq_shelf *shelf) {
    lath_pq_shared_page *page = lath_alloc(1, sizeof *page);
    if (!page) return NULL;
    pthread_mutex_init(&page->filling, NULL);
    page->next = shelf->pages;
    return shelf->pages = page;
}

/* Failing that, gives its name to a page that nobody holds. */
static lath_pq_shared_page *find_page(lath_pq_shelf *shelf, size_t group, uint64_t offset) {
    lath_pq_shared_page *spare = NULL;
    for (lath_pq_shared_page *page = shelf->pages; page; page = page->next) {
        if (page->group == group && page->offset == offset) return page;
        if (!page->users) spare = page;
    }
    if (!spare) spare = add_page(shelf);
    if (!spare) return NULL;
    spare->group = group;
    spare->offset = offset;
    spare->is_filled = false;
    return spare;
}

void lath_pq_shelf_return(lath_pq_shelf *shelf, lath_pq_shared_page **held) {
    pthread_mutex_lock(&shelf->lock);
    (*held)->users--;
    pthread_mutex_unlock(&shelf->lock);
    *held = NULL;
}

lath_status lath_pq_shelf_take(lath_pq_shelf *shelf, size_t group, uint64_t offset, lath_pq_fill *fill,
                               void *context, lath_pq_shared_page **held, lath_error *err) {
    pthread_mutex_lock(&shelf->lock);
    if (*held) (*held)->users--;
    lath_pq_shared_page *page = *held = find_page(shelf, group, offset);
    if (page) page->users++;
    pthread_mutex_unlock(&shelf->lock);
    if (!page) return lath_fail_memory(err);

    /* After a failure the next worker tries again, and so gets the error for itself. */
    pthread_mutex_lock(&page->filling);
    lath_status status = page->is_filled ? LATH_OK : fill(context, &page->held, err);
    page->is_filled = status == LATH_OK;
    pthread_mutex_unlock(&page->filling);
    return status;
}
