#include "column/builder.h"
#include "support/test.h"
#include "text/table.h"

#include <stdio.h>
#include <unistd.h>

enum { MAX_COLUMNS = 6 };

/* Tests run one at a time, on this table. */
static lath_field fields[MAX_COLUMNS];
static lath_builder builders[MAX_COLUMNS];
static size_t column_count;
static lath_error err;

#define OK(call) CHECK((call) == LATH_OK, "%s", err.message)

static lath_builder *add_column(const char *name, lath_type_id id) {
    fields[column_count] = (lath_field){.name = name, .type.id = id, .nullable = true};
    OK(lath_builder_init(&builders[column_count], &fields[column_count], &err));
    return &builders[column_count++];
}

static void add_texts(const char *name, const char *const *texts, size_t count) {
    lath_builder *builder = add_column(name, LATH_TYPE_STRING);
    for (size_t i = 0; i < count; i++)
        OK(lath_builder_append_text(builder, texts[i], texts[i] ? strlen(texts[i]) : 0, &err));
}

static void add_values(const char *name, lath_type_id id, const void *values, const bool *valid,
                       size_t count) {
    OK(lath_builder_append_values(add_column(name, id), values, valid, count, &err));
}

static void write_table(const lath_table_sink_options *options, lath_output *output) {
    lath_field schema = {.type.id = LATH_TYPE_STRUCT, .children = fields, .child_count = column_count};
    lath_column columns[MAX_COLUMNS] = {0};
    for (size_t i = 0; i < column_count; i++) columns[i] = lath_builder_view(&builders[i]);
    lath_crew *crew;
    lath_sink *sink;
    OK(lath_crew_open(1, &crew, &err));
    OK(lath_table_sink_open(&schema, options, output, crew, &sink, &err));
    if (columns[0].length)
        OK(sink->ops->append(sink, (lath_turn){0}, &(lath_batch){columns[0].length, columns}, &err));
    OK(sink->ops->commit(sink, (lath_turn){0}, &err));
    OK(sink->ops->finish(sink, &err));
    sink->ops->close(sink);
    lath_crew_close(crew);
}

/* The text lasts until the next call. */
static const char *drawn(lath_table_sink_options options) {
    static char text[1 << 16];
    char path[] = "table-XXXXXX";
    assert_int_equal(close(mkstemp(path)), 0);
    lath_output *output;
    OK(lath_output_open(path, &output, &err));
    write_table(&options, output);
    OK(lath_output_publish(output, &err));
    lath_output_close(output);
    FILE *file = fopen(path, "r");
    CHECK(file, "cannot open %s", path);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    assert_int_equal(fclose(file) | unlink(path), 0);
    return text;
}

static int drop_columns(__attribute__((unused)) void **state) {
    while (column_count) lath_builder_free(&builders[--column_count]);
    return 0;
}

TEST(numbers_align_on_the_point_and_nulls_stand_out) {
    add_values("id", LATH_TYPE_INT64, (int64_t[]){1, 20, 300}, NULL, 3);
    add_texts("city", (const char *[]){"東京", "", "null"}, 3);
    add_values("total", LATH_TYPE_FLOAT64, (double[]){12.5, 100.25, 0}, (bool[]){true, true, false}, 3);
    add_values("day", LATH_TYPE_DATE, (int32_t[]){19753, 0, 19755}, (bool[]){true, false, true}, 3);
    assert_string_equal(drawn((lath_table_sink_options){0}), "   id  city      total  day\n"
                                                             "int64  string  float64  date\n"
                                                             "─────  ──────  ───────  ──────────\n"
                                                             "    1  東京      12.5   2024-01-31\n"
                                                             "   20  \"\"       100.25  null\n"
                                                             "  300  \"null\"     null  2024-02-02\n");
}

TEST(control_characters_are_escaped_and_marks_take_no_room) {
    add_texts("a\nb", (const char *[]){"\x1B[2J", "e\xCC\x81", "x "}, 3);
    add_texts("c", (const char *[]){"1", "2", NULL}, 3);
    assert_string_equal(drawn((lath_table_sink_options){0}), "a\\nb     c\n"
                                                             "string   string\n"
                                                             "───────  ──────\n"
                                                             "\\x1b[2J  1\n"
                                                             "e\xCC\x81        2\n"
                                                             "\"x \"     null\n");
}

TEST(the_widest_text_gives_way_and_digits_never_do) {
    add_texts("text", (const char *[]){"一二三四五六七八九十一二三四五六七八九十", "exactly sixteen."}, 2);
    add_values("n", LATH_TYPE_INT64, (int64_t[]){INT64_MAX, 1}, NULL, 2);
    assert_string_equal(drawn((lath_table_sink_options){.width = 37}),
                        "text                                n\n"
                        "string                          int64\n"
                        "────────────────  ───────────────────\n"
                        "一二三四五六七…   9223372036854775807\n"
                        "exactly sixteen.                    1\n");
}

TEST(a_number_wider_than_the_terminal_stays_whole) {
    add_values("n", LATH_TYPE_INT64, (int64_t[]){1234567}, NULL, 1);
    assert_string_equal(drawn((lath_table_sink_options){.width = 3}), "      n\n  int6…\n───────\n1234567\n");
}

TEST(middle_columns_are_left_out_visibly) {
    static const char *const names[] = {"a", "b", "c", "d", "e", "f"};
    for (int64_t i = 0; i < MAX_COLUMNS; i++) add_values(names[i], LATH_TYPE_INT64, &i, NULL, 1);
    assert_string_equal(drawn((lath_table_sink_options){.width = 22}), "    a      b  …      f\n"
                                                                       "int64  int64  …  int64\n"
                                                                       "─────  ─────  …  ─────\n"
                                                                       "    0      1  …      5\n"
                                                                       "… 3 of 6 columns not shown\n");
    assert_null(strstr(drawn((lath_table_sink_options){.width = 40}), "…"));
}

TEST(provisional_types_are_marked_even_without_rows) {
    add_column("n", LATH_TYPE_INT64);
    assert_string_equal(drawn((lath_table_sink_options){.provisional = true}),
                        "     n\nint64?\n──────\n? judged from the first rows\n");
}

TEST(a_plain_table_has_no_types_and_blank_nulls) {
    add_texts("name", (const char *[]){"a", NULL, ""}, 3);
    add_texts("note", (const char *[]){"", "b", NULL}, 3);
    assert_string_equal(drawn((lath_table_sink_options){.plain = true}),
                        "name  note\n────  ────\na\n      b\n\n");
}

TEST(color_marks_headings_and_nulls) {
    add_texts("a", (const char *[]){NULL, "x"}, 2);
    assert_string_equal(
        drawn((lath_table_sink_options){.color = true}),
        "\x1B[1ma\x1B[0m\n\x1B[2mstring\x1B[0m\n\x1B[2m──────\x1B[0m\n\x1B[2mnull\x1B[0m\nx\n");
}

TEST(headings_return_only_when_widths_change) {
    int64_t values[2001] = {[2000] = 1234567};
    add_values("n", LATH_TYPE_INT64, values, NULL, LATH_COUNT_OF(values));
    const char *text = drawn((lath_table_sink_options){0});
    size_t first_pages = strlen("    n\nint64\n─────\n") + 2000 * strlen("    0\n");
    assert_true(strlen(text) > first_pages);
    assert_string_equal(text + first_pages, "\n      n\n  int64\n───────\n1234567\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(numbers_align_on_the_point_and_nulls_stand_out, drop_columns),
        cmocka_unit_test_teardown(control_characters_are_escaped_and_marks_take_no_room, drop_columns),
        cmocka_unit_test_teardown(the_widest_text_gives_way_and_digits_never_do, drop_columns),
        cmocka_unit_test_teardown(a_number_wider_than_the_terminal_stays_whole, drop_columns),
        cmocka_unit_test_teardown(middle_columns_are_left_out_visibly, drop_columns),
        cmocka_unit_test_teardown(provisional_types_are_marked_even_without_rows, drop_columns),
        cmocka_unit_test_teardown(a_plain_table_has_no_types_and_blank_nulls, drop_columns),
        cmocka_unit_test_teardown(color_marks_headings_and_nulls, drop_columns),
        cmocka_unit_test_teardown(headings_return_only_when_widths_change, drop_columns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
