#include "parquet/write/page_index.h"

lath_status lath_offset_index_append(const lath_chunk *chunk, uint64_t offset, lath_buffer *scratch,
                                     lath_buffer *out, lath_error *err) {
    size_t count = lath_chunk_page_count(chunk), row = 0;
    scratch->size = 0;
    LATH_TRY(lath_buffer_reserve(scratch, count * sizeof(lath_pq_page_location), err));
    lath_pq_page_location *locations = (lath_pq_page_location *)scratch->data;
    offset += chunk->dictionary_bytes;
    for (size_t i = 0; i < count; i++) {
        const lath_page_summary *page = lath_chunk_pages(chunk) + i;
        locations[i] = (lath_pq_page_location){(int64_t)offset, (int64_t)row, (int32_t)page->stored_bytes};
        offset += page->stored_bytes;
        row += page->size.rows;
    }
    return lath_thrift_write(&lath_pq_offset_index_layout, &(lath_pq_offset_index){locations, count}, out,
                             err);
}

static int32_t boundary_order(const lath_leaf_plan *leaf, const lath_chunk *chunk) {
    bool rises = false, falls = false;
    const lath_bounds *previous = NULL;
    for (size_t i = 0; i < lath_chunk_page_count(chunk); i++) {
        const lath_bounds *bounds = &lath_chunk_pages(chunk)[i].bounds;
        if (bounds->state == LATH_BOUNDS_EMPTY) continue;
        if (previous) {
            int mins = lath_bound_compare(leaf, &bounds->min, &previous->min);
            int maxes = lath_bound_compare(leaf, &bounds->max, &previous->max);
            rises |= mins > 0 || maxes > 0;
            falls |= mins < 0 || maxes < 0;
        }
        previous = bounds;
    }
    return !falls ? LATH_PQ_ASCENDING : !rises ? LATH_PQ_DESCENDING : LATH_PQ_UNORDERED;
}

lath_status lath_column_index_append(const lath_leaf_plan *leaf, const lath_chunk *chunk,
                                     lath_buffer *scratch, lath_buffer *out, lath_error *err) {
    size_t count = lath_chunk_page_count(chunk);
    scratch->size = 0;
    LATH_TRY(lath_buffer_reserve(scratch,
                                 count * (2 * sizeof(lath_bytes) + 2 * sizeof(int64_t) + sizeof(bool)), err));
    lath_bytes *mins = (lath_bytes *)scratch->data, *maxes = mins + count;
    int64_t *null_counts = (int64_t *)(maxes + count), *nan_counts = null_counts + count;
    bool *null_pages = (bool *)(nan_counts + count);
    for (size_t i = 0; i < count; i++) {
        const lath_page_summary *page = lath_chunk_pages(chunk) + i;
        mins[i] = lath_bound_bytes(&page->bounds.min);
        maxes[i] = lath_bound_bytes(&page->bounds.max);
        null_counts[i] = (int64_t)(page->size.entries - page->size.values);
        nan_counts[i] = (int64_t)page->bounds.nan_count;
        null_pages[i] = !page->size.values;
    }
    lath_pq_column_index index = {.null_pages = null_pages,
                                  .min_values = mins,
                                  .max_values = maxes,
                                  .null_counts = null_counts,
                                  .nan_counts = leaf->order == LATH_AS_FLOAT ? nan_counts : NULL,
                                  .boundary_order = boundary_order(leaf, chunk)};
    index.null_pages_count = index.min_values_count = index.max_values_count = count;
    index.null_counts_count = index.nan_counts_count = count;
    return lath_thrift_write(&lath_pq_column_index_layout, &index, out, err);
}
