/* The public API, where a C caller can do what the command does not. */
#include "support/test.h"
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

TEST(jobs_run_at_once_and_again) {
    FILE *input = fopen("in.csv", "w");
    CHECK(input, "cannot write the input");
    for (int row = 0; row < ROWS; row++) assert_true(fprintf(input, "%d,2\n", row) > 0);
    assert_int_equal(fclose(input), 0);
    setenv("LATH_TEST_PIECE_BYTES", "1000", 1);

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

TEST(refuses_unknown_commands_and_options) {
    lath_job *job = NULL;
    lath_error err;
    assert_int_equal(lath_job_new(LATH_COMMAND_CHECK + 1, &job, &err), LATH_USAGE);
    assert_null(job);
    assert_int_equal(lath_job_new(LATH_COMMAND_CAT, &job, &err), LATH_OK);
    assert_int_equal(lath_job_set(job, "colour", "red", &err), LATH_USAGE);
    assert_string_equal(err.message, "unknown option --colour");
    assert_int_equal(lath_job_set(job, "limit", "many", NULL), LATH_USAGE);
    lath_job_free(job);
}

int main(void) {
    char folder[] = P_tmpdir "/lath-test-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0) return 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jobs_run_at_once_and_again),
        cmocka_unit_test(refuses_unknown_commands_and_options),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    return rmdir(folder) != 0 || failures;
}
