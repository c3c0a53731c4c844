/* What the command line cannot reach: batches of any size, and values that no reader would pass on. */
#include "column/builder.h"
#include "parquet/write/write.h"
#include "support/test.h"

#include <stdio.h>
#include <unistd.h>

enum { COLUMNS = 6, ROWS = 150000 };

static lath_error err;
#define OK(call) CHECK((call) == LATH_OK, "%s", err.message)

typedef struct writing {
    char path[32];
    lath_output *output;
    lath_crew *crew;
    lath_sink *sink;
} writing;

static writing start(const lath_field *schema, uint64_t row_group_rows) {
    writing w = {.path = "/tmp/lath-sink-XXXXXX"};
    close(mkstemp(w.path));
    OK(lath_output_open(w.path, &w.output, &err));
    OK(lath_crew_open(1, &w.crew, &err));
    lath_parquet_write_options options = {.row_group_rows = row_group_rows};
    OK(lath_parquet_sink_open(schema, &options, w.output, w.crew, &w.sink, &err));
    return w;
}

static void discard(writing *w) {
    w->sink->ops->close(w->sink);
    lath_output_close(w->output);
    lath_crew_close(w->crew);
    unlink(w->path);
}

static lath_buffer finish(writing *w) {
    OK(w->sink->ops->finish(w->sink, &err));
    OK(lath_output_publish(w->output, &err));
    lath_buffer bytes = {0};
    OK(lath_buffer_reserve(&bytes, 32 << 20, &err));
    FILE *file = fopen(w->path, "rb");
    CHECK(file, "cannot read %s", w->path);
    bytes.size = fread(bytes.data, 1, bytes.capacity, file);
    (void)fclose(file);
    discard(w);
    return bytes;
}

static const lath_field fields[COLUMNS] = {
    {"growing", {.id = LATH_TYPE_INT64}, .nullable = true},
    {"late_places", {.id = LATH_TYPE_FLOAT64}, .nullable = true},
    {"late_fraction", {.id = LATH_TYPE_FLOAT64}, .nullable = true},
    {"flag", {.id = LATH_TYPE_BOOL}, .nullable = true},
    {"unique", {.id = LATH_TYPE_STRING}, .nullable = true},
    {"repeated", {.id = LATH_TYPE_STRING}, .nullable = true},
};

/* Each column changes how it is staged somewhere in the middle of a piece. */
static void add_row(lath_builder *columns, uint64_t row) {
    uint64_t seed = row, noise = random_word(&seed);
    bool valid = row < 5000 || noise % 11, flag = noise & 1;
    int64_t growing = (int64_t)(row * row);
    double places = (double)(noise % 999) / (row < 777 ? 1 : row < 30000 ? 10 : 1000);
    double fraction = row == 50000 ? 1.0 / 3 : (double)(noise % 50) / 4;
    const void *values[] = {&growing, &places, &fraction, &flag};
    for (size_t i = 0; i < LATH_COUNT_OF(values); i++)
        OK(lath_builder_append_values(&columns[i], values[i], &valid, 1, &err));
    char text[64];
    size_t size = (size_t)snprintf(text, sizeof text, "%d is a row's remainder, and %d its number",
                                   (int)(noise % 9), (int)row);
    OK(lath_builder_append_text(&columns[4], valid ? text : NULL, size, &err));
    OK(lath_builder_append_text(&columns[5], valid ? text : NULL, 20, &err));
}

static lath_buffer write_in_batches(size_t piece_rows, size_t batch_rows, uint64_t row_group_rows) {
    lath_field schema = {"", {.id = LATH_TYPE_STRUCT}, .children = fields, .child_count = COLUMNS};
    writing w = start(&schema, row_group_rows);
    lath_builder builders[COLUMNS];
    for (size_t i = 0; i < COLUMNS; i++) OK(lath_builder_init(&builders[i], &fields[i], &err));
    for (size_t row = 0; row < ROWS;) {
        lath_turn turn = {.piece = row / piece_rows};
        add_row(builders, row++);
        bool ends_piece = row % piece_rows == 0 || row == ROWS;
        if (!ends_piece && builders[0].length < batch_rows) continue;
        lath_column columns[COLUMNS];
        for (size_t i = 0; i < COLUMNS; i++) columns[i] = lath_builder_view(&builders[i]);
        OK(w.sink->ops->append(w.sink, turn, &(lath_batch){columns[0].length, columns}, &err));
        for (size_t i = 0; i < COLUMNS; i++) lath_builder_clear(&builders[i]);
        if (!ends_piece) continue;
        OK(w.sink->ops->seal(w.sink, turn, &err));
        OK(w.sink->ops->commit(w.sink, turn, &err));
    }
    for (size_t i = 0; i < COLUMNS; i++) lath_builder_free(&builders[i]);
    return finish(&w);
}

static void check_same(lath_buffer a, lath_buffer b) {
    CHECK(a.size == b.size && !memcmp(a.data, b.data, a.size), "%zu and %zu bytes", a.size, b.size);
    lath_buffer_free(&a);
    lath_buffer_free(&b);
}

TEST(bytes_do_not_depend_on_batches) {
    check_same(write_in_batches(70000, 7, 0), write_in_batches(70000, ROWS, 0));
    check_same(write_in_batches(40000, 1, 0), write_in_batches(40000, 3001, 0));
}

TEST(fixed_row_groups_do_not_depend_on_pieces) {
    check_same(write_in_batches(999, 100, 66000), write_in_batches(ROWS, 4096, 66000));
}

static void check_refused(lath_field field, lath_column column, lath_status want, const char *words) {
    lath_field schema = {"", {.id = LATH_TYPE_STRUCT}, .children = &field, .child_count = 1};
    writing w = start(&schema, 0);
    assert_int_equal(w.sink->ops->append(w.sink, (lath_turn){0}, &(lath_batch){1, &column}, &err), want);
    CHECK(strstr(err.message, "column \"x\"") && strstr(err.message, words), "%s", err.message);
    discard(&w);
}

TEST(refuses_values_that_would_not_survive) {
    static const int64_t huge[16] = {INT64_MAX / 999};
    static const uint8_t no_bits[1 + LATH_PADDING];
    lath_column value = {.length = 1, .values = huge};
    lath_column null = {.length = 1, .null_count = 1, .validity = no_bits, .values = huge};
    check_refused((lath_field){.name = "x", .type = {.id = LATH_TYPE_INT64}}, null, LATH_CORRUPT, "null");
    check_refused((lath_field){.name = "x", .type = {LATH_TYPE_TIMESTAMP, .unit = LATH_SECONDS}}, value,
                  LATH_UNSUPPORTED, "milliseconds");
    check_refused((lath_field){.name = "x", .type = {LATH_TYPE_DECIMAL128, .precision = 9}}, value,
                  LATH_CORRUPT, "digits");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bytes_do_not_depend_on_batches),
        cmocka_unit_test(fixed_row_groups_do_not_depend_on_pieces),
        cmocka_unit_test(refuses_values_that_would_not_survive),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
