/* Brotli's encoder, kept from ending the process when memory runs out. */
#ifndef LATH_BASE_BROTLI_H
#define LATH_BASE_BROTLI_H

#include <stddef.h>
#include <stdint.h>

/* Returns the size of the output, or 0 when memory ran out. */
size_t lath_brotli_compress(int level, const void *bytes, size_t size, uint8_t *out, size_t room);

#endif
