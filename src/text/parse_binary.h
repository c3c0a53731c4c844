/* Binary values from the text that lath writes for them. */
#ifndef LATH_TEXT_PARSE_BINARY_H
#define LATH_TEXT_PARSE_BINARY_H

#include "text/cursor.h"

/* Two hexadecimal digits. */
bool lath_take_hex_byte(lath_cursor *c, uint8_t *byte);

/* `\xNN` is a byte, and all else stands for itself. With a `fixed_size` of 16, a UUID is read as one.
 * Returns the size, which is at most that of the text; `out` may be the text itself. */
size_t lath_binary_read(lath_bytes text, size_t fixed_size, uint8_t *out);

#endif
