/* Arrow C++'s own DELTA_BINARY_PACKED coder, called from C. `value_size` is 4 or 8. */
#ifndef LATH_BENCH_ARROW_DELTA_H
#define LATH_BENCH_ARROW_DELTA_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

extern const char *const arrow_name;

void arrow_delta_decode(size_t value_size, const uint8_t *bytes, size_t size, void *out, size_t count);

/* The bytes last until the next call. */
const uint8_t *arrow_delta_encode(size_t value_size, const void *values, size_t count, size_t *size);

#ifdef __cplusplus
}
#endif

#endif
