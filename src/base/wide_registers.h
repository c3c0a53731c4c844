/* Cleaning up after a library's AVX code. */
#ifndef LATH_BASE_WIDE_REGISTERS_H
#define LATH_BASE_WIDE_REGISTERS_H

/* ISA-L returns with the upper halves of the vector registers in use. Until they are cleared, SSE code, such
 * as the portable kernels, can run at half its speed. */
void lath_clear_wide_registers(void);

#endif
