/* One lock guards all of a crew's state; it is never held while a piece or a task runs. */
#include "base/crew.h"

#include "base/budget.h"
#include "base/lookout.h"
#include "base/memory.h"
#include <pthread.h>
#include <sched.h>

typedef struct crew_member {
    lath_crew *crew;
    pthread_t thread;
} crew_member;

/* A piece between its start and its commit. */
typedef struct open_piece {
    size_t slot;
    bool worked;
    lath_status status;
    lath_error error;
} open_piece;

typedef struct ordered_run {
    const lath_ordered_work *work;
    size_t next_start, next_commit;
    size_t end; /* no piece from here on is started or committed */
    size_t working;
    bool committing;
    lath_status status;
    lath_error *err;
} ordered_run;

typedef struct shared_tasks {
    lath_task *task;
    void *context;
    size_t next, working;
    size_t end; /* the count, or the lowest task that failed */
    lath_status status;
    lath_error *err;
} shared_tasks;

struct lath_crew {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    lath_budget *budget;
    size_t workers, slots;
    cpu_set_t cores; /* that the process may use */
    crew_member *members;
    size_t started;     /* workers that exist, the caller included */
    open_piece *pieces; /* piece p is at p % slots */
    /* A stack, so that a slot is used, and its memory touched, only when all before it are taken. */
    size_t *free_slots, free_count;
    ordered_run *run;
    shared_tasks *shared;
    bool single_piece; /* the latest run has shown no second piece, so threads would not pay */
    bool closing;
    lath_watcher *watcher;
    void *watcher_context;
    lath_lookout callers_lookout; /* from before there was a watcher */
};

/* Each worker has buffers of its own, so many cores must not use up a small budget. */
static size_t usual_workers(const cpu_set_t *cores) {
    enum { BYTES_EACH = 128 << 20 };
    uint64_t workers = LATH_MIN((uint64_t)CPU_COUNT(cores), lath_budget_left() / BYTES_EACH + 1);
    return (size_t)LATH_MAX(workers, 1);
}

static lath_status open_crew(size_t threads, bool is_roomy, lath_crew **out, lath_error *err) {
    enum { ROOMY_SLOTS_EACH = 16, MOST_ROOMY_SLOTS = 64 }; /* a slot may keep a file open */
    *out = NULL;
    lath_crew *crew = lath_alloc(1, sizeof *crew);
    if (!crew) return lath_fail_memory(err);
    pthread_mutex_init(&crew->lock, NULL);
    pthread_cond_init(&crew->changed, NULL);
    crew->budget = lath_budget_current();
    crew->started = 1;
    sched_getaffinity(0, sizeof crew->cores, &crew->cores);
    crew->workers = threads ? threads : usual_workers(&crew->cores);
    /* The spare slots let workers go on past a slow piece. */
    crew->slots = crew->workers + crew->workers / 2;
    if (is_roomy) crew->slots += LATH_MIN((crew->workers - 1) * ROOMY_SLOTS_EACH, MOST_ROOMY_SLOTS);
    crew->members = lath_alloc(crew->workers, sizeof *crew->members);
    crew->pieces = lath_alloc(crew->slots, sizeof *crew->pieces);
    crew->free_slots = lath_alloc(crew->slots, sizeof *crew->free_slots);
    if (!crew->members || !crew->pieces || !crew->free_slots) {
        lath_crew_close(crew);
        return lath_fail_memory(err);
    }
    *out = crew;
    return LATH_OK;
}

lath_status lath_crew_open(size_t threads, lath_crew **out, lath_error *err) {
    return open_crew(threads, false, out, err);
}

lath_status lath_crew_open_roomy(size_t threads, lath_crew **out, lath_error *err) {
    return open_crew(threads, true, out, err);
}

void lath_crew_close(lath_crew *crew) {
    if (!crew) return;
    pthread_mutex_lock(&crew->lock);
    crew->closing = true;
    pthread_cond_broadcast(&crew->changed);
    pthread_mutex_unlock(&crew->lock);
    for (size_t worker = 1; worker < crew->started; worker++)
        pthread_join(crew->members[worker].thread, NULL);
    if (crew->watcher) lath_lookout_enter(crew->callers_lookout);
    pthread_cond_destroy(&crew->changed);
    pthread_mutex_destroy(&crew->lock);
    lath_free(crew->members);
    lath_free(crew->pieces);
    lath_free(crew->free_slots);
    lath_free(crew);
}

size_t lath_crew_workers(const lath_crew *crew) { return crew->workers; }
size_t lath_crew_slots(const lath_crew *crew) { return crew->slots; }

static lath_status report_waiting(void *crew, lath_error *err) { return lath_crew_report(crew, 0, 0, err); }

void lath_crew_watch(lath_crew *crew, lath_watcher *watcher, void *context) {
    crew->watcher = watcher;
    crew->watcher_context = context;
    crew->callers_lookout = lath_lookout_enter((lath_lookout){report_waiting, crew});
}

lath_status lath_crew_report(const lath_crew *crew, size_t done, size_t pieces, lath_error *err) {
    return crew->watcher ? crew->watcher(crew->watcher_context, done, pieces, err) : LATH_OK;
}

/* Each try_ function is called with the lock, and returns with it, saying whether it found work. */

static bool try_task(lath_crew *crew, size_t worker) {
    shared_tasks *shared = crew->shared;
    if (!shared || shared->next >= shared->end) return false;
    size_t index = shared->next++;
    shared->working++;

    pthread_mutex_unlock(&crew->lock);
    lath_error error;
    lath_status status = shared->task(shared->context, index, worker, &error);
    if (status == LATH_OK) status = lath_crew_report(crew, 0, 0, &error);
    pthread_mutex_lock(&crew->lock);

    if (status != LATH_OK && index < shared->end) {
        shared->end = index;
        shared->status = status;
        *shared->err = error;
    }
    if (--shared->working == 0 && shared->next >= shared->end) pthread_cond_broadcast(&crew->changed);
    return true;
}

static bool try_piece(lath_crew *crew, size_t worker) {
    ordered_run *run = crew->run;
    if (!run || run->next_start >= run->end || !crew->free_count) return false;
    lath_turn turn = {run->next_start++, worker, crew->free_slots[--crew->free_count]};
    open_piece *piece = &crew->pieces[turn.piece % crew->slots];
    piece->slot = turn.slot;
    piece->worked = false;
    run->working++;

    pthread_mutex_unlock(&crew->lock);
    piece->status = run->work->work(run->work->context, turn, &piece->error);
    if (piece->status == LATH_OK) piece->status = lath_crew_report(crew, 0, 0, &piece->error);
    pthread_mutex_lock(&crew->lock);

    piece->worked = true;
    if (piece->status != LATH_OK) run->end = LATH_MIN(run->end, turn.piece + 1);
    if (--run->working == 0) pthread_cond_broadcast(&crew->changed);
    return true;
}

static void start_workers(lath_crew *crew, size_t wanted);

static void call_all_workers(lath_crew *crew) {
    if (!crew->single_piece) return;
    crew->single_piece = false;
    start_workers(crew, crew->workers);
}

static bool try_commit(lath_crew *crew, size_t worker) {
    ordered_run *run = crew->run;
    if (!run || run->committing || run->next_commit >= LATH_MIN(run->next_start, run->end)) return false;
    open_piece *piece = &crew->pieces[run->next_commit % crew->slots];
    if (!piece->worked) return false;
    lath_turn turn = {run->next_commit, worker, piece->slot};
    run->committing = true;

    pthread_mutex_unlock(&crew->lock);
    bool last = false;
    if (piece->status == LATH_OK)
        piece->status = run->work->commit(run->work->context, turn, &last, &piece->error);
    if (piece->status == LATH_OK)
        piece->status = lath_crew_report(crew, turn.piece + 1, run->work->pieces, &piece->error);
    pthread_mutex_lock(&crew->lock);

    run->committing = false;
    run->next_commit++;
    crew->free_slots[crew->free_count++] = turn.slot;
    run->status = piece->status;
    if (piece->status != LATH_OK) *run->err = piece->error;
    if (piece->status != LATH_OK || last) run->end = run->next_commit;
    if (run->next_commit < run->end) call_all_workers(crew);
    pthread_cond_broadcast(&crew->changed);
    return true;
}

/* Tasks hold up a commit, and a commit holds up every later piece: hence this order. */
static bool try_work(lath_crew *crew, size_t worker) {
    return try_task(crew, worker) || try_commit(crew, worker) || try_piece(crew, worker);
}

static void *serve(void *argument) {
    crew_member *member = argument;
    lath_crew *crew = member->crew;
    if (crew->watcher) lath_lookout_enter((lath_lookout){report_waiting, crew});
    lath_budget_join(crew->budget);
    pthread_mutex_lock(&crew->lock);
    while (!crew->closing)
        if (!try_work(crew, (size_t)(member - crew->members))) pthread_cond_wait(&crew->changed, &crew->lock);
    pthread_mutex_unlock(&crew->lock);
    return NULL;
}

/* The scheduler may leave a new thread waiting behind its parent for many milliseconds. Barring that core
 * for a moment moves it at once. */
static void send_elsewhere(const lath_crew *crew, pthread_t thread) {
    cpu_set_t others = crew->cores;
    CPU_CLR((size_t)sched_getcpu(), &others);
    if (pthread_setaffinity_np(thread, sizeof others, &others) == 0)
        pthread_setaffinity_np(thread, sizeof crew->cores, &crew->cores);
}

/* If a thread cannot start, those that did do its work, to the same result. */
static void start_workers(lath_crew *crew, size_t wanted) {
    if (crew->single_piece) return;
    for (; crew->started < LATH_MIN(wanted, crew->workers); crew->started++) {
        crew_member *member = &crew->members[crew->started];
        member->crew = crew;
        if (pthread_create(&member->thread, NULL, serve, member) != 0) return;
        send_elsewhere(crew, member->thread);
    }
}

void lath_crew_expect_more(lath_crew *crew) {
    pthread_mutex_lock(&crew->lock);
    if (crew->run) call_all_workers(crew);
    pthread_cond_broadcast(&crew->changed);
    pthread_mutex_unlock(&crew->lock);
}

lath_status lath_crew_run_ordered(lath_crew *crew, const lath_ordered_work *work, lath_error *err) {
    LATH_TRY(lath_crew_report(crew, 0, work->pieces, err));
    ordered_run run = {.work = work, .end = work->pieces, .err = err};
    pthread_mutex_lock(&crew->lock);
    for (size_t i = 0; i < crew->slots; i++) crew->free_slots[i] = crew->slots - 1 - i;
    crew->free_count = crew->slots;
    crew->run = &run;
    crew->single_piece = work->pieces <= 1 || work->pieces == SIZE_MAX;
    start_workers(crew, work->pieces);
    pthread_cond_broadcast(&crew->changed);
    while (run.next_commit < run.end || run.working)
        if (!try_work(crew, 0)) lath_await_change(&crew->changed, &crew->lock);
    crew->run = NULL;
    pthread_mutex_unlock(&crew->lock);
    return run.status;
}

lath_status lath_crew_await_turn(lath_crew *crew, lath_turn turn, lath_error *err) {
    pthread_mutex_lock(&crew->lock);
    const ordered_run *run = crew->run;
    while (run && run->next_commit < turn.piece && turn.piece < run->end)
        lath_await_change(&crew->changed, &crew->lock);
    bool is_dropped = run && turn.piece >= run->end;
    pthread_mutex_unlock(&crew->lock);
    return is_dropped ? lath_fail(err, LATH_CANCELLED, "an earlier piece ended the run") : LATH_OK;
}

lath_status lath_crew_share(lath_crew *crew, size_t worker, size_t count, lath_task *task, void *context,
                            lath_error *err) {
    shared_tasks shared = {.task = task, .context = context, .end = count, .err = err};
    pthread_mutex_lock(&crew->lock);
    crew->shared = &shared;
    start_workers(crew, count);
    pthread_cond_broadcast(&crew->changed);
    while (shared.next < shared.end || shared.working)
        if (!try_task(crew, worker)) lath_await_change(&crew->changed, &crew->lock);
    crew->shared = NULL;
    pthread_mutex_unlock(&crew->lock);
    return shared.status;
}
