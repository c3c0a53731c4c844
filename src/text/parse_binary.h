/* Binary values from the text that lath writes for them. */
#ifndef LATH_TEXT_PARSE_BINARY_H
#define LATH_TEXT_PARSE_BINARY_H

#include "column/type.h"

/* `\xNN` is a byte, and all else stands for itself. With a `fixed_size` of 16, a UUID is read as one.
 * Returns the size, which is at most that of the text. */
size_t lath_binary_read(lath_bytes text, size_t fixed_size, uint8_t *out);

#endif
