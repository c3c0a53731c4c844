/* Bytes that have no path: those of a descriptor, in memory, or behind a callback. All of it is borrowed. */
#ifndef LATH_BASE_SUPPLY_H
#define LATH_BASE_SUPPLY_H

#include "base/error.h"

typedef struct lath_supply {
    int fd; /* or -1 for the rest */
    uint64_t size;
    int (*read_at)(void *context, uint64_t offset, void *out, size_t size); /* NULL for memory */
    void *context;                                                          /* which then lies here */
} lath_supply;

/* Reads bytes that it is known to have. */
lath_status lath_supply_read(const lath_supply *supply, uint64_t offset, void *out, size_t size,
                             lath_error *err);

#endif
