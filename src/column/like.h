/* SQL's LIKE. A pattern is UTF-8 in which two bytes that UTF-8 never has stand for the wildcards. */
#ifndef LATH_COLUMN_LIKE_H
#define LATH_COLUMN_LIKE_H

#include "column/type.h"

enum { LATH_LIKE_ONE = 0xFE, LATH_LIKE_ANY = 0xFF };

/* A stretch of a pattern between two LATH_LIKE_ANY, or its ends. */
typedef struct lath_like_part {
    lath_bytes bytes;
    size_t plain;      /* bytes before the first LATH_LIKE_ONE */
    size_t characters; /* that it takes of a text */
} lath_like_part;

/* Replaces `parts` with the pattern's. */
lath_status lath_like_split(lath_bytes pattern, lath_buffer *parts, lath_error *err);

/* `text` is valid UTF-8, followed by LATH_PADDING spare bytes. */
bool lath_like_fits(const lath_buffer *parts, lath_bytes text);

#endif
