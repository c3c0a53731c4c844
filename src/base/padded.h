/* Text that LATH_PADDING spare bytes follow, so that a short one needs no branch on its size. */
#ifndef LATH_BASE_PADDED_H
#define LATH_BASE_PADDED_H

#include "base/bits.h"

/* Orders as the text does, as far as its first eight bytes tell. */
LATH_INLINE uint64_t lath_leading_word(const uint8_t *text, size_t size) {
    return __builtin_bswap64(lath_load64(text) & lath_low_bits(8 * LATH_MIN(size, 8)));
}

#ifdef __AVX__
typedef uint8_t lath_copy_step __attribute__((vector_size(32), aligned(1), may_alias));
#else
typedef uint8_t lath_copy_step __attribute__((vector_size(16), aligned(1), may_alias));
#endif

/* Returns the end of the copy, and overwrites bytes after it. The target may lie right behind the source. */
LATH_INLINE uint8_t *lath_copy_padded(uint8_t *to, const uint8_t *from, size_t size) {
    enum { SHORT = 32 };
    for (size_t at = 0; at < SHORT; at += sizeof(lath_copy_step))
        *(lath_copy_step *)(to + at) = *(const lath_copy_step *)(from + at);
    if (LATH_UNLIKELY(size > SHORT)) memcpy(to, from, size);
    return to + size;
}

#endif
