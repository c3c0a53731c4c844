#include "base/lookout.h"

#include <errno.h>
#include <poll.h>
#include <time.h>

enum { PAUSE_MILLISECONDS = 100, NANOSECONDS_PER_SECOND = 1000000000 };

static _Thread_local lath_lookout own;

lath_lookout lath_lookout_enter(lath_lookout lookout) {
    lath_lookout before = own;
    own = lookout;
    return before;
}

lath_status lath_await_bytes(int fd, lath_error *err) {
    while (own.check) {
        int ready = poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, PAUSE_MILLISECONDS);
        if (ready > 0 || (ready < 0 && errno != EINTR)) break;
        LATH_TRY(own.check(own.context, err));
    }
    return LATH_OK;
}

void lath_await_change(pthread_cond_t *change, pthread_mutex_t *lock) {
    if (!own.check) {
        pthread_cond_wait(change, lock);
        return;
    }
    struct timespec end;
    clock_gettime(CLOCK_REALTIME, &end);
    long nanoseconds = end.tv_nsec + PAUSE_MILLISECONDS * 1000000L;
    end.tv_sec += nanoseconds / NANOSECONDS_PER_SECOND;
    end.tv_nsec = nanoseconds % NANOSECONDS_PER_SECOND;
    if (pthread_cond_timedwait(change, lock, &end) != ETIMEDOUT) return;
    pthread_mutex_unlock(lock);
    own.check(own.context, &(lath_error){0});
    pthread_mutex_lock(lock);
}
