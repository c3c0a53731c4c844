/* The least and the greatest of a group's texts, as two lath_held_bytes in that order. */
#ifndef LATH_QUERY_TEXT_EXTREMES_H
#define LATH_QUERY_TEXT_EXTREMES_H

#include "base/padded.h"
#include "column/column.h"

/* Some bytes in `texts`, a buffer that all groups share. */
typedef struct lath_held_bytes {
    size_t offset, size, capacity;
} lath_held_bytes;

/* The group's `first` value becomes both. */
lath_status lath_extremes_widen(lath_held_bytes *held, lath_buffer *texts, bool first, lath_bytes value,
                                lath_error *err);

/* Settles nearly every value of a large group without comparing it whole. */
static inline bool lath_extremes_enclose(const lath_held_bytes *held, const lath_buffer *texts,
                                         lath_bytes value) {
    uint64_t word = lath_leading_word(value.data, value.size);
    return word > lath_leading_word(texts->data + held[0].offset, held[0].size) &&
           word < lath_leading_word(texts->data + held[1].offset, held[1].size);
}

#endif
