#include "base/varint.h"
#include "kernels/hybrid.h"
#include "kernels/naive_bits.h"
#include "support/test.h"

enum { COUNT = 5000, MAX_RUN = 600 };

static uint64_t seed = 11;

typedef struct stream {
    uint32_t values[COUNT + MAX_RUN];
    uint8_t *bytes;
    lath_hybrid_decoder decoder;
} stream;

/* Runs of both kinds, short and long, with values below `limit`. */
static void make_stream(stream *s, unsigned width, uint64_t limit) {
    static uint8_t bytes[8 * (COUNT + MAX_RUN) + LATH_PADDING];
    uint8_t *at = memset(bytes, 0xFF, sizeof bytes);
    for (size_t made = 0, length; made < COUNT; made += length) {
        bool packed = random_below(&seed, 2);
        length = random_below(&seed, random_below(&seed, 4) ? 30 : MAX_RUN);
        if (packed) length -= length % 8;
        at = lath_varint_write(at, packed ? length / 8 * 2 + 1 : length * 2);
        uint32_t repeated = (uint32_t)random_below(&seed, limit);
        for (size_t i = 0; i < length; i++) {
            s->values[made + i] = packed ? (uint32_t)random_below(&seed, limit) : repeated;
            if (packed) naive_put_bits(at, i * width, width, s->values[made + i]);
        }
        if (!packed) memcpy(at, &repeated, (width + 7) / 8);
        at += packed ? length / 8 * width : (width + 7) / 8;
    }
    size_t size = (size_t)(at - bytes);
    s->bytes = guarded_copy(bytes, size + LATH_PADDING);
    s->decoder = lath_hybrid_start(s->bytes, size, width);
}

typedef void batch_check(stream *s, const uint32_t *expected, size_t count, size_t parameter);

/* Reads a stream in batches of any size, skipping some. */
static void check_stream(unsigned width, uint64_t limit, batch_check *check, size_t parameter) {
    static stream s;
    make_stream(&s, width, limit);
    for (size_t at = 0, count; at < COUNT; at += count) {
        count = random_below(&seed, random_below(&seed, 3) ? 70 : 1500);
        count = LATH_MIN(count, COUNT - at);
        if (random_below(&seed, 4)) check(&s, s.values + at, count, parameter);
        else assert_null(lath_hybrid()->skip(&s.decoder, count));
    }
    assert_non_null(lath_hybrid()->skip(&s.decoder, MAX_RUN));
    guarded_free(s.bytes);
}

static void check_bits(stream *s, const uint32_t *expected, size_t count, size_t length) {
    uint8_t *bitmap = guarded_alloc(lath_bitmap_bytes(length + count) + LATH_PADDING);
    assert_null(lath_hybrid()->read_bits(&s->decoder, count, bitmap, length));
    for (size_t i = 0; i < length; i++) assert_int_equal(lath_bit_get(bitmap, i), GUARD_FILL >> i % 8 & 1);
    for (size_t i = 0; count && (i < count || (length + i) % 8); i++)
        CHECK(lath_bit_get(bitmap, length + i) == (i < count && expected[i]), "bit %zu of %zu", i, count);
    guarded_free(bitmap);
}

static void check_bytes(stream *s, const uint32_t *expected, size_t count, size_t width) {
    uint8_t *out = guarded_alloc(count + LATH_PADDING);
    assert_null(lath_hybrid()->read_bytes(&s->decoder, count, out));
    for (size_t i = 0; i < count; i++) CHECK(out[i] == expected[i], "value %zu of width %zu", i, width);
    guarded_free(out);
}

static void check_indices(stream *s, const uint32_t *expected, size_t count, size_t width) {
    uint32_t *out = guarded_alloc(count * sizeof *out + LATH_PADDING);
    size_t largest = 0;
    for (size_t i = 0; i < count; i++) largest = LATH_MAX(largest, expected[i]);
    lath_hybrid_decoder copy = s->decoder;
    if (count) assert_non_null(lath_hybrid()->read_indices(&copy, count, largest, out));
    assert_null(lath_hybrid()->read_indices(&s->decoder, count, largest + 1, out));
    CHECK(memcmp(out, expected, count * sizeof *out) == 0, "%zu values of width %zu", count, width);
    guarded_free(out);
}

enum { ENTRIES = 21 };

static void check_entries(stream *s, const uint32_t *expected, size_t count, size_t size) {
    uint8_t *entries = guarded_alloc(ENTRIES * size + LATH_PADDING);
    uint8_t *out = guarded_alloc(count * size + LATH_PADDING);
    random_fill(&seed, entries, ENTRIES * size);
    lath_hybrid_decoder copy = s->decoder;
    if (count) assert_non_null(lath_hybrid()->look_up(&copy, count, expected[0], entries, size, out));
    assert_null(lath_hybrid()->look_up(&s->decoder, count, ENTRIES, entries, size, out));
    for (size_t i = 0; i < count; i++)
        assert_memory_equal(out + i * size, entries + expected[i] * size, size);
    guarded_free(out);
    guarded_free(entries);
}

TEST(appends_bits_at_every_offset) {
    for (size_t length = 0; length < 20; length++) check_stream(1, 2, check_bits, length);
}

TEST(reads_bytes_of_every_width) {
    for (unsigned width = 0; width <= 8; width++) check_stream(width, 1U << width, check_bytes, width);
}

TEST(reads_and_bounds_indices_of_every_width) {
    for (unsigned width = 0; width <= 32; width++)
        check_stream(width, UINT64_C(1) << width, check_indices, width);
}

TEST(looks_up_entries_of_any_size) {
    for (size_t size = 1; size <= 17; size++) check_stream(5, ENTRIES, check_entries, size);
}

TEST(refuses_a_repeated_value_beyond_its_width) {
    uint8_t bytes[2 + LATH_PADDING] = {2, 4}, out[1 + LATH_PADDING];
    lath_hybrid_decoder decoder = lath_hybrid_start(bytes, 2, 2);
    assert_non_null(lath_hybrid()->read_bytes(&decoder, 1, out));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(appends_bits_at_every_offset),
        cmocka_unit_test(reads_bytes_of_every_width),
        cmocka_unit_test(reads_and_bounds_indices_of_every_width),
        cmocka_unit_test(looks_up_entries_of_any_size),
        cmocka_unit_test(refuses_a_repeated_value_beyond_its_width),
    };
    return RUN_ON_EACH_ISA(lath_hybrid, tests);
}
