/* One UTF-8 character at a time. Bulk validation is in kernels/utf8.h. */
#ifndef LATH_BASE_UTF8_H
#define LATH_BASE_UTF8_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { LATH_MAX_ESCAPE = 8 };

static inline bool lath_utf8_continues(uint8_t byte) { return (byte & 0xC0) == 0x80; }

/* Returns the bytes of the first character of `text` (size > 0), or 0 if it is not valid UTF-8. */
size_t lath_utf8_decode(const uint8_t *text, size_t size, uint32_t *code_point);

/* Writes the first character of `text` (size > 0) as a terminal may be shown it, with a final NUL:
 * itself, or an escape if it is a control character or invalid. Returns the bytes consumed. */
size_t lath_utf8_printable(const uint8_t *text, size_t size, char out[LATH_MAX_ESCAPE]);

#endif
