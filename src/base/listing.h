/* The files that paths to files and folders stand for. docs/datasets.md has the rules. */
#ifndef LATH_BASE_LISTING_H
#define LATH_BASE_LISTING_H

#include "base/memory.h"
#include "base/supply.h"

typedef struct lath_listed {
    const char *path;
    size_t root_size;          /* how much of it was given */
    const lath_supply *supply; /* unless this is NULL, the path is only its name */
} lath_listed;

/* All zero is empty. */
typedef struct lath_listing {
    lath_buffer files;   /* lath_listed */
    lath_buffer folders; /* the identity of each that was searched */
    lath_arena arena;
} lath_listing;

void lath_listing_free(lath_listing *listing);

static inline size_t lath_listing_count(const lath_listing *listing) {
    return listing->files.size / sizeof(lath_listed);
}

static inline lath_listed lath_listing_file(const lath_listing *listing, size_t index) {
    return ((const lath_listed *)listing->files.data)[index];
}

/* Adds the files below a folder in the order of their names, or else `given` itself, which is borrowed. */
lath_status lath_listing_add(lath_listing *listing, lath_listed given, lath_error *err);

/* Whether writing a file or a folder at `output` would change one of the files, or add to them. */
bool lath_listing_covers(const lath_listing *listing, const char *output);

#endif
