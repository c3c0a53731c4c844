/* What the machine lets this process use. */
#ifndef LATH_BASE_MACHINE_H
#define LATH_BASE_MACHINE_H

#include <stdint.h>

/* Its memory in bytes, or the limit of the process's control group if that is less. Found once. */
uint64_t lath_machine_memory(void);

#endif
