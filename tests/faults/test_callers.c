/* Several callers at once, with any number of threads, cancelled at any point. `make test-threads` runs this
 * under ThreadSanitizer. */
#include "base/bits.h"
#include "support/test.h"
#include <lath/lath.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum { ROWS = 3000, GROUPS = 7 };

static char text[ROWS * 32];
static size_t text_size;
static lath_table *shared_table;

typedef struct call {
    const char *threads;
    lath_command command;
    bool from_table, as_stream;
    long reports_left; /* until it cancels */
    lath_status status;
    int64_t sum;
} call;

static bool count_down(void *context, const lath_progress *progress) {
    (void)progress;
    return ((call *)context)->reports_left-- > 0;
}

/* Frees the table. */
static void add_last_column(call *c, lath_table *table) {
    const char *name = lath_table_column_name(table, lath_table_column_count(table) - 1);
    for (size_t row = 0; row < lath_table_row_count(table); row++) {
        int64_t value = 0;
        if (lath_table_get_int64(table, name, row, 1, &value, NULL, NULL) == LATH_OK) c->sum += value;
    }
    lath_table_free(table);
}

static lath_status sum_rows(call *c, const lath_job *job) {
    lath_table *table = NULL;
    struct ArrowArrayStream stream;
    lath_status status = c->as_stream ? lath_job_scan(job, &stream, NULL) : lath_job_read(job, &table, NULL);
    if (table) add_last_column(c, table);
    if (!c->as_stream || status != LATH_OK) return status;
    while ((status = lath_scan_read(&stream, &table, NULL)) == LATH_OK && table) add_last_column(c, table);
    stream.release(&stream);
    return status;
}

static void *make_call(void *context) {
    call *c = context;
    lath_job *job = NULL;
    c->status = lath_job_new(c->command, &job, NULL);
    if (c->status != LATH_OK) return NULL;
    if (c->from_table) lath_job_add_table(job, shared_table, NULL);
    else lath_job_add_memory(job, NULL, text, text_size, NULL);
    lath_job_set(job, "threads", c->threads, NULL);
    if (c->command == LATH_COMMAND_AGG) {
        lath_job_set(job, "by", "key", NULL);
        lath_job_set(job, "sum", "n", NULL);
    }
    lath_job_on_progress(job, count_down, c);
    c->status = sum_rows(c, job);
    lath_job_free(job);
    return NULL;
}

/* Makes every kind of call at once, and returns how many were cancelled. */
static size_t call_at_once(const char *threads, long reports) {
    call calls[8];
    pthread_t callers[LATH_COUNT_OF(calls)];
    for (size_t i = 0; i < LATH_COUNT_OF(calls); i++) {
        calls[i] = (call){threads, i & 1 ? LATH_COMMAND_AGG : LATH_COMMAND_CAT, i & 2, i & 4,
                          .reports_left = reports};
        assert_int_equal(pthread_create(&callers[i], NULL, make_call, &calls[i]), 0);
    }
    for (size_t i = 0; i < LATH_COUNT_OF(calls); i++) pthread_join(callers[i], NULL);
    size_t cancelled = 0;
    for (const call *c = calls; c < calls + LATH_COUNT_OF(calls); c++) {
        bool is_right = c->status == LATH_OK && c->sum == ROWS * (ROWS - 1) / 2;
        CHECK(c->reports_left < 0 ? c->status == LATH_CANCELLED : is_right,
              "call %td, %s threads, %ld reports", c - calls, threads, reports);
        cancelled += c->status == LATH_CANCELLED;
    }
    return cancelled;
}

TEST(callers_at_once_get_right_answers) {
    static const char *const threads[] = {"1", "2", "3", "8", "64"};
    for (size_t i = 0; i < LATH_COUNT_OF(threads); i++)
        assert_int_equal(call_at_once(threads[i], 1L << 30), 0);
}

TEST(a_call_can_be_cancelled_at_any_report) {
    long reports = 0;
    while (call_at_once(reports % 2 ? "4" : "16", reports)) reports += 1 + reports / 4;
    assert_true(reports > 10);
}

typedef struct silence {
    pthread_t caller;
    unsigned reports;
} silence;

/* As in Python, only the caller's thread can learn of Ctrl-C; it does so when the pipe has long been silent.
 */
static bool give_up_waiting(void *context, const lath_progress *progress) {
    static uint64_t bytes_before;
    silence *s = context;
    if (progress->bytes_read != bytes_before) s->reports = 0;
    bytes_before = progress->bytes_read;
    return !pthread_equal(pthread_self(), s->caller) || ++s->reports < 3;
}

typedef struct feed {
    int fd;
    size_t copies;
} feed;

static void *feed_pipe(void *context) {
    const feed *f = context;
    for (size_t i = 0; i < f->copies && write(f->fd, text, text_size) > 0;) i++;
    return NULL;
}

TEST(a_call_that_waits_on_a_silent_pipe_can_be_cancelled) {
    assert_int_equal(unsetenv("LATH_TEST_PIECE_BYTES"), 0);
    assert_true(signal(SIGPIPE, SIG_IGN) != SIG_ERR);
    static const size_t copies[] = {0, 300, 400, 500};
    for (size_t i = 0; i < LATH_COUNT_OF(copies); i++) {
        int ends[2];
        assert_int_equal(pipe(ends), 0);
        pthread_t feeder;
        feed f = {ends[1], copies[i]};
        assert_int_equal(pthread_create(&feeder, NULL, feed_pipe, &f), 0);
        lath_job *job = NULL;
        lath_table *table = NULL;
        assert_int_equal(lath_job_new(LATH_COMMAND_CAT, &job, NULL), LATH_OK);
        assert_int_equal(lath_job_add_descriptor(job, NULL, ends[0], NULL), LATH_OK);
        assert_int_equal(lath_job_set(job, "threads", "4", NULL), LATH_OK);
        lath_job_on_progress(job, give_up_waiting, &(silence){.caller = pthread_self()});
        assert_int_equal(lath_job_read(job, &table, NULL), LATH_CANCELLED);
        lath_job_free(job);
        close(ends[0]);
        pthread_join(feeder, NULL);
        close(ends[1]);
    }
}

static int make_inputs(void **state) {
    (void)state;
    text_size = (size_t)snprintf(text, sizeof text, "key,n\n");
    for (int row = 0; row < ROWS; row++)
        text_size +=
            (size_t)snprintf(text + text_size, sizeof text - text_size, "group %d,%d\n", row % GROUPS, row);
    lath_job *job = NULL;
    bool failed = setenv("LATH_TEST_PIECE_BYTES", "600", 1) || lath_job_new(LATH_COMMAND_CAT, &job, NULL) ||
                  lath_job_add_memory(job, NULL, text, text_size, NULL) ||
                  lath_job_read(job, &shared_table, NULL);
    lath_job_free(job);
    return failed;
}

static int free_inputs(void **state) {
    (void)state;
    lath_table_free(shared_table);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(callers_at_once_get_right_answers),
        cmocka_unit_test(a_call_can_be_cancelled_at_any_report),
        cmocka_unit_test(a_call_that_waits_on_a_silent_pipe_can_be_cancelled),
    };
    return cmocka_run_group_tests(tests, make_inputs, free_inputs);
}
