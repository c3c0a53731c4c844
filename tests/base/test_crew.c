#include "base/crew.h"
#include "support/test.h"
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>

enum { PIECES = 200, TASKS = 9, MAX_THREADS = 64, MAX_SLOTS = 2 * MAX_THREADS, NONE = PIECES + 1 };

static const size_t thread_counts[] = {1, 2, 3, 8, MAX_THREADS};

/* Members that are not atomic rely on the crew's promises, which ThreadSanitizer then checks. */
typedef struct trial {
    lath_crew *crew;
    size_t last_piece, first_failing_work, failing_commit, first_failing_task;
    bool shares;
    size_t slot_piece[MAX_SLOTS]; /* the piece that holds each slot, plus 1 */
    size_t worker_calls[MAX_THREADS];
    size_t task_runs[TASKS];
    size_t committed;
    atomic_bool broken;
} trial;

static trial plain_trial(size_t threads) {
    trial t = {
        .last_piece = NONE, .first_failing_work = NONE, .failing_commit = NONE, .first_failing_task = NONE};
    lath_error err;
    assert_int_equal(lath_crew_open(threads, &t.crew, &err), LATH_OK);
    assert_in_range(lath_crew_slots(t.crew), threads, MAX_SLOTS);
    return t;
}

static void expect(trial *t, bool condition) {
    if (!condition) t->broken = true;
}

/* Makes calls end out of order. */
static void dawdle(uint64_t seed) {
    for (uint64_t turns = random_below(&seed, 3); turns; turns--) sched_yield();
}

static lath_status task(void *context, size_t index, size_t worker, lath_error *err) {
    trial *t = context;
    dawdle(index);
    t->worker_calls[worker]++;
    t->task_runs[index]++;
    return index >= t->first_failing_task ? lath_fail(err, LATH_IO, "task %zu", index) : LATH_OK;
}

static lath_status work(void *context, lath_turn turn, lath_error *err) {
    trial *t = context;
    expect(t, turn.worker < lath_crew_workers(t->crew) && turn.slot < lath_crew_slots(t->crew));
    expect(t, t->slot_piece[turn.slot] == 0);
    t->slot_piece[turn.slot] = turn.piece + 1;
    t->worker_calls[turn.worker]++;
    dawdle(turn.piece);
    if (turn.piece >= t->first_failing_work) return lath_fail(err, LATH_CORRUPT, "work %zu", turn.piece);
    return LATH_OK;
}

static lath_status commit(void *context, lath_turn turn, bool *last, lath_error *err) {
    trial *t = context;
    expect(t, turn.piece == t->committed && t->slot_piece[turn.slot] == turn.piece + 1);
    if (turn.piece == t->failing_commit) return lath_fail(err, LATH_IO, "commit %zu", turn.piece);
    t->slot_piece[turn.slot] = 0;
    t->worker_calls[turn.worker]++;
    t->committed++;
    *last = turn.piece == t->last_piece;
    return t->shares ? lath_crew_share(t->crew, turn.worker, TASKS, task, t, err) : LATH_OK;
}

static lath_status run(trial *t, size_t pieces, lath_error *err) {
    t->committed = 0;
    memset(t->slot_piece, 0, sizeof t->slot_piece);
    lath_status status = lath_crew_run_ordered(t->crew, &(lath_ordered_work){pieces, t, work, commit}, err);
    assert_false(t->broken);
    return status;
}

TEST(commits_every_piece_in_order_run_after_run) {
    static const size_t piece_counts[] = {0, 1, 2, PIECES, 5};
    for (size_t threads = 1; threads <= MAX_THREADS; threads += 1 + threads / 4) {
        trial t = plain_trial(threads);
        for (size_t i = 0; i < LATH_COUNT_OF(piece_counts); i++) {
            lath_error err;
            assert_int_equal(run(&t, piece_counts[i], &err), LATH_OK);
            assert_int_equal(t.committed, piece_counts[i]);
        }
        lath_crew_close(t.crew);
    }
}

TEST(reports_the_earliest_error) {
    for (size_t i = 0; i < LATH_COUNT_OF(thread_counts); i++) {
        trial t = plain_trial(thread_counts[i]);
        lath_error err;
        t.first_failing_work = 70;
        assert_int_equal(run(&t, PIECES, &err), LATH_CORRUPT);
        assert_string_equal(err.message, "work 70");
        assert_int_equal(t.committed, 70);
        t.failing_commit = 69;
        assert_int_equal(run(&t, PIECES, &err), LATH_IO);
        assert_string_equal(err.message, "commit 69");
        lath_crew_close(t.crew);
    }
}

TEST(drops_pieces_past_the_last_with_their_errors) {
    for (size_t i = 0; i < LATH_COUNT_OF(thread_counts); i++) {
        trial t = plain_trial(thread_counts[i]);
        lath_error err;
        t.last_piece = 40;
        t.first_failing_work = 41;
        assert_int_equal(run(&t, SIZE_MAX, &err), LATH_OK);
        assert_int_equal(t.committed, 41);
        lath_crew_close(t.crew);
    }
}

TEST(shares_tasks_inside_commits_and_outside_runs) {
    for (size_t i = 0; i < LATH_COUNT_OF(thread_counts); i++) {
        trial t = plain_trial(thread_counts[i]);
        lath_error err;
        t.shares = true;
        assert_int_equal(lath_crew_share(t.crew, 0, TASKS, task, &t, &err), LATH_OK);
        assert_int_equal(run(&t, 50, &err), LATH_OK);
        for (size_t index = 0; index < TASKS; index++) assert_int_equal(t.task_runs[index], 51);
        t.first_failing_task = 3;
        assert_int_equal(run(&t, 50, &err), LATH_IO);
        assert_string_equal(err.message, "task 3");
        lath_crew_close(t.crew);
    }
}

static size_t threads_of_this_process(void) {
    FILE *status = fopen("/proc/self/status", "r");
    CHECK(status, "no /proc");
    char line[256];
    while (fgets(line, sizeof line, status) && strncmp(line, "Threads:", 8) != 0) continue;
    assert_int_equal(fclose(status), 0);
    return strtoul(line + 8, NULL, 10);
}

TEST(starts_threads_only_for_a_second_piece) {
    size_t before = threads_of_this_process();
    trial t = plain_trial(8);
    lath_error err;
    t.shares = true;
    t.last_piece = 0;
    assert_int_equal(run(&t, 1, &err), LATH_OK);
    assert_int_equal(run(&t, SIZE_MAX, &err), LATH_OK);
    assert_int_equal(threads_of_this_process(), before);
    t.last_piece = 1;
    assert_int_equal(run(&t, SIZE_MAX, &err), LATH_OK);
    assert_true(threads_of_this_process() >= before + 7);
    lath_crew_close(t.crew);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(starts_threads_only_for_a_second_piece), /* first, while no thread is exiting */
        cmocka_unit_test(commits_every_piece_in_order_run_after_run),
        cmocka_unit_test(reports_the_earliest_error),
        cmocka_unit_test(drops_pieces_past_the_last_with_their_errors),
        cmocka_unit_test(shares_tasks_inside_commits_and_outside_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
