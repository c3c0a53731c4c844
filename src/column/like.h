/* SQL's LIKE. A pattern is UTF-8 in which two bytes that UTF-8 never has stand for the wildcards. */
#ifndef LATH_COLUMN_LIKE_H
#define LATH_COLUMN_LIKE_H

#include "column/type.h"

enum { LATH_LIKE_ONE = 0xFE, LATH_LIKE_ANY = 0xFF };

/* One worker's form of a pattern. All zero is ready to be freed. */
typedef struct lath_like {
    lath_buffer parts;
    lath_buffer room; /* for column/sieve.h */
} lath_like;

/* `pattern` is borrowed. */
lath_status lath_like_init(lath_like *like, lath_bytes pattern, lath_error *err);
void lath_like_free(lath_like *like);

/* `text` is valid UTF-8, followed by LATH_PADDING spare bytes. */
bool lath_like_fits(const lath_like *like, lath_bytes text);

#endif
