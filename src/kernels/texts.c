#include "kernels/texts.h"

#include "kernels/isa/simd.h"

static size_t longest(const uint32_t *offsets, size_t count) {
    uint32_t most = 0;
    for (size_t i = 0; i < count; i++) most = LATH_MAX(most, offsets[i + 1] - offsets[i]);
    return most;
}

LATH_INLINE const uint32_t *bounds_of(const lath_scattered_text *text, bool is_indexed, size_t i) {
    return text->bounds + (is_indexed ? text->indices[i] : 2 * i);
}

LATH_INLINE lath_text_sizes measure_values(const lath_scattered_text *text, bool is_indexed) {
    size_t total = 0;
    uint32_t most = 0;
    for (size_t i = 0; i < text->count; i++) {
        const uint32_t *bounds = bounds_of(text, is_indexed, i);
        total += bounds[1] - bounds[0];
        most = LATH_MAX(most, bounds[1] - bounds[0]);
    }
    return (lath_text_sizes){total, most};
}

static lath_text_sizes measure(const lath_scattered_text *text) {
    return text->indices ? measure_values(text, true) : measure_values(text, false);
}

/* Both sides are padded, so values are copied in steps of a fixed size. Where one step holds the longest, no
 * branch depends on a length. `text` is a copy, which the stores cannot change. */
LATH_INLINE size_t join_values(lath_scattered_text text, bool is_indexed, size_t step, bool has_longer,
                               uint8_t *bytes, size_t end, uint32_t *ends) {
    enum { MOST_IN_STEPS = 1024 };
    for (size_t i = 0; i < text.count; i++) {
        const uint32_t *bounds = bounds_of(&text, is_indexed, i);
        const uint8_t *from = text.bytes + bounds[0];
        size_t size = bounds[1] - bounds[0];
        memcpy(bytes + end, from, step);
        if (has_longer && size > MOST_IN_STEPS) memcpy(bytes + end, from, size);
        else
            for (size_t at = step; has_longer && at < size; at += step)
                memcpy(bytes + end + at, from + at, step);
        ends[i] = (uint32_t)(end += size);
    }
    return end;
}

LATH_INLINE size_t join_by_length(const lath_scattered_text *text, bool is_indexed, size_t most,
                                  uint8_t *bytes, size_t start, uint32_t *ends) {
    if (most <= 16) return join_values(*text, is_indexed, 16, false, bytes, start, ends);
    if (most <= 32) return join_values(*text, is_indexed, 32, false, bytes, start, ends);
    return join_values(*text, is_indexed, LATH_PADDING, true, bytes, start, ends);
}

static size_t join(const lath_scattered_text *text, size_t most, uint8_t *bytes, size_t start,
                   uint32_t *ends) {
    return text->indices ? join_by_length(text, true, most, bytes, start, ends)
                         : join_by_length(text, false, most, bytes, start, ends);
}

const struct lath_texts_table LATH_ISA(lath_texts) = {longest, measure, join};
