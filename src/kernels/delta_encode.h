/* The encoding calls of the table in delta.h. For kernels only. */
#ifndef LATH_KERNELS_DELTA_ENCODE_H
#define LATH_KERNELS_DELTA_ENCODE_H

#include "kernels/delta.h"
#include "kernels/isa/simd.h"

void LATH_ISA(lath_delta_start_encoding)(lath_delta_encoder *encoder, size_t value_size, uint64_t total,
                                         uint8_t *out);
void LATH_ISA(lath_delta_encode)(lath_delta_encoder *encoder, const void *values, size_t count);

#endif
