/* The count of those, on any threads, who hold an object. Its maker is the first, so 0 is a new count. */
#ifndef LATH_BASE_HOLDERS_H
#define LATH_BASE_HOLDERS_H

#include <stdatomic.h>
#include <stdbool.h>

typedef struct lath_holders {
    atomic_size_t others;
} lath_holders;

/* Holding does not change what an object says, so a constant one can be held. */
static inline void lath_hold(const lath_holders *holders) { ((lath_holders *)holders)->others++; }

/* True for the last holder, who frees the object. */
static inline bool lath_let_go(lath_holders *holders) { return holders->others-- == 0; }

#endif
