#include "kernels/grid.h"
#include "support/test.h"

#include <stdio.h>

enum { MAX_CELL = 200, CELLS = 12 };

typedef struct cells {
    uint8_t *text;
    lath_span spans[CELLS];
    size_t size;
} cells;

/* Neighbours, so that a kernel that looks past a cell's end sees the next one's special bytes. */
static cells random_cells(uint64_t *seed) {
    static const char special[] = "\"\"\\N #,;|\t\r\n\b\f\x01\x1F\x7F\xA2\xFF";
    uint8_t text[CELLS * MAX_CELL + LATH_PADDING];
    uint64_t rarity = 1 + random_below(seed, 2) * random_below(seed, 300);
    for (size_t i = 0; i < sizeof text; i++)
        text[i] = random_below(seed, rarity) ? (uint8_t)('a' + i % 26)
                                             : (uint8_t)special[random_below(seed, sizeof special)];
    cells made = {0};
    for (size_t i = 0; i < CELLS; i++) {
        made.spans[i].start = (uint32_t)made.size;
        made.size += random_below(seed, random_below(seed, 2) ? 4 : MAX_CELL);
        made.spans[i].end = (uint32_t)made.size;
    }
    made.text = guarded_copy(text, made.size + LATH_PADDING);
    return made;
}

static size_t naive_csv(const uint8_t *cell, size_t size, char *out) {
    bool quoted = !size || cell[0] == ' ' || cell[0] == '#' || (size == 2 && !memcmp(cell, "\\N", 2));
    for (size_t i = 0; i < size; i++) quoted |= cell[i] && strchr("\"\r\n\t,;|", cell[i]);
    size_t at = 0;
    if (quoted) out[at++] = '"';
    for (size_t i = 0; i < size; i++) {
        if (cell[i] == '"') out[at++] = '"';
        out[at++] = (char)cell[i];
    }
    if (quoted) out[at++] = '"';
    return at;
}

static size_t naive_json(const uint8_t *cell, size_t size, char *out) {
    static const char raw[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";
    size_t at = 0;
    out[at++] = '"';
    for (size_t i = 0; i < size; i++) {
        const char *found = cell[i] ? strchr(raw, cell[i]) : NULL;
        if (found) at += (size_t)snprintf(out + at, 3, "\\%c", letters[found - raw]);
        else if (cell[i] < ' ') at += (size_t)snprintf(out + at, 7, "\\u%04x", cell[i]);
        else out[at++] = (char)cell[i];
    }
    out[at++] = '"';
    return at;
}

static void check_quoting(bool json) {
    uint64_t seed = 1;
    for (size_t round = 0; round < 2000; round++) {
        cells in = random_cells(&seed);
        lath_span spans[CELLS];
        memcpy(spans, in.spans, sizeof spans);
        size_t room =
            1 + in.size * (json ? LATH_JSON_GROWTH : LATH_CSV_GROWTH) + (size_t)CELLS * LATH_QUOTE_MARGIN;
        uint8_t *out = guarded_alloc(room + LATH_PADDING);
        size_t end =
            (json ? lath_grids()->quote_json : lath_grids()->quote_csv)(in.text, spans, CELLS, out, 1);
        CHECK(out[0] == GUARD_FILL && end <= room && end >= spans[CELLS - 1].end, "round %zu", round);
        for (size_t i = 0; i < CELLS; i++) {
            char want[MAX_CELL * LATH_JSON_GROWTH + LATH_QUOTE_MARGIN];
            size_t size = (json ? naive_json : naive_csv)(in.text + in.spans[i].start,
                                                          in.spans[i].end - in.spans[i].start, want);
            const uint8_t *got = out + spans[i].start;
            CHECK(spans[i].end - spans[i].start == size && !memcmp(got, want, size), "round %zu, cell %zu",
                  round, i);
            CHECK(got[0] == '"' || (got[-1] == '"' && got[size] == '"'), "round %zu, cell %zu", round, i);
        }
        guarded_free(out);
        guarded_free(in.text);
    }
}

TEST(csv_quoting) { check_quoting(false); }
TEST(json_quoting) { check_quoting(true); }

TEST(rows_are_joined_with_their_followers) {
    uint64_t seed = 2;
    for (size_t round = 0; round < 500; round++) {
        cells in = random_cells(&seed);
        assert_int_equal(lath_grids()->total_size(in.spans, CELLS), in.size);
        lath_grid grid = {in.text, in.spans, 4, 1 + round % 3, round % 5, (const uint8_t *)":,\n"};
        uint8_t want[CELLS * (MAX_CELL + 1)];
        size_t size = 0;
        for (size_t row = 0; row < grid.rows; row++) {
            for (size_t column = 0; column < grid.columns; column++) {
                lath_span span = in.spans[column * grid.stride + row];
                for (size_t at = span.start; at < span.end; at++) want[size++] = in.text[at];
                want[size++] = grid.followers[column];
            }
        }
        uint8_t *out = guarded_alloc(size + LATH_PADDING);
        CHECK(lath_grids()->join(&grid, out) == out + size && !memcmp(out, want, size), "round %zu", round);
        guarded_free(out);
        guarded_free(in.text);
    }
}

TEST(nulls_get_their_cell) {
    enum { ROWS = 40, SPARE = LATH_PADDING / sizeof(lath_span) };
    uint64_t seed = 3;
    for (size_t round = 0; round < 300; round++) {
        uint8_t validity[ROWS + LATH_PADDING];
        for (size_t i = 0; i < sizeof validity; i++) validity[i] = (uint8_t)random_below(&seed, 256);
        lath_span spans[ROWS + SPARE];
        for (uint32_t i = 0; i < ROWS + SPARE; i++) spans[i] = (lath_span){i, i + 1};
        size_t first = round % 23, count = round % ROWS;
        lath_grids()->fill_nulls(validity, first, count, (lath_span){70, 90}, spans);
        for (uint32_t i = 0; i < count; i++) {
            bool valid = lath_bit_get(validity, first + i);
            CHECK(spans[i].start == (valid ? i : 70) && spans[i].end == (valid ? i + 1 : 90), "round %zu",
                  round);
        }
    }
}

TEST(values_are_quoted_like_text) {
    uint64_t seed = 1;
    for (size_t round = 0; round < 4000; round++) {
        cells in = random_cells(&seed);
        lath_span spans[CELLS];
        memcpy(spans, in.spans, sizeof spans);
        size_t count = 1 + round % CELLS, room = in.size * LATH_CSV_GROWTH + count * LATH_QUOTE_MARGIN;
        uint8_t *out = guarded_alloc(room + LATH_PADDING);
        size_t end = lath_grids()->quote_values(in.text, spans, count, out, 0);
        for (size_t i = 0; i < count; i++) {
            char want[MAX_CELL * LATH_CSV_GROWTH + LATH_QUOTE_MARGIN];
            size_t bare = in.spans[i].end - in.spans[i].start, got = spans[i].end - spans[i].start;
            size_t size = bare || got ? naive_csv(in.text + in.spans[i].start, bare, want) : 0;
            CHECK(spans[i].end <= end && got == size && !memcmp(out + spans[i].start, want, size),
                  "round %zu", round);
        }
        guarded_free(out);
        guarded_free(in.text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(csv_quoting),
        cmocka_unit_test(values_are_quoted_like_text),
        cmocka_unit_test(json_quoting),
        cmocka_unit_test(nulls_get_their_cell),
        cmocka_unit_test(rows_are_joined_with_their_followers),
    };
    return RUN_ON_EACH_ISA(lath_grids, tests);
}
