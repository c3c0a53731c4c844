#include "pipeline/partition/scratch.h"

#include "base/file.h"

/* The list then fills a buffer of 1 KiB. */
enum { LISTED_IN_MEMORY = 40 };

lath_status lath_scratch_add(lath_scratch *scratch, const void *bytes, size_t size, uint64_t *offset,
                             lath_error *err) {
    *offset = atomic_fetch_add(&scratch->size, size);
    return lath_blame("the scratch file beside the output",
                      lath_file_write_at(scratch->fd, *offset, bytes, size, err), err);
}

lath_status lath_chunk_list_add(lath_chunk_list *list, lath_scratch *scratch, lath_chunk_place place,
                                lath_error *err) {
    lath_buffer *latest = &list->latest;
    if (latest->size == LISTED_IN_MEMORY * sizeof place) {
        lath_chunk_place link = {.size = latest->size};
        LATH_TRY(lath_scratch_add(scratch, latest->data, latest->size, &link.offset, err));
        memcpy(latest->data, &link, sizeof link);
        latest->size = sizeof link;
    }
    list->weight += place.weight;
    return lath_buffer_append(latest, &place, sizeof place, err);
}

lath_status lath_chunk_list_read(const lath_chunk_list *list, const lath_scratch *scratch, lath_buffer *out,
                                 lath_error *err) {
    lath_chunk_place places[LISTED_IN_MEMORY];
    size_t count = list->latest.size / sizeof *places;
    if (count) memcpy(places, list->latest.data, list->latest.size);
    for (out->size = 0; count;) {
        lath_chunk_place place = places[--count];
        if (place.rows) LATH_TRY(lath_buffer_append(out, &place, sizeof place, err));
        else {
            LATH_TRY(lath_file_read_at(scratch->fd, place.offset, places, sizeof places, err));
            count = LISTED_IN_MEMORY;
        }
    }
    lath_chunk_place *all = (lath_chunk_place *)out->data;
    for (size_t low = 0, high = out->size / sizeof *all; low + 1 < high; low++) {
        lath_chunk_place swapped = all[low];
        all[low] = all[--high];
        all[high] = swapped;
    }
    return LATH_OK;
}
