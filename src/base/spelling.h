/* Finding the name that a user meant to type. */
#ifndef LATH_BASE_SPELLING_H
#define LATH_BASE_SPELLING_H

#include <stddef.h>

/* Start with only `typed` set, and offer each name. */
typedef struct lath_guess {
    const char *typed;
    const char *nearest; /* NULL until a name is offered */
    size_t distance;     /* in edits, ignoring case */
} lath_guess;

void lath_guess_offer(lath_guess *guess, const char *name);

/* The nearest name if a slip of the fingers explains the difference, else NULL. */
const char *lath_guess_if_close(const lath_guess *guess);

#endif
