#include "kernels/texts.h"
#include "support/test.h"

enum { MAX_ROWS = 70, ENTRIES = 9, START = 5 };

static uint64_t seed = 31;

/* Each row is an entry, named by its index or by its span. */
static void check_rows(size_t rows, size_t limit, bool is_indexed) {
    uint32_t offsets[ENTRIES + 1] = {3}, indices[MAX_ROWS], spans[2 * MAX_ROWS], ends[MAX_ROWS];
    size_t longest_entry = 0, longest = 0, total = 0;
    for (size_t i = 0; i < ENTRIES; i++) {
        size_t size = random_below(&seed, 3) ? random_below(&seed, limit + 1) : limit;
        offsets[i + 1] = offsets[i] + (uint32_t)size;
        longest_entry = LATH_MAX(longest_entry, size);
    }
    for (size_t i = 0; i < rows; i++) {
        indices[i] = (uint32_t)random_below(&seed, ENTRIES);
        spans[2 * i] = offsets[indices[i]];
        spans[2 * i + 1] = offsets[indices[i] + 1];
        total += spans[2 * i + 1] - spans[2 * i];
        longest = LATH_MAX(longest, spans[2 * i + 1] - spans[2 * i]);
    }
    uint8_t *bytes = guarded_alloc(offsets[ENTRIES] + LATH_PADDING);
    uint8_t *out = guarded_alloc(START + total + LATH_PADDING);
    random_fill(&seed, bytes, offsets[ENTRIES] + LATH_PADDING);
    memcpy(out, "kept", START);

    lath_scattered_text text = {bytes, is_indexed ? offsets : spans, is_indexed ? indices : NULL, rows};
    assert_int_equal(lath_texts()->longest(offsets, ENTRIES), longest_entry);
    assert_int_equal(lath_texts()->measure(&text).total, total);
    assert_int_equal(lath_texts()->measure(&text).longest, longest);
    assert_int_equal(lath_texts()->join(&text, longest, out, START, ends), START + total);
    assert_memory_equal(out, "kept", START);
    for (size_t i = 0, at = START; i < rows; at = ends[i++]) {
        assert_int_equal(ends[i] - at, spans[2 * i + 1] - spans[2 * i]);
        assert_memory_equal(out + at, bytes + spans[2 * i], ends[i] - at);
    }
    guarded_free(out);
    guarded_free(bytes);
}

TEST(measures_and_joins_text_of_any_length) {
    static const size_t limits[] = {0, 1, 16, 17, 32, 33, 64, 65, 200, 1024, 1025};
    for (size_t i = 0; i < LATH_COUNT_OF(limits); i++)
        for (size_t rows = 0; rows <= MAX_ROWS; rows++) {
            check_rows(rows, limits[i], false);
            check_rows(rows, limits[i], true);
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(measures_and_joins_text_of_any_length)};
    return RUN_ON_EACH_ISA(lath_texts, tests);
}
