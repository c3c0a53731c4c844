#include "kernels/cell_list.h"
#include "kernels/number_parts.h"

static lath_number_syntax syntax;

typedef struct naive_number {
    lath_number_shape shape;
    lath_u128 whole, fraction;
} naive_number;

static size_t take_digits(const char **at, lath_u128 *value) {
    size_t count = 0;
    for (; **at >= '0' && **at <= '9'; count++) *value = *value * 10 + (unsigned)(*(*at)++ - '0');
    return count;
}

static bool take_mark(const char **at, uint8_t mark) { return (uint8_t) * *at == mark && ++*at; }

static bool read_exponent(const char **at, naive_number *n) {
    const char *first = (*at)++;
    bool negative = take_mark(at, '-');
    if (!negative) take_mark(at, '+');
    lath_u128 value = 0;
    if (!take_digits(at, &value) || *at - first > 8) return false;
    n->shape.exponent = negative ? -(int32_t)value : (int32_t)value;
    n->shape.features |= LATH_HAS_EXPONENT;
    return !(n->shape.features & LATH_HAS_GROUPS);
}

static bool read_naively(const char *text, size_t size, naive_number *n) {
    const char *at = text;
    n->shape.features = take_mark(&at, '-') ? LATH_HAS_MINUS : take_mark(&at, '+') ? LATH_HAS_PLUS : 0;
    bool starts_with_zero = *at == '0';
    size_t first = take_digits(&at, &n->whole), whole = first, places = 0;
    for (; take_mark(&at, syntax.group_mark); whole += 3) {
        if (take_digits(&at, &n->whole) != 3 || !first || first > 3 || whole + 3 > LATH_MAX_GROUPED_DIGITS)
            return false;
        n->shape.features |= LATH_HAS_GROUPS;
    }
    if (take_mark(&at, syntax.mark) && !(places = take_digits(&at, &n->fraction))) return false;
    if (syntax.takes_exponent && (*at == 'e' || *at == 'E') && !read_exponent(&at, n)) return false;
    n->shape.whole_digits = (uint8_t)whole;
    n->shape.places = (uint8_t)places;
    return at == text + size && whole + places && !(starts_with_zero && whole > 1) &&
           whole <= LATH_MAX_PART_DIGITS && places <= LATH_MAX_PART_DIGITS;
}

static bool has_digits(const lath_digit_columns *digits, size_t i, lath_u128 value) {
    const uint64_t low_limit = UINT64_C(10000000000000000);
    return digits->low[i] == value % low_limit && digits->high[i] == value / low_limit;
}

static void check_cells(cell_list *cells) {
    guarded_cells g = guard_cells(cells);
    lath_number_parts *parts = guarded_alloc(sizeof *parts);
    lath_number_parter()->take_apart(&g.cells, syntax, parts);
    for (size_t i = 0; i < cells->count; i++) {
        char text[MAX_CELL + 1];
        size_t size = cell_text(cells, i, text);
        naive_number want = {0};
        /* The byte that stands for no mark is not UTF-8, so it never comes. */
        if (memchr(text, LATH_NO_MARK, size)) continue;
        if (!read_naively(text, size, &want))
            CHECK(parts->shapes[i].features & LATH_IS_MISFIT, "took \"%s\"", text);
        else
            CHECK(!memcmp(&parts->shapes[i], &want.shape, sizeof want.shape) &&
                      has_digits(&parts->whole, i, want.whole) &&
                      has_digits(&parts->fraction, i, want.fraction),
                  "misread \"%s\"", text);
    }
    guarded_free(parts);
    free_guarded_cells(&g);
}

TEST(notices_every_corrupt_byte) {
    static const char *const shapes[] = {"-1.5e-07", "+12,345,678.25", ".5E3",
                                         "18446744073709551615.0123456789"};
    syntax = (lath_number_syntax){'.', ',', true};
    for (size_t i = 0; i < LATH_COUNT_OF(shapes); i++) check_corruptions(shapes[i], check_cells);
}

static size_t add_digits(char *text, size_t size, size_t count, uint64_t *seed) {
    for (; count && size < MAX_CELL; count--) text[size++] = (char)('0' + random_below(seed, 10));
    return size;
}

static void add_random_number(cell_list *list, uint64_t *seed) {
    char text[2 * MAX_CELL];
    size_t size = 0, longest = random_below(seed, 2) ? 4 : 27;
    if (random_below(seed, 2)) text[size++] = "+-"[random_below(seed, 2)];
    size = add_digits(text, size, random_below(seed, longest), seed);
    for (size_t groups = random_below(seed, 3) ? 0 : random_below(seed, 6); groups; groups--) {
        text[size++] = (char)(syntax.mark == ',' ? '.' : ',');
        size = add_digits(text, size, random_below(seed, 20) ? 3 : random_below(seed, 5), seed);
    }
    if (random_below(seed, 2)) {
        text[size++] = (char)(syntax.mark == ',' ? ',' : '.');
        size = add_digits(text, size, random_below(seed, longest), seed);
    }
    if (!random_below(seed, 3)) {
        text[size++] = "eE"[random_below(seed, 2)];
        if (random_below(seed, 2)) text[size++] = "+-"[random_below(seed, 2)];
        size = add_digits(text, size, random_below(seed, 9), seed);
    }
    add_bytes(list, text, LATH_MIN(size, MAX_CELL));
}

static cell_list list;

TEST(agrees_with_a_naive_reader) {
    static const lath_number_syntax syntaxes[] = {
        {'.', ',', true}, {',', '.', false}, {'.', LATH_NO_MARK, true}, {LATH_NO_MARK, ',', false}};
    uint64_t seed = 1;
    for (size_t round = 0; round < 1000; round++) {
        syntax = syntaxes[round % LATH_COUNT_OF(syntaxes)];
        list.count = list.size = 0;
        for (size_t i = random_below(&seed, LATH_MAX_PARTED + 1); i; i--) add_random_number(&list, &seed);
        check_cells(&list);
    }
}

TEST(trims_spaces) {
    uint64_t seed = 1;
    list.count = list.size = 0;
    for (size_t i = 0; i < 2003; i++) {
        char text[MAX_CELL];
        size_t size = random_below(&seed, MAX_CELL);
        for (size_t at = 0; at < size; at++) text[at] = random_below(&seed, 1 + i % 20) ? ' ' : '7';
        add_bytes(&list, text, size);
    }
    guarded_cells g = guard_cells(&list);
    lath_span *got = (lath_span *)g.out;
    lath_number_parter()->trim(&g.cells, got);
    for (size_t i = 0; i < list.count; i++) {
        lath_span want = list.spans[i];
        while (want.end - want.start > 1 && list.text[want.start] == ' ') want.start++;
        while (want.end - want.start > 1 && list.text[want.end - 1] == ' ') want.end--;
        bool is_blank = want.end > want.start && list.text[want.start] == ' ';
        CHECK(got[i].end - got[i].start == want.end - want.start && (is_blank || got[i].start == want.start),
              "cell %zu", i);
    }
    free_guarded_cells(&g);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(notices_every_corrupt_byte),
        cmocka_unit_test(agrees_with_a_naive_reader),
        cmocka_unit_test(trims_spaces),
    };
    return RUN_ON_EACH_ISA(lath_number_parter, tests);
}
