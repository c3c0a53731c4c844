/* The set bits of every byte, for instruction sets that cannot compress a vector by a mask. */
#ifndef LATH_KERNELS_ISA_BIT_LISTS_H
#define LATH_KERNELS_ISA_BIT_LISTS_H

#include <stdint.h>

/* The numbers of the bits, ascending, and then zeros. */
extern const uint8_t lath_bit_lists[256][8] __attribute__((visibility("hidden")));

#endif
