#include "kernels/bitmap.h"
#include "kernels/naive_bits.h"
#include "support/test.h"

enum { MAX_OFFSET = 72, MAX_COUNT = 200, LONG_COUNT = 4200, MAX_BYTES = (MAX_OFFSET + LONG_COUNT) / 8 + 1 };

typedef enum pattern { ALL_FALSE, ALL_TRUE, RANDOM, ANY_BYTES, PATTERN_COUNT } pattern;

static uint64_t seed = 1;

static uint8_t *make_bools(pattern kind, size_t count) {
    uint8_t *bools = guarded_alloc(count);
    for (size_t i = 0; i < count; i++) {
        uint64_t word = random_word(&seed);
        bools[i] = kind == ALL_FALSE ? 0 : kind == ALL_TRUE ? 1 : word & 1;
        if (kind == ANY_BYTES && bools[i]) bools[i] = word & 2 ? 1U << (word >> 8 & 7) : word >> 8;
    }
    return bools;
}

/* A bitmap with exactly the room for an append, and what it must hold afterwards. */
typedef struct append {
    uint8_t *bitmap;
    uint8_t expected[MAX_BYTES];
    size_t offset, count, size, ones;
} append;

/* Everything after the earlier bits starts as garbage, so the padding is zero only if it was cleared. */
static void start_append(append *a, size_t offset, const uint8_t *bools, size_t count) {
    a->offset = offset, a->count = count, a->size = (offset + count + 7) / 8, a->ones = 0;
    random_fill(&seed, a->expected, a->size);
    if (count == 0) naive_put_bits(a->expected, offset, a->size * 8 - offset, 0);
    a->bitmap = guarded_copy(a->expected, a->size);
    for (size_t i = 0; i < count; i++) {
        naive_put_bits(a->expected, offset + i, 1, bools[i] != 0);
        a->ones += bools[i] != 0;
    }
    naive_put_bits(a->expected, offset + count, a->size * 8 - offset - count, 0);
}

static void finish_append(append *a) {
    CHECK(memcmp(a->bitmap, a->expected, a->size) == 0, "%zu bits at offset %zu", a->count, a->offset);
    guarded_free(a->bitmap);
}

static void for_each_case(void (*check)(size_t offset, const uint8_t *bools, size_t count, pattern kind)) {
    static const size_t long_counts[] = {255, 256, 257, 511, 512, 513, 1023, 1024, 4096, LONG_COUNT};
    for (size_t i = 0; i <= MAX_COUNT + LATH_COUNT_OF(long_counts); i++) {
        size_t count = i <= MAX_COUNT ? i : long_counts[i - MAX_COUNT - 1];
        for (pattern kind = 0; kind < PATTERN_COUNT; kind++) {
            uint8_t *bools = make_bools(kind, count);
            for (size_t offset = 0; offset <= MAX_OFFSET; offset++) check(offset, bools, count, kind);
            guarded_free(bools);
        }
    }
}

/* The bools as bits from `first` on, with garbage on both sides. */
static uint8_t *make_bits(size_t first, const uint8_t *bools, size_t count) {
    size_t size = (first + count + 7) / 8;
    uint8_t *bits = guarded_alloc(size);
    random_fill(&seed, bits, size);
    for (size_t i = 0; i < count; i++) naive_put_bits(bits, first + i, 1, bools[i] != 0);
    return bits;
}

static void check_append_bools(size_t offset, const uint8_t *bools, size_t count, pattern kind) {
    append a;
    start_append(&a, offset, bools, count);
    size_t ones = lath_bitmap_append_bools(a.bitmap, offset, bools, count);
    CHECK(ones == a.ones, "%zu bools of pattern %d at offset %zu", count, kind, offset);
    finish_append(&a);
}

static void check_append_bits(size_t offset, const uint8_t *bools, size_t count, pattern kind) {
    if (kind == ANY_BYTES) return;
    /* Nine offsets share each alignment, so dividing by 8 pairs it with every alignment of the source. */
    size_t first = offset / 8 + (kind == RANDOM ? 0 : 56);
    uint8_t *bits = make_bits(first, bools, count);
    append a;
    start_append(&a, offset, bools, count);
    lath_bitmap()->append_bits(a.bitmap, offset, bits, first, count);
    finish_append(&a);
    guarded_free(bits);
}

static void check_append_repeated(size_t offset, const uint8_t *bools, size_t count, pattern kind) {
    if (kind != ALL_FALSE && kind != ALL_TRUE) return;
    append a;
    start_append(&a, offset, bools, count);
    lath_bitmap()->append_repeated(a.bitmap, offset, kind == ALL_TRUE, count);
    finish_append(&a);
}

static void check_count_ones(size_t offset, const uint8_t *bools, size_t count, pattern kind) {
    if (kind == ANY_BYTES) return;
    uint8_t *bits = make_bits(offset, bools, count);
    size_t ones = 0;
    for (size_t i = 0; i < count; i++) ones += bools[i];
    CHECK(lath_bitmap()->count_ones(bits, offset, count) == ones, "%zu bits from %zu", count, offset);
    guarded_free(bits);
}

TEST(appends_bools) { for_each_case(check_append_bools); }
TEST(appends_bits) { for_each_case(check_append_bits); }
TEST(appends_a_repeated_bit) { for_each_case(check_append_repeated); }
TEST(counts_ones) { for_each_case(check_count_ones); }

TEST(reads_nothing_before_the_bools) {
    for (size_t count = 0; count <= MAX_COUNT; count++) {
        uint8_t *made = make_bools(RANDOM, count), *bools = guarded_copy_at_start(made, count);
        for (size_t offset = 0; offset < 8; offset++) check_append_bools(offset, bools, count, RANDOM);
        guarded_free(bools);
        guarded_free(made);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(appends_bools),
        cmocka_unit_test(appends_bits),
        cmocka_unit_test(appends_a_repeated_bit),
        cmocka_unit_test(counts_ones),
        cmocka_unit_test(reads_nothing_before_the_bools),
    };
    return RUN_ON_EACH_ISA(lath_bitmap, tests);
}
