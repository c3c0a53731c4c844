/* <lath/tasks.h> from C. tests/python/test_tasks.py has the rules; this shows that results are checked. */
#include "pipeline/tasks/message.h"
#include "support/test.h"
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { ROWS = 60, TASKS = 3 };

/* Keeps each result, so that a later run of the same job can be given a changed one. */
typedef struct keeper {
    void *results[TASKS];
    size_t sizes[TASKS];
    size_t changed_at; /* in the first result, or 0 */
    lath_wire_out changed;
} keeper;

static bool submit(void *context, size_t index, const void *task, size_t size) {
    keeper *k = context;
    if (index >= TASKS) return false;
    return k->results[index] ||
           lath_task_run(task, size, &k->results[index], &k->sizes[index], NULL) == LATH_OK;
}

static bool collect(void *context, size_t index, const void **result, size_t *size) {
    keeper *k = context;
    *result = k->results[index];
    *size = k->sizes[index];
    if (index || !k->changed_at) return true;
    uint64_t checksum;
    lath_error err;
    k->changed.bytes.size = 0;
    lath_wire_put(&k->changed, *result, *size - sizeof checksum);
    k->changed.bytes.data[k->changed_at] ^= 0x41;
    assert_int_equal(lath_message_seal(&k->changed, &checksum, &err), LATH_OK);
    *result = k->changed.bytes.data;
    return true;
}

static lath_job *make_job(char *path, keeper *k) {
    FILE *file = fdopen(mkstemp(path), "w");
    assert_non_null(file);
    (void)fputs("key,name,n\n", file);
    for (int row = 0; row < ROWS; row++) (void)fprintf(file, "%d,name %d,%d.5\n", row % 2, row % 3, row);
    lath_scheduler scheduler = {k, 1, (uint64_t)ftell(file) / TASKS + 1, submit, collect};
    assert_int_equal(fclose(file), 0);

    static const char *const options[][2] = {{"by", "key,name"}, {"count", NULL}, {"std", "n"},
                                             {"median", "n"},    {"max", "name"}, {"threads", "1"}};
    lath_job *job;
    assert_int_equal(lath_job_new(LATH_COMMAND_AGG, &job, NULL), LATH_OK);
    assert_int_equal(lath_job_add_input(job, path, NULL), LATH_OK);
    for (size_t i = 0; i < LATH_COUNT_OF(options); i++)
        assert_int_equal(lath_job_set(job, options[i][0], options[i][1], NULL), LATH_OK);
    lath_job_spread(job, &scheduler);
    return job;
}

/* Each word of a result is changed in turn, under a checksum that fits. */
TEST(no_size_or_index_in_a_result_is_trusted) {
    char path[] = "/tmp/lath-spread-XXXXXX";
    keeper k = {0};
    assert_int_equal(setenv("LATH_TEST_PIECE_BYTES", "300", 1), 0);
    lath_job *job = make_job(path, &k);
    size_t refused = 0;
    do {
        lath_table *groups = NULL;
        lath_error err;
        lath_status status = lath_job_read(job, &groups, &err);
        CHECK(k.changed_at || (status == LATH_OK && lath_table_row_count(groups) == 6), "%s", err.message);
        refused += status == LATH_CORRUPT;
        lath_table_free(groups);
        k.changed_at += sizeof(uint32_t);
    } while (k.changed_at < k.sizes[0] - sizeof(uint64_t));
    CHECK(refused > 100, "only %zu were refused", refused);
    for (size_t i = 0; i < TASKS; i++) lath_task_result_free(k.results[i]);
    lath_buffer_free(&k.changed.bytes);
    lath_job_free(job);
    unlink(path);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_size_or_index_in_a_result_is_trusted)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
