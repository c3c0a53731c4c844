#include "query/text_extremes.h"

/* Room doubles when it is outgrown, so what a group abandons is less than what it holds. */
static lath_status hold_bytes(lath_buffer *texts, lath_held_bytes *held, lath_bytes value, lath_error *err) {
    if (value.size > held->capacity || !texts->data) {
        size_t capacity = LATH_MAX(value.size, 2 * held->capacity);
        LATH_TRY(lath_buffer_reserve(texts, capacity, err));
        *held = (lath_held_bytes){texts->size, 0, capacity};
        texts->size += capacity;
    }
    memcpy(texts->data + held->offset, value.data, value.size);
    held->size = value.size;
    return LATH_OK;
}

lath_status lath_extremes_widen(lath_held_bytes *held, lath_buffer *texts, bool first, lath_bytes value,
                                lath_error *err) {
    for (int outward = -1; outward <= 1; outward += 2, held++) {
        int order =
            first ? outward : lath_bytes_compare(value, (lath_bytes){texts->data + held->offset, held->size});
        if (order && (order < 0) == (outward < 0)) LATH_TRY(hold_bytes(texts, held, value, err));
    }
    return LATH_OK;
}
