/* The public API, where a C caller can do what the command does not. */
#include "support/test.h"
#include <glob.h>
#include <lath/lath.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

enum { CALLERS = 4, ROWS = 5000 };

typedef struct caller {
    pthread_t thread;
    char output[16];
    size_t notes;
    lath_status status;
} caller;

static void count_note(void *context, const char *note) { ((caller *)context)->notes += *note != '\0'; }

static void *run_twice(void *argument) {
    caller *c = argument;
    lath_job *job = NULL;
    bool failed = lath_job_new(LATH_COMMAND_AGG, &job, NULL) || lath_job_add_input(job, "in.csv", NULL) ||
                  lath_job_set(job, "sum", "2", NULL) || lath_job_set(job, "count", NULL, NULL) ||
                  lath_job_set(job, "threads", "3", NULL) || lath_job_set(job, "output", c->output, NULL);
    if (!failed) lath_job_on_note(job, count_note, c);
    c->status = failed ? LATH_USAGE : lath_job_run(job, NULL);
    if (c->status == LATH_OK) c->status = lath_job_run(job, NULL);
    lath_job_free(job);
    return NULL;
}

static void expect_result(const char *path) {
    char text[64] = {0};
    FILE *file = fopen(path, "r");
    CHECK(file, "no %s", path);
    assert_true(fread(text, 1, sizeof text - 1, file) > 0);
    assert_int_equal(fclose(file), 0);
    assert_string_equal(text, "sum_column2,count\n10000,5000\n");
    assert_int_equal(unlink(path), 0);
}

static void write_input(void) {
    FILE *input = fopen("in.csv", "w");
    CHECK(input, "cannot write the input");
    for (int row = 0; row < ROWS; row++) assert_true(fprintf(input, "%d,2\n", row) > 0);
    assert_int_equal(fclose(input), 0);
    setenv("LATH_TEST_PIECE_BYTES", "1000", 1);
}

TEST(jobs_run_at_once_and_again) {
    write_input();
    caller callers[CALLERS] = {0};
    for (int i = 0; i < CALLERS; i++) {
        (void)snprintf(callers[i].output, sizeof callers[i].output, "%d.csv", i);
        assert_int_equal(pthread_create(&callers[i].thread, NULL, run_twice, &callers[i]), 0);
    }
    for (int i = 0; i < CALLERS; i++) pthread_join(callers[i].thread, NULL);
    for (int i = 0; i < CALLERS; i++) {
        assert_int_equal(callers[i].status, LATH_OK);
        assert_int_equal(callers[i].notes, 2); /* each run says that there is no header */
        expect_result(callers[i].output);
    }
    assert_int_equal(unlink("in.csv"), 0);
}

typedef struct watcher {
    size_t calls, last_call; /* the last one cancels */
    lath_progress seen;
    bool went_back;
} watcher;

static bool watch(void *context, const lath_progress *progress) {
    watcher *w = context;
    w->went_back |= progress->pass == w->seen.pass && progress->fraction < w->seen.fraction;
    w->seen = *progress;
    return ++w->calls != w->last_call;
}

static lath_status convert_watched(watcher *w, const char *output, const char *partition_by) {
    lath_job *job = NULL;
    assert_false(lath_job_new(LATH_COMMAND_CONVERT, &job, NULL) || lath_job_add_input(job, "in.csv", NULL) ||
                 lath_job_set(job, "threads", "1", NULL) || lath_job_set(job, "output", output, NULL));
    if (partition_by) assert_false(lath_job_set(job, "partition-by", partition_by, NULL));
    lath_job_on_progress(job, watch, w);
    lath_status status = lath_job_run(job, NULL);
    lath_job_free(job);
    return status;
}

TEST(progress_comes_to_the_end_and_can_cancel_at_any_call) {
    write_input();
    watcher whole = {0};
    assert_int_equal(convert_watched(&whole, "out.csv.gz", NULL), LATH_OK);
    assert_int_equal(unlink("out.csv.gz"), 0);
    assert_true(whole.calls > 30 && !whole.went_back && whole.seen.fraction == 1);
    assert_true(whole.seen.bytes_read > ROWS * sizeof "1,2" && !whole.seen.is_printing);
    for (size_t call = 1; call <= whole.calls; call++) {
        watcher cancelling = {.last_call = call};
        assert_int_equal(convert_watched(&cancelling, "out.csv.gz", NULL), LATH_CANCELLED);
        assert_int_equal(cancelling.calls, call);
        assert_int_equal(access("out.csv.gz", F_OK), -1);
    }
    assert_int_equal(unlink("in.csv"), 0);
}

static int entries_here(void) {
    glob_t found;
    assert_int_equal(glob("*", GLOB_PERIOD, NULL, &found), 0);
    int count = (int)found.gl_pathc - 2; /* . and .. */
    globfree(&found);
    return count;
}

TEST(a_cancelled_folder_leaves_no_draft) {
    write_input();
    watcher w = {.last_call = 1};
    for (; convert_watched(&w, "out", "2") == LATH_CANCELLED; w = (watcher){.last_call = w.last_call + 1})
        assert_int_equal(entries_here(), 1);
    assert_true(w.calls > 30 && w.calls < w.last_call);
    glob_t written;
    assert_int_equal(glob("out/column2=2/*", 0, NULL, &written), 0);
    assert_false(unlink(written.gl_pathv[0]) || rmdir("out/column2=2") || rmdir("out") || unlink("in.csv"));
    globfree(&written);
}

TEST(refuses_unknown_commands_and_options) {
    lath_job *job = NULL;
    lath_error err;
    assert_int_equal(lath_job_new((lath_command)99, &job, &err), LATH_USAGE);
    assert_null(job);
    assert_int_equal(lath_job_new(LATH_COMMAND_CAT, &job, &err), LATH_OK);
    assert_int_equal(lath_job_set(job, "colour", "red", &err), LATH_USAGE);
    assert_string_equal(err.message, "unknown option --colour\n  lath cat --help lists them");
    assert_int_equal(lath_job_set(job, "limit", "many", NULL), LATH_USAGE);
    lath_job_free(job);
}

int main(void) {
    char folder[] = P_tmpdir "/lath-test-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0) return 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jobs_run_at_once_and_again),
        cmocka_unit_test(progress_comes_to_the_end_and_can_cancel_at_any_call),
        cmocka_unit_test(a_cancelled_folder_leaves_no_draft),
        cmocka_unit_test(refuses_unknown_commands_and_options),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    return rmdir(folder) != 0 || failures;
}
