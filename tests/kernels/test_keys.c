/* The key table and its kernels, against a search through every earlier value. */
#include "column/key_table.h"
#include "kernels/keys.h"
#include "support/test.h"

typedef struct sample {
    size_t width, count;
    uint8_t *bytes;
    lath_span *spans;
} sample;

/* Values are drawn from `choices` near-twins: zeros but for two bytes, anywhere, and of any length. */
static sample make_sample(size_t width, size_t longest, size_t choices, size_t count, uint64_t seed) {
    uint8_t *bytes = calloc(count * (longest + 1) + LATH_PADDING, 1);
    lath_span *spans = guarded_alloc(count * sizeof *spans);
    CHECK(bytes, "out of memory");
    uint32_t end = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t choice = random_below(&seed, choices);
        uint32_t size = (uint32_t)(width ? width : random_below(&choice, longest + 1));
        for (int n = 0; size && n < 2; n++)
            bytes[end + random_below(&choice, size)] = random_word(&choice) % 3;
        spans[i] = (lath_span){end, end + size};
        end += size;
        if (!width) bytes[end++] = (uint8_t)random_word(&seed);
    }
    sample made = {width, count, guarded_copy(bytes, end + LATH_PADDING), spans};
    free(bytes);
    return made;
}

static bool is_row(const sample *in, size_t row, const uint8_t *bytes, size_t size) {
    lath_span span = in->spans[row];
    return span.end - span.start == size && !memcmp(in->bytes + span.start, bytes, size);
}

/* Returns how many rows the table took, in batches of random size. */
static size_t add_sample(lath_key_table *table, const sample *in, uint32_t *ids, uint64_t seed) {
    lath_error err;
    size_t done = 0, wanted = 0, taken = 0;
    for (; done < in->count && taken == wanted; done += taken) {
        wanted = random_below(&seed, 1200);
        wanted = LATH_MIN(wanted, in->count - done);
        lath_status status = in->width ? lath_key_table_add_fixed(table, in->bytes + done * in->width, wanted,
                                                                  ids + done, &taken, &err)
                                       : lath_key_table_add_text(table, in->spans + done, in->bytes, wanted,
                                                                 ids + done, &taken, &err);
        CHECK(status == LATH_OK, "%s", err.message);
    }
    return done;
}

static void check_sample(lath_key_table *table, sample in, size_t limit) {
    uint32_t *ids = guarded_alloc(in.count * sizeof *ids);
    size_t *first_rows = guarded_alloc(in.count * sizeof *first_rows);
    lath_key_table_reset(table, in.width, limit);
    size_t taken = add_sample(table, &in, ids, limit), distinct = 0, row = 0;
    for (; row < in.count; row++) {
        lath_span span = in.spans[row];
        size_t id = 0;
        while (id < distinct && !is_row(&in, first_rows[id], in.bytes + span.start, span.end - span.start))
            id++;
        if (limit && id == limit) break;
        if (id == distinct) first_rows[distinct++] = row;
        CHECK(row < taken && ids[row] == id, "width %zu, limit %zu, row %zu", in.width, limit, row);
    }
    CHECK(taken == row && table->count == distinct, "width %zu, limit %zu", in.width, limit);
    lath_column view = lath_key_table_view(table);
    for (size_t id = 0; id < distinct; id++) {
        lath_bytes value = in.width ? (lath_bytes){(const uint8_t *)view.values + id * in.width, in.width}
                                    : lath_column_text(&view, id);
        CHECK(is_row(&in, first_rows[id], value.data, value.size), "width %zu, id %zu", in.width, id);
    }
    guarded_free(first_rows);
    guarded_free(ids);
    guarded_free(in.spans);
    guarded_free(in.bytes);
}

TEST(numbers_values_in_first_seen_order) {
    static const size_t widths[] = {1, 2, 3, 4, 8, 12, 16, 32}, longest_texts[] = {0, 9, 17, 40, 200};
    static const size_t choices[] = {1, 5, 600}, limits[] = {0, 1, 4, 300};
    lath_key_table table = {0};
    for (size_t c = 0; c < LATH_COUNT_OF(choices); c++) {
        for (size_t l = 0; l < LATH_COUNT_OF(limits); l++) {
            for (size_t w = 0; w < LATH_COUNT_OF(widths); w++)
                check_sample(&table, make_sample(widths[w], widths[w], choices[c], 1500, l), limits[l]);
            for (size_t t = 0; t < LATH_COUNT_OF(longest_texts); t++)
                check_sample(&table, make_sample(0, longest_texts[t], choices[c], 1500, l), limits[l]);
        }
    }
    lath_key_table_free(&table);
}

/* Integers wander up or down at even steps, so the table's range grows, and one stray may then halve the
 * step, or end the range. */
TEST(numbers_evenly_spaced_integers) {
    static const uint64_t steps[] = {1, 2, 1000000, UINT64_C(1) << 52, UINT64_MAX - 5};
    static const uint64_t starts[] = {0, INT64_MAX - 200, UINT64_MAX - 200};
    lath_key_table table = {0};
    for (uint64_t seed = 0; seed < 120; seed++) {
        uint64_t random = seed, step = steps[seed % 5], start = starts[seed % 3];
        size_t width = (size_t)1 << seed % 4, stray = random_below(&random, 3000);
        sample in = make_sample(width, width, 1, 2000, seed);
        for (size_t i = 0; i < in.count; i++) {
            uint64_t value = start + (i / 4 + random_below(&random, 50)) * step;
            if (i == stray) value += seed < 60 ? step / 2 : random_word(&random);
            memcpy(in.bytes + i * width, &value, width);
        }
        check_sample(&table, in, seed % 7 ? 0 : 200);
    }
    lath_key_table_free(&table);
}

TEST(keeps_ids_while_growing_out_of_cache) {
    static const size_t widths[] = {4, 8, 12, 24};
    size_t distinct = (size_t)1 << LATH_KEY_CACHED_BITS, count = 2 * distinct;
    for (size_t w = 0; w < LATH_COUNT_OF(widths); w++) {
        size_t width = widths[w];
        sample in = {width, count, guarded_alloc(count * width + LATH_PADDING), NULL};
        uint32_t *ids = guarded_alloc(count * sizeof *ids);
        for (size_t i = 0; i < count; i++)
            lath_store32(in.bytes + (i + 1) * width - 4, i % distinct * 2654435761U);
        lath_key_table table = {.width = width};
        assert_int_equal(add_sample(&table, &in, ids, w), count);
        for (size_t i = 0; i < count; i++) CHECK(ids[i] == i % distinct, "width %zu, row %zu", width, i);
        lath_key_table_free(&table);
        guarded_free(ids);
        guarded_free(in.bytes);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(numbers_values_in_first_seen_order),
                                       cmocka_unit_test(numbers_evenly_spaced_integers),
                                       cmocka_unit_test(keeps_ids_while_growing_out_of_cache)};
    return RUN_ON_EACH_ISA(lath_keys, tests);
}
