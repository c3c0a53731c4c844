/* The ALP encoding: floats as bit-packed decimal integers, with exceptions. */
#ifndef LATH_PARQUET_READ_ALP_H
#define LATH_PARQUET_READ_ALP_H

#include "column/type.h"

/* Decodes the values [first, first + count) of a padded page; `size` is 4 or 8. Returns NULL, or what is
 * wrong with the page. */
const char *lath_pq_alp_decode(lath_bytes page, size_t size, size_t first, size_t count, uint8_t *out);

#endif
