#include "kernels/cell_list.h"
#include "kernels/number.h"

#include <inttypes.h>
#include <stdio.h>
#include <strings.h>

static cell_list list;
static char mark = '.';

typedef struct plain_number {
    bool is_plain, negative;
    unsigned whole_digits, places, significant;
    lath_u128 digits;
} plain_number;

static plain_number read_naively(const char *text, size_t size) {
    plain_number n = {.negative = text[0] == '-'};
    size_t at = n.negative, first = at;
    bool after_mark = false;
    for (; at < size; at++) {
        if (text[at] == mark && !after_mark) after_mark = true;
        else if (text[at] < '0' || text[at] > '9') return n;
        else {
            n.digits = n.digits * 10 + (unsigned)(text[at] - '0');
            n.significant += n.digits != 0;
            *(after_mark ? &n.places : &n.whole_digits) += 1;
        }
    }
    n.is_plain = n.whole_digits && (n.places || !after_mark) && !(text[first] == '0' && n.whole_digits > 1) &&
                 size - first <= 24;
    return n;
}

typedef enum verdict { MISFIT, FITS, EITHER } verdict;

static verdict expect_integer(plain_number n, uint64_t *value) {
    *value = n.negative ? 0 - (uint64_t)n.digits : (uint64_t)n.digits;
    return !n.places && n.digits < UINT64_C(9220000000000000000) ? FITS : MISFIT;
}

static verdict expect_scaled(plain_number n, unsigned scale, uint64_t *value) {
    if (n.places > scale || n.whole_digits + scale > 15) return MISFIT;
    for (; n.places < scale; n.places++) n.digits *= 10;
    *value = n.negative ? 0 - (uint64_t)n.digits : (uint64_t)n.digits;
    return FITS;
}

/* The kernel may leave a near tie to the general parser. */
static verdict expect_double(plain_number n, char *text, uint32_t longest, uint64_t *value) {
    if (strchr(text, mark)) *strchr(text, mark) = '.';
    double nearest = strtod(text, NULL);
    memcpy(value, &nearest, sizeof nearest);
    char printed[64];
    (void)snprintf(printed, sizeof printed, "%.*f", (int)n.places, nearest);
    if (n.whole_digits > 15 || n.significant > 17 || strcmp(printed, text) != 0) return MISFIT;
    return longest <= 15 ? FITS : EITHER;
}

enum { INTEGERS = -1, DOUBLES = -2 };

static lath_number_summary run_kernel(const guarded_cells *g, int kind) {
    if (kind == INTEGERS) return lath_numbers()->integers(&g->cells, (int64_t *)g->out, g->misfits);
    if (kind == DOUBLES)
        return lath_numbers()->doubles(&g->cells, (uint8_t)mark, (double *)g->out, g->misfits);
    return lath_numbers()->scaled(&g->cells, (uint8_t)mark, (unsigned)kind, (int64_t *)g->out, g->misfits);
}

/* `kind` is one of the above, or a scale. Returns how many misfits the kernel was free to take. */
static size_t check_kind(cell_list *cells, int kind) {
    guarded_cells g = guard_cells(cells);
    lath_number_summary got = run_kernel(&g, kind), want = {0};
    size_t declined = 0;
    for (size_t i = 0; i < cells->count; i++) {
        char text[MAX_CELL + 1];
        size_t size = cell_text(cells, i, text);
        plain_number n = read_naively(text, size);
        uint64_t value = 0;
        verdict expected = size ? MISFIT : FITS;
        if (n.is_plain && kind == INTEGERS) expected = expect_integer(n, &value);
        else if (n.is_plain)
            expected = kind == DOUBLES ? expect_double(n, text, g.cells.longest, &value)
                                       : expect_scaled(n, (unsigned)kind, &value);

        bool fits = want.misfit_count == got.misfit_count || g.misfits[want.misfit_count] != i;
        want.misfit_count += !fits;
        declined += !fits && expected == EITHER;
        CHECK(expected == EITHER || fits == (expected == FITS), "kind %d: \"%s\" fits: %d", kind, text, fits);
        if (!fits) continue;
        CHECK(g.out[i] == value, "kind %d: \"%s\" gave %" PRIx64 ", not %" PRIx64, kind, text, g.out[i],
              value);
        want.whole_digits = LATH_MAX(want.whole_digits, n.whole_digits);
        want.places = LATH_MAX(want.places, n.places);
        want.beyond_double |= kind == INTEGERS && n.digits > UINT64_C(1) << 53;
    }
    CHECK(got.misfit_count == want.misfit_count && got.whole_digits == want.whole_digits &&
              got.places == want.places && got.beyond_double == want.beyond_double,
          "kind %d: summary of %zu cells", kind, cells->count);
    free_guarded_cells(&g);
    return declined;
}

static void check_all_kinds(cell_list *cells) {
    static const int kinds[] = {INTEGERS, DOUBLES, 1, 9};
    for (size_t i = 0; i < LATH_COUNT_OF(kinds); i++) check_kind(cells, kinds[i]);
}

TEST(reads_every_value_from_minus_to_plus_99_9) {
    list.count = list.size = 0;
    for (int tenths = -999; tenths <= 999; tenths++) {
        char text[16];
        (void)snprintf(text, sizeof text, "%s%d.%d", tenths < 0 ? "-" : "", abs(tenths) / 10,
                       abs(tenths) % 10);
        add_cell(&list, text);
    }
    add_cell(&list, "-0.0");
    check_all_kinds(&list);
    /* One other cell sends the same values down each of the wider paths. */
    static const char *const others[] = {"7", "123456789.5", "0.12345678901234567"};
    for (size_t i = 0; i < LATH_COUNT_OF(others); i++) {
        add_cell(&list, others[i]);
        list.spans[0] = list.spans[list.count - 1];
        check_all_kinds(&list);
    }
}

TEST(notices_every_corrupt_byte) {
    static const char *const shapes[] = {"1.2", "-1.2",     "12.3",       "-12.3",
                                         "0",   "-1234567", "-12345.678", "-0.12345678901234567"};
    for (size_t i = 0; i < LATH_COUNT_OF(shapes); i++) check_corruptions(shapes[i], check_all_kinds);
}

/* Each text of up to five of these bytes, and the empty one, stands once among short cells of one form. */
TEST(judges_every_short_cell_among_like_ones) {
    static const char alphabet[] = "-.07";
    static const struct {
        const char *neighbour;
        int kind;
    } columns[] = {{"-12", INTEGERS}, {"123456", INTEGERS}, {"3", 0},       {"-1.5", 1},
                   {"0.125", 3},      {"10.25", DOUBLES},   {"-120.25", 2}, {"1234.5", DOUBLES}};
    for (unsigned code = 1; code < 1U << 11; code++) {
        char text[6] = {0};
        unsigned rest = code;
        for (size_t size = 0; rest > 3; rest /= 4) text[size++] = alphabet[rest % 4];
        for (size_t c = 0; rest == 1 && c < LATH_COUNT_OF(columns); c++) {
            list.count = list.size = 0;
            for (size_t row = 0; row < 19 + code % 16; row++)
                add_cell(&list, row == 1 + code % 17 ? text : columns[c].neighbour);
            check_kind(&list, columns[c].kind);
        }
    }
}

TEST(judges_edge_cases) {
    static const char *const edges[] = {"",
                                        "-",
                                        ".",
                                        "-.",
                                        "5.",
                                        ".5",
                                        "-.5",
                                        "00",
                                        "-00",
                                        "01.5",
                                        "0.0",
                                        "-0",
                                        "--1",
                                        "1-",
                                        "1..2",
                                        "1.2.3",
                                        "+1",
                                        "1e5",
                                        " 1",
                                        "99999999",
                                        "-99999999",
                                        "9007199254740992",
                                        "9007199254740993",
                                        "9219999999999999999",
                                        "9223372036854775807",
                                        "-9223372036854775808",
                                        "99999999999999999999",
                                        "99999999999999.99",
                                        "999999999999999.9",
                                        "0.0000000000000000000001",
                                        "-0.0000000000000000000001",
                                        "1000000000000000000000000",
                                        "1.000000000000000000000000000001"};
    for (size_t i = 0; i < LATH_COUNT_OF(edges); i++) {
        list.count = list.size = 0;
        add_cell(&list, edges[i]);
        check_all_kinds(&list);
        add_cell(&list, "1.5");
        add_cell(&list, edges[i]);
        check_all_kinds(&list);
    }
    list.count = list.size = 0;
    check_all_kinds(&list);
}

static void add_random_digits(uint64_t *seed, size_t longest, size_t fixed_places) {
    char text[MAX_CELL];
    size_t size = random_below(seed, longest + 1),
           places = fixed_places ? fixed_places : random_below(seed, size + 1);
    for (size_t i = 0; i < size; i++) text[i] = (char)('0' + random_below(seed, 10));
    if (fixed_places && size < fixed_places + 3) size = 0;
    if (size > 1 && random_below(seed, 2)) text[0] = '-';
    if (places && places < size) text[size - 1 - places] = mark;
    if (fixed_places && size && text[text[0] == '-'] == '0') text[text[0] == '-'] = '1';
    add_bytes(&list, text, size);
}

TEST(agrees_with_strtod_on_random_digits) {
    uint64_t seed = 1;
    for (size_t round = 0; round < 260; round++) {
        mark = round % 3 ? '.' : ',';
        list.count = list.size = 0;
        size_t count = random_below(&seed, 300), places = round % 4 ? 0 : 1 + round / 4 % 5;
        for (size_t i = 0; i < count; i++) add_random_digits(&seed, places ? 8 : 1 + round % 26, places);
        check_all_kinds(&list);
        check_kind(&list, (int)(places ? places : round % 10));
    }
    mark = '.';
}

TEST(takes_nearly_all_printed_doubles_bit_for_bit) {
    uint64_t seed = 2;
    size_t declined = 0;
    for (int round = 0; round < 20; round++) {
        list.count = list.size = 0;
        for (size_t i = 0; i < MAX_CELLS; i++) {
            double value = (double)(int64_t)random_word(&seed) /
                           (double)(UINT64_C(1) << (20 + random_below(&seed, 44))) / 64;
            char text[MAX_CELL];
            (void)snprintf(text, sizeof text, "%.*g", 16 + round % 2, value);
            add_cell(&list, text);
        }
        declined += check_kind(&list, DOUBLES);
    }
    CHECK(declined < 20 * MAX_CELLS / 100, "%zu were left to the general parser", declined);
}

static void check_booleans(cell_list *cells) {
    guarded_cells g = guard_cells(cells);
    size_t count = lath_numbers()->booleans(&g.cells, (int64_t *)g.out, g.misfits), seen = 0;
    for (size_t i = 0; i < cells->count; i++) {
        char text[MAX_CELL + 1];
        size_t size = cell_text(cells, i, text);
        bool is_true = size == 4 && !strcasecmp(text, "true"),
             is_false = size == 5 && !strcasecmp(text, "false");
        if (size && !is_true && !is_false)
            CHECK(seen < count && g.misfits[seen++] == i, "\"%s\" was taken", text);
        else CHECK(g.out[i] == is_true, "\"%s\"", text);
    }
    CHECK(seen == count, "%zu misfits, not %zu", count, seen);
    free_guarded_cells(&g);
}

TEST(matches_booleans) {
    static const char *const words[] = {"true",  "FALSE", "True",   "false", "tru",
                                        "truee", "fals",  "false ", "t",     "1"};
    for (size_t i = 0; i < LATH_COUNT_OF(words); i++) check_corruptions(words[i], check_booleans);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_every_value_from_minus_to_plus_99_9),
        cmocka_unit_test(notices_every_corrupt_byte),
        cmocka_unit_test(judges_every_short_cell_among_like_ones),
        cmocka_unit_test(judges_edge_cases),
        cmocka_unit_test(agrees_with_strtod_on_random_digits),
        cmocka_unit_test(takes_nearly_all_printed_doubles_bit_for_bit),
        cmocka_unit_test(matches_booleans),
    };
    return RUN_ON_EACH_ISA(lath_numbers, tests);
}
