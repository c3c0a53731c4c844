/* Parquet's hybrid of run-length encoding and bit packing. */
#ifndef LATH_PARQUET_WRITE_HYBRID_H
#define LATH_PARQUET_WRITE_HYBRID_H

#include "base/memory.h"

/* Appends `count` values of `width` bits (1 to 32), with no length prefix. */
lath_status lath_hybrid_append(lath_buffer *out, const uint32_t *values, size_t count, unsigned width,
                               lath_error *err);

/* The same for one value, repeated. */
lath_status lath_hybrid_append_run(lath_buffer *out, uint32_t value, size_t count, unsigned width,
                                   lath_error *err);

#endif
