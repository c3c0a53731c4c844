#include "kernels/split.h"
#include "support/test.h"

enum { MAX_TEXT = 900 };

typedef struct naive_split {
    uint32_t ends[MAX_TEXT], drops[MAX_TEXT];
    size_t end_count, drop_count, line_count, fault_at;
    bool ends_quoted;
} naive_split;

typedef enum place { LINE_START, FIELD_START, AFTER_SPACE, UNQUOTED, QUOTED, AFTER_QUOTE, COMMENT } place;

static bool is(uint8_t byte, uint8_t rule) { return byte == rule && rule != LATH_NO_BYTE; }

static bool is_special(uint8_t byte, const lath_split_rules *r) {
    return lath_is_line_end(byte) || is(byte, r->delimiter) || is(byte, r->quote) || is(byte, r->escape);
}

static place after_ordinary_byte(place now, uint8_t byte, const lath_split_rules *r) {
    if (now == LINE_START && is(byte, r->comment)) return COMMENT;
    if (now <= AFTER_SPACE && is(byte, r->quote)) return QUOTED;
    if (now == FIELD_START && r->spaced && byte == ' ') return AFTER_SPACE;
    return now == COMMENT ? COMMENT : UNQUOTED;
}

/* A byte at a time, as the rules read. */
static void split_naively(const uint8_t *text, size_t size, const lath_split_rules *r, naive_split *out) {
    *out = (naive_split){.fault_at = SIZE_MAX};
    place now = LINE_START;
    for (uint32_t at = 0; at < size && out->fault_at == SIZE_MAX; at++) {
        uint8_t byte = text[at];
        if (now == AFTER_QUOTE && is(byte, r->quote)) {
            out->drops[out->drop_count++] = at - 1;
            now = QUOTED;
        } else if (now == AFTER_QUOTE && !lath_is_line_end(byte) && !is(byte, r->delimiter))
            out->fault_at = at;
        else if (now != COMMENT && is(byte, r->escape) && at + 1 < size && is_special(text[at + 1], r)) {
            out->drops[out->drop_count++] = at++;
            at += text[at] == '\r' && at + 1 < size && text[at + 1] == '\n';
            now = now == QUOTED ? QUOTED : UNQUOTED;
        } else if (now == QUOTED) now = is(byte, r->quote) ? AFTER_QUOTE : QUOTED;
        else if (lath_is_line_end(byte)) {
            out->ends[out->end_count++] = at;
            out->line_count++;
            at += byte == '\r' && at + 1 < size && text[at + 1] == '\n';
            now = LINE_START;
        } else if (now != COMMENT && is(byte, r->delimiter)) {
            out->ends[out->end_count++] = at;
            now = FIELD_START;
        } else now = after_ordinary_byte(now, byte, r);
    }
    out->ends_quoted = now == QUOTED;
}

static void check_split(const uint8_t *text, size_t size, const lath_split_rules *rules, int round) {
    naive_split want;
    split_naively(text, size, rules, &want);
    uint8_t *guarded = guarded_copy(text, size + LATH_PADDING);
    lath_split got = {.ends = guarded_alloc((size + 64) * sizeof *got.ends),
                      .drops = guarded_alloc((size + 64) * sizeof *got.drops)};
    lath_splitter()->split(guarded, size, rules, &got);
    CHECK((got.fault ? got.fault_at : SIZE_MAX) == want.fault_at, "round %d", round);
    CHECK(got.end_count == want.end_count && !memcmp(got.ends, want.ends, want.end_count * sizeof *got.ends),
          "round %d", round);
    CHECK(got.line_count == want.line_count, "round %d", round);
    CHECK(got.fault || (got.drop_count == want.drop_count && got.ends_quoted == want.ends_quoted), "round %d",
          round);
    CHECK(!memcmp(got.drops, want.drops, want.drop_count * sizeof *got.drops), "round %d", round);

    size_t lines = 0;
    for (size_t at = 0; at < size; at++)
        lines += text[at] == '\r' || (text[at] == '\n' && (!at || text[at - 1] != '\r'));
    CHECK(lath_splitter()->count_lines(guarded, size) == lines, "round %d", round);
    CHECK(got.fault || got.has_inner_lines || got.line_count == lines, "round %d", round);
    guarded_free(guarded);
    guarded_free(got.ends);
    guarded_free(got.drops);
}

TEST(agrees_with_a_state_machine) {
    static const char *const alphabets[] = {"aaaa,,\n",
                                            ",\n",
                                            "aaaaaa,\r\n\r\n",
                                            "aaaaaaaaaaaaaaaaaaaaaaaaa,,\n\"",
                                            "a,,,\n\"\"",
                                            "aa, ,\n\r\"#\\",
                                            "aaaaaaaaaaaa#\\, \n\n\""};
    uint64_t seed = 1;
    for (int round = 0; round < 20000; round++) {
        lath_split_rules rules = {round % 11 ? ',' : LATH_NO_BYTE, round % 13 ? '"' : LATH_NO_BYTE,
                                  round % 3 ? LATH_NO_BYTE : '\\', round % 4 ? LATH_NO_BYTE : '#',
                                  round % 5 == 0};
        uint8_t text[MAX_TEXT + LATH_PADDING];
        /* Two alphabets, so that the kernel meets each change of path at each place in a block. */
        size_t size = random_below(&seed, MAX_TEXT), change = random_below(&seed, MAX_TEXT);
        const char *alphabet = alphabets[random_below(&seed, 3)];
        for (size_t at = 0; at < sizeof text; at++) {
            if (at == change) alphabet = alphabets[random_below(&seed, LATH_COUNT_OF(alphabets))];
            text[at] = (uint8_t)alphabet[random_below(&seed, strlen(alphabet))];
        }
        check_split(text, size, &rules, round);
    }
}

/* One field moves from a line to a neighbour, which keeps the totals, or nothing does. */
TEST(vouches_only_for_lines_of_the_right_width) {
    static const size_t widths[] = {1, 2, 3, 7, 33, 64, 65};
    const lath_split_rules rules = {',', '"', LATH_NO_BYTE, LATH_NO_BYTE, false};
    static uint32_t ends[MAX_TEXT + 64], drops[MAX_TEXT + 64];
    for (uint64_t seed = 0; seed < 3000; seed++) {
        uint64_t random = seed;
        size_t columns = widths[seed % LATH_COUNT_OF(widths)], size = 0,
               spoilt = random_below(&random, 2 + 300 / columns);
        uint8_t text[MAX_TEXT + 256 + LATH_PADDING] = {0};
        for (size_t line = 0; size < MAX_TEXT; line++) {
            size_t fields =
                columns + (line == spoilt + seed % 2) - (columns > 1 && line == spoilt + 1 - seed % 2);
            while (fields--) {
                if (random_word(&random) % 2) text[size++] = 'a';
                if (!fields && seed % 5 == 0) text[size++] = '\r';
                text[size++] = fields ? ',' : '\n';
            }
        }
        lath_split got = {.ends = ends, .drops = drops, .columns = columns};
        lath_splitter()->split(text, MAX_TEXT, &rules, &got);
        CHECK(got.regular_count <= spoilt + (columns == 1), "seed %d", (int)seed);
    }
}

TEST(makes_and_measures_columns) {
    enum { MOST_COLUMNS = 5, MOST_ROWS = 40 };
    uint64_t seed = 2;
    for (size_t round = 0; round < MOST_COLUMNS * MOST_ROWS; round++) {
        size_t rows = round / MOST_COLUMNS, columns = 1 + round % MOST_COLUMNS;
        uint32_t ends[MOST_COLUMNS * MOST_ROWS + 1] = {0}, longest = 0;
        for (size_t i = 1; i < LATH_COUNT_OF(ends); i++)
            ends[i] = ends[i - 1] + 1 + (uint32_t)random_below(&seed, 30);
        lath_span *spans = guarded_alloc(rows * sizeof *spans);
        bool *filled = guarded_alloc(rows), has_empty = false;
        lath_cell_sizes made = lath_splitter()->cells_after(ends, columns, rows, spans);
        lath_splitter()->flag_filled(spans, rows, filled);
        for (size_t row = 0; row < rows; row++) {
            uint32_t start = ends[columns * row] + 1, end = ends[columns * row + 1];
            CHECK(spans[row].start == start && spans[row].end == end && filled[row] == (end > start),
                  "row %zu of %zu", row, rows);
            longest = LATH_MAX(longest, end - start);
            has_empty |= end == start;
        }
        lath_cell_sizes sizes = lath_splitter()->measure(spans, rows);
        CHECK(sizes.longest == longest && sizes.has_empty == has_empty, "%zu rows", rows);
        CHECK(made.longest == longest && made.has_empty == has_empty, "%zu rows", rows);
        guarded_free(spans);
        guarded_free(filled);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_a_state_machine),
                                       cmocka_unit_test(vouches_only_for_lines_of_the_right_width),
                                       cmocka_unit_test(makes_and_measures_columns)};
    return RUN_ON_EACH_ISA(lath_splitter, tests);
}
