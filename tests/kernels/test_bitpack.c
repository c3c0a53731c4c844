#include "kernels/bitpack.h"
#include "kernels/naive_bits.h"
#include "support/test.h"

enum { MAX_WIDTH = 32, MAX_COUNT = 264 };

static uint64_t seed = 3;

static void check_pack(unsigned width, size_t count, bool all_ones) {
    uint32_t *values = guarded_alloc(count * sizeof *values);
    uint8_t expected[MAX_COUNT * sizeof *values] = {0};
    uint64_t limit = UINT64_C(1) << width;
    for (size_t i = 0; i < count; i++) {
        values[i] = (uint32_t)(all_ones ? limit - 1 : random_below(&seed, limit));
        naive_put_bits(expected, i * width, width, values[i]);
    }
    size_t size = count * width / 8;
    uint8_t *out = guarded_alloc(size + LATH_PADDING);
    lath_bitpack()->pack(values, width, count, out);
    CHECK(memcmp(out, expected, size) == 0, "%zu values of width %u", count, width);
    guarded_free(out);
    guarded_free(values);
}

TEST(packs_every_width_and_count) {
    for (unsigned width = 0; width <= MAX_WIDTH; width++) {
        for (size_t count = 0; count <= MAX_COUNT; count += 8) {
            check_pack(width, count, false);
            check_pack(width, count, true);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(packs_every_width_and_count),
    };
    return RUN_ON_EACH_ISA(lath_bitpack, tests);
}
