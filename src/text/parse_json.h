/* The tokens of JSON. Each call first passes any white space. */
#ifndef LATH_TEXT_PARSE_JSON_H
#define LATH_TEXT_PARSE_JSON_H

#include "text/cursor.h"

bool lath_json_take(lath_cursor *c, const char *token);
bool lath_json_is_at_end(lath_cursor *c);

/* Writes a string's text, or else a number or word as it stands, to `out`, which has room for all that is
 * left to read. False for neither, or for a string that would not be UTF-8. */
bool lath_json_take_scalar(lath_cursor *c, uint8_t *out, size_t *size, bool *is_string);

#endif
