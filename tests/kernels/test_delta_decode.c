#include "kernels/delta.h"
#include "kernels/delta_columns.h"

enum { GARBAGE = 0xFF, RANDOM_BATCHES = 0 };

typedef enum skipping { NO_SKIPS, SKIP_FIRST, SKIP_SECOND, SKIPPING_COUNT } skipping;

static uint64_t seed = 6;
static delta_column column;
static delta_stream stream;

static void check_next_values(lath_delta_decoder *decoder, size_t value_size, size_t first, size_t count) {
    uint8_t *out = guarded_alloc(count * value_size);
    const char *fault = lath_delta()->decode(decoder, value_size, out, count);
    CHECK(!fault, "%zu values from %zu of %zu: %s", count, first, column.count, fault);
    for (size_t i = 0; i < count; i++)
        CHECK(memcmp(out + i * value_size, &column.values[first + i], value_size) == 0,
              "%zu-byte value %zu of %zu, in a batch of %zu from %zu", value_size, first + i, column.count,
              count, first);
    guarded_free(out);
}

/* Reads the first `size` bytes of `stream`, decoding every batch or skipping every other one. */
static void check_batches(size_t size, size_t value_size, size_t batch, skipping skips) {
    uint8_t *bytes = guarded_copy(stream.bytes, size);
    lath_delta_decoder decoder;
    assert_null(lath_delta()->start(&decoder, bytes, size));
    for (size_t done = 0, turn = 0; done < column.count; turn++) {
        assert_int_equal(decoder.values_left, column.count - done);
        size_t wanted = batch ? batch : random_below(&seed, 300),
               count = LATH_MIN(wanted, column.count - done);
        if (skips == SKIP_FIRST + turn % 2) assert_null(lath_delta()->skip(&decoder, value_size, count));
        else check_next_values(&decoder, value_size, done, count);
        done += count;
    }
    assert_int_equal(decoder.values_left, 0);
    CHECK(decoder.next == bytes + LATH_MIN(size, stream.size), "the end of %zu values", column.count);
    guarded_free(bytes);
}

static void check_stream(size_t size, size_t value_size) {
    static const size_t batches[] = {MAX_VALUES, RANDOM_BATCHES, 1, 33, 100};
    for (size_t i = 0; i < LATH_COUNT_OF(batches); i++)
        for (skipping skips = 0; skips < SKIPPING_COUNT; skips++)
            check_batches(size, value_size, batches[i], skips);
}

static void check_shape(delta_shape shape) {
    naive_encode(&stream, &column, shape, 0);
    check_stream(stream.size, column.bits / 8);
}

static void check_usual(void) { check_shape(usual_shape); }

static void check_garbage_and_following_data(void) {
    naive_encode(&stream, &column, usual_shape, GARBAGE);
    memset(stream.bytes + stream.size, GARBAGE, 200);
    check_stream(stream.size + column.count % 200, column.bits / 8);
}

static void check_unpadded(void) {
    naive_encode(&stream, &column, usual_shape, GARBAGE);
    check_stream(stream.unpadded_size, column.bits / 8);
}

static void check_low_halves(void) {
    if (column.bits != 64) return;
    naive_encode(&stream, &column, usual_shape, 0);
    check_stream(stream.size, sizeof(int32_t));
}

TEST(decodes_every_width_and_count_and_wraps_around) { for_each_column(&column, &seed, check_usual); }
TEST(ignores_padding_unneeded_widths_and_what_follows) {
    for_each_column(&column, &seed, check_garbage_and_following_data);
}
TEST(accepts_a_last_miniblock_without_padding) { for_each_column(&column, &seed, check_unpadded); }
TEST(keeps_the_low_32_bits_of_int32_written_with_64) { for_each_column(&column, &seed, check_low_halves); }

/* The second example of the specification in blocks of 128, which also anchors the naive encoder. */
TEST(decodes_the_example_of_the_specification) {
    static const uint8_t bytes[] = {0x80, 0x01, 4, 8, 14, 3, 2, 0, 0, 0, 0xC0, 0x3F, 0, 0, 0, 0, 0, 0};
    column = (delta_column){.bits = 32, .count = 8, .values = {7, 5, 3, 1, 2, 3, 4, 5}};
    check_usual();
    assert_int_equal(stream.size, sizeof bytes);
    assert_memory_equal(stream.bytes, bytes, sizeof bytes);
}

TEST(decodes_other_block_shapes) {
    static const delta_shape shapes[] = {{128, 1},  {128, 2},  {256, 4},   {256, 8}, {384, 4},
                                         {384, 12}, {1024, 1}, {1024, 32}, {2048, 8}};
    static const uint8_t widths[] = {9, 9, 9, 0, 0, 31, 31, 4, 9, 9, 1};
    for (column.bits = 32; column.bits <= 64; column.bits += 32) {
        for (size_t i = 0; i < LATH_COUNT_OF(shapes); i++) {
            const size_t counts[] = {2, shapes[i].block, shapes[i].block + 1, 3 * shapes[i].block + 70};
            for (size_t c = 0; c < LATH_COUNT_OF(counts); c++) {
                column.count = counts[c];
                fill_with_widths(&column, shapes[i], widths, sizeof widths, &seed);
                check_shape(shapes[i]);
            }
        }
    }
}

/* Every arrangement of three widths in a block, repeated so that equal widths also meet across blocks. */
TEST(starts_and_stops_runs_of_equal_width) {
    column.count = 3 * usual_shape.block + 1;
    for (column.bits = 32; column.bits <= 64; column.bits += 32) {
        const uint8_t choices[] = {0, 5, column.bits - 3};
        for (int n = 0; n < 3 * 3 * 3 * 3; n++) {
            const uint8_t widths[] = {choices[n % 3], choices[n / 3 % 3], choices[n / 9 % 3],
                                      choices[n / 27]};
            fill_with_widths(&column, usual_shape, widths, sizeof widths, &seed);
            check_usual();
        }
    }
}

/* A writer may leave the previous block's widths in place, which must not lengthen the last run. */
TEST(ends_a_run_at_the_last_needed_miniblock) {
    const uint8_t width = 9;
    for (column.bits = 32; column.bits <= 64; column.bits += 32) {
        for (column.count = 130; column.count <= 257; column.count++) {
            fill_with_widths(&column, usual_shape, &width, 1, &seed);
            naive_encode(&stream, &column, usual_shape, width);
            check_stream(stream.size + 400, column.bits / 8);
        }
    }
}

TEST(stops_a_batch_anywhere_inside_a_run) {
    static const uint8_t widths[] = {11, 11, 11, 11, 11, 11, 11, 11, 0, 0, 0, 0, 0, 6, 6, 6};
    const delta_shape shape = {256, 8};
    column.count = 600;
    for (column.bits = 32; column.bits <= 64; column.bits += 32) {
        fill_with_widths(&column, shape, widths, sizeof widths, &seed);
        naive_encode(&stream, &column, shape, 0);
        for (size_t batch = 1; batch <= 520; batch++)
            for (skipping skips = 0; skips < SKIPPING_COUNT; skips++)
                check_batches(stream.size, column.bits / 8, batch, skips);
    }
}

/* Whether reading `count` values from the first `size` bytes fails. Decoding and skipping must agree. */
static bool is_refused(size_t size, size_t count) {
    size_t value_size = column.bits / 8;
    uint8_t *bytes = guarded_copy(stream.bytes, size), *out = guarded_alloc(count * value_size);
    lath_delta_decoder decoder;
    bool refused = lath_delta()->start(&decoder, bytes, size) != NULL;
    if (!refused) {
        lath_delta_decoder skipper = decoder;
        refused = lath_delta()->decode(&decoder, value_size, out, count) != NULL;
        CHECK(refused == (lath_delta()->skip(&skipper, value_size, count) != NULL), "%zu bytes", size);
        CHECK(refused || decoder.next <= bytes + size, "the end of %zu bytes", size);
    }
    guarded_free(out);
    guarded_free(bytes);
    return refused;
}

static void encode_sample(unsigned bits) {
    column.bits = bits, column.count = 300;
    fill_with_widths(&column, usual_shape, (const uint8_t[]){3, 3, 0, 17, 17}, 5, &seed);
    naive_encode(&stream, &column, usual_shape, 0);
}

TEST(refuses_a_stream_cut_short_or_read_too_far) {
    for (unsigned bits = 32; bits <= 64; bits += 32) {
        encode_sample(bits);
        for (size_t size = 0; size <= stream.size; size++)
            CHECK(is_refused(size, column.count) == (size < stream.unpadded_size), "%zu bytes", size);
        assert_true(is_refused(stream.size, column.count + 1));
    }
}

TEST(refuses_impossible_block_shapes) {
    static const delta_shape shapes[] = {{0, 4},
                                         {128, 0},
                                         {0, 0},
                                         {100, 4},
                                         {128, 3},
                                         {128, 8},
                                         {128, 256},
                                         {(1UL << 32) + 128, 4},
                                         {128, (1UL << 32) + 4}};
    column.bits = 64;
    for (size_t i = 0; i < LATH_COUNT_OF(shapes); i++) {
        memset(&stream, 0, sizeof stream);
        put_varint(&stream, shapes[i].block);
        put_varint(&stream, shapes[i].miniblocks);
        put_varint(&stream, 2);
        CHECK(is_refused(1000, 2), "blocks of %zu in %zu", shapes[i].block, shapes[i].miniblocks);
    }
    memset(stream.bytes, 0x80, 1000);
    assert_true(is_refused(1000, 1));
}

TEST(refuses_a_width_over_64_only_when_it_is_used) {
    for (column.bits = 32; column.bits <= 64; column.bits += 32) {
        for (uint8_t count = 1; count <= 100; count++) {
            stream = (delta_stream){.bytes = {0x80, 0x01, 4, count, 0, 0, 1, 65, 1, 1}};
            CHECK(is_refused(1000, count) == (count > 33), "%u values", count);
        }
    }
}

TEST(stays_in_bounds_whichever_byte_is_changed) {
    static const uint8_t changes[] = {0x01, 0x20, 0x40, 0x80, 0xFF};
    for (unsigned bits = 32; bits <= 64; bits += 32) {
        encode_sample(bits);
        size_t refusals = 0;
        for (size_t place = 0; place < stream.size; place++) {
            for (size_t i = 0; i < sizeof changes; i++) {
                stream.bytes[place] ^= changes[i];
                refusals += is_refused(stream.size, column.count);
                stream.bytes[place] ^= changes[i];
            }
        }
        assert_true(refusals > 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(decodes_every_width_and_count_and_wraps_around),
        cmocka_unit_test(ignores_padding_unneeded_widths_and_what_follows),
        cmocka_unit_test(accepts_a_last_miniblock_without_padding),
        cmocka_unit_test(keeps_the_low_32_bits_of_int32_written_with_64),
        cmocka_unit_test(decodes_the_example_of_the_specification),
        cmocka_unit_test(decodes_other_block_shapes),
        cmocka_unit_test(starts_and_stops_runs_of_equal_width),
        cmocka_unit_test(ends_a_run_at_the_last_needed_miniblock),
        cmocka_unit_test(stops_a_batch_anywhere_inside_a_run),
        cmocka_unit_test(refuses_a_stream_cut_short_or_read_too_far),
        cmocka_unit_test(refuses_impossible_block_shapes),
        cmocka_unit_test(refuses_a_width_over_64_only_when_it_is_used),
        cmocka_unit_test(stays_in_bounds_whichever_byte_is_changed),
    };
    return RUN_ON_EACH_ISA(lath_delta, tests);
}
