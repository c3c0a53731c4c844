/* The vector types and primitives of the instruction set that a kernel is being compiled for.
 * portable.h and fallback.h say what each primitive does; the other headers define the same names. */
#ifndef LATH_KERNELS_ISA_SIMD_H
#define LATH_KERNELS_ISA_SIMD_H

#define LATH_PASTE(name, isa) name##_##isa
#define LATH_SUFFIXED(name, isa) LATH_PASTE(name, isa)
#define LATH_ISA(name) LATH_SUFFIXED(name, LATH_ISA_NAME)

#include LATH_ISA_HEADER

#include "kernels/isa/fallback.h"

#endif
