/* What the columns of one worker share. No column counts on what it left in a buffer here. */
#ifndef LATH_PARQUET_READ_WORKSPACE_H
#define LATH_PARQUET_READ_WORKSPACE_H

#include "base/codec.h"

typedef struct lath_pq_workspace {
    lath_codec_context codecs;
    lath_buffer stored; /* bytes of the file: a header, a page or a short chunk */
    uint64_t stored_offset;
    lath_buffer dictionary_page; /* decompressed */
    lath_buffer physical;        /* values before their conversion */
    lath_buffer lengths, prefixes;
    lath_buffer definition, repetition; /* the levels of a batch of one leaf */
    lath_buffer sibling_offsets;
    size_t own_entries; /* a page with more reaches into the pieces of other workers */
    size_t batch_limit; /* bytes that one leaf may take in a batch */
    bool overfull;      /* the limit was the cause of a failure, so fewer rows might do */
} lath_pq_workspace;

/* A few bytes of runs, indices or prefixes can stand for any amount of data, so each expansion asks first. */
static inline lath_status lath_pq_check_room(lath_pq_workspace *space, size_t bytes, lath_error *err) {
    if (LATH_LIKELY(bytes <= space->batch_limit)) return LATH_OK;
    space->overfull = true;
    return lath_fail(err, LATH_UNSUPPORTED, "a single row holds more than 2 GiB");
}

/* Pages of a column are alike, so a little slack serves better than doubling. */
static inline size_t lath_pq_with_slack(size_t size) { return size + size / 16; }

/* Empties a buffer and makes room in it. */
static inline lath_status lath_pq_renew(lath_buffer *buffer, size_t size, lath_error *err) {
    if (size > buffer->capacity) {
        lath_buffer_free(buffer);
        size = lath_pq_with_slack(size);
    }
    buffer->size = 0;
    return lath_buffer_reserve(buffer, size, err);
}

/* For scratch that a huge page may have needed once. */
static inline void lath_pq_free_if_huge(lath_buffer *buffer) {
    enum { HUGE_BYTES = 4 << 20 };
    if (buffer->capacity > HUGE_BYTES) lath_buffer_free(buffer);
}

/* A kernel's verdict as a status. */
static inline lath_status lath_pq_fault(const char *fault, lath_error *err) {
    return LATH_LIKELY(!fault) ? LATH_OK : lath_fail(err, LATH_CORRUPT, "%s", fault);
}

#endif
