#include "kernels/utf8.h"

#include "kernels/isa/simd.h"

/* Every test leaves its answer in the top bit of each byte; shifting left brings the next bits there. */

enum { CHUNK = 256, LOOK_BACK = 3 };

/* The longest characters that a check allows. Simpler checks are cheaper. */
typedef enum reach { TWO_BYTES, ANY_LENGTH } reach;

LATH_INLINE lath_u64v is_lead(lath_u64v bytes) { return lath_bytes_from(bytes, 0xC0); }
LATH_INLINE lath_u64v is_continuation(lath_u64v bytes) { return bytes & ~(bytes << 1); }

/* A lead byte says where continuation bytes must stand, and they must stand nowhere else:
 *   text           a C3 A9 E2 82 AC
 *   lead before    0  0  1  0  1  0
 *   E0+ two back   0  0  0  0  0  1
 *   continuation   0  0  1  0  1  1 */
LATH_INLINE lath_u64v faults_at(const uint8_t *text, reach allowed) {
    lath_u64v bytes = lath_load(text);
    lath_u64v before = lath_load(text - 1), lead = is_lead(before);
    lath_u64v overlong = lead ^ lath_bytes_from(before, 0xC2);
    if (allowed == TWO_BYTES)
        return (lead ^ is_continuation(bytes)) | lath_bytes_from(before, 0xE0) | overlong;

    lath_u64v expected =
        lead | lath_bytes_from(lath_load(text - 2), 0xE0) | lath_bytes_from(lath_load(text - 3), 0xF0);
    /* Four leads allow only part of the second bytes: the rest are too small, surrogates or too large. */
    lath_u64v from_a0 = lath_bytes_from(bytes, 0xA0), from_90 = lath_bytes_from(bytes, 0x90);
    lath_u64v out_of_range = lath_select(from_a0, lath_bytes_eq(before, 0xED), lath_bytes_eq(before, 0xE0)) |
                             lath_select(from_90, lath_bytes_eq(before, 0xF4), lath_bytes_eq(before, 0xF0));
    return (expected ^ is_continuation(bytes)) | overlong | out_of_range | lath_bytes_from(before, 0xF5);
}

LATH_INLINE bool no_top_bits(lath_u64v bytes) {
    return !lath_share_bits(bytes, lath_splat(LATH_EACH_BYTE(0x80)));
}

LATH_INLINE bool is_ascii(const uint8_t *chunk) {
    lath_u64v seen = {0};
#pragma GCC unroll 32
    for (size_t at = 0; at < CHUNK; at += LATH_VECTOR_BYTES) seen |= lath_load(chunk + at);
    return no_top_bits(seen);
}

LATH_INLINE bool passes(const uint8_t *text, size_t size, reach allowed) {
    lath_u64v faults = {0};
    for (size_t at = 0; at < size; at += LATH_VECTOR_BYTES) faults |= faults_at(text + at, allowed);
    return no_top_bits(faults);
}

/* Checks [at, end), of less than a chunk, in a copy. Zeros stand for what lies outside the text. */
static bool copy_passes(const uint8_t *text, size_t size, size_t at, size_t end) {
    uint8_t padded[LOOK_BACK + CHUNK + 2 * LATH_VECTOR_BYTES];
    size_t back = LATH_MIN(at, LOOK_BACK), copied = LATH_MIN(end, size) - at;
    memset(padded, 0, LOOK_BACK);
    memcpy(padded + LOOK_BACK - back, text + at - back, back + copied);
    memset(padded + LOOK_BACK + copied, 0, 2 * LATH_VECTOR_BYTES);
    return passes(padded + LOOK_BACK, end - at, ANY_LENGTH);
}

static bool is_valid(const uint8_t *text, size_t size) {
    if (!size) return true;
    size_t at = 0;
    while (at + CHUNK <= size && is_ascii(text + at)) at += CHUNK;
    if (!at && size >= CHUNK) {
        at = LATH_VECTOR_BYTES;
        if (!copy_passes(text, size, 0, at)) return false;
    }
    /* The cheaper check does not look far enough back to finish a long character. */
    if (at && text[at - 2] < 0xE0 && text[at - 3] < 0xF0)
        while (at + CHUNK <= size && passes(text + at, CHUNK, TWO_BYTES)) at += CHUNK;
    size_t whole = (size - at) / CHUNK * CHUNK;
    /* One zero past the end shows a character that is cut short. */
    return passes(text + at, whole, ANY_LENGTH) && copy_passes(text, size, at + whole, size + 1);
}

const struct lath_utf8_table LATH_ISA(lath_utf8) = {is_valid};
