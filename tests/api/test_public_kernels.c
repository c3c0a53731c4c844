/* <lath/kernels.h> on arrays that end at an inaccessible page. */
#include <lath/kernels.h>

#include "kernels/number.h"
#include "support/test.h"
#include <inttypes.h>
#include <stdio.h>

TEST(booleans_keep_earlier_bits) {
    uint8_t *bitmap = guarded_copy((uint8_t[]){0xFD, 0xFF}, 2), *bytes = guarded_copy("\1\0\7\0\0\0\0\1", 8);
    assert_int_equal(lath_append_booleans(bitmap, 3, bytes, 8), 3);
    assert_memory_equal(bitmap, "\x2D\x04", 2);
    guarded_free(bitmap);
    guarded_free(bytes);
}

static size_t batch_size(uint64_t *seed, size_t left) {
    size_t size = random_below(seed, 200);
    return LATH_MIN(size, left);
}

static void check_delta(size_t width, size_t count, uint64_t seed) {
    size_t room = lath_delta_room(width, count);
    uint8_t *values = guarded_alloc(count * width), *back = guarded_alloc(count * width),
            *out = guarded_alloc(room);
    random_fill(&seed, values, count * width);
    lath_delta_writer writer;
    assert_int_equal(lath_delta_writer_start(&writer, width, count, out, room - 1, NULL), LATH_USAGE);
    assert_int_equal(lath_delta_writer_start(&writer, width, count, out, room, NULL), LATH_OK);
    for (size_t done = 0, size = 0; done < count; done += size) {
        size = batch_size(&seed, count - done);
        assert_int_equal(lath_delta_write(&writer, values + done * width, size, NULL), LATH_OK);
    }
    assert_int_equal(lath_delta_write(&writer, values, 1, NULL), LATH_USAGE);

    size_t encoded = lath_delta_bytes_written(&writer);
    uint8_t *bytes = guarded_copy(out, encoded);
    lath_delta_reader reader;
    assert_int_equal(lath_delta_reader_start(&reader, width, bytes, encoded, NULL), LATH_OK);
    for (size_t done = 0, size = 0; done < count; done += size) {
        assert_int_equal(lath_delta_values_left(&reader), count - done);
        size = batch_size(&seed, count - done);
        if (size % 3 == 1) {
            assert_int_equal(lath_delta_skip(&reader, size, NULL), LATH_OK);
            continue;
        }
        assert_int_equal(lath_delta_read(&reader, back + done * width, size, NULL), LATH_OK);
        assert_memory_equal(back + done * width, values + done * width, size * width);
    }
    assert_int_equal(lath_delta_bytes_read(&reader), encoded);
    assert_int_equal(lath_delta_read(&reader, back, 1, &(lath_error){0}), LATH_CORRUPT);
    void *arrays[] = {values, back, out, bytes};
    for (size_t i = 0; i < LATH_COUNT_OF(arrays); i++) guarded_free(arrays[i]);
}

TEST(delta_in_batches_of_any_size) {
    for (size_t count = 0; count < 1500; count += 1 + count / 2) {
        check_delta(4, count, count);
        check_delta(8, count, count);
    }
    assert_int_equal(lath_delta_reader_start(&(lath_delta_reader){0}, 2, "", 0, NULL), LATH_USAGE);
    assert_int_equal(lath_delta_reader_start(&(lath_delta_reader){0}, 4, "\x80", 1, NULL), LATH_CORRUPT);
}

TEST(each_spelling_of_a_number) {
    static const struct {
        const char *text;
        uint8_t scale;
        bool is_valid;
        int64_t value;
    } cases[] = {
        {"-12.5", 2, true, -1250},
        {"+7", 0, true, 7},
        {"007.10", 1, true, 71},
        {"1e3", 0, true, 1000},
        {"1.5", 12, true, 1500000000000},
        {"-9223372036854775808", 0, true, INT64_MIN},
        {"9223372036854775808", 0, false, 0},
        {"0.125", 2, false, 0},
        {"1,234", 0, false, 0},
        {"", 2, false, 0},
        {"-", 2, false, 0},
        {"1.2.3", 2, false, 0},
        {"nan", 2, false, 0},
        {"1", 255, false, 0},
        {"1e", 0, false, 0},
    };
    for (size_t i = 0; i < 2 * LATH_COUNT_OF(cases); i++) {
        size_t size = strlen(cases[i / 2].text);
        char *text = (i % 2 ? guarded_copy : guarded_copy_at_start)(cases[i / 2].text, size);
        int64_t value = 1;
        size_t valid =
            lath_parse_decimals(text, (int32_t[]){0, (int32_t)size}, 1, cases[i / 2].scale, &value, NULL);
        CHECK(valid == cases[i / 2].is_valid && value == cases[i / 2].value, "%s gave %" PRId64,
              cases[i / 2].text, value);
        guarded_free(text);
    }
}

TEST(many_doubles_are_those_of_strtod) {
    enum { COUNT = 2000, LONG_ONE = 777, LONG_PLACES = 9000 };
    static char all[COUNT * 32 + LONG_PLACES];
    static double expected[COUNT];
    int32_t *offsets = guarded_alloc((COUNT + 1) * sizeof *offsets);
    uint64_t seed = 1;
    size_t valid_count = 0;
    offsets[0] = 0;
    for (size_t i = 0; i < COUNT; i++) {
        char *cell = all + offsets[i];
        int places = i == LONG_ONE ? LONG_PLACES : (int)random_below(&seed, 20);
        double number = ((double)random_below(&seed, 1 << 30) - (1 << 29)) / 1e4;
        int size = i % 10 ? sprintf(cell, "%.*f", places, number) : sprintf(cell, "%s", i % 20 ? "" : "x");
        offsets[i + 1] = offsets[i] + size;
        expected[i] = strtod(cell, NULL);
        valid_count += i % 10 != 0;
    }
    char *text = guarded_copy(all, (size_t)offsets[COUNT]);
    double *found = guarded_alloc(sizeof expected);
    bool *valid = guarded_alloc(COUNT);
    assert_int_equal(lath_parse_doubles(text, offsets, COUNT, found, valid), valid_count);
    for (size_t i = 0; i < COUNT; i++)
        CHECK(found[i] == expected[i] && valid[i] == (i % 10 != 0), "number %zu", i);
    void *arrays[] = {offsets, text, found, valid};
    for (size_t i = 0; i < LATH_COUNT_OF(arrays); i++) guarded_free(arrays[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(booleans_keep_earlier_bits),
        cmocka_unit_test(delta_in_batches_of_any_size),
        cmocka_unit_test(each_spelling_of_a_number),
        cmocka_unit_test(many_doubles_are_those_of_strtod),
    };
    return RUN_ON_EACH_ISA(lath_numbers, tests);
}
