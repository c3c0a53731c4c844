#include "base/codec.h"
#include "support/test.h"

static const lath_codec codecs[] = {LATH_CODEC_NONE,   LATH_CODEC_SNAPPY, LATH_CODEC_GZIP,
                                    LATH_CODEC_BROTLI, LATH_CODEC_ZSTD,   LATH_CODEC_LZ4_RAW};
static uint64_t seed = 14;

static void check_round_trip(lath_codec_context *context, lath_codec codec, int level, size_t size,
                             uint8_t mask) {
    uint8_t *bytes = guarded_alloc(size), *out = guarded_alloc(size + 1);
    for (size_t i = 0; i < size; i++) bytes[i] = (uint8_t)random_word(&seed) & mask;
    lath_buffer stored = {0};
    lath_error err;
    assert_int_equal(lath_buffer_append(&stored, "!", 1, &err), LATH_OK);
    assert_int_equal(lath_compress(context, codec, level, bytes, size, &stored, &err), LATH_OK);
    const uint8_t *stream = stored.data + 1;
    assert_int_equal(lath_decompress(context, codec, stream, stored.size - 1, out, size, &err), LATH_OK);
    CHECK(memcmp(out, bytes, size) == 0, "%s, %zu bytes", lath_codec_name(codec), size);
    assert_int_equal(lath_decompress(context, codec, stream, stored.size - 1, out, size + 1, &err),
                     LATH_CORRUPT);
    if (size > 1) {
        assert_int_equal(lath_decompress(context, codec, stream, stored.size - 1, out, size - 1, &err),
                         LATH_CORRUPT);
        assert_int_equal(lath_decompress(context, codec, stream, stored.size - 2, out, size, &err),
                         LATH_CORRUPT);
    }
    lath_buffer_free(&stored);
    guarded_free(out);
    guarded_free(bytes);
}

TEST(each_codec_gives_back_exactly_what_it_took) {
    static const size_t sizes[] = {0, 1, 100, 200000};
    lath_codec_context context = {0};
    for (size_t c = 0; c < LATH_COUNT_OF(codecs); c++) {
        for (size_t s = 0; s < LATH_COUNT_OF(sizes); s++) {
            check_round_trip(&context, codecs[c], 0, sizes[s], 0xFF);
            check_round_trip(&context, codecs[c], 5, sizes[s], 0x03);
        }
    }
    lath_codec_context_free(&context);
}

TEST(the_crc_is_that_of_gzip) { assert_int_equal(lath_crc32("123456789", 9), 0xCBF43926); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_codec_gives_back_exactly_what_it_took),
        cmocka_unit_test(the_crc_is_that_of_gzip),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
