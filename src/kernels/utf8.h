/* UTF-8 validation, a vector at a time. */
#ifndef LATH_KERNELS_UTF8_H
#define LATH_KERNELS_UTF8_H

#include "kernels/isa/dispatch.h"

struct lath_utf8_table {
    /* Reads no byte past `size`. */
    bool (*is_valid)(const uint8_t *text, size_t size);
};
LATH_KERNEL_FAMILY(lath_utf8)

#endif
