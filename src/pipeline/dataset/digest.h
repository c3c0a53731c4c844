/* Notes about many files: a few of each kind are passed on, and the rest are counted. */
#ifndef LATH_PIPELINE_DATASET_DIGEST_H
#define LATH_PIPELINE_DATASET_DIGEST_H

#include "base/memory.h"

/* Notes that a worker made, which wait for their turn. All zero is none; the owner frees `texts`. */
typedef struct lath_held_notes {
    lath_buffer texts; /* each ends in a NUL */
    bool lost_one;     /* for lack of memory */
} lath_held_notes;

lath_notes lath_notes_holder(lath_held_notes *held);

/* All zero but for `notes` is ready for use. The owner frees `kinds`. */
typedef struct lath_digest {
    lath_notes notes;
    lath_buffer kinds;
} lath_digest;

/* Empties `held`. Notes are of one kind if they end in the same remedy, after a semicolon. */
lath_status lath_digest_add(lath_digest *digest, lath_held_notes *held, lath_error *err);

/* Says how many were left out, and starts anew. */
void lath_digest_flush(lath_digest *digest);

#endif
