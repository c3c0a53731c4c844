/* Waits that a job can be cancelled in. A thread that waits calls its lookout ten times a second. */
#ifndef LATH_BASE_LOOKOUT_H
#define LATH_BASE_LOOKOUT_H

#include "base/error.h"
#include <pthread.h>

/* Once `check` has failed on one of a job's threads, it fails on all. All zero is no lookout. */
typedef struct lath_lookout {
    lath_status (*check)(void *context, lath_error *err);
    void *context;
} lath_lookout;

/* Makes it this thread's, and returns the one before. */
lath_lookout lath_lookout_enter(lath_lookout lookout);

/* Returns once a read of `fd` would not block, or fails with the lookout. */
lath_status lath_await_bytes(int fd, lath_error *err);

/* As pthread_cond_wait(), so it may return early. The thread that is waited for must notice a cancellation:
 * this one only gives the lookout the chance to find it, as Python can on its main thread alone. */
void lath_await_change(pthread_cond_t *change, pthread_mutex_t *lock);

#endif
