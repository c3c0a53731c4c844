/* Tables, streams and their inputs, in the ways that only C can ask for. */
#include <lath/lath.h>

#include "support/test.h"
#include <errno.h>
#include <stdio.h>

static lath_error err;

#define OK(call) CHECK((call) == LATH_OK, "%s", err.message)
#define FAILS(call, status, words) CHECK((call) == (status) && strstr(err.message, words), "%s", err.message)

static lath_job *new_job(void) {
    lath_job *job = NULL;
    OK(lath_job_new(LATH_COMMAND_CAT, &job, &err));
    OK(lath_job_set(job, "threads", "3", &err));
    return job;
}

static lath_table *read_and_free(lath_job *job) {
    lath_table *table = NULL;
    OK(lath_job_read(job, &table, &err));
    lath_job_free(job);
    return table;
}

enum { ROWS = 5000 };

static lath_table *build_table(void) {
    lath_table_builder *builder = lath_table_builder_new();
    for (int64_t row = 0; row < ROWS; row++) {
        char word[16];
        (void)snprintf(word, sizeof word, "é%d", (int)row);
        lath_table_builder_add_int64(builder, "n", &row, NULL, 1);
        lath_table_builder_add_bool(builder, "odd", &(bool){row % 2}, &(bool){row % 3 != 0}, 1);
        lath_table_builder_add_strings(builder, "word", &(const char *){row % 5 ? word : NULL}, NULL, 1);
        lath_table_builder_add_values(builder, "day", "date", &(int32_t){(int32_t)-row}, NULL, 1);
        lath_table_builder_add_values(builder, "big", "uint64", &(uint64_t){UINT64_MAX}, NULL, 1);
    }
    lath_table *table = NULL;
    OK(lath_table_builder_finish(builder, &table, &err));
    return table;
}

static void check_rows(const lath_table *table, size_t first) {
    static double numbers[ROWS];
    static int64_t days[ROWS];
    static bool odd[ROWS], has_odd[ROWS], has_word[ROWS];
    static lath_text words[ROWS];
    size_t count = ROWS - first;
    OK(lath_table_get_double(table, "n", first, count, numbers, NULL, &err));
    OK(lath_table_get_int64(table, "day", first, count, days, NULL, &err));
    OK(lath_table_get_bool(table, "odd", first, count, odd, has_odd, &err));
    OK(lath_table_get_text(table, "3", first, count, words, has_word, &err));
    for (int i = 0, row = (int)first; row < ROWS; i++, row++) {
        char word[16];
        size_t size = row % 5 ? (size_t)snprintf(word, sizeof word, "é%d", row) : 0;
        CHECK(numbers[i] == row && days[i] == -row, "row %d", row);
        CHECK(has_odd[i] == (row % 3 != 0) && odd[i] == (row % 3 && row % 2), "row %d", row);
        CHECK(has_word[i] == (size > 0) && words[i].size == size, "row %d", row);
        CHECK(!size || !memcmp(words[i].data, word, size), "row %d", row);
    }
}

TEST(arrays_come_back_from_any_row_of_many_batches) {
    lath_table *built = build_table();
    check_rows(built, 0);
    lath_job *job = new_job();
    OK(lath_job_add_table(job, built, &err));
    lath_table_free(built);
    lath_table *first = NULL;
    OK(lath_job_read(job, &first, &err));
    lath_table *second = read_and_free(job);
    assert_int_equal(lath_table_row_count(second), ROWS);
    assert_int_equal(lath_table_column_count(second), 5);
    assert_string_equal(lath_table_column_name(second, 3), "day");
    assert_string_equal(lath_table_column_type(second, 3), "date");
    assert_null(lath_table_column_name(second, 5));
    for (size_t row = 0; row <= ROWS; row += 625) check_rows(row % 2 ? first : second, row);
    lath_table_free(first);
    lath_table_free(second);
}

TEST(nothing_is_read_inexactly) {
    lath_table *table = build_table();
    int64_t n = 0;
    FAILS(lath_table_get_int64(table, "big", 0, 1, &n, NULL, &err), LATH_CORRUPT, "does not fit");
    FAILS(lath_table_get_double(table, "big", 0, 1, &(double){0}, NULL, &err), LATH_CORRUPT, "does not fit");
    FAILS(lath_table_get_bool(table, "odd", 0, 1, &(bool){0}, NULL, &err), LATH_USAGE, "has a null");
    FAILS(lath_table_get_int64(table, "word", 0, 1, &n, NULL, &err), LATH_USAGE, "string cannot be had");
    FAILS(lath_table_get_int64(table, "n", ROWS, 1, &n, NULL, &err), LATH_USAGE, "only 5000 rows");
    FAILS(lath_table_get_int64(table, "wrod", 0, 1, &n, NULL, &err), LATH_USAGE, "word");
    FAILS(lath_table_get_values(table, "day", 0, 1, &n, sizeof n, NULL, &err), LATH_USAGE, "that width");
    assert_string_equal(err.column, "day");
    OK(lath_table_get_values(table, "big", 0, 1, &n, sizeof n, NULL, &err));
    assert_int_equal(n, -1);
    lath_table_free(table);
}

TEST(a_builder_reports_its_first_failure) {
    static const char *const faults[] = {"is int64, not float64", "not valid UTF-8", "no fixed width",
                                         "2 digits", "has 0 rows"};
    for (size_t i = 0; i < LATH_COUNT_OF(faults); i++) {
        lath_table_builder *builder = lath_table_builder_new();
        lath_table_builder_add_int64(builder, "n", &(int64_t){1}, NULL, 1);
        if (i == 0) lath_table_builder_add_double(builder, "n", &(double){1}, NULL, 1);
        if (i <= 1) lath_table_builder_add_strings(builder, "v", &(const char *){"é"}, &(size_t){1}, 1);
        if (i <= 2) lath_table_builder_add_values(builder, "v", "bool", "\x01", NULL, 1);
        if (i <= 3) lath_table_builder_add_values(builder, "v", "decimal(2,0)", (int64_t[]){100, 0}, NULL, 1);
        lath_table_builder_add_binary(builder, "none", NULL, NULL, 0);
        lath_table *table = NULL;
        CHECK(lath_table_builder_finish(builder, &table, &err) && strstr(err.message, faults[i]), "%s",
              err.message);
        assert_null(table);
    }
}

static int read_digits(void *failing_from, uint64_t offset, void *out, size_t size) {
    for (size_t i = 0; i < size; i++) ((char *)out)[i] = (offset + i) % 2 ? '\n' : '7';
    return offset + size > *(uint64_t *)failing_from ? ETIMEDOUT : 0;
}

TEST(a_callback_gives_bytes_or_fails_the_job) {
    uint64_t failing_from = UINT64_MAX;
    lath_job *job = new_job();
    OK(lath_job_add_reader(job, "digits", 100000, read_digits, &failing_from, &err));
    lath_table *table = NULL;
    OK(lath_job_read(job, &table, &err));
    assert_int_equal(lath_table_row_count(table), 50000);
    lath_table_free(table);
    failing_from = 90000;
    FAILS(lath_job_read(job, &table, &err), LATH_IO, strerror(ETIMEDOUT));
    assert_string_equal(err.file, "digits");
    lath_job_free(job);
}

static void count_call(void *calls) { ++*(int *)calls; }

TEST(a_moved_child_outlives_everything_else) {
    lath_table *table = build_table();
    lath_job *job = new_job();
    struct ArrowArrayStream stream;
    struct ArrowSchema schema;
    struct ArrowArray batch;
    OK(lath_job_add_table(job, table, &err));
    int freed = 0;
    lath_job_on_free(job, count_call, &freed);
    OK(lath_job_scan(job, &stream, &err));
    lath_table_free(table);
    lath_job_free(job);
    CHECK(!stream.get_schema(&stream, &schema) && !stream.get_next(&stream, &batch), "no batch");
    OK(lath_scan_status(&stream, &err));
    assert_int_equal(freed, 0);
    stream.release(&stream);
    assert_int_equal(freed, 1);
    struct ArrowSchema field = *schema.children[3];
    struct ArrowArray column = *batch.children[3];
    schema.children[3]->release = NULL;
    batch.children[3]->release = NULL;
    schema.release(&schema);
    batch.release(&batch);
    assert_string_equal(field.format, "tdD");
    assert_int_equal(((const int32_t *)column.buffers[1])[2], -2);
    field.release(&field);
    column.release(&column);
    assert_true(!stream.release && !schema.release && !batch.release && !field.release && !column.release);
}

/* A producer that sends one batch again and again, and then fails if `code` says so. */
typedef struct producer {
    struct ArrowSchema schema;
    struct ArrowArray batch;
    int batches, code;
    _Atomic int unreleased;
} producer;

static void release_schema(struct ArrowSchema *schema) { schema->release = NULL; }

static void release_batch(struct ArrowArray *batch) {
    ((producer *)batch->private_data)->unreleased--;
    batch->release = NULL;
}

static int give_schema(struct ArrowArrayStream *stream, struct ArrowSchema *out) {
    *out = ((producer *)stream->private_data)->schema;
    out->release = release_schema;
    return 0;
}

static int give_batch(struct ArrowArrayStream *stream, struct ArrowArray *out) {
    producer *p = stream->private_data;
    *out = p->batch;
    if (!p->batches) return p->code;
    p->batches--;
    p->unreleased++;
    out->release = release_batch;
    out->private_data = p;
    return 0;
}

static const char *give_no_message(struct ArrowArrayStream *stream) { return (void)stream, NULL; }

static void release_producer(struct ArrowArrayStream *stream) {
    ((producer *)stream->private_data)->unreleased--;
    stream->release = NULL;
}

static lath_job *job_of(producer *p, int batches) {
    lath_job *job = new_job();
    struct ArrowArrayStream stream = {give_schema, give_batch, give_no_message, release_producer, p};
    p->batches = batches;
    p->unreleased = 1;
    OK(lath_job_add_stream(job, NULL, &stream, &err));
    assert_null(stream.release);
    return job;
}

static void write_each_format(producer *p) {
    static const char *const formats[] = {"parquet", "csv", "jsonl"};
    for (size_t i = 0; i < LATH_COUNT_OF(formats); i++) {
        lath_job *job = job_of(p, 3);
        OK(lath_job_set(job, "output", "/dev/null", &err) || lath_job_set(job, "format", formats[i], &err));
        OK(lath_job_run(job, &err));
        assert_int_equal(p->unreleased, 0);
        lath_job_free(job);
    }
}

static void check_failure_is_passed_on(producer *p) {
    struct ArrowArrayStream stream;
    struct ArrowArray batch;
    p->code = ENOSPC;
    lath_job *job = job_of(p, 500);
    OK(lath_job_scan(job, &stream, &err));
    while (!stream.get_next(&stream, &batch)) batch.release(&batch);
    FAILS(lath_scan_status(&stream, &err), LATH_IO, strerror(ENOSPC));
    stream.release(&stream);
    lath_job_free(job);
    assert_int_equal(p->unreleased, 0);
}

static void check_refusal(producer *p, const char *words) {
    lath_job *job = job_of(p, 1);
    lath_table *table = NULL;
    FAILS(lath_job_read(job, &table, &err), LATH_CORRUPT, words);
    lath_job_free(job);
    assert_int_equal(p->unreleased, 0);
}

TEST(foreign_buffers_need_no_padding_alignment_or_null_count) {
    uint8_t unaligned[1 + 3 * sizeof(int64_t)] = {0};
    memcpy(unaligned, (int64_t[]){1, 2, 3}, 3 * sizeof(int64_t));
    uint8_t *owned[] = {guarded_copy(unaligned, sizeof unaligned),
                        guarded_copy("\x02", 1),
                        guarded_copy((int32_t[]){0, 1, 3, 6}, 16),
                        guarded_copy("abbccc", 6),
                        guarded_copy((int32_t[]){1, 'x', 0, 0, 1, 'y', 0, 0, 13, 0, 0, 0}, 48),
                        guarded_copy("thirteen long", 13)};
    const void *numbers[] = {NULL, owned[0]}, *text[] = {owned[1], owned[2], owned[3]};
    const void *views[] = {NULL, owned[4], owned[5], &(int64_t){13}}, *flags[] = {NULL, owned[1]};
    struct ArrowArray arrays[] = {{3, -1, 0, 2, .buffers = numbers},
                                  {3, -1, 0, 3, .buffers = text},
                                  {3, 0, 0, 4, .buffers = views},
                                  {3, 0, 0, 2, .buffers = flags}};
    struct ArrowSchema fields[] = {{"l", .name = "n"},
                                   {"u", "text", .flags = ARROW_FLAG_NULLABLE},
                                   {"vu", .name = "view"},
                                   {.format = "b"}};
    producer p = {
        .schema = {"+s", .n_children = 4,
                   .children = (struct ArrowSchema *[]){fields, fields + 1, fields + 2, fields + 3}},
        .batch = {2, -1, 1, 1, 4, (const void *[]){NULL},
                  .children = (struct ArrowArray *[]){arrays, arrays + 1, arrays + 2, arrays + 3}},
    };
    for (size_t i = 0; i < LATH_COUNT_OF(arrays); i++) {
        fields[i].release = release_schema;
        arrays[i].release = release_batch;
    }
    lath_table *table = read_and_free(job_of(&p, 2));
    int64_t found[4];
    lath_text words[2];
    bool valid[2];
    OK(lath_table_get_int64(table, "n", 0, 4, found, NULL, &err));
    assert_memory_equal(found, ((int64_t[]){2, 3, 2, 3}), sizeof found);
    OK(lath_table_get_text(table, "text", 2, 2, words, valid, &err));
    assert_true(valid[0] && !valid[1] && words[0].size == 2 && !memcmp(words[0].data, "bb", 2));
    OK(lath_table_get_text(table, "view", 2, 2, words, NULL, &err));
    assert_true(words[0].data[0] == 'y' && words[1].size == 13 && !memcmp(words[1].data, owned[5], 13));
    lath_table_free(table);

    write_each_format(&p);
    check_failure_is_passed_on(&p);
    arrays[1].n_buffers = 2;
    check_refusal(&p, "batch 1, column \"text\"");
    arrays[0].release = NULL; /* it has been moved out */
    check_refusal(&p, "batch 1, column \"n\"");
    fields[0].release = NULL;
    check_refusal(&p, "the schema is incomplete");
    for (size_t i = 0; i < LATH_COUNT_OF(owned); i++) guarded_free(owned[i]);
}

int main(void) {
    setenv("LATH_TEST_PIECE_BYTES", "3000", true);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arrays_come_back_from_any_row_of_many_batches),
        cmocka_unit_test(nothing_is_read_inexactly),
        cmocka_unit_test(a_builder_reports_its_first_failure),
        cmocka_unit_test(a_callback_gives_bytes_or_fails_the_job),
        cmocka_unit_test(a_moved_child_outlives_everything_else),
        cmocka_unit_test(foreign_buffers_need_no_padding_alignment_or_null_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
